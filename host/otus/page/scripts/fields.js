// Fields: what kind one is, getting it ready for keys, and reading back what it holds.
import { markBaseline } from "./changes.js";
import { identityOf } from "./context.js";
import { isPersonsField } from "./edits.js";
import { keyFacts } from "./facts.js";
import { expectKeys } from "./gesture.js";
import { nameOf } from "./names.js";
import { elementOf, nodeOf, refOf } from "./refs.js";
import { isSecretField } from "./secrets.js";
import {
  checkedOf,
  isControl,
  isEditor,
  isField,
  rawValue,
  roleOf,
  surfaceOf,
} from "./semantics.js";
import { areCodeBoxes, nextCodeBox } from "./split-boxes.js";
import { segmentsOf, takesKeys } from "./standins.js";
import { allElements, closestWhere, encloses, focusedElement, textOf } from "./tree.js";
import { nextTask, noteChange } from "./watch.js";

const MOST_BOXES = 12;
const PICKED_TYPES = /^(date|time|datetime-local|month|week|range|color)$/;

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
    if ((isTyped || roleOf(each) === "slider") && isField(each) && surfaceOf(each)) {
      if (inside.push(each) > MOST_BOXES) break;
    }
  }
  return inside.length === 1 || areCodeBoxes(inside) ? inside[0] : element;
}

/** A sheet or a terminal, which acts on each key and has no text to select. @param {Element} element */
function takesOnlyKeys(element) {
  const surface = surfaceOf(element) ?? element;
  if (element.matches("canvas")) return true;
  const isHidden = takesKeys(element) && surface !== element;
  if (!isHidden && (isControl(element) || !element.matches("[tabindex]"))) return false;
  if (isHidden && /\bterminal\b/i.test(nameOf(element))) return true;
  const area = (/** @type {Element} */ each) => each.clientWidth * each.clientHeight;
  return [...surface.querySelectorAll("canvas")].some((it) => area(it) > area(surface) / 2);
}

/** @param {Element} element */
export function kindOf(element) {
  if (element instanceof HTMLSelectElement) return "select";
  if (checkedOf(element) !== null) return "tick";
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return "file";
    if (!isField(element)) return "";
    return PICKED_TYPES.test(element.type) ? "picked" : "line";
  }
  if (takesOnlyKeys(element)) return "keys";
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
    is_split: nextCodeBox(element) !== null,
    room: Number(element.getAttribute("maxlength")),
    is_code: kind === "rich" && /mono/i.test(getComputedStyle(element).fontFamily),
  };
}

/** Focus without scrolling, and say whether it took. @param {number} id */
export function focusElement(id) {
  const element = elementOf(id);
  markBaseline();
  if (element instanceof HTMLElement || element instanceof SVGElement)
    element.focus({ preventScroll: true });
  return encloses(element, focusedElement());
}

export function focusedField() {
  const focused = focusedElement();
  // A canvas that takes no focus hears keys on its document, once it has been clicked.
  const field = focused === document.body && !isEditor(focused) ? clickedCanvas() : focused;
  return field && kindOf(field) ? refOf(field) : null;
}

function clickedCanvas() {
  return document.querySelector("canvas:hover");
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
  return { checked: checkedOf(element) };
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
  const facts = keyFacts(keys.at(-1) ?? "", withAlt);
  return { id: refOf(focused), target, field: fieldFacts(focused), ...facts };
}
