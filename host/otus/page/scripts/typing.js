// Typing in one field: the text may reach that field, and no other.
import { changes } from "./changes.js";
import { textOfModel } from "./editors.js";
import { isPersonsField } from "./edits.js";
import { kindOf } from "./fields.js";
import { expectKeys } from "./gesture.js";
import { isPersonTyping } from "./presence.js";
import { nodeOf } from "./refs.js";
import { isSecretField } from "./secrets.js";
import { isField, rawValue, surfaceOf } from "./semantics.js";
import { nextCodeBox } from "./split-boxes.js";
import { elementAt, encloses, focusedElement } from "./tree.js";
import { nextChange, nextTask, pageTimers } from "./watch.js";

/** The field, and the further boxes of it that the typing has reached. @type {HTMLElement[]} */
let typedInto = [];
/** The field that was named, and where it lay. */
let typedField = { id: 0, place: new DOMRect(), isSecret: false };

/** @type {Event | null} */
let lastInput = null;
let timersBefore = 0;

/** Whether a field has taken the place of the one that was named. @param {Element | null} other */
function standsIn(other) {
  if (!(other instanceof HTMLElement) || !other.matches(":read-write")) return false;
  if (isPersonsField(other) || (isSecretField(other) && !typedField.isSecret)) return false;
  const [was, now] = [typedField.place, (surfaceOf(other) ?? other).getBoundingClientRect()];
  return (
    now.left < was.right && was.left < now.right && now.top < was.bottom && was.top < now.bottom
  );
}

/** Some pages swap a field for another as it is focused or typed in. */
function followSwap() {
  const [field] = typedInto;
  if (!field || (field.isConnected && surfaceOf(field))) return;
  const { x, y, width, height } = typedField.place;
  const heir = [focusedElement(), elementAt(x + width / 2, y + height / 2)].find(standsIn);
  if (heir instanceof HTMLElement) typedInto = [heir];
}

/** @param {Element | null} focused */
function mayGetText(focused) {
  followSwap();
  if (typedInto.some((each) => encloses(each, focused))) return true;
  const last = typedInto[typedInto.length - 1];
  // A sheet listens on the document, or opens a field over the cell at the first key.
  if (kindOf(last) === "keys") return focused === document.body || standsIn(focused);
  const next = nextCodeBox(last);
  if (!next || next !== focused || !rawValue(last) || isPersonsField(next)) return false;
  if (isSecretField(next) && !typedField.isSecret) return false;
  typedInto.push(next);
  return true;
}

/** The field that is being typed in. */
export function fieldTypedIn() {
  followSwap();
  return typedInto[0];
}

/**
 * Focus a field, select what it holds, and announce the input to come.
 * @param {number} id @param {string[]} keys @param {string} text @param {boolean} keepSelection
 */
export async function beginTyping(id, keys, text, keepSelection) {
  const named = nodeOf(id);
  const surface = named instanceof HTMLElement && surfaceOf(named);
  if (surface) {
    typedInto = [named];
    typedField = { id, place: surface.getBoundingClientRect(), isSecret: isSecretField(named) };
  } else if (typedField.id !== id) return "gone";
  if (isPersonTyping()) return "person_typing"; // the host may not have heard yet
  typedInto.length = 1;
  const first = fieldTypedIn();
  first.focus({ preventScroll: true });
  if (fieldTypedIn() !== first) fieldTypedIn().focus({ preventScroll: true });
  const field = fieldTypedIn();
  if (!field.isConnected) return "gone";
  const kind = kindOf(field);
  const hasFocus =
    kind === "keys" ? mayGetText(focusedElement()) : encloses(field, focusedElement());
  if (!hasFocus) return "unfocused";
  if (field.matches("[readonly], [aria-readonly=true]")) return "read_only";
  if (!keepSelection && kind !== "proxy") selectContent(field);
  expectKeys(keys, mayGetText, text);
  lastInput = null;
  timersBefore = pageTimers();
  if (kind !== "rich") return "ready";
  field.addEventListener("beforeinput", noteInput, true);
  await nextTask(); // an editor learns of a selection by its event
  return "ready";
}

/** @param {Event} event */
function noteInput(event) {
  lastInput = event;
}

/**
 * What a field holds. An editor's markup may show text that its model has not taken.
 * @param {Element} field
 */
async function heldBy(field) {
  const shown = rawValue(field);
  // Text that shows although the browser was stopped from inserting it is the model's own work.
  if (!shown || kindOf(field) !== "rich" || lastInput?.defaultPrevented) return shown;
  const model = await textOfModel(field);
  return model === null || hasLettersOf(model, shown) ? shown : model;
}

/** In order, with whatever an editor adds as it copies. @param {string} model @param {string} shown */
function hasLettersOf(model, shown) {
  let at = 0;
  return (shown.match(/[\p{L}\p{N}]/gu) ?? []).every((letter) => {
    at = model.indexOf(letter, at) + 1;
    return at > 0;
  });
}

/** @param {HTMLElement} field */
function selectContent(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** Announce more input for the field that is being typed in. @param {string[]} keys @param {string} [text] */
export function continueTyping(keys, text) {
  expectKeys(keys, mayGetText, text);
}

/** After a key in one of several boxes: go on to the next when it is full, if the page does not. */
export async function passToNextBox() {
  await nextTask();
  const last = typedInto[typedInto.length - 1];
  const next = nextCodeBox(last);
  if (!next || !(last instanceof HTMLInputElement)) return;
  const isFull = last.maxLength > 0 && last.value.length >= last.maxLength;
  if (isFull && focusedElement() === last) next.focus({ preventScroll: true });
  if (focusedElement() === next) next.select();
}

/** What the fields hold once the page has had its turn. @param {number} patience ms to wait for a change first */
export async function typedValues(patience) {
  await (patience ? nextChange(patience) : nextTask());
  followSwap();
  const focused = focusedElement();
  const replaced = !typedInto[0]?.isConnected && focused && isField(focused);
  return Promise.all((replaced ? [focused] : typedInto).map(heldBy));
}

/** The same, and what the typing changed if it is over, which saves a call. @param {string} text */
export async function typedOutcome(text) {
  const values = await typedValues(0);
  const defers = pageTimers() > timersBefore;
  return { values, defers, difference: values.join("") === text ? await changes(0) : null };
}
