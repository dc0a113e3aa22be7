// Follows the tabs that attached tabs open, and keeps them off origins that the host has not allowed.
//
// A popup's first request leaves before any debugger can attach, so it takes a rule that is already
// in place: it blocks what a fenced tab's sites start in any tab that is not known yet.

import { fenceRules } from "./fence-rules.js";

export class Fences {
  #link;
  #debuggees;
  /** @type {Map<number, import("./fence-rules.js").Fence>} */
  #fences = new Map();
  /** @type {Map<number, number>} each popup, and the fenced tab that it descends from */
  #popups = new Map();
  /** @type {Set<number>} tabs that no fence of another tab applies to */
  #free = new Set();
  /** @type {Set<number>} the person's new tabs, whose first load a rule may have caught */
  #bystanders = new Set();
  /** @type {Promise<unknown>} */
  #applied = Promise.resolve();

  /** @param {import("./link.js").Link} link @param {import("./debuggees.js").Debuggees} debuggees */
  constructor(link, debuggees) {
    this.#link = link;
    this.#debuggees = debuggees;
    debuggees.detachListeners.add((tabId) => this.set(tabId, [], null));
    const { webNavigation, tabs } = chrome;
    webNavigation.onCreatedNavigationTarget.addListener((event) => this.#opened(event));
    webNavigation.onBeforeNavigate.addListener(({ tabId }) => this.#navigating(tabId));
    webNavigation.onErrorOccurred.addListener((event) => this.#failed(event));
    webNavigation.onCommitted.addListener(({ tabId, url }) => {
      if (url !== "about:blank") this.#bystanders.delete(tabId);
    });
    tabs.onRemoved.addListener((tabId) => {
      for (const record of [this.#popups, this.#free, this.#bystanders]) record.delete(tabId);
    });
  }

  counts() {
    return { fences: this.#fences.size, popups: this.#popups.size, free: this.#free.size };
  }

  /** @param {number} tabId @param {string[]} hosts @param {string[] | null} allowed */
  async set(tabId, hosts, allowed) {
    if (allowed === null) {
      if (!this.#fences.delete(tabId)) return;
      for (const [popup, opener] of this.#popups) if (opener === tabId) this.#setFree(popup);
    } else {
      const existing = this.#fences.size ? [] : await chrome.tabs.query({});
      if (!this.#debuggees.has(tabId)) throw new Error("Not attached", { cause: "detached" });
      for (const { id = tabId } of existing) if (!this.#popups.has(id)) this.#free.add(id);
      this.#fences.set(tabId, { hosts, allowed });
      this.#setFree(tabId);
    }
    await this.#apply();
  }

  reset() {
    for (const record of [this.#fences, this.#popups, this.#free]) record.clear();
    return this.#apply();
  }

  /** @param {number} tabId */
  #setFree(tabId) {
    this.#popups.delete(tabId);
    this.#free.add(tabId);
  }

  /** `openerTabId` of chrome.tabs names the tab in front; only this event has the true opener. */
  #opened(/** @type {{tabId: number, sourceTabId: number, url: string}} */ event) {
    const { tabId, sourceTabId, url } = event;
    const fenced = this.#fences.has(sourceTabId) ? sourceTabId : this.#popups.get(sourceTabId);
    if (fenced !== undefined) {
      this.#popups.set(tabId, fenced);
      this.#free.delete(tabId);
      this.#bystanders.delete(tabId);
      this.#apply();
    }
    if (this.#debuggees.has(sourceTabId)) {
      this.#link.notify("Otus.tabOpened", { id: tabId, url, openerId: sourceTabId });
    }
  }

  /** A popup is announced before it navigates, so any other new tab is the person's. */
  #navigating(/** @type {number} */ tabId) {
    if (!this.#fences.size || this.#free.has(tabId) || this.#popups.has(tabId)) return;
    this.#free.add(tabId);
    this.#bystanders.add(tabId);
    this.#apply();
  }

  /** @param {{tabId: number, frameId: number, url: string, error: string}} event */
  async #failed({ tabId, frameId, url, error }) {
    if (frameId !== 0 || error !== "net::ERR_BLOCKED_BY_CLIENT") return;
    const openerId = this.#popups.get(tabId);
    if (openerId !== undefined) {
      this.#link.notify("Otus.popupBlocked", { openerId, tabId, url });
    } else if (this.#bystanders.delete(tabId)) {
      await this.#applied;
      await chrome.tabs.update(tabId, { url }).catch(() => {}); // they may have closed it
    }
  }

  /** Replace the rules with those of the present state, one update at a time. */
  #apply() {
    const update = async () => {
      const old = await chrome.declarativeNetRequest.getSessionRules();
      await chrome.declarativeNetRequest.updateSessionRules({
        removeRuleIds: old.map((rule) => rule.id),
        addRules: fenceRules(this.#fences, this.#popups, [...this.#free]),
      });
    };
    const applying = this.#applied.then(update);
    this.#applied = applying.catch(() => {});
    return applying;
  }
}
