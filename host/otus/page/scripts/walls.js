// What a page may put in the way that only the person can pass.

import { nameOf } from "./names.js";
import { isControl } from "./semantics.js";
import { allElements, isVisible } from "./tree.js";

const CAPTCHA_MARK = /captcha|turnstile|challenges\.cloudflare\.com|arkoselabs/i;
const INVISIBLE_CAPTCHA = /size=invisible/;
const CAPTCHA_ANSWERS = "[name$='captcha-response'], [name$='turnstile-response']";
const ONE_TIME_CODE_NAME =
  /one[- ]?time[- ](code|pass)|\b(otp|totp|2fa|mfa)\b|(verification|authenticat\w+|sign[- ]?in|login|sms|\d[- ]digit) code/i;
const SIGN_IN_NAME = /^(sign|log) ?(in|on)\b|single sign[- ]on|\bsso\b/i;
// A page with more controls than this has a "Sign in" link beside content that is open to all.
const MOST_CONTROLS_OF_A_DOOR = 6;

/** @returns {"login" | "code" | "captcha" | null} */
export function signInWall() {
  const controls = [];
  for (const element of allElements()) {
    const wall = wallMadeBy(element);
    if (wall && isVisible(element)) return wall;
    const isUndecided = controls.length <= MOST_CONTROLS_OF_A_DOOR;
    if (isUndecided && isControl(element) && isVisible(element)) controls.push(element);
  }
  return controls.length <= MOST_CONTROLS_OF_A_DOOR && controls.some(leadsToSignIn)
    ? "login"
    : null;
}

/** @param {Element} control */
function leadsToSignIn(control) {
  if (control.closest("header, nav, footer")) return false;
  return control.matches("[autocomplete~=username]") || SIGN_IN_NAME.test(nameOf(control));
}

/** @param {Element} element */
function wallMadeBy(element) {
  if (element instanceof HTMLInputElement) return wallOfField(element);
  if (!(element instanceof HTMLIFrameElement)) return null;
  const marks = `${element.src} ${element.title}`;
  if (!CAPTCHA_MARK.test(marks) || INVISIBLE_CAPTCHA.test(marks)) return null;
  // A solved widget stays on the page, and leaves its answer in a field beside it.
  const answers = [...document.querySelectorAll(CAPTCHA_ANSWERS)];
  return answers.some((field) => /** @type {HTMLInputElement} */ (field).value) ? null : "captcha";
}

/** @param {HTMLInputElement} field */
export function wallOfField(field) {
  if (!["text", "tel", "number", "password"].includes(field.type)) return null;
  const words = `${field.autocomplete} ${field.name} ${nameOf(field)}`;
  if (CAPTCHA_MARK.test(words)) return "captcha";
  if (ONE_TIME_CODE_NAME.test(words)) return "code";
  return field.type === "password" && field.autocomplete !== "new-password" ? "login" : null;
}
