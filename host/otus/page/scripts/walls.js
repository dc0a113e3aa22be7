// What a page may put in the way that only the person can pass.

import { nameOf } from "./semantics.js";
import { allElements, isVisible } from "./tree.js";

const CAPTCHA_MARK = /captcha|turnstile|challenges\.cloudflare\.com|arkoselabs/i;
const INVISIBLE_CAPTCHA = /size=invisible|grecaptcha-badge/;
const ONE_TIME_CODE_NAME =
  /one[- ]?time|\b(otp|totp|2fa|mfa)\b|(verification|authenticat\w+|sign[- ]?in|login|sms|\d[- ]digit) code/i;

/** @returns {"login" | "code" | "captcha" | null} */
export function signInWall() {
  for (const element of allElements()) {
    const wall = wallMadeBy(element);
    if (wall && isVisible(element)) return wall;
  }
  return null;
}

/** @param {Element} element */
function wallMadeBy(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "password")
      return element.autocomplete === "new-password" ? null : "login";
    if (!["text", "tel", "number"].includes(element.type)) return null;
    const words = `${element.autocomplete} ${element.name} ${nameOf(element)}`;
    if (CAPTCHA_MARK.test(words)) return "captcha";
    return ONE_TIME_CODE_NAME.test(words) ? "code" : null;
  }
  if (!(element instanceof HTMLIFrameElement)) return null;
  const marks = `${element.src} ${element.title}`;
  if (!CAPTCHA_MARK.test(marks) || INVISIBLE_CAPTCHA.test(marks)) return null;
  // A solved widget stays on the page, and leaves its answer in a field beside it.
  const answers = document.querySelectorAll(
    "[name$='captcha-response'], [name$='turnstile-response']",
  );
  return [...answers].some((field) => /** @type {HTMLInputElement} */ (field).value)
    ? null
    : "captcha";
}
