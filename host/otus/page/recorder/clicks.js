// A press of the pointer, or of Enter or Space on a control.
import { operatedControl } from "../scripts/facts.js";
import { kindOf } from "../scripts/fields.js";
import { checkedOf, isControl, isDisabled, looksClickable, roleOf } from "../scripts/semantics.js";
import { encloses, focusedElement, lineageOf, textOf } from "../scripts/tree.js";
import {
  beginOpening,
  filtersOpening,
  followFocusOfOpening,
  isInCalendar,
  joinOpening,
  optionAt,
  takeOption,
  watchForDate,
} from "./choices.js";
import { watchEffect } from "./effects.js";
import { tellOfHover } from "./hovers.js";
import { afterwards, amend, numberOf, tellOf } from "./news.js";
import { describe, describeRow, isBackdrop } from "./targets.js";
import {
  finishTyping,
  noteFieldClicked,
  noteTyping,
  noteWayOfFocus,
  typedFieldOf,
} from "./typing.js";

/**
 * @typedef {object} Press
 * @property {number} id
 * @property {number} at
 * @property {Element} control
 * @property {import("./targets.js").Description} description
 * @property {() => void} release call it if the press ends as a click
 */

const REACTS_MS = [60];
const TICKS_MS = [0, 300, 1500];
const REACTING_DEPTH = 6;

/** @type {Press | null} */
let lastPress = null;

export function latestPress() {
  return lastPress;
}

/** @param {MouseEvent | KeyboardEvent} event */
export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }) {
  const held = { Alt: altKey, Control: ctrlKey, Meta: metaKey, Shift: shiftKey };
  return Object.entries(held).flatMap(([name, isDown]) => (isDown ? name : []));
}

/** A row shows that it is selected by its class alone. @param {Element} element */
function lookOf(element) {
  const near = [...lineageOf(element)].slice(0, REACTING_DEPTH);
  const own = near.filter((each) => !encloses(each, focusedElement()) || each === element);
  return `${element.checkVisibility()} ${own.map((each) => each.getAttribute("class"))}`;
}

/** @param {Element} box */
function tickFacts(box) {
  const was = checkedOf(box);
  if (typeof was !== "boolean") return {};
  if (roleOf(box) !== "radio") return { was_checked: was, checked: !was };
  const sameName = box instanceof HTMLInputElement && box.name && `name ${box.name}`;
  const group = box.closest("[role=radiogroup]");
  return { checked: true, group: sameName || `${numberOf(group ?? box)}` };
}

/** @param {Element} control @param {Element | null} field */
function purposeOf(control, field) {
  if (field) return "field";
  if (control.matches("input[type=file]")) return "file";
  if (roleOf(control) === "combobox" || control.matches("select")) return "choice";
  return typeof checkedOf(control) === "boolean" ? "value" : undefined;
}

/** Call it before the page gets the input. @param {Element} hit @param {import("./news.js").Facts} facts @returns {Press | null} */
export function press(hit, facts) {
  finishTyping();
  noteWayOfFocus(false);
  const operated = operatedControl(hit, hit);
  const field = typedFieldOf(operated) ?? (isControl(operated) ? null : typedFieldOf(hit));
  const control = field ?? operated;
  if (isDisabled(control)) return null;
  const option = optionAt(hit);
  const isDay = !option && isInCalendar(hit);
  const own = describe(control, purposeOf(control, field));
  const row = field ? null : describeRow(control);
  const description = row ?? own;
  if (!option && !isDay) tellOfHover(control, lastPress?.control);
  const isPlain = !isControl(control) && !field && (row || !looksClickable(control));
  const tick = tickFacts(control);
  const look = lookOf(control);
  const id = tellOf(isPlain && !row && isBackdrop(control) ? "blank" : "click", control, {
    ...description,
    ...tick,
    field_kind: field || control.matches("select") ? kindOf(control) : "",
    needs: isPlain ? "effect" : "",
    ...facts,
  });
  watchEffect(id);
  if (option || isDay || (field && filtersOpening(field))) joinOpening(id);
  else beginOpening(control, own, [id]);
  if (isDay) watchForDate(hit);
  if (field) noteFieldClicked(field, description);
  if (field && /^(picked|stepped)$/.test(kindOf(field))) noteTyping(field);

  const release = () => {
    if (option) takeOption(option);
    if ("checked" in tick) watchTick(id, control, tick.checked);
    afterwards(REACTS_MS, () => {
      followFocusOfOpening();
      // The click has opened this very cell for typing.
      const opensCell = row && !own.lost && textOf(hit, 2) + hit.checkVisibility() !== cellWas;
      if (opensCell && typedFieldOf(focusedElement())) amend(id, { ...own, reacted: true });
      else if (isPlain && lookOf(control) !== look) amend(id, { reacted: true });
    });
  };
  const cellWas = textOf(hit, 2) + hit.checkVisibility();
  lastPress = { id, at: performance.now(), control, description, release };
  return lastPress;
}

/** A control that only looks like a box is replayed as a plain click. @param {number} id @param {Element} box @param {unknown} wanted */
function watchTick(id, box, wanted) {
  afterwards(TICKS_MS, (isLast) => {
    if (!box.isConnected || checkedOf(box) === wanted) return true;
    if (isLast) amend(id, { checked: null, was_checked: null });
    return false;
  });
}
