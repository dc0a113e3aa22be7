// Which fields hold secrets, and the values that the host's redactor must learn.
import { labelsOf } from "./names.js";
import { queryWatched } from "./watch.js";

export const MASK = "[redacted]";

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/;
const SECRET_WORDING = new RegExp(
  `\\b(${[
    "pass ?(word|code|phrase|wd)|pwd|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord",
    "pin(?! ?code)|t?otp|2fa|mfa|cv[vc]2?|csc|(card|cc) ?(number|num|no)|credit card|kartennummer",
    "(one time|verification|security|authenticat(ion|or)|recovery|backup|sms|\\d digit) code",
    "(api|secret|access|private) ?key|token|secret",
  ].join("|")})\\b|пароль|密码|密碼|パスワード|비밀번호|验证码`,
);
// "Token name" and "Password hint" speak of a secret without holding one.
const ABOUT_A_SECRET = /\b(name|hint|label|description|expir\w*|question|search|holder|count)\b/;
const TOKEN_NAME = /token|auth|secret|session|jwt|bearer|credential|passw|api.?key|csrf|xsrf|sid/i;
const MAX_STORAGE_KEYS = 500;
const MAX_STORED_CHARACTERS = 100_000;

/** Once a password field, always one: "show password" changes nothing. @type {WeakSet<Element>} */
const onceSecret = new WeakSet();
/** @type {WeakMap<Element, string>} */
const seenFieldValues = new WeakMap();
/** @type {Map<string, string>} */
const seenStored = new Map();
let seenCookies = "";

/** @param {Element} element */
export function isSecretField(element) {
  if (onceSecret.has(element)) return true;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement))
    return false;
  if (!/^(text|textarea|password|tel|number)$/.test(element.type)) return false;
  const secret =
    element.type === "password" ||
    // A list's filter may call itself a new password, only to keep the browser's suggestions away.
    (SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") &&
      element.getAttribute("role") !== "combobox") ||
    isWordedAsSecret(element) ||
    getComputedStyle(element).getPropertyValue("-webkit-text-security") === "disc";
  if (secret) onceSecret.add(element);
  return secret;
}

/** @param {Element} field */
function isWordedAsSecret(field) {
  const group = field.closest("fieldset, [role=group]");
  const oneBox = field.getAttribute("maxlength") === "1";
  const wordings = [
    ...["name", "id", "aria-label", "placeholder"].map((name) => field.getAttribute(name)),
    ...labelsOf(field).map((label) => label.textContent),
    oneBox
      ? (group?.getAttribute("aria-label") ?? group?.querySelector("legend")?.textContent)
      : "",
  ];
  return wordings.some((wording) => {
    if (!wording || wording.length > 80) return false;
    const words = wording
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[-_.[\]]/g, " ")
      .toLowerCase();
    return SECRET_WORDING.test(words) && !ABOUT_A_SECRET.test(words);
  });
}

/**
 * Values not yet told to the host. One with no name surely is a secret; the host judges the others.
 */
export function newSecrets() {
  /** @type {[value: string, name: string | null][]} */
  const found = [];
  for (const element of queryWatched("input, textarea")) {
    const { value, type, name } = /** @type {HTMLInputElement} */ (element);
    if (type === "password") onceSecret.add(element);
    if (!value || seenFieldValues.get(element) === value) continue;
    seenFieldValues.set(element, value);
    if (isSecretField(element)) found.push([value, null]);
    else if (type === "hidden" && TOKEN_NAME.test(name)) found.push([value, name]);
  }
  for (const area of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    const storage = storageOrNull(area);
    for (const key of Object.keys(storage ?? {}).slice(0, MAX_STORAGE_KEYS)) {
      const value = storage?.getItem(key) ?? "";
      if (value.length > MAX_STORED_CHARACTERS || seenStored.get(area + key) === value) continue;
      seenStored.set(area + key, value);
      found.push([value, key]);
    }
  }
  const cookies = visibleCookies();
  if (cookies !== seenCookies) {
    seenCookies = cookies;
    for (const [, name, value] of cookies.matchAll(/(?:([^=; ]*)=)?([^;]+)/g)) {
      found.push([value.trim(), name ?? ""]);
    }
  }
  return found;
}

function visibleCookies() {
  try {
    return document.cookie;
  } catch {
    return ""; // a sandboxed frame has none
  }
}

/** @param {"localStorage" | "sessionStorage"} area */
function storageOrNull(area) {
  try {
    return window[area];
  } catch {
    return null; // a sandboxed frame has none
  }
}
