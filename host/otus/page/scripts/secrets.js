// Which fields hold secrets, and the values that the host's redactor must learn.
import { newLabelled } from "./labelled.js";
import { labelsOf } from "./names.js";
import { isSecretName, isWordedAsSecret } from "./secret-words.js";
import { queryWatched } from "./watch.js";

export const MASK = "[redacted]";

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/;
const MAX_STORAGE_KEYS = 500;
const MAX_STORED_CHARACTERS = 100_000;

/** Once a password field, always one: "show password" changes nothing. @type {WeakSet<Element>} */
const onceSecret = new WeakSet();
/** Half a secret is often an ordinary word, so it is not learnt yet. @type {WeakSet<Element>} */
export const beingTyped = new WeakSet();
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
    isLabelledAsSecret(element) ||
    getComputedStyle(element).getPropertyValue("-webkit-text-security") === "disc";
  if (secret) onceSecret.add(element);
  return secret;
}

/** @param {Element} field */
function isLabelledAsSecret(field) {
  const group = field.closest("fieldset, [role=group]");
  const oneBox = field.getAttribute("maxlength") === "1";
  const wordings = [
    ...["name", "id", "aria-label", "placeholder"].map((name) => field.getAttribute(name)),
    ...labelsOf(field).map((label) => label.textContent),
    oneBox
      ? (group?.getAttribute("aria-label") ?? group?.querySelector("legend")?.textContent)
      : "",
  ];
  return wordings.some((wording) => wording && wording.length <= 80 && isWordedAsSecret(wording));
}

/** What the host has not been told yet. `sure` values are secrets; it judges the others. */
export function newSecrets() {
  /** @type {string[]} */
  const sure = [];
  /** @type {[name: string, value: string][][]} */
  const [named, stored] = [[], []];
  /** @type {Element[]} */
  const changedFields = [];
  for (const element of queryWatched("input, textarea")) {
    const { value, type, name } = /** @type {HTMLInputElement} */ (element);
    if (type === "password") onceSecret.add(element);
    if (!value || beingTyped.has(element) || seenFieldValues.get(element) === value) continue;
    seenFieldValues.set(element, value);
    if (isSecretField(element)) sure.push(value);
    else if (type !== "hidden") changedFields.push(element);
    else if (isSecretName(name)) named.push([name, value]);
  }
  for (const area of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    const storage = storageOrNull(area);
    for (const key of Object.keys(storage ?? {}).slice(0, MAX_STORAGE_KEYS)) {
      const value = storage?.getItem(key) ?? "";
      if (value.length > MAX_STORED_CHARACTERS || seenStored.get(area + key) === value) continue;
      seenStored.set(area + key, value);
      stored.push([key, value]);
    }
  }
  const cookies = visibleCookies();
  if (cookies !== seenCookies) {
    seenCookies = cookies;
    for (const [, name, value] of cookies.matchAll(/(?:([^=; ]*)=)?([^;]+)/g)) {
      named.push([name ?? "", value.trim()]);
    }
  }
  return { sure, named, stored, ...newLabelled(changedFields) };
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
