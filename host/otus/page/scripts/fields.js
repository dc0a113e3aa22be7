// Fields: what kind one is, getting it ready for keys, and reading back what it holds.
import { changes, markBaseline } from "./changes.js";
import { identityOf } from "./context.js";
import { isPersonsField } from "./edits.js";
import { keyFacts } from "./facts.js";
import { expectKeys } from "./gesture.js";
import { isPersonTyping } from "./presence.js";
import { elementOf, nodeOf, refOf } from "./refs.js";
import { isSecretField } from "./secrets.js";
import { checkedOf, isEditor, isField, rawValue, roleOf, surfaceOf } from "./semantics.js";
import { segmentsOf, takesKeys } from "./standins.js";
import { allElements, closestWhere, encloses, focusedElement, lineageOf, textOf } from "./tree.js";
import { nextChange, nextTask, noteChange } from "./watch.js";

const PICKED_TYPES = /^(date|time|datetime-local|month|week|range|color)$/;

/** The fields that the current typing has reached, in order. @type {Element[]} */
let typedInto = [];

/** The field that a target stands for: itself, its label's, or the only one inside. @param {Element} element */
export function editableIn(element) {
  if (takesKeys(element) || segmentsOf(element).length) return element;
  const label = closestWhere(element, (each) => each.localName === "label");
  if (label instanceof HTMLLabelElement && label.control && surfaceOf(label.control))
    return label.control;
  const editor = closestWhere(element, isEditor);
  if (editor) return editor;
  const inside = [];
  for (const each of allElements(element)) {
    if (segmentsOf(each).length) return each;
    const isTyped = (takesKeys(each) && each.localName !== "select") || isEditor(each);
    if (isTyped && isField(each) && surfaceOf(each)) {
      if (inside.push(each) > 1) break;
    }
  }
  return inside.length === 1 ? inside[0] : element;
}

/** @param {Element} element */
function kindOf(element) {
  if (element instanceof HTMLSelectElement) return "select";
  if (checkedOf(element) !== null) return "tick";
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return "file";
    if (!isField(element)) return "";
    return PICKED_TYPES.test(element.type) ? "picked" : "line";
  }
  if (takesKeys(element) && surfaceOf(element) !== element) return "proxy";
  if (element instanceof HTMLTextAreaElement) return "lines";
  if (segmentsOf(element).length) return "segments";
  if (Reflect.get(element, "editContext")) return "proxy";
  if (isEditor(element)) return "rich";
  if (/^(slider|spinbutton)$/.test(roleOf(element))) return "stepped";
  return /^(textbox|searchbox)$/.test(roleOf(element)) && element.matches("[tabindex]")
    ? "rich"
    : "";
}

/** @param {Element} element */
export function fieldFacts(element) {
  const kind = kindOf(element);
  const checked = checkedOf(element);
  const holdsWork = checked !== null || rawValue(element) !== "";
  return {
    kind,
    type: element.getAttribute("type") ?? "",
    checked,
    secret: isSecretField(element),
    read_only: kind !== "tick" && element.matches("[readonly], [aria-readonly=true]"),
    persons: kind !== "" && holdsWork && isPersonsField(element),
    opens_list: element.matches("[aria-haspopup]:is([aria-haspopup=listbox], button)"),
    formats_keys: element.matches("input[role=spinbutton]:not([type=number])"),
    one_character: element.getAttribute("maxlength") === "1",
  };
}

/** Whether a field may take the rest of the text, as the boxes of a code do. @param {Element} first @param {Element} next */
function continuesIn(first, next) {
  if (!(next instanceof HTMLInputElement) || !next.matches(":read-write") || isPersonsField(next))
    return false;
  if (isSecretField(next) && !isSecretField(first)) return false;
  return [...lineageOf(first)].slice(1, 4).some((group) => encloses(group, next));
}

/** Focus without scrolling, and say whether it took. @param {number} id */
export function focusElement(id) {
  const element = elementOf(id);
  markBaseline();
  if (element instanceof HTMLElement || element instanceof SVGElement)
    element.focus({ preventScroll: true });
  return encloses(element, focusedElement());
}

