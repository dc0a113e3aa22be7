// Shadow roots. Script cannot see closed ones, so the host looks at the suspects through CDP.
import { watchRoot } from "./watch.js";

const PLAIN_HOSTS = new Set("div span section article aside main nav p body".split(" "));
const MAX_SUSPECTS = 2000;

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** The height at which each element was last looked at. @type {WeakMap<Element, number>} */
const probedHeights = new WeakMap();
/** @type {Set<HTMLElement>} */
const suspects = new Set();

/** @param {Element} element */
export function shadowOf(element) {
  const root = element.shadowRoot ?? closedRoots.get(element);
  if (root) watchRoot(root);
  else noteSuspect(element);
  return root ?? null;
}

/** @param {Element} element */
export function closedRootOf(element) {
  return closedRoots.get(element);
}

/** A custom element, or one that takes up room with nothing in it. @param {Element} element */
function noteSuspect(element) {
  const tag = element.localName;
  const empty = PLAIN_HOSTS.has(tag) && !element.firstElementChild && !element.textContent?.trim();
  if (!(empty || tag.includes("-")) || !(element instanceof HTMLElement)) return;
  if (suspects.size < MAX_SUSPECTS && element.offsetHeight !== (probedHeights.get(element) ?? 0)) {
    suspects.add(element);
  }
}

export function hasSuspects() {
  return suspects.size > 0;
}

export function takeSuspects() {
  const taken = [...suspects];
  for (const element of taken) probedHeights.set(element, element.offsetHeight);
  suspects.clear();
  return taken;
}

/** @param {ShadowRoot[]} roots */
export function adoptRoots(...roots) {
  for (const root of roots) closedRoots.set(root.host, root);
}

/** The document, or `top`, and every shadow root below it. @param {Document | Element} [top] */
export function allRoots(top = document) {
  /** @type {(Document | Element | ShadowRoot)[]} */
  const roots = [top];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    /** @type {Node | null} */
    let node = root instanceof Element ? root : walker.nextNode();
    for (; node; node = walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (node));
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}
