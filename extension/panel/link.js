// JSON-RPC to the daemon, through the extension's worker or over the daemon's own WebSocket.

/**
 * @typedef {{status: string, detail?: any}} LinkState
 * @typedef {{send: (message: object) => void}} Transport
 * @typedef {(message: any) => void} Receive
 */

export const inExtension = location.protocol === "chrome-extension:";

const WORKER_RETRY_MS = 500;
const KEY_NAME = "otus-key";
const SIGNED_OUT = 4401;

/** An error of the host. `details.remedy` says what to do about it: see remedies.js. */
export class Refusal extends Error {
  /** @param {{code?: string, message: string, cause?: string, details?: any}} told */
  constructor({ code, message, cause, details }) {
    super(cause ?? message);
    this.code = code;
    this.details = details ?? {};
  }
}

export class Link {
  /** @type {LinkState} */
  state = { status: "connecting" };
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #waiting = new Map();
  #lastId = 0;
  #transport;

  /** @param {(state: LinkState) => void} onState @param {(event: any) => void} onEvent */
  constructor(onState, onEvent) {
    this.#transport = (inExtension ? throughWorker : overSocket)((message) => {
      if (message.method === "link") {
        this.state = message.params;
        if (this.state.status !== "connected") this.#failWaiting();
        onState(this.state);
      } else if (message.method === "event") onEvent(message.params);
      else if (!message.method) this.#settle(message);
    });
  }

  /** @param {string} method @param {object} [params] @returns {Promise<any>} */
  ask(method, params = {}) {
    const reply = Promise.withResolvers();
    this.#waiting.set(++this.#lastId, reply);
    this.#transport.send({ jsonrpc: "2.0", id: this.#lastId, method, params });
    return reply.promise;
  }

  /** Have the worker look for the host again. */
  wake() {
    this.#transport.send({ method: "wake" });
  }

  /** @param {{id: number, result?: unknown, error?: any}} reply */
  #settle({ id, result, error }) {
    const reply = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) reply?.reject(new Refusal({ message: error.message, ...error.data }));
    else reply?.resolve(result);
  }

  #failWaiting() {
    for (const id of this.#waiting.keys()) {
      this.#settle({ id, error: { message: "The connection to Otus was lost." } });
    }
  }
}

/** @param {Receive} receive @param {string} status */
const report = (receive, status) => receive({ method: "link", params: { status } });

/** @param {Receive} receive @returns {Transport} */
function throughWorker(receive) {
  /** @type {chrome.runtime.Port | undefined} */
  let port;
  function connect() {
    port = chrome.runtime.connect({ name: "panel" });
    port.onMessage.addListener(receive);
    // Chrome ends an idle worker; connecting again starts a new one.
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      port = undefined;
      report(receive, "connecting");
      setTimeout(connect, WORKER_RETRY_MS);
    });
  }
  connect();
  return { send: (message) => port?.postMessage(message) };
}

/**
 * The link's one-time code buys a key that only this tab keeps. A cookie would also be sent to
 * every other port of 127.0.0.1.
 * @param {Receive} receive @returns {Transport}
 */
function overSocket(receive) {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  history.replaceState(null, "", "/");
  addEventListener("hashchange", () => location.reload());

  const socket = new WebSocket(`ws://${location.host}/ws`);
  const send = (/** @type {object} */ message) => socket.send(JSON.stringify(message));
  socket.onopen = () => send({ code, key: sessionStorage.getItem(KEY_NAME) });
  socket.onclose = (event) => report(receive, event.code === SIGNED_OUT ? "signed_out" : "closed");
  socket.onmessage = ({ data }) => {
    sessionStorage.setItem(KEY_NAME, JSON.parse(data).key);
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    send({ jsonrpc: "2.0", id: 0, method: "events.subscribe" });
    report(receive, "connected");
  };
  return { send };
}