/**
 * Focus a field, select what it holds, and announce the input to come.
 * @param {number} id @param {string[]} keys @param {string} text
 */
export function beginTyping(id, keys, text) {
  const field = nodeOf(id);
  if (!(field instanceof HTMLElement)) return "gone";
  if (isPersonTyping()) return "person_typing"; // the host may not have heard yet
  field.focus({ preventScroll: true });
  if (!encloses(field, focusedElement())) return "unfocused";
  if (field.matches("[readonly], [aria-readonly=true]")) return "read_only";
  if (kindOf(field) !== "proxy") selectContent(field);
  typedInto = [field];
  /** @param {Element | null} focused */
  const accepts = (focused) => {
    if (typedInto.some((each) => encloses(each, focused))) return true;
    return focused !== null && continuesIn(field, focused) && typedInto.push(focused) > 0;
  };
  expectKeys(keys, accepts, text);
  return "ready";
}

/** @param {HTMLElement} field */
function selectContent(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** Announce more keys for the field that is being typed in. @param {string[]} keys */
export function continueTyping(keys) {
  expectKeys(keys, (focused) => typedInto.some((each) => encloses(each, focused)));
}

export function focusedField() {
  const focused = focusedElement();
  return focused && kindOf(focused) ? refOf(focused) : null;
}

/** The editor that fills this document, as in an editor's frame. */
export function soleEditor() {
  const field = editableIn(document.body);
  return kindOf(field) ? refOf(field) : null;
}

/** @param {number} id */
export function describeSegments(id) {
  return segmentsOf(elementOf(id)).map((segment) => ({
    id: refOf(segment),
    name: segment.getAttribute("data-type") ?? segment.ariaLabel ?? "",
    maximum: Number(segment.ariaValueMax),
    number: segment.ariaValueNow,
    text: textOf(segment, 40).replace(/\p{Cf}/gu, ""),
  }));
}

/** What the fields hold once the page has had its turn. @param {number} patience ms to wait for a change first */
export async function typedValues(patience) {
  await (patience ? nextChange(patience) : nextTask());
  // Some pages swap the field for a new one as it is typed in.
  const focused = focusedElement();
  const replaced = !typedInto[0]?.isConnected && focused && isField(focused);
  return (replaced ? [focused] : typedInto).map(rawValue);
}

/** The same, and what the typing changed if it is over, which saves a call. @param {string} text */
export async function typedOutcome(text) {
  const values = await typedValues(0);
  return { values, difference: values.join("") === text ? await changes(0) : null };
}

/** Send the events that follow a choice in a control that the browser draws. @param {Element} field */
export function announceChoice(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  noteChange();
}

/** Set a date, time, colour or range. Null means that the field cannot take it. @param {number} id @param {string} value */
export async function pickValue(id, value) {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = value;
  const taken =
    field.type === "range"
      ? value !== "" && Number(trial.value) === Number(value)
      : trial.value !== "" || !value;
  if (!taken || (field.type === "color" && trial.value !== value.toLowerCase())) return null;
  field.focus({ preventScroll: true });
  field.value = value;
  announceChoice(field);
  await nextTask();
  return { wanted: trial.value, holds: field.value };
}

/** @param {number} id */
export async function readBack(id) {
  await nextTask();
  const element = nodeOf(id);
  if (!(element instanceof Element)) return null;
  const number = element.getAttribute("aria-valuenow");
  return { checked: checkedOf(element), number: number === null ? null : Number(number) };
}

/** Announce a key for the focused element, and give the facts of what it would operate. @param {string[]} keys @param {boolean} withAlt */
export function aimKey(keys, withAlt) {
  const focused = focusedElement() ?? document.documentElement;
  markBaseline();
  expectKeys(keys, (now) => now === focused || now === null);
  const target =
    focused === document.body
      ? { role: "document", name: "", context: "", landmark: "" }
      : identityOf(focused);
  const selected = String(getSelection()) !== "" && !isSecretField(focused);
  const facts = keyFacts(keys.at(-1) ?? "", withAlt);
  return { id: refOf(focused), target, field: fieldFacts(focused), selected, ...facts };
}
