// What goes to one host: sent at once, batched in a burst, and bounded if the host falls behind.
//
// Chrome queues without limit for a host that does not read. So the outbox puts a mark in the
// stream now and then, the host answers it, and what was sent after the last answer is the backlog.

const MARK_EVERY_BYTES = 128 * 1024;
const CONSOLE_BACKLOG_BYTES = 1024 * 1024; // past these, such events are dropped
const NETWORK_BACKLOG_BYTES = 8 * 1024 * 1024;
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024; // past these, the host counts as dead
const MAX_SILENCE_MS = 15_000;
const TYPICAL_BYTES = 256; // stands in for the size of messages that are not worth measuring

const CONSOLE = /^(Runtime\.(consoleAPICalled|exceptionThrown)|Log\.|Console\.)/;
const NETWORK = /^Network\.(?!loading)/; // the end of a request always passes
const HOLDS_THE_PAGE = new Set(["Fetch.requestPaused", "Target.attachedToTarget"]);

export class Outbox {
  /** @type {chrome.runtime.Port | null} */
  #port;
  #onStalled;
  /** @type {any[]} */
  #queue = [];
  #inBurst = false;
  #turn = new MessageChannel();
  #sent = 0;
  #marked = 0;
  #seen = 0;
  #needsMark = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #silence;

  /** @param {chrome.runtime.Port} port @param {() => void} onStalled */
  constructor(port, onStalled) {
    this.#port = port;
    this.#onStalled = onStalled;
    this.#turn.port1.onmessage = () => {
      this.#inBurst = false;
      this.#flush();
    };
  }

  /** @param {object} message @param {number} [bytes] */
  send(message, bytes = TYPICAL_BYTES) {
    if (!this.#port) return;
    this.#queue.push(message);
    this.#sent += bytes;
    if (this.#sent - this.#seen > MAX_BACKLOG_BYTES) return this.#onStalled();
    this.#markIfDue();
    if (!this.#inBurst) this.#flush();
  }

  /** @param {import("./link.js").Message} event */
  sendEvent(event) {
    const isConsole = CONSOLE.test(event.method);
    if (!isConsole && !NETWORK.test(event.method)) {
      this.#needsMark ||= HOLDS_THE_PAGE.has(event.method);
      return this.send(event);
    }
    const room = isConsole ? CONSOLE_BACKLOG_BYTES : NETWORK_BACKLOG_BYTES;
    if (this.#sent - this.#seen > room) return;
    const bytes = JSON.stringify(event).length;
    if (bytes <= NETWORK_BACKLOG_BYTES) this.send(event, bytes);
  }

  markSeen() {
    clearTimeout(this.#silence);
    this.#silence = undefined;
    this.#seen = this.#marked;
    this.#markIfDue();
    this.#flush();
  }

  close() {
    this.#port = null;
    this.#queue = [];
    this.#turn.port1.close();
    clearTimeout(this.#silence);
  }

  #markIfDue() {
    const isDue = this.#needsMark || this.#sent - this.#marked > MARK_EVERY_BYTES;
    if (!isDue || this.#silence !== undefined) return;
    this.#queue.push({ method: "Otus.mark" });
    this.#marked = this.#sent;
    this.#needsMark = false;
    this.#silence = setTimeout(this.#onStalled, MAX_SILENCE_MS);
  }

  /** Whatever else is already waiting in the task queue goes out together, one task later. */
  #flush() {
    if (!this.#queue.length) return;
    this.#post(this.#queue.splice(0));
    this.#inBurst = true;
    this.#turn.port2.postMessage(null);
  }

  /** @param {any[]} messages */
  #post(messages) {
    try {
      this.#port?.postMessage(messages);
    } catch (error) {
      // Either the port has closed, and its disconnect event is on the way, or this is over 64 MiB.
      if (/disconnected/.test(String(error))) return;
      const [first] = messages;
      if (messages.length > 1) for (const message of messages) this.#post([message]);
      else if (first.result) this.#post([{ id: first.id, error: TOO_LARGE }]);
    }
  }
}

const TOO_LARGE = { message: "The reply is over the browser's limit of 64 MiB" };
