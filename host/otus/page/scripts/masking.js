// Greys out, for the moment of a screenshot, what must not be in it.
import { nodeOf } from "./refs.js";
import { isSecretField } from "./secrets.js";
import { allElements, childrenOf, UNREAD_TAGS } from "./tree.js";

// With no contrast every colour is the same grey, and on an opaque ground no shape is left.
const GREY_BOX = {
  transition: "none",
  filter: "contrast(0)",
  "background-color": "black",
  "background-clip": "border-box",
  "text-shadow": "none",
  "-webkit-text-fill-color": "transparent",
};
const PAINT_WAIT_MS = 500;

/** Each masked element, with the style that it had. @type {Map<HTMLElement | SVGElement, () => void>} */
const greyedElements = new Map();
/** @type {Map<string, Element[]>} */
let elementsByText = new Map();
let ungreyTimer = 0;

/** Every distinct text and field value, for the host to look for secrets in. */
export function textsToScreen() {
  elementsByText = new Map();
  for (const element of allElements()) {
    if (UNREAD_TAGS.has(element.localName)) continue;
    const typed = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    let text = typed ? element.value : "";
    for (const child of typed ? [] : childrenOf(element)) {
      if (child instanceof Text) text += child.data;
    }
    if (text.trim().length < 4) continue;
    const holders = elementsByText.get(text) ?? [];
    elementsByText.set(text, holders);
    holders.push(element.closest("select") ?? element);
  }
  return [...elementsByText.keys()].map((text) => text.toWellFormed());
}

/**
 * Mask secret fields, the texts at these places in `textsToScreen`, and all frames but those named.
 * @param {number[]} secretTexts @param {number[]} shownFrames @param {number} seconds until it ends by itself
 * @returns {Promise<{masked: number, painted: boolean}>}
 */
export async function maskForScreenshot(secretTexts, shownFrames, seconds) {
  const holders = [...elementsByText.values()];
  elementsByText = new Map();
  const wanted = [
    ...secretTexts.flatMap((index) => holders[index] ?? []),
    ...mustHide(shownFrames),
  ];
  for (const element of wanted) greyOut(element);
  clearTimeout(ungreyTimer);
  ungreyTimer = setTimeout(unmaskPage, seconds * 1000);
  const masked = [...greyedElements.keys()].filter((each) => each.checkVisibility()).length;
  return { masked, painted: masked === 0 || window === top || (await wasPainted()) };
}

/** Take the masks off. False if something that needed one was without it. @param {number[]} [shownFrames] */
export function unmaskPage(shownFrames) {
  const held =
    !shownFrames ||
    [...mustHide(shownFrames), ...greyedElements.keys()].every(
      (each) => !each.checkVisibility() || getComputedStyle(each).filter === GREY_BOX.filter,
    );
  clearTimeout(ungreyTimer);
  for (const restore of greyedElements.values()) restore();
  greyedElements.clear();
  return held;
}

/** @param {number[]} shownFrames */
function* mustHide(shownFrames) {
  const shown = new Set(shownFrames.map(nodeOf));
  for (const element of allElements()) {
    const isFrame = /^(i?frame|fencedframe|embed|object)$/.test(element.localName);
    const hasValue = /** @type {HTMLInputElement} */ (element).value;
    if (isFrame ? !shown.has(element) : hasValue && isSecretField(element)) yield element;
  }
}

/** Inline and important, which no rule of the page outranks. @param {Element} element */
function greyOut(element) {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  if (greyedElements.has(element)) return;
  const { style } = element;
  const [before, hadStyle] = [style.cssText, element.hasAttribute("style")];
  for (const [name, value] of Object.entries(GREY_BOX)) style.setProperty(name, value, "important");
  const masked = style.cssText;
  greyedElements.set(element, () => {
    if (style.cssText === masked) style.cssText = before;
    else for (const name of Object.keys(GREY_BOX)) style.removeProperty(name); // the page wrote too
    if (!hadStyle && !element.getAttribute("style")) element.removeAttribute("style");
  });
}

/** A frame in a process of its own paints at its own pace, and not at all when out of sight. */
function wasPainted() {
  return new Promise((resolve) => {
    const after = (/** @type {number} */ frames) =>
      frames ? requestAnimationFrame(() => after(frames - 1)) : resolve(true);
    after(3);
    setTimeout(resolve, PAINT_WAIT_MS, false);
  });
}

export function pixelDensity() {
  return devicePixelRatio;
}
