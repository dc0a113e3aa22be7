// The keyboard's events: those that only edit a field, and those that are steps of their own.
import { kindOf } from "../scripts/fields.js";
import { isControl, roleOf } from "../scripts/semantics.js";
import { focusedElement, isVisible, referencedBy } from "../scripts/tree.js";
import { joinOpening, watchForCompletion } from "./choices.js";
import { modifiersOf, press } from "./clicks.js";
import { watchEffect } from "./effects.js";
import { afterwards, amend, catchUp, retract, tellOf } from "./news.js";
import { noteSelection } from "./selections.js";
import { describe } from "./targets.js";
import {
  finishTyping,
  hasGoneOn,
  isTypingIn,
  noteBareKey,
  noteTyping,
  noteWayOfFocus,
  readTyping,
  readTypingSoon,
  typedFieldOf,
} from "./typing.js";

const UNPRESSED = /^(Alt|AltGraph|CapsLock|Control|Meta|NumLock|Shift)$/;
const EDITING = /^(Backspace|Delete|Insert|Home|End|Arrow(Left|Right)|Page\w+|Dead|Process)$/;
const EDITING_LETTERS = /^[acvxyz]$/i;
const NEW_LINE_MS = [0, 60, 200];

/** @param {KeyboardEvent} event */
function prints(event) {
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  return [...event.key].length === 1 && !isChord;
}

/** @param {KeyboardEvent} event @param {Element} field */
function onlyEdits(event, field) {
  const { key } = event;
  if (prints(event) || event.isComposing || EDITING.test(key)) return true;
  if (/^Arrow/.test(key)) return kindOf(field) !== "line" || roleOf(field) === "spinbutton";
  return EDITING_LETTERS.test(key) && !event.altKey;
}

/** What must come of a key for it to be a step. @param {KeyboardEvent} event @param {Element | null} field */
function needOf({ key }, field) {
  if (key === "Tab") return "write";
  if (field && (key === "Enter" || kindOf(field) === "keys")) return "";
  return /^(Enter|Escape|Delete)$/.test(key) ? "effect" : "handling";
}

/** @param {KeyboardEvent} event @param {Element} focused @param {Element | null} field */
function tellOfKey(event, focused, field) {
  const isUnnamed = focused === document.body || (field && isTypingIn(field));
  const description = isUnnamed ? null : describe(focused, "field");
  const modifiers = modifiersOf(event).filter((name) => name !== "Shift" || !prints(event));
  const id = tellOf("key", focused, {
    // It goes to the focus, wherever the step before has left that.
    target: description?.lost ? null : (description?.target ?? null),
    key: event.key,
    modifiers,
    needs: needOf(event, field),
  });
  watchEffect(id);
  joinOpening(id);
  afterwards([0], () => {
    const hasMoved = focusedElement() !== focused && event.key !== "Tab";
    const formats = field && kindOf(field) === "rich" && /^[biu]$/.test(event.key);
    if (event.defaultPrevented || hasMoved || formats) amend(id, { reacted: true });
  });
  return id;
}

/** @param {KeyboardEvent} event @param {Element} focused @returns {Element | undefined} what the key clicks */
function clickedBy({ key }, focused) {
  const [pointedAt] = referencedBy(focused, "aria-activedescendant").filter(isVisible);
  if (key === "Enter" && pointedAt && roleOf(pointedAt) === "option") return pointedAt;
  if (typedFieldOf(focused) || !isControl(focused)) return undefined;
  const byEnter = !/^(checkbox|radio|listbox|treeitem)$/.test(roleOf(focused));
  const bySpace = !/^(link|listbox|treeitem)$/.test(roleOf(focused));
  return (key === "Enter" && byEnter) || (key === " " && bySpace) ? focused : undefined;
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const focused = focusedElement() ?? document.documentElement;
  if (!event.key || UNPRESSED.test(event.key)) return;
  const isBare = !modifiersOf(event).length;
  // The browser's own list tells of its choice, and a radio button of its click.
  if (focused.matches("select") || (focused.matches("[type=radio]") && /^Arrow/.test(event.key)))
    return;
  catchUp();
  const field = typedFieldOf(focused);
  const kind = field ? kindOf(field) : "";
  if (field && kind === "keys" && (prints(event) || event.key === "Backspace")) {
    noteTyping(field);
    if (prints(event) || isTypingIn(field)) return noteBareKey(event.key);
  } else if (field && kind !== "keys" && onlyEdits(event, field)) {
    noteTyping(field);
    noteWayOfFocus(false);
    return readTypingSoon(prints(event) ? event.key : undefined);
  }
  const clicked = isBare && clickedBy(event, focused);
  if (clicked) return press(clicked, {})?.release();
  const mayBeNewLine = event.key === "Enter" && /^(lines|rich|proxy)$/.test(kind);
  if (field && mayBeNewLine) noteTyping(field);
  const id = tellOfKey(event, focused, field);
  if (field && /^(Enter|Tab)$/.test(event.key) && kind === "line") watchForCompletion(field);
  if (mayBeNewLine) watchForNewLine(id);
  else finishTyping();
  noteWayOfFocus(event.key === "Tab");
}

/** @param {number} id of the key, which is no step if it only began a line */
function watchForNewLine(id) {
  afterwards(NEW_LINE_MS, (isLast) => {
    if (!hasGoneOn()) return isLast && finishTyping();
    retract(id);
    readTyping();
    return true;
  });
}

/** @param {KeyboardEvent} event */
function onKeyUp({ key }) {
  if (/^(Shift|Control|Meta)$/.test(key))
    afterwards([0], () => noteSelection(typedFieldOf(focusedElement())));
}

export const KEYBOARD_LISTENERS = { keydown: onKeyDown, keyup: onKeyUp };
