// Values that come with no key: pasted, dictated, picked in the browser's own list, or a file.
import { kindOf } from "../scripts/fields.js";
import { checkedOf } from "../scripts/semantics.js";
import { closedRootOf } from "../scripts/shadow.js";
import { focusedElement } from "../scripts/tree.js";
import { isInCalendar, joinOpening } from "./choices.js";
import { latestPress, press } from "./clicks.js";
import { amend, catchUp, tellOf } from "./news.js";
import { describe } from "./targets.js";
import { finishTyping, noteTyping, readTyping, readTypingSoon, typedFieldOf } from "./typing.js";

const ASKS_WITHIN_MS = 2000;

/** The press that opened each field's file chooser. @type {WeakMap<Element, import("./clicks.js").Press>} */
const askers = new WeakMap();
/** @type {WeakSet<Event>} */
const toldOf = new WeakSet();

/** @param {Event} event */
function innermost(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return null;
  return closedRootOf(target) ? focusedElement() : target;
}

/** @param {Event} event */
function onBeforeInput(event) {
  const field = typedFieldOf(innermost(event));
  const how = event instanceof InputEvent ? event.inputType : "";
  // Enter has been judged as a key.
  if (!field || /^(format|insertParagraph|insertLineBreak)/.test(how)) return;
  noteTyping(field);
  if (how !== "insertText" || kindOf(field) !== "line") readTypingSoon();
}

/** @param {Event} event */
function onInput(event) {
  const target = innermost(event);
  if (target instanceof HTMLSelectElement) return tellOfSelect(target);
  if (target?.matches("input[type=file]")) return tellOfFiles(event);
  if (!target?.matches("input, textarea") || !/^(line|lines|picked)$/.test(kindOf(target))) return;
  noteTyping(target, "");
  readTyping();
}

/** @param {HTMLSelectElement} select */
function tellOfSelect(select) {
  catchUp();
  finishTyping();
  const labels = [...select.selectedOptions].map((option) => option.label.trim());
  const pressed = latestPress();
  const description =
    pressed?.control === select ? pressed.description : describe(select, "choice");
  const chosen = select.multiple ? { texts: labels } : { text: labels[0] ?? "" };
  const id = tellOf("choose", select, { ...description, ...chosen });
  if (isInCalendar(select)) joinOpening(id);
}

/** @param {Event} event */
function tellOfFiles(event) {
  const field = /** @type {HTMLInputElement} */ (innermost(event));
  if (toldOf.has(event) || !event.isTrusted || !field.files?.length) return;
  toldOf.add(event);
  catchUp();
  finishTyping();
  const asker = askers.get(field);
  const description =
    asker && !asker.description.lost ? asker.description : describe(field, "file");
  const files = [...field.files].map((file) => file.name);
  tellOf("upload", field, { ...description, files, covers: asker ? [asker.id] : [] });
}

/** A file field need not be in the document, and then only it hears of its files. @param {Element} field */
export function noteFileChooser(field) {
  const pressed = latestPress();
  field.addEventListener("input", tellOfFiles, { once: true });
  if (!pressed || performance.now() - pressed.at > ASKS_WITHIN_MS) return;
  askers.set(field, pressed);
  amend(pressed.id, { asks_for_file: true });
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = innermost(event);
  if (target?.matches("input[type=file]")) noteFileChooser(target);
  const isByArrow = event.isTrusted && !event.detail && target?.matches("input[type=radio]");
  if (target && isByArrow && checkedOf(target) && latestPress()?.control !== target)
    press(target, {})?.release();
}

export const VALUE_LISTENERS = {
  beforeinput: onBeforeInput,
  paste: onBeforeInput,
  input: onInput,
  click: onClick,
};
