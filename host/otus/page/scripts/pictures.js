// Pictures, icons and what else has no role and yet says or does something.
import { invitesDrag } from "./marks.js";
import { nameOf } from "./names.js";
import { CELLS } from "./rows.js";
import { looksClickable, NESTED_CONTROLS } from "./semantics.js";
import { parentOf } from "./tree.js";

export const PICTURE_TAGS = new Set("img svg canvas video audio iframe embed object".split(" "));

/** The links of an image map. @param {Element} image */
export function areasOf(image) {
  const name = image.getAttribute("usemap")?.slice(1);
  const root = /** @type {Document} */ (image.getRootNode());
  return name ? [...root.querySelectorAll(`map[name="${CSS.escape(name)}"] area[href]`)] : [];
}

/** A drawing with words or parts of its own, and no mere icon. @param {Element} element */
export function isDiagram(element) {
  const parts =
    "text, foreignObject, a, [role]:not([role=presentation]), [onclick], :scope * > title";
  return element.localName === "svg" && element.querySelector(parts) !== null;
}

/** The words of a shape that draws none. @param {Element} element */
export function titleOfShape(element) {
  if (!(element instanceof SVGElement) || element.querySelector("text, foreignObject, g"))
    return "";
  return element.querySelector(":scope > title")?.textContent.trim() ?? "";
}

/** @param {Element} element */
export function isTitledIcon(element) {
  if (!element.hasAttribute("title") || element.firstElementChild || element.textContent.trim())
    return false;
  return nameOf(element) !== "" && element.getBoundingClientRect().width > 0;
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} inRow */
export function isSmallClickable(element, style, inRow) {
  const cursor = style.cursor;
  const grips = invitesDrag(cursor) && isHandle(element);
  const marked =
    grips || cursor === "pointer" || element.matches("[onclick], [draggable], [tabindex]");
  if (!marked || element.matches(`body, ${CELLS}`) || !(grips || looksClickable(element)))
    return false;
  if (element.shadowRoot || element.querySelector(`${NESTED_CONTROLS}, table, slot, pre`))
    return false;
  const words = element.textContent.trim();
  if (words.length >= 200) return false;
  // A grid lets each cell take the focus, and a dialog has empty stops that turn it back.
  const onlyFocusable = !grips && !element.matches("a, [onclick], [draggable=true]");
  const isIcon = !words && element.matches("img, :has(*), [title]:not([title=''])");
  if (inRow && onlyFocusable && !isIcon) return false;
  if (!words && onlyFocusable && /^(presentation|none|separator)$/.test(`${element.role}`))
    return false;
  const { width, height } = element.getBoundingClientRect();
  return Boolean(words) || (width > 1 && height > 1);
}

/** @param {Element} element */
function isHandle(element) {
  const parent = parentOf(element);
  return (
    !/[\p{L}\p{N}]/u.test(element.textContent) &&
    !(parent && invitesDrag(getComputedStyle(parent).cursor))
  );
}
