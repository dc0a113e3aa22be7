// What an icon is called, where it has no name by the accessibility rules.
import { referencedBy, squeeze } from "./tree.js";

const TOOLTIP_ATTRIBUTE =
  /(^|-)(tooltip|tippy|tip)(-(content|text|title|label))?$|^mattooltip$|original-title$|^data-(title|hint)$/;
const TEST_ID_ATTRIBUTE = /^data-(test-?id|test|cy|qa|automation-?id)$/;
// Icon sets put their own prefix before the picture's name.
const ICON_CLASS = /(?:icons?|^fa|^bi|^mdi|^ti|^pi|^lucide)[-_]+([a-z][a-z-]{2,})$/i;
const NO_PICTURE = /^(solid|regular|light|only|button|btn|small|large|left|right|wrapper|before)$/;
const MAX_ICON_PARTS = 6;

/** The element and the first few things in it. @param {Element} element */
function iconPartsOf(element) {
  const parts = [element];
  for (let at = 0; at < parts.length && parts.length < MAX_ICON_PARTS; at++) {
    for (const child of parts[at].children) if (parts.push(child) >= MAX_ICON_PARTS) break;
  }
  return parts;
}

/** @param {Element} element @param {RegExp} pattern */
function attributeLike(element, pattern) {
  const names = element.getAttributeNames().filter((name) => pattern.test(name));
  const values = names.map((name) => element.getAttribute(name)?.trim() ?? "");
  return values.find((value) => value && !/^(true|false|[{<#].*)$/s.test(value)) ?? "";
}

/** Its title, or the words that a tooltip library has moved elsewhere. @param {Element} element */
export function tooltipOf(element) {
  const given = element.getAttribute("title")?.trim() || attributeLike(element, TOOLTIP_ATTRIBUTE);
  if (given) return given;
  const tip = referencedBy(element, "aria-describedby").find((each) => each.role === "tooltip");
  return tip?.textContent.trim() ?? "";
}

/** The words that an icon or the picture in it carries for people. @param {Element} element */
export function iconLabelOf(element) {
  for (const part of iconPartsOf(element)) {
    const drawn = part.localName === "title" ? part.textContent : part.getAttribute("alt");
    const words = drawn || part.ariaLabel || tooltipOf(part);
    if (words) return words;
  }
  const wrapper = element.parentElement;
  return wrapper?.childElementCount === 1 && !wrapper.textContent.trim() ? tooltipOf(wrapper) : "";
}

/** @param {string} identifier */
function spelledOut(identifier) {
  const spaced = identifier.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_.:/]+/g, " ");
  return squeeze(spaced.toLowerCase().replace(/\b(icon|btn|button)\b/g, ""));
}

/** @param {Element} element */
export function testIdWordsOf(element) {
  const ids = iconPartsOf(element).map((part) => attributeLike(part, TEST_ID_ATTRIBUTE));
  return spelledOut(ids.find(Boolean) ?? "");
}

/** The last resort: the picture's own name, or the page's name for the control. @param {Element} element */
export function iconHintOf(element) {
  for (const part of iconPartsOf(element)) {
    const source = part.matches("use, img") && (part.getAttribute("src") ?? hrefOfUse(part));
    const file = source && /^(?!data:|blob:).*?([\w-]+)(\.\w+)?(\?.*)?$/.exec(source)?.[1];
    const classes = [...part.classList].map((token) => ICON_CLASS.exec(token)?.[1]);
    const drawn = classes.find((name) => name && !NO_PICTURE.test(name));
    const name = part.getAttribute("data-icon")?.split(":").at(-1) || file || drawn;
    if (name) return spelledOut(name);
  }
  const href = element.getAttribute("href")?.replace(/^(#|javascript:.*)/, "");
  const own = ["data-action", "name", "id"].map((name) => element.getAttribute(name));
  return href || spelledOut(own.find(Boolean) ?? [...element.classList].slice(-2).join(" "));
}

/** @param {Element} use */
function hrefOfUse(use) {
  return use.getAttribute("href") ?? use.getAttribute("xlink:href");
}
