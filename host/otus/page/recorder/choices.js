// Opening a list, filtering it and taking an option is one choice. So is picking a day.
// The functions that a replay uses say whether it would come to the same.
import { calendarOf } from "../scripts/calendars.js";
import { nameOf } from "../scripts/names.js";
import { findOption, isListOpen, listOptionsOf, showsChoice } from "../scripts/options.js";
import { cameIntoSight, distanceBetween, hangsFrom, layerOf } from "../scripts/popups.js";
import { piecesOf } from "../scripts/records.js";
import { nodeOf, refOf } from "../scripts/refs.js";
import { isField, rawValue, roleOf } from "../scripts/semantics.js";
import { allRoots } from "../scripts/shadow.js";
import { closestWhere, encloses, focusedElement, lineageOf, textOf } from "../scripts/tree.js";
import { afterwards, amend, retract, tellOf } from "./news.js";
import { describe } from "./targets.js";

/**
 * @typedef {import("./targets.js").Description} Description
 * @typedef {object} Opening the control that the person used last, and what they did in its popup
 * @property {Element} control
 * @property {number} ref
 * @property {Description} description
 * @property {number[]} events
 * @property {boolean} [isFiltered]
 * @property {Element} [calendar]
 * @property {{ref: number, wordings: string[]}} [chosen]
 * @typedef {{ref: number, wordings: string[], isSure: boolean}} Option
 */

const CHOICE_SHOWS_MS = [30, 200, 600, 1500];
const OPTION_ROLES = /^(option|menuitemradio|menuitemcheckbox)$/;
const COMMAND_ROLES = /^(menuitem|button|link|tab|treeitem|checkbox|radio)$/;
const OPTION_DEPTH = 5;
const BESIDE_PIXELS = 16;
const SHORT_LABEL = 40; // characters

/** @type {Opening | null} */
let opening = null;

/** Call it before the page gets the input. @param {Element} control @param {Description} description @param {number[]} events */
export function beginOpening(control, description, events) {
  opening = { control, ref: refOf(control), description, events };
  isListOpen(opening.ref, false);
}

/** A click on a list's drawn box gives the focus to its real field, which has the label. */
export function followFocusOfOpening() {
  const focused = focusedElement();
  if (!opening || !focused || isField(opening.control) || roleOf(focused) !== "combobox") return;
  if (cameIntoSight(focused) || distanceBetween(focused, opening.control) > BESIDE_PIXELS) return;
  const description = describe(focused, "choice");
  if (!description.lost)
    opening = { ...opening, control: focused, ref: refOf(focused), description };
}

/** Whether a field is the one that narrows the open list. @param {Element} field */
export function filtersOpening(field) {
  if (!opening) return false;
  const { control } = opening;
  if (encloses(control, field)) return true;
  const layer = layerOf(field, control);
  const opensList = roleOf(control) === "combobox" || !isField(control);
  return opensList && layer !== null && cameIntoSight(field) && hangsFrom(layer, control);
}

/** @param {Element} field @param {number} id @param {Description} description */
export function noteTypingIn(field, id, description) {
  if (!filtersOpening(field)) beginOpening(field, description, []);
  joinOpening(id);
  if (opening) opening.isFiltered = true;
}

/** @param {number} id of an event that belongs to the choice, if one comes of it */
export function joinOpening(id) {
  opening?.events.push(id);
}

/** The option of the open list that an element is part of. @param {Element} hit @returns {Option | null} */
export function optionAt(hit) {
  if (!opening || hit === opening.control || hit.matches(":read-write")) return null;
  const { ref, control, isFiltered } = opening;
  const selects = (/** @type {string} */ text) => {
    const { ids } = text ? findOption(ref, text) : { ids: [] };
    const option = ids.length === 1 ? nodeOf(ids[0]) : null;
    return option instanceof Element && encloses(option, hit) ? option : null;
  };
  for (const part of [...lineageOf(hit)].slice(0, OPTION_DEPTH)) {
    const option = selects(roleOf(part) ? nameOf(part) : textOf(part, 200));
    if (!option) continue;
    const role = roleOf(option);
    if (COMMAND_ROLES.test(role) && !isField(control)) return null;
    const label = role ? nameOf(option) || textOf(option, 200) : textOf(option, 200);
    // A replay types this to filter the list, and a second line would match nothing.
    const first = piecesOf(option)[0]?.text ?? "";
    const wordings = [...new Set([first, label])].filter(selects);
    if (!isFiltered && label.length <= SHORT_LABEL) wordings.reverse();
    const isSure = isField(control) || OPTION_ROLES.test(role);
    if (!wordings.length || (!isSure && showsChoice(ref, refOf(option), wordings))) return null;
    return { ref: refOf(option), wordings, isSure };
  }
  return null;
}

