// Widgets that draw one thing and keep their real field out of sight.
import { labelsOf } from "./names.js";
import { checkedOf, isField, roleOf, surfaceOf } from "./semantics.js";
import { allElements, closestWhere, isVisible, lineageOf, parentOf, textOf } from "./tree.js";

const SPECK_PIXELS = 4;
const CARET_PIXELS = 16; // an editor's see-through field follows the caret, one character wide
const WIDGET_DEPTH = 5;
const WIDGET_ELEMENTS = 5000;

/** Laid out, but too small or too far away to be seen. @param {Element} element */
export function isSpeck(element) {
  const { width, height, right } = element.getBoundingClientRect();
  if (Math.min(width, height) <= SPECK_PIXELS) return true;
  if (right + scrollX <= 0 && isPlacedApart(element)) return true;
  if (width < CARET_PIXELS && getComputedStyle(element).opacity === "0") return true;
  return isPinhole(element.parentElement) || isPinhole(element.parentElement?.parentElement);
}

/** How content is kept for screen readers alone. @param {Element | null | undefined} box */
function isPinhole(box) {
  if (!box || Math.max(box.clientWidth, box.clientHeight) > SPECK_PIXELS) return false;
  const { overflowY, display } = getComputedStyle(box);
  return overflowY !== "visible" && !/^(inline|contents)$/.test(display);
}

/** Not merely scrolled out of view. @param {Element} element */
function isPlacedApart(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/** @param {Element} element */
export function takesKeys(element) {
  return element.matches("input, textarea, select") || Boolean(Reflect.get(element, "editContext"));
}

/** A field that only carries a widget's value to its form. No person reaches it. @param {Element} field */
export function isBackingField(field) {
  if (!takesKeys(field) || !field.matches("[tabindex^='-']")) return false;
  if (field.matches("[type=checkbox], [type=radio], [type=file], [type=range]")) return false;
  const cloak = [...lineageOf(field)].slice(0, 4).find((each) => each.ariaHidden === "true");
  if (cloak === field && field.matches("[readonly]")) return true;
  if (cloak) return isSpeck(field) || isSpeck(cloak) || getComputedStyle(field).opacity === "0";
  const isParked = field.getBoundingClientRect().right + scrollX <= 0;
  return isSpeck(field) && !field.matches(isParked ? ":focus" : ":focus, [role=combobox]");
}

/** The box that is drawn for a field too small to see. @param {Element} field */
export function drawnBoxOf(field) {
  for (const box of [...lineageOf(field)].slice(1, WIDGET_DEPTH)) {
    if (box.matches("body, form") || fieldsOf(box, field).length) break;
    if (!isSpeck(box) && box.getBoundingClientRect().width >= CARET_PIXELS) return box;
  }
  return null;
}

/** Up to two of the outermost fields or frames in a box. @param {Element} box @param {Element} [except] */
function fieldsOf(box, except) {
  /** @type {Element[]} */
  const found = [];
  let room = WIDGET_ELEMENTS;
  /** @param {Element} each */
  const consider = (each) => {
    const holdsValue =
      isField(each) || each.matches("iframe, [role=radiogroup]") || segmentsOf(each).length;
    if (!holdsValue || each === except || !isVisible(each) || isBackingField(each)) return;
    if (roleOf(each) === "listbox" && (isSpeck(each) || found.length || except)) return;
    if (!closestWhere(each, (outer) => found.includes(outer))) found.push(each);
  };
  consider(box);
  for (const each of allElements(box)) {
    if (found.length > 1 || !room--) break;
    consider(each);
  }
  return found;
}

/**
 * The field that a caption introduces without being tied to it: the only one in what follows.
 * @param {Element} caption @returns {Element | null}
 */
export function fieldAfter(caption) {
  const words = textOf(caption, 200);
  /** @type {Element | null} */
  let level = caption;
  for (let climbed = 0; level && climbed < 3; climbed++, level = parentOf(level)) {
    if (climbed && textOf(level, 200) !== words) break;
    for (let next = level.nextElementSibling; next; next = next.nextElementSibling) {
      const [field, another] = fieldsOf(next);
      if (field) return !another && isUnlabelled(field) && surfaceOf(field) ? field : null;
      if (isVisible(next) && !isSpeck(next) && textOf(next, 2)) return null;
    }
  }
  return null;
}

/** @param {Element} field */
function isUnlabelled(field) {
  return checkedOf(field) === null && !labelsOf(field).length;
}

/** The parts of a date or a time that the page draws as a row of spin buttons. @param {Element} group */
export function segmentsOf(group) {
  if (group.getAttribute("role") !== "group") return [];
  const parts = [...group.querySelectorAll("[role=spinbutton]:not(input)")];
  const innermost = parts.every((part) => part.closest("[role=group]") === group);
  return parts.length > 1 && parts.length <= 8 && innermost ? parts : [];
}

/**
 * The widget that is drawn in place of a labelled field which the page hides, as an editor is for
 * its textarea.
 * @param {Element} field @returns {Element | null}
 */
export function standInFor(field) {
  if (!field.matches("select, textarea, input") || surfaceOf(field)) return null;
  if (field.matches("[type=checkbox], [type=radio], [type=file]")) return null;
  const parent = parentOf(field);
  const isShownLabel = labelsOf(field).some(isVisible);
  if (!parent || !isVisible(parent) || (labelsOf(field).length && !isShownLabel)) return null;
  const beside = [field.nextElementSibling, field.previousElementSibling];
  for (const box of isShownLabel ? [...beside, parent] : beside) {
    const [drawn, another] = box ? fieldsOf(box, field) : [];
    if (drawn && !another && isUnlabelled(drawn) && surfaceOf(drawn)) return drawn;
  }
  return null;
}
