// What a control has opened. With no roles to go by, it is what came into sight, or hangs from it.
import { allElements, closestWhere, encloses, parentOf, referencedBy } from "./tree.js";

const HANGS_WITHIN_PIXELS = 24;

/** @type {WeakSet<Element>} */
let shownBeforeOpening = new WeakSet();

/** @param {Element} element */
function isPainted(element) {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** Call it before a control is opened. */
export function noteWhatShows() {
  shownBeforeOpening = new WeakSet([...allElements()].filter(isPainted));
}

/** @param {Element} element */
export function cameIntoSight(element) {
  return !shownBeforeOpening.has(element) && isPainted(element);
}

/** @param {Element} element */
export function floats(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/** @param {Element} control */
export function controlledBy(control) {
  return ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(control, name));
}

/** The gap between two elements, in pixels. @param {Element} one @param {Element} other */
export function distanceBetween(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  const across = Math.max(0, a.left - b.right, b.left - a.right);
  return Math.hypot(across, Math.max(0, a.top - b.bottom, b.top - a.bottom));
}

/** The layer above the page that holds an element, and not the control. @param {Element} element @param {Element} control */
export function layerOf(element, control) {
  const layer = closestWhere(element, floats);
  return layer && !encloses(layer, control) ? layer : null;
}

/** @param {Element} layer @param {Element} control */
export function hangsFrom(layer, control) {
  return distanceBetween(layer, control) <= HANGS_WITHIN_PIXELS;
}

/** The outermost elements that came into sight by the control or above the page. @param {Element | null} control */
export function newPopups(control) {
  const isOutermost = (/** @type {Element} */ each) => {
    const holder = closestWhere(parentOf(each), isPainted);
    return !holder || shownBeforeOpening.has(holder);
  };
  return [...allElements()].filter((each) => {
    if (!cameIntoSight(each) || !isOutermost(each)) return false;
    if (!control) return closestWhere(each, floats) !== null;
    if (encloses(each, control)) return false;
    // A notice floats too, but elsewhere. Only a dialog may open away from its control.
    const layer = layerOf(each, control);
    if (layer) return hangsFrom(layer, control) || [each, ...allElements(each)].some(takesOver);
    return [parentOf(each), each].some((box) => box && liesBelow(box, control));
  });
}

/** @param {Element} element */
function takesOver(element) {
  const { width, height } = element.getBoundingClientRect();
  const fills = width >= innerWidth * 0.9 && height >= innerHeight * 0.9;
  return fills || element.matches("dialog, [role=dialog], [role=listbox], [role=menu], :focus");
}

/** As a list does that pushes the page down. @param {Element} box @param {Element} control */
function liesBelow(box, control) {
  const gap = box.getBoundingClientRect().top - control.getBoundingClientRect().bottom;
  return gap > -HANGS_WITHIN_PIXELS / 4 && hangsFrom(box, control);
}