/** @param {Opening} open @param {string} text */
function tellOfChoice({ control, description, events }, text) {
  return tellOf("choose", control, { ...description, names_record: false, text, covers: events });
}

/** The person has taken the option. It counts as a choice once the control shows it. @param {Option} option */
export function takeOption(option) {
  const open = opening;
  if (!open?.description.target) return;
  const [text] = option.wordings;
  // The page may move on before anything shows.
  let id = option.isSure ? tellOfChoice(open, text) : 0;
  afterwards(CHOICE_SHOWS_MS, (isLast) => {
    if (!showsChoice(open.ref, option.ref, option.wordings)) {
      if (isLast && id) retract(id);
      return false;
    }
    const earlier = open.chosen;
    id ||= tellOfChoice(open, text);
    amend(id, { adds: Boolean(earlier && showsChoice(open.ref, earlier.ref, earlier.wordings)) });
    Object.assign(open, { chosen: option, events: [], isFiltered: false });
    return true;
  });
}

/** Enter or Tab may take the option that a list marks by colour alone. The field then says which. @param {Element} field */
export function watchForCompletion(field) {
  const open = opening;
  if (open?.control !== field || !open.description.target) return;
  const typed = rawValue(field);
  const labels = listOptionsOf(open.ref).options.map((option) => option.label);
  afterwards(labels.length ? CHOICE_SHOWS_MS : [0], () => {
    const text = rawValue(field);
    if (!text || text === typed || !labels.some((label) => label.includes(text))) return false;
    tellOfChoice(open, text);
    open.events = [];
    return true;
  });
}

/** Whether the element lies in a calendar that the last control opened. @param {Element} hit */
export function isInCalendar(hit) {
  if (!opening) return false;
  const { control, ref, calendar } = opening;
  if (calendar && encloses(calendar, hit)) return true;
  if (!cameIntoSight(hit) && !layerOf(hit, control)) return false;
  const day = nodeOf(calendarOf(ref)?.months[0].days[0] ?? 0);
  if (!(day instanceof Element)) return false;
  const outermost = [...lineageOf(day)].findLast(
    (each) => !encloses(each, control) && cameIntoSight(each),
  );
  const box = layerOf(day, control) ?? outermost;
  if (!box || !encloses(box, hit)) return false;
  opening.calendar = box;
  return true;
}

/** A click in a calendar that changes a field has entered that value. @param {Element} hit */
export function watchForDate(hit) {
  const open = opening;
  if (!open) return;
  const inputs = allRoots().flatMap((root) => [...root.querySelectorAll("input")]);
  const fields = [...inputs.filter((each) => each.checkVisibility()), open.control].filter(
    (each) => !closestWhere(each, (box) => box === open.calendar),
  );
  const shown = (/** @type {Element} */ field) => rawValue(field) || textOf(field, 200);
  const before = fields.map(shown);
  const day = Number(textOf(hit, 4)) || null;
  afterwards(CHOICE_SHOWS_MS, () => {
    const field = fields.find((each, at) => shown(each) && shown(each) !== before[at]);
    // A replay can pick a day, and press no button that confirms it.
    if (!field || !(day || field.matches(":read-write"))) return false;
    const description = field === open.control ? open.description : describe(field, "field");
    const facts = { ...description, text: shown(field), covers: open.events };
    tellOf("type", field, { ...facts, field_kind: "line" });
    open.events = [];
    return true;
  });
}
