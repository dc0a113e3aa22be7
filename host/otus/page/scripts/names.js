// Accessible names. The common cases are answered here, since the library is too slow for
// thousands of controls; the rest goes to the library.
import { iconLabelOf, testIdWordsOf } from "./icons.js";
import { isGutter } from "./prose.js";
import {
  isControl,
  isEditor,
  isField,
  knownRoles,
  looksClickable,
  roleOf,
  surfaceOf,
} from "./semantics.js";
import { clip, isVisible, parentOf, referencedBy, squeeze, textOf } from "./tree.js";
import { accessibility } from "./vendor/accessibility.js";

const MAX_NAME = 200;
const NAMED_BY_CONTENT = new Set(
  `button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem
   heading cell gridcell columnheader rowheader tooltip`.split(/\s+/),
);

/** @type {Map<Element, string>} */
const knownNames = new Map();
/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelsByRoot = new Map();

export function forgetNames() {
  knownNames.clear();
  knownRoles.clear();
  labelsByRoot.clear();
}

/** `element.labels` scans the document for every element asked. @param {Element} element */
export function labelsOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labels = new Map();
    for (const label of root.querySelectorAll("label")) {
      const control = label.control;
      if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
    }
    labelsByRoot.set(root, labels);
  }
  return labels.get(element) ?? [];
}

/** @param {Element} element @returns {string} */
export function nameOf(element) {
  let name = knownNames.get(element);
  if (name === undefined) {
    // Icon fonts draw private-use characters, which say nothing as text.
    const words = squeeze(computeName(element).replace(/\p{Co}/gu, ""));
    name = clip(saidOnce(words) || squeeze(fallbackName(element)), MAX_NAME);
    knownNames.set(element, name);
  }
  return name;
}

/** A picture's alt often repeats the caption beside it. @param {string} words */
function saidOnce(words) {
  const half = words.slice(0, words.length >> 1);
  return half.length > 6 && words === `${half} ${half}` ? half : words;
}

/** For a control that the rules leave nameless. @param {Element} element */
function fallbackName(element) {
  const named = NAMED_BY_CONTENT.has(roleOf(element));
  const words =
    element.childElementCount < 20 && !isField(element) ? element.textContent.trim() : "";
  if (named && words && !isVisible(element)) return words;
  const icon =
    !roleOf(element) && element.childElementCount < 3 && !words && !element.matches("svg *");
  if (!named && !icon && !isField(element)) return "";
  return iconLabelOf(element) || (named || looksClickable(element) ? testIdWordsOf(element) : "");
}

/** @param {Element} element @returns {string} */
function computeName(element) {
  if (referencedBy(element, "aria-labelledby").length) return libraryName(element);
  const given = element.getAttribute("aria-label")?.trim();
  if (given) return given;
  // An editor that fills a frame is named by that frame.
  const titled =
    element === document.body && isEditor(element) ? (frameElement ?? element) : element;
  const title = titled.getAttribute("title") ?? "";
  if (isField(element)) {
    const labels = labelsOf(element).map((label) => wordsOfLabel(label, element));
    const own = NAMED_BY_CONTENT.has(roleOf(element)) ? textOf(element, MAX_NAME) : "";
    return labels.join(" ").trim() || own || title || placeholderOf(element) || labelNear(element);
  }
  if (element.matches("input, img, area, svg, fieldset, table")) return libraryName(element);
  const role = roleOf(element);
  if (role && role !== "generic" && !NAMED_BY_CONTENT.has(role)) return title;
  const plain = element.firstChild && !element.firstElementChild && !element.shadowRoot;
  if (plain) return element.textContent?.trim() || title;
  const nested = (/** @type {Element} */ inner) => inner.matches("[role=group], [role=menu]");
  if (element.querySelector("[role=group], [role=menu]")) return textOf(element, MAX_NAME, nested);
  const named = NAMED_BY_CONTENT.has(role) ? libraryName(element) : "";
  return named || textOf(element, MAX_NAME) || title;
}

/** A label around a whole widget also holds its choices. @param {Element} label @param {Element} field */
function wordsOfLabel(label, field) {
  const isWidget = (/** @type {Element} */ part) => part.contains(field);
  const beside = field.matches("[role=combobox]") && textOf(label, MAX_NAME, isWidget);
  return beside || textOf(label, MAX_NAME) || iconLabelOf(label);
}

/** @param {Element} element */
function libraryName(element) {
  return accessibility.computeAccessibleName(element);
}

/** @param {Element} element */
export function placeholderOf(element) {
  return element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? "";
}

/**
 * The text that a person takes for the label of a field that has none: what stands just before
 * it, or just after a box to tick.
 * @param {Element} field
 */
export function labelNear(field) {
  const step = field.matches("[type=checkbox], [type=radio]") ? "nextSibling" : "previousSibling";
  /** @type {Element | null} */
  let level = surfaceOf(field) ?? field;
  for (let climbed = 0; level && climbed < 4; climbed++, level = parentOf(level)) {
    for (let node = level[step]; node; node = node[step]) {
      if (node instanceof Element && holdsOtherControl(node)) return "";
      const text = node instanceof Element && isGutter(node) ? "" : textOf(node, 81);
      if (text && isEditor(field) && !/\p{L}/u.test(text)) return ""; // a counter, not a label
      if (text) return text.length > 80 ? "" : text;
    }
  }
  return "";
}

/** @param {Element} element */
function holdsOtherControl(element) {
  if (element instanceof HTMLLabelElement && element.control)
    return surfaceOf(element.control) !== null;
  if (element.matches("input, select, textarea") && !surfaceOf(element)) return false;
  const fields = "input:not([type=hidden]), select, textarea, button";
  return isControl(element) || element.querySelector(fields) !== null;
}

/** What a nameless icon's markup says about it. @param {Element} element */
export function hintsOf(element) {
  const parts = [element, ...[...element.querySelectorAll("i, svg, use, img, span")].slice(0, 3)];
  const attributes = ["id", "name", "class", "data-testid", "data-icon", "data-action"];
  const words = parts.flatMap((part) => attributes.map((name) => part.getAttribute(name) ?? ""));
  return clip(squeeze(words.join(" ")), MAX_NAME);
}
