// The flat tree: the page as it is drawn, through shadow roots and slots.
import { closedRootOf, shadowOf } from "./shadow.js";

export const UNREAD_TAGS = new Set("script style noscript template head datalist".split(" "));
const TEXTLESS_TAGS = new Set("textarea select iframe".split(" "));
// Soft hyphens, marks of direction and word joiners. Joiners that shape letters or emoji stay.
const INVISIBLES = /[\u00ad\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069]/g;

/** @param {Node} node @returns {ArrayLike<Node> & Iterable<Node>} */
export function childrenOf(node) {
  if (!(node instanceof Element)) return node.childNodes;
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return assigned;
  }
  if (node instanceof HTMLDetailsElement && !node.open) {
    return node.querySelectorAll(":scope > summary");
  }
  return (shadowOf(node) ?? node).childNodes;
}

/** @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = (parent.shadowRoot ?? closedRootOf(parent))?.querySelectorAll("slot") ?? [];
  for (const slot of slots) if (slot.assignedNodes().includes(node)) return slot;
  return parent;
}

/** The element itself, then its ancestors. @param {Element | null} element */
export function* lineageOf(element) {
  for (let each = element; each; each = parentOf(each)) yield each;
}

/** @param {Element | null} element @param {(element: Element) => unknown} fits */
export function closestWhere(element, fits) {
  for (const each of lineageOf(element)) if (fits(each)) return each;
  return null;
}

/** @param {Element} outer @param {Element | null} inner */
export function encloses(outer, inner) {
  return closestWhere(inner, (each) => each === outer) !== null;
}

/** @param {Node} [root] @returns {Generator<Element>} */
export function* allElements(root = document) {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node !== root) yield/** @type {Element} */ (node);
    const children = childrenOf(node);
    for (let index = children.length - 1; index >= 0; index--) {
      if (children[index] instanceof Element) pending.push(children[index]);
    }
  }
}

/**
 * Opacity does not count: many controls fade in under the pointer.
 * @param {Element} element @returns {boolean}
 */
export function isVisible(element) {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const drawnByParent =
    element.matches("option, optgroup") || getComputedStyle(element).display === "contents";
  const parent = drawnByParent && parentOf(element);
  return parent ? isVisible(parent) : false;
}

/** @param {string} text */
export function squeeze(text) {
  return text
    .replace(INVISIBLES, "")
    .replace(/[\s\u200b]+/g, " ")
    .trim();
}

/** @param {string} text */
export function withoutInvisibles(text) {
  return text.replace(INVISIBLES, "").replace(/[\u200b\ufeff\p{Co}]/gu, "");
}

/** @param {string} text @param {number} limit */
export function clip(text, limit) {
  return text.length > limit ? `${text.slice(0, limit - 1).trimEnd()}…` : text;
}

/** @param {CSSStyleDeclaration} style */
export function flowsInline(style) {
  return style.display === "inline" || style.display === "contents";
}

/**
 * Visible text, with blocks and cells kept apart.
 * @param {Node} node @param {number} [limit] @param {(element: Element) => unknown} [leaveOut]
 */
export function textOf(node, limit = 10_000, leaveOut) {
  let text = "";
  /** @param {Node} each @param {boolean} shown */
  const gather = (each, shown) => {
    if (each instanceof Text && shown) text += each.data.replace(/\s+/g, " ");
    if (!(each instanceof Element) || UNREAD_TAGS.has(each.localName)) return;
    const style = getComputedStyle(each);
    if (style.display === "none") return;
    const gap = flowsInline(style) && each.localName !== "br" ? "" : " ";
    if (!text.endsWith(" ")) text += gap;
    if (TEXTLESS_TAGS.has(each.localName) || (each !== node && leaveOut?.(each))) return;
    const visible = style.visibility === "visible";
    for (const child of childrenOf(each)) {
      if (text.length > limit + 2) return;
      gather(child, visible);
    }
    if (!text.endsWith(" ")) text += gap;
  };
  gather(node, true);
  return clip(squeeze(text), limit);
}

/** The innermost element at a point of the viewport. @param {number} x @param {number} y */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const inner = shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || inner.getRootNode() === element.getRootNode()) break;
    element = inner;
  }
  return element;
}

export function focusedElement() {
  let element = document.activeElement;
  while (element) {
    const inner = shadowOf(element)?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/** The elements that an attribute lists by id. @param {Element} element @param {string} attribute */
export function referencedBy(element, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}
