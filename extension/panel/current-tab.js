// The web page beside the panel. The daemon's own page has none.

import { webOrigin } from "./format.js";
import { inExtension } from "./link.js";

/** @typedef {{id: string, title: string, origin: string, frames: string[]}} Page */

export const canLeavePopup =
  inExtension &&
  Boolean(chrome.sidePanel) &&
  chrome.extension.getViews({ type: "popup" }).includes(window);

export class CurrentTab {
  #windowId = -1;

  /** @param {() => void} onChanged */
  constructor(onChanged) {
    if (!inExtension) return;
    chrome.windows.getCurrent().then(({ id }) => {
      this.#windowId = id ?? -1;
    });
    chrome.tabs.onActivated.addListener(onChanged);
    chrome.tabs.onUpdated.addListener((_id, _change, tab) => tab.active && onChanged());
    chrome.webNavigation.onCommitted.addListener(({ frameId }) => frameId > 0 && onChanged());
  }

  /** Give way to the side panel, which stays open while the page has the focus. */
  async leavePopup() {
    await chrome.sidePanel.open({ windowId: this.#windowId });
    window.close();
  }

  /** `frames` holds the other origins that it embeds. @returns {Promise<Page | null>} */
  async page() {
    const tab = inExtension ? await tabBesidePanel() : undefined;
    const origin = webOrigin(tab?.url);
    if (!tab?.id || !origin) return null;
    const frames = (await chrome.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
    const others = new Set(frames.flatMap((frame) => webOrigin(frame.url) ?? []));
    others.delete(origin);
    return { id: String(tab.id), title: tab.title || origin, origin, frames: [...others].sort() };
  }
}

async function tabBesidePanel() {
  if (!(await chrome.tabs.getCurrent())) {
    return (await chrome.tabs.query({ active: true, currentWindow: true })).at(0);
  }
  // The panel fills a tab itself, so it is about the page that the person came from.
  const pages = await chrome.tabs.query({ url: ["http://*/*", "https://*/*"] });
  return pages.sort((one, other) => other.lastAccessed - one.lastAccessed).at(0);
}
