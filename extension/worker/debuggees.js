// The tabs that the debugger is attached to, and the relay of CDP to and from them.

import {
  attachPastForeignFrames,
  expectForeignFrames,
  isForeignFrame,
  restoreForeignFrames,
} from "./foreign-frames.js";
import { lendSize, loadIfUnloaded } from "./tabs.js";

// Dropped here, unless the host has said that it listens to them.
const NOISY = [
  "Network.dataReceived",
  "Network.eventSourceMessageReceived",
  "Network.policyUpdated",
  "Network.requestServedFromCache",
  "Network.resourceChangedPriority",
  "Network.webSocketFrameReceived",
  "Network.webSocketFrameSent",
  "Page.screencastFrame",
  "Page.screencastVisibilityChanged",
];
const NOT_ATTACHED = /^(Detached while|Debugger is not attached|No tab with given id|Cannot a)/;

export class Debuggees {
  /** @type {Set<(tabId: number) => unknown>} */
  detachListeners = new Set();

  #link;
  /** @type {Map<number, object>} a new token for each time that a tab is attached */
  #attached = new Map();
  /** @type {Map<number, Promise<unknown>>} */
  #changing = new Map();
  #muted = new Set(NOISY);
  #pending = 0;
  // Kept in session storage, so that it outlasts the host and this worker but not the browser.
  #stopped = chrome.storage.session.get("stopped").then(({ stopped }) => Boolean(stopped));

  /** @param {import("./link.js").Link} link */
  constructor(link) {
    this.#link = link;
    chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
      if (this.#muted.has(method) || tabId === undefined || !this.has(tabId)) return;
      link.outbox?.sendEvent({ method, params, tabId, sessionId });
    });
    chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
      if (reason === "canceled_by_user") this.#setStopped(true);
      if (tabId !== undefined) this.#lost(tabId, this.#attached.get(tabId));
    });
  }

  /** @param {number} tabId */
  has(tabId) {
    return this.#attached.has(tabId);
  }

  get isEmpty() {
    return this.#attached.size === 0;
  }

  counts() {
    return { attached: this.#attached.size, pending: this.#pending };
  }

  /** @param {string} event */
  listen(event) {
    this.#muted.delete(event);
  }

  /** @param {import("./link.js").Message} command @param {import("./outbox.js").Outbox} outbox */
  relay({ id, method, params, tabId = -1, sessionId }, outbox) {
    const token = this.#attached.get(tabId);
    if (!token) return; // the host fails the command when it hears that the tab was detached
    this.#pending++;
    chrome.debugger.sendCommand({ tabId, sessionId }, method, params, (result) => {
      this.#pending--;
      const failure = chrome.runtime.lastError?.message;
      if (failure === undefined) outbox.send({ id, result });
      else if (NOT_ATTACHED.test(failure)) this.#lost(tabId, token, { id, failure, outbox });
      else outbox.send({ id, error: protocolError(failure) });
    });
  }

  /** @param {number} tabId */
  attach(tabId) {
    return this.#inTurn(tabId, async () => {
      await this.refuseIfStopped();
      if (this.has(tabId)) return;
      await loadIfUnloaded(tabId);
      await attachPastForeignFrames(tabId);
      this.#attached.set(tabId, {});
      this.#link.notify("Otus.attached", { tabId });
      await lendSize(tabId);
    });
  }

  /** @param {number} tabId */
  detach(tabId) {
    return this.#inTurn(tabId, async () => {
      await this.#release(tabId, "detached");
      restoreForeignFrames(tabId);
    });
  }

  async refuseIfStopped() {
    if (await this.#stopped) throw new Error("Stopped", { cause: "canceled_by_user" });
  }

  liftStop() {
    return this.#setStopped(false);
  }

  async reset() {
    this.#muted = new Set(NOISY);
    const tabIds = new Set([...this.#attached.keys(), ...this.#changing.keys()]);
    // Those of an earlier worker too. Chrome refuses to detach another debugger's.
    for (const { attached, tabId } of await chrome.debugger.getTargets()) {
      if (attached && tabId !== undefined) tabIds.add(tabId);
    }
    await Promise.all([...tabIds].map((tabId) => this.detach(tabId)));
  }

  /** @param {boolean} stopped */
  #setStopped(stopped) {
    this.#stopped = Promise.resolve(stopped);
    return chrome.storage.session.set({ stopped });
  }

  /** @param {number} tabId @param {string} reason */
  async #release(tabId, reason) {
    if (this.#attached.delete(tabId)) this.#link.notify("Otus.detached", { tabId, reason });
    const detaching = chrome.debugger.detach({ tabId }).catch(() => {}); // it may be already
    await Promise.allSettled([detaching, ...[...this.detachListeners].map((tell) => tell(tabId))]);
  }

  /**
   * Chrome ended the debugging, or refused a command as if it had. Find out why, and tell the host.
   * @param {number} tabId
   * @param {object | undefined} token
   * @param {{id?: number, failure: string, outbox: import("./outbox.js").Outbox}} [refused]
   */
  #lost(tabId, token, refused) {
    return this.#inTurn(tabId, async () => {
      if (!token || this.#attached.get(tabId) !== token) return;
      const tab = await chrome.tabs.get(tabId).catch(() => null);
      // A blanked frame can still commit for a moment, and the host's set-up may have been refused.
      const metFrame = refused && isForeignFrame(refused.failure);
      if (refused && !metFrame && !(await refusalFor(tabId))) {
        return refused.outbox.send({ id: refused.id, error: { message: refused.failure } });
      }
      let reason = "target_closed";
      if (await this.#stopped) reason = "canceled_by_user";
      else if (tab && !tab.discarded) reason = await whyBarred(tabId, tab, refused?.failure);
      await this.#release(tabId, reason);
      if (reason === "foreign_frame") expectForeignFrames(tabId);
      else restoreForeignFrames(tabId);
    });
  }

  /**
   * Attaching and detaching take several steps, which must not interleave for one tab.
   * @param {number} tabId @param {() => Promise<unknown>} change
   */
  #inTurn(tabId, change) {
    const done = (this.#changing.get(tabId) ?? Promise.resolve()).then(change, change);
    const forget = () => this.#changing.get(tabId) === done && this.#changing.delete(tabId);
    this.#changing.set(tabId, done);
    done.then(forget, forget);
    return done;
  }
}

/**
 * Why Chrome refuses commands for the tab, or "". The browser itself answers, even for a busy page.
 * @param {number} tabId @returns {Promise<string>}
 */
function refusalFor(tabId) {
  return chrome.debugger.sendCommand({ tabId }, "Page.getNavigationHistory").then(
    () => "",
    ({ message }) => (NOT_ATTACHED.test(message) ? message : ""),
  );
}

/**
 * Chrome says `target_closed` whatever the cause. If a web page is still there, and no warning
 * bars it, then what Chrome objected to was a frame, which may not have loaded yet.
 * @param {number} tabId @param {chrome.tabs.Tab} tab @param {string} failure of a command, if any
 */
async function whyBarred(tabId, { url = "", pendingUrl = url }, failure = "") {
  if (!/^(http|about:blank)/.test(pendingUrl)) return "detached";
  if (isForeignFrame(failure)) return "foreign_frame";
  const refusal = await refusalFor(tabId);
  if (refusal.startsWith("No tab")) return "target_closed";
  return isForeignFrame(refusal) || /not attached/.test(refusal) ? "foreign_frame" : "detached";
}

/** Chrome wraps a protocol error as JSON text, and words its own plainly. @param {string} failure */
function protocolError(failure) {
  return failure.startsWith("{") ? JSON.parse(failure) : { message: failure };
}
