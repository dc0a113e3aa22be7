// A code, a card number or a telephone number in a row of small boxes, which are one field.
import { allElements, isVisible, lineageOf } from "./tree.js";

const MOST_IN_A_BOX = 6; // characters
const NARROW_BOX_PIXELS = 72;
const BOX_GAP_PIXELS = 48;

/** @param {Element | undefined} element @returns {element is HTMLInputElement} */
function isCodeBox(element) {
  if (!(element instanceof HTMLInputElement) || !element.matches(":read-write")) return false;
  if (element.maxLength > 0) return element.maxLength <= MOST_IN_A_BOX;
  return element.getBoundingClientRect().width <= NARROW_BOX_PIXELS;
}

/** The box that goes on from this one: the next field, if it is small too and just beside it. @param {Element} box */
export function nextCodeBox(box) {
  if (!isCodeBox(box)) return null;
  const group = [...lineageOf(box)].slice(1, 4).at(-1);
  const fields = [...allElements(group)].filter((each) => each.matches("input") && isVisible(each));
  const next = fields[fields.indexOf(box) + 1];
  if (!isCodeBox(next) || hasOwnCaption(next)) return null;
  const [here, there] = [box.getBoundingClientRect(), next.getBoundingClientRect()];
  const gap = Math.max(there.left - here.right, here.left - there.right);
  const isBeside = Math.abs(here.top - there.top) < here.height / 2 && gap <= BOX_GAP_PIXELS;
  // Boxes for one character each may wrap.
  return isBeside || (box.maxLength === 1 && next.maxLength === 1) ? next : null;
}

/** One that a person sees, as on "Width" and "Height". @param {HTMLInputElement} box */
function hasOwnCaption(box) {
  const isSeen = (/** @type {HTMLElement} */ label) =>
    label.offsetWidth > 4 && /\p{L}/u.test(label.textContent ?? "");
  return [...(box.labels ?? [])].some(isSeen);
}

/** Whether these fields are the boxes of one, in order. @param {Element[]} fields */
export function areCodeBoxes(fields) {
  return fields.length > 1 && fields.slice(1).every((box, at) => nextCodeBox(fields[at]) === box);
}
