// What the page says back: alerts, toasts, error texts, invalid fields, and a request to sign in.
import { DIALOGS } from "./context.js";
import { nameOf } from "./names.js";
import { isControl, isField, rawValue } from "./semantics.js";
import { isInSight, isSeen } from "./sight.js";
import { isVisible, referencedBy, textOf } from "./tree.js";
import { queryWatched, watched } from "./watch.js";

/**
 * @typedef {object} Notice
 * @property {"announced" | "styled" | "invalid" | "sign_in"} kind
 * @property {string} text
 * @property {"error" | "red" | "success" | ""} [tone]
 * @property {boolean} [in_dialog]
 * @property {boolean} [is_blank] an invalid field that holds nothing
 * @property {boolean} [is_spoken] only a screen reader tells of it
 * @property {boolean} [at_load] it was there at the first look
 */

const ANNOUNCING = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]";
const MAYBE_NOTICE = `${ANNOUNCING}, [aria-invalid=true], input[type=password], ${[
  ..."rror alert oast nackbar flash otification feedback negative".split(" "),
].map((part) => `[class*=${part}]`)}`;
const ERROR_CLASS = /\b(errors?|error(list|note|message|msg|text|box)|invalid feedback|negative)\b/;
const POPUP_CLASS = /\b(alert|toast|snackbar|flash|notification)\b/;
const MESSAGE_CLASS = /\b(message|alert|toast|notice)\b/;
const SUCCESS_CLASS = /\b(success|positive|confirmation)\b/;
const MAX_NOTICE_CHARACTERS = 400;
const MAX_NOTICES = 30;
const MAX_NOTICE_CANDIDATES = 300;
const MOST_FIELDS_OF_A_SIGN_IN = 3;

/** @type {Map<Element, string>} */
let noticesShown = new Map();
/** @type {Notice[]} */
let noticesUntold = [];
let noticesVersion = -1;

/** Those that have appeared since the last call, also if they have gone again. */
export function takeNotices() {
  scanNotices();
  const taken = noticesUntold;
  noticesUntold = [];
  return taken;
}

/** The browser refused to send a form. @param {Event} event */
export function noteInvalid({ target }) {
  if (!(target instanceof Element) || !("validationMessage" in target)) return;
  keepNotice(invalidNotice(target, `${target.validationMessage}`));
}

export function scanNotices() {
  if (noticesVersion === watched.version || !watched.roots.size) return;
  const atLoad = noticesVersion < 0;
  noticesVersion = watched.version;
  const shown = new Map();
  for (const element of queryWatched(MAYBE_NOTICE).slice(0, MAX_NOTICE_CANDIDATES)) {
    const notice = noticeOf(element);
    if (!notice) continue;
    const key = `${notice.tone} ${notice.text}`;
    shown.set(element, key);
    if (noticesShown.get(element) !== key) keepNotice({ ...notice, at_load: atLoad });
  }
  noticesShown = shown;
}

/** @param {Notice} notice */
function keepNotice(notice) {
  noticesUntold = [...noticesUntold.slice(1 - MAX_NOTICES), notice];
}

/** @param {Element} element @returns {Notice | null} */
function noticeOf(element) {
  if (!isVisible(element)) return null;
  if (element.ariaInvalid === "true") {
    const [said] = ["aria-errormessage", "aria-describedby"].flatMap((it) =>
      referencedBy(element, it),
    );
    return invalidNotice(element, said ? textOf(said, 200) : "");
  }
  if (element.matches("input[type=password]")) {
    return isSignInField(element) ? { kind: "sign_in", text: "" } : null;
  }
  const classes = classWordsOf(element);
  const announces = element.matches(ANNOUNCING) || POPUP_CLASS.test(classes);
  if (!announces && (!isErrorClass(classes) || isControl(element) || element.closest("pre, code")))
    return null;
  if (element.querySelector("input:not([type=hidden]), select, textarea, table")) return null;
  const text = textOf(element, MAX_NOTICE_CHARACTERS + 1);
  if (!text || text.length > MAX_NOTICE_CHARACTERS || !isSeen(element)) return null;
  const kind = announces ? "announced" : "styled";
  const in_dialog = element.closest(DIALOGS) !== null;
  return { kind, text, tone: toneOf(element), in_dialog, is_spoken: !isInSight(element) };
}

/** @param {Element} field @param {string} message @returns {Notice} */
function invalidNotice(field, message) {
  const text = `${nameOf(field) || "A field"}: ${message || "it is marked as invalid"}`;
  return { kind: "invalid", text, is_blank: isField(field) && !rawValue(field) };
}

/** A profile's form has a password field too, among many others. @param {Element} password */
export function isSignInField(password) {
  if (password.matches("[autocomplete~=new-password]")) return false;
  const form = password.closest(`form, ${DIALOGS}`) ?? document.body;
  const fields = [...form.querySelectorAll("input:read-write, textarea")].filter(isVisible);
  const passwords = fields.filter((field) => field.matches("[type=password]"));
  return passwords.length === 1 && fields.length <= MOST_FIELDS_OF_A_SIGN_IN;
}

/** Without the classes that only hold a state, as "has-error" and "invalid:border" do. @param {Element} element */
function classWordsOf(element) {
  return [...element.classList]
    .filter((token) => !/^(no|has|not|js)[-_]|:/.test(token))
    .map((token) => token.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]+/g, " "))
    .join(" ")
    .toLowerCase();
}

/** A negative amount is no message. @param {string} classes */
function isErrorClass(classes) {
  const word = ERROR_CLASS.exec(classes)?.[0];
  return Boolean(word) && (word !== "negative" || MESSAGE_CLASS.test(classes));
}

/** A box for errors may be lent to good news, as in "form-errors is-success". @param {Element} part */
function isMarkedAsError(part) {
  const isGood = [...part.classList].some((token) => /(^|[-_])success$/i.test(token));
  return !isGood && isErrorClass(classWordsOf(part));
}

/** @param {Element} element @returns {Notice["tone"]} */
function toneOf(element) {
  const inner = [...element.querySelectorAll("*")].filter((each) => !isControl(each)).slice(0, 8);
  const parts = [element, ...inner].filter(isVisible);
  const classes = parts.map(classWordsOf);
  if (parts.some(isMarkedAsError)) return "error";
  if (classes.some((words) => SUCCESS_CLASS.test(words))) return "success";
  const styles = parts.map((part) => getComputedStyle(part));
  return styles.some(({ color, backgroundColor }) => isRed(color) || isRed(backgroundColor))
    ? "red"
    : "";
}

/** @param {string} colour */
function isRed(colour) {
  const [red = 0, green = 0, blue = 0, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  const isVivid = red > 1.7 * Math.max(green, blue) && Math.abs(green - blue) < 50;
  return colour.startsWith("rgb") && alpha > 0.3 && red > 100 && isVivid;
}
