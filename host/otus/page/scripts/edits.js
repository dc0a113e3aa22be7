// Which fields hold the person's own work, including what they typed while Otus was not there.
import { allElements, closestWhere } from "./tree.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} NativeField */

const NATIVE_FIELD = "input:not([type=hidden], [type=submit], [type=button]), textarea, select";
// The browser's own record that somebody has changed a field, or has sent its form.
const USED_FIELD = ":user-valid, :user-invalid";
const SEARCH_FIELD = "[type=search], [role=searchbox], search *, [role=search] *";

/**
 * The isolated world outlasts a detach, and each attach runs this script anew.
 * @type {{edited: WeakSet<Element>, lastSeen: WeakMap<Element, string>}}
 */
const fieldMemory = Reflect.get(globalThis, "otusFields") ?? {
  edited: new WeakSet(),
  lastSeen: new WeakMap(),
};
Reflect.set(globalThis, "otusFields", fieldMemory);

/** @param {Element} field */
export function markAsPersons(field) {
  fieldMemory.edited.add(field);
}

/** @param {Element} field */
export function isPersonsField(field) {
  const { edited } = fieldMemory;
  if (field instanceof HTMLInputElement && field.type === "radio" && field.name) {
    return [...document.getElementsByName(field.name)].some((radio) => edited.has(radio));
  }
  return closestWhere(field, (each) => edited.has(each)) !== null;
}

/** On leaving: what stands in the fields now is not to be taken for the person's later. */
export function rememberFields() {
  for (const field of nativeFields()) fieldMemory.lastSeen.set(field, contentOfField(field));
}

/** On arriving. A search that was typed earlier is not work to be kept. */
export function findEarlierEdits() {
  for (const field of nativeFields()) {
    if (!field.matches(USED_FIELD) || field.matches(SEARCH_FIELD)) continue;
    if (fieldMemory.lastSeen.get(field) === contentOfField(field)) continue;
    if (!mayHaveBeenSent(field.form) || differsFromMarkup(field)) markAsPersons(field);
  }
}

function nativeFields() {
  return /** @type {NativeField[]} */ ([...allElements()].filter((it) => it.matches(NATIVE_FIELD)));
}

/** @param {NativeField} field */
function contentOfField(field) {
  return `${"checked" in field && field.checked} ${field.value}`;
}

/** @param {HTMLFormElement | null} form */
function mayHaveBeenSent(form) {
  return (
    form !== null &&
    !form.querySelector(`:is(${NATIVE_FIELD}):is(:valid, :invalid):not(${USED_FIELD})`)
  );
}

/** @param {NativeField} field */
function differsFromMarkup(field) {
  if (field instanceof HTMLSelectElement) {
    const preset = [...field.options].findIndex((option) => option.defaultSelected);
    return field.selectedIndex !== Math.max(preset, 0);
  }
  const isTick = field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type);
  return isTick ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}
