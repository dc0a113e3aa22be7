// Chrome lets no extension debug a tab that holds another extension's frame, such as a password
// manager's menu. The cure is to blank such frames while Otus drives the tab, and then restore them.

const EVICT_ATTEMPTS = 20;
const EVICT_PAUSE_MS = 50; // Chrome has no event for the end of another extension's frame
const SCRIPT_WAIT_MS = 1000; // a busy page, or one with a dialog, runs no script

export class ForeignFrames {
  #hasMetOne = false;

  /** @param {(tabId: number) => boolean} isAttached */
  constructor(isAttached) {
    chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
      if (this.#hasMetOne && isAttached(tabId)) inject({ tabId, frameIds: [frameId] }, true);
    });
  }

  /** @param {number} tabId @param {() => Promise<void>} attach */
  async evict(tabId, attach) {
    this.#hasMetOne = true;
    await this.guard(tabId);
    for (let attempt = 1; ; attempt++) {
      try {
        return await attach();
      } catch (error) {
        if (attempt < EVICT_ATTEMPTS) await pause(EVICT_PAUSE_MS);
        else throw await this.restore(tabId).then(() => error);
      }
    }
  }

  /** Once this browser has shown such a frame, later ones are blanked before they load. */
  async guard(/** @type {number} */ tabId) {
    if (this.#hasMetOne) await inject({ tabId, allFrames: true }, true);
  }

  async restore(/** @type {number} */ tabId) {
    if (this.#hasMetOne) await inject({ tabId, allFrames: true }, false);
  }
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {chrome.scripting.InjectionTarget} target @param {boolean} blank */
function inject(target, blank) {
  const script = { target, func: blankForeignFrames, args: [blank], injectImmediately: true };
  const injecting = chrome.scripting.executeScript(/** @type {any} */ (script)).catch(() => {});
  return Promise.race([injecting, pause(SCRIPT_WAIT_MS)]);
}

/**
 * Runs in the page, in this extension's isolated world, which the page cannot see.
 * `srcdoc` overrides `src`, so the frame's owner finds its element as it left it.
 * @param {boolean} blank
 */
function blankForeignFrames(blank) {
  const world = /** @type {{restoreFrames?: () => void}} */ (globalThis);
  if (!blank) return world.restoreFrames?.();
  /** @type {Set<HTMLIFrameElement>} */
  const blanked = new Set();
  const observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) {
      for (const node of type === "attributes" ? [target] : addedNodes) {
        if (node instanceof Element)
          for (const each of [node, ...node.querySelectorAll("*")]) see(each);
      }
    }
  });

  /** @param {Document | ShadowRoot} root */
  function watch(root) {
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ["src"] });
    for (const element of root.querySelectorAll("*")) see(element);
  }

  /** @param {Element} element */
  function see(element) {
    if (!(element instanceof HTMLElement)) return;
    const shadow = chrome.dom.openOrClosedShadowRoot(element);
    if (shadow) watch(shadow);
    if (!(element instanceof HTMLIFrameElement) || element.hasAttribute("srcdoc")) return;
    if (!element.src.startsWith("chrome-extension:")) return;
    element.srcdoc = "";
    element.style.setProperty("pointer-events", "none");
    blanked.add(element);
  }

  const restoreEarlier = world.restoreFrames;
  world.restoreFrames = () => {
    world.restoreFrames = undefined;
    restoreEarlier?.();
    observer.disconnect();
    for (const frame of blanked) {
      frame.removeAttribute("srcdoc");
      frame.style.removeProperty("pointer-events");
    }
  };
  watch(document);
}
