// What the person did, told to the host as it happens, since the page may be gone a moment later.
// What is learnt afterwards follows as an amendment. recipes/recording/event.py has the fields.
import { DIALOGS } from "../scripts/context.js";
import { report } from "../scripts/dispatch.js";
import { forgetNames } from "../scripts/names.js";
import { isSignInField } from "../scripts/notices.js";
import { closestWhere, isVisible } from "../scripts/tree.js";
import { wallOfField } from "../scripts/walls.js";
import { later } from "../scripts/watch.js";

/** @typedef {Record<string, unknown>} Facts */

let lastEvent = 0;
let lastNumber = 0;
/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
/** @type {Set<(isLast: boolean) => unknown>} */
const awaited = new Set();

/** The same for an element as long as it lives, whatever it comes to be called. @param {Element} element */
export function numberOf(element) {
  if (!numbers.has(element)) numbers.set(element, ++lastNumber);
  return numbers.get(element);
}

/** @param {string} kind @param {Element} element @param {Facts} facts @returns {number} */
export function tellOf(kind, element, facts) {
  amend(++lastEvent, { kind, element: numberOf(element), signs_in: signsIn(element), ...facts });
  return lastEvent;
}

/** Whether it is part of a form that asks for a login, a one-time code or a CAPTCHA. @param {Element} element */
function signsIn(element) {
  const formOf = (/** @type {Element} */ part) =>
    closestWhere(part, (each) => each.matches(`form, ${DIALOGS}`));
  const form = formOf(element);
  if (!form && element.closest("a[href]")) return false;
  return [...(form ?? document).querySelectorAll("input")].some((field) => {
    const wall = formOf(field) === form && isVisible(field) && wallOfField(field);
    return wall && (wall !== "login" || isSignInField(field));
  });
}

/** @param {number} id @param {Facts} facts */
export function amend(id, facts) {
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.toWellFormed() : value;
  report(`shown:${JSON.stringify({ id, ...facts }, whole)}`);
}

/** @param {number} id */
export function retract(id) {
  amend(id, { kind: "nothing" });
}

/**
 * Look at what an input did: after each delay until `look` returns true, and at the latest before
 * the person's next input.
 * @param {number[]} delays in milliseconds @param {(isLast: boolean) => unknown} look
 */
export function afterwards(delays, look) {
  awaited.add(look);
  for (const delay of delays) {
    later(() => {
      if (!awaited.has(look)) return;
      forgetNames();
      const isLast = delay === delays.at(-1);
      if (look(isLast) === true || isLast) awaited.delete(look);
    }, delay);
  }
}

export function catchUp() {
  forgetNames();
  for (const look of awaited) {
    awaited.delete(look);
    look(true);
  }
}
