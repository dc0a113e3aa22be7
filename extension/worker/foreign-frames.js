// Chrome lets no extension debug a tab that holds another extension's frame, such as a password
// manager's menu, and detaches as soon as one is inserted. The cure is to blank such frames before
// attaching, and to restore them afterwards.

const ATTACH_ATTEMPTS = 20;
const ATTACH_PAUSE_MS = 50; // Chrome has no event for the end of another extension's frame
const SCRIPT_WAIT_MS = 1000; // a busy page, or one with a dialog, runs no script

/** @type {Set<number>} tabs that have shown such a frame; no other tab gets a script */
const affected = new Set();

/** @param {string} refusal */
export function isForeignFrame(refusal) {
  return refusal.includes("URL of different extension");
}

/** The frame may still be loading, and then Chrome would attach only to detach again. */
export function expectForeignFrames(/** @type {number} */ tabId) {
  affected.add(tabId);
}

/** @param {number} tabId */
export async function attachPastForeignFrames(tabId) {
  if (affected.has(tabId)) await inject(tabId, true);
  for (let attempt = 1; ; attempt++) {
    try {
      return await chrome.debugger.attach({ tabId }, "1.3");
    } catch (error) {
      // Such a frame also makes Chrome refuse to detach, so the last attachment may linger.
      const lingers = affected.has(tabId) && String(error).includes("already attached");
      if (lingers) await chrome.debugger.detach({ tabId }).catch(() => {}); // refused again
      if (attempt === ATTACH_ATTEMPTS || !(lingers || isForeignFrame(String(error)))) {
        restoreForeignFrames(tabId);
        throw error;
      }
      affected.add(tabId);
      await (attempt === 1 ? inject(tabId, true) : pause(ATTACH_PAUSE_MS));
    }
  }
}

/** @param {number} tabId */
export function restoreForeignFrames(tabId) {
  if (affected.delete(tabId)) inject(tabId, false);
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {number} tabId @param {boolean} blank */
function inject(tabId, blank) {
  const injecting = chrome.scripting.executeScript({
    target: { tabId, allFrames: true },
    func: blankForeignFrames,
    args: [blank],
    injectImmediately: true,
  });
  // If it fails, so does the attach that follows, with the better words.
  return Promise.race([injecting.catch(() => {}), pause(SCRIPT_WAIT_MS)]);
}

/**
 * Runs in the page, in this extension's isolated world, which the page cannot see.
 * `srcdoc` overrides `src`, so the frame's owner finds its element where it left it.
 * @param {boolean} blank
 */
function blankForeignFrames(blank) {
  const world = /** @type {{blanked?: HTMLIFrameElement[]}} */ (globalThis);
  world.blanked ??= [];
  if (!blank) {
    for (const frame of world.blanked.splice(0)) {
      frame.removeAttribute("srcdoc");
      frame.style.removeProperty("pointer-events");
    }
    return;
  }
  /** @type {ParentNode[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
      if (element instanceof HTMLIFrameElement && element.src.startsWith("chrome-extension:")) {
        element.srcdoc = "";
        element.style.setProperty("pointer-events", "none");
        world.blanked.push(element);
      }
    }
  }
}
