// The options of lists and menus that the page draws, with roles or without.
import { nameOf } from "./names.js";
import { bestOptions } from "./option-fit.js";
import {
  cameIntoSight,
  controlledBy,
  floats,
  hangsFrom,
  layerOf,
  newPopups,
  noteWhatShows,
} from "./popups.js";
import { elementOf, nodeOf, refOf } from "./refs.js";
import { scrollOnward } from "./scroll.js";
import {
  checkedOf,
  isDisabled,
  isField,
  looksClickable,
  rawValue,
  roleOf,
  surfaceOf,
} from "./semantics.js";
import { allRoots } from "./shadow.js";
import { isSpeck } from "./standins.js";
import { fold, indexOfWords } from "./text-match.js";
import {
  allElements,
  childrenOf,
  closestWhere,
  elementAt,
  encloses,
  flowsInline,
  focusedElement,
  lineageOf,
  parentOf,
  textOf,
} from "./tree.js";
import { nextChange } from "./watch.js";

const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem], [role=radio], input[type=radio]";
const ITEM_TAGS = "li, a, button, tr, label";
const MAX_OPTIONS = 500;
const LIST_FADES_MS = 500;

/** Options in view before a list was opened, which belong to other lists. @type {WeakSet<Element>} */
let optionsOfOthers = new WeakSet();
/** @type {Element | null} */
let focusedBefore = null;
let hasWrapped = false;
/** The list as it was when an option was last found in it. @type {Element[]} */
let lastOptions = [];

/** @param {number} id */
function liveControl(id) {
  const node = nodeOf(id);
  return node instanceof Element ? node : null;
}

/** What says whether the list is open: the control, or the widget around its caption. @param {Element} control */
function expanderOf(control) {
  const near = [...lineageOf(control)].slice(0, 3);
  return near.find((each) => each.hasAttribute("aria-expanded")) ?? control;
}

/** @param {Element} control */
function listsOf(control) {
  const named = controlledBy(control);
  if (/^(listbox|radiogroup|tree|menu|group)$/.test(roleOf(control))) return [control, ...named];
  return named.length ? named : controlledBy(expanderOf(control));
}

function allOptions() {
  return allRoots()
    .flatMap((root) => [...root.querySelectorAll(OPTIONS)])
    .filter(isDrawn);
}

/** Some lists keep options of no size for screen readers, and draw others. @param {Element} option */
function isDrawn(option) {
  const surface = surfaceOf(option);
  return surface !== null && (option.localName === "input" || !isSpeck(surface));
}

/** @param {Element | null} control */
function shownOptions(control) {
  const lists = control ? listsOf(control) : [];
  const own = lists.flatMap((list) =>
    [...allElements(list)].filter((each) => each.matches(OPTIONS) && isDrawn(each)),
  );
  const isForms = (/** @type {Element} */ option) =>
    roleOf(option) === "radio" && !closestWhere(parentOf(option), floats);
  const withRoles = own.length
    ? own
    : allOptions().filter((option) => !optionsOfOthers.has(option) && !isForms(option));
  if (withRoles.length) return withRoles;
  const named = itemsIn(lists.filter((list) => list !== control || roleOf(list) === "listbox"));
  if (named.length) return named;
  const opened = itemsIn(newPopups(control));
  return opened.length || !control ? opened : itemsIn(layersUnder(control));
}

/** A list that an earlier click or earlier typing has left open. @param {Element} control */
function layersUnder(control) {
  if (!control.matches(":focus-within, :hover") && !lastOptions.length) return [];
  const { left, bottom, width } = control.getBoundingClientRect();
  const under = elementAt(left + Math.min(width / 2, 30), bottom + 16);
  const layer = under && layerOf(under, control);
  const isOpaque = (/** @type {Element} */ each) =>
    encloses(layer ?? each, each) && getComputedStyle(each).backgroundColor !== "rgba(0, 0, 0, 0)";
  return layer && hangsFrom(layer, control) && closestWhere(under, isOpaque) ? [layer] : [];
}

/** What a person would click for each text in lists that have no roles. @param {Element[]} lists */
function itemsIn(lists) {
  /** @type {Set<Element>} */
  const items = new Set();
  for (const list of lists) {
    for (const element of [list, ...allElements(list)]) {
      const hasText = [...childrenOf(element)].some((it) => it instanceof Text && it.data.trim());
      if (hasText && isDrawn(element)) items.add(itemAround(element, list));
    }
  }
  return [...items];
}

/** @param {Element} element @param {Element} list */
function itemAround(element, list) {
  const lineage = [...lineageOf(element)];
  // Where a list was filled as it was typed in, each new piece is itself an item.
  const isPiece = list.matches(ITEM_TAGS);
  const inside = lineage.slice(0, lineage.indexOf(list) + (isPiece ? 1 : 0));
  const isOneOfMany = (/** @type {Element} */ each) =>
    looksClickable(each) && !each.querySelector("li, a + a");
  return (
    inside.find((each) => each.matches(ITEM_TAGS)) ??
    inside.find(isOneOfMany) ??
    inside.find((each) => !flowsInline(getComputedStyle(each))) ??
    (inside.length ? element : list)
  );
}

/** @param {Element} option */
function optionLabel(option) {
  return option.matches(OPTIONS) ? nameOf(option) : textOf(option, 200);
}

/**
 * Whether the control's list shows already. Call it before opening the list.
 * @param {number} id @param {boolean} hasChosen an option has just been chosen in it
 */
export async function isListOpen(id, hasChosen) {
  if (hasChosen && (await lingers(id))) return true;
  const control = liveControl(id) ?? elementOf(id);
  focusedBefore = focusedElement();
  hasWrapped = false;
  lastOptions = [];
  const expanded = expanderOf(control).ariaExpanded;
  optionsOfOthers = new WeakSet(expanded === "true" ? [] : allOptions());
  noteWhatShows();
  return expanded === "true" || (expanded !== "false" && shownOptions(control).length > 0);
}

/** A second click would take it out again. @param {Element} option */
function isChosenAlready(option) {
  if (option.ariaSelected === "true" && option.closest("[aria-multiselectable=true]")) return true;
  if (/radio/.test(roleOf(option))) return false;
  const box = option.querySelector("input[type=checkbox]") ?? option;
  return checkedOf(box) === true || option.matches(".checked, .is-checked");
}

/** What tells two options of one name apart. @param {Element} option */
function valueOfOption(option) {
  return option.getAttribute("data-value") || option.getAttribute("value") || option;
}

/** The options of a drawn list that fit a text. @param {number} id @param {string} text */
export function findOption(id, text) {
  lastOptions = shownOptions(liveControl(id));
  const { best, whole, labels } = bestOptions(lastOptions, text, optionLabel);
  const innermost = best.filter((one) => !best.some((it) => it !== one && encloses(one, it)));
  const distinct =
    new Set(innermost.map(valueOfOption)).size > 1 ? innermost : innermost.slice(0, 1);
  return {
    ids: distinct.slice(0, 8).map(refOf),
    whole,
    chosen: distinct.length === 1 && isChosenAlready(distinct[0]),
    labels: distinct.length ? distinct.map(optionLabel) : labels,
  };
}

/** Scroll an open list on by a page, for lists that draw only what shows. @param {number} id */
export async function scrollOptions(id) {
  const scroller = scrollerOfList(liveControl(id));
  if (!scroller) return false;
  if (await scrollOnward(scroller)) return true;
  // A list opens at its last choice, so what lies above that is looked at last.
  if (hasWrapped) return false;
  hasWrapped = true;
  return scrollOnward(scroller, -scroller.scrollHeight);
}

/** @param {Element | null} control */
function scrollerOfList(control) {
  /** Such a list may hide its bar and move by the wheel alone. @param {Element} box */
  const overflows = (box) =>
    box.clientHeight > 20 &&
    box.scrollHeight > box.clientHeight + 2 &&
    !/visible|clip/.test(getComputedStyle(box).overflowY);
  const isOfList = (/** @type {Element} */ box) =>
    !box.matches("html, body") && overflows(box) && !(control && encloses(box, parentOf(control)));
  const option = lastOptions.at(-1);
  if (option) return closestWhere(option, isOfList);
  const layer = control && closestWhere(listsOf(control)[0] ?? null, floats);
  return (layer && [...allElements(layer)].find(overflows)) ?? null;
}

/** Whether the control says that its list shows. @param {number} id */
export function saysOpen(id) {
  const control = liveControl(id);
  return control !== null && expanderOf(control).ariaExpanded === "true";
}

/** Whether a list that says nothing of itself still lies over the page. @param {number} id */
export async function lingers(id) {
  const control = liveControl(id);
  if (!control || expanderOf(control).ariaExpanded !== null) return false;
  const shows = () =>
    lastOptions.some((each) => each.isConnected && cameIntoSight(each) && layerOf(each, control));
  const until = performance.now() + LIST_FADES_MS;
  while (shows() && performance.now() < until) await nextChange(until - performance.now());
  return shows();
}

/** The field that filters an open list: the control itself, or one that took the focus. @param {number} id */
export function filterFieldOf(id) {
  const takesText = (/** @type {Element | null} */ each) =>
    each?.matches(":read-write:not([inputmode=none])");
  const [control, focused] = [liveControl(id), focusedElement()];
  const field = takesText(control)
    ? control
    : focused !== focusedBefore && takesText(focused) && focused;
  return field ? refOf(field) : null;
}

/** Whether an option is a command, which leaves no value to read back. @param {number} id @param {number} optionId */
export function isCommand(id, optionId) {
  const [control, option] = [liveControl(id), elementOf(optionId)];
  if (control && closestWhere(control, isField)) return false;
  return roleOf(option) === "menuitem" || /^(button|link)$/.test(roleOf(option));
}

/**
 * Whether the control shows the choice, or the option is marked.
 * @param {number} id @param {number} optionId @param {string[]} wordings of the option
 */
export function showsChoice(id, optionId, wordings) {
  const [control, option] = [liveControl(id), liveControl(optionId)];
  const stillListed = option !== null && surfaceOf(option) !== null;
  if (stillListed && (option.ariaSelected === "true" || checkedOf(option) === true)) return true;
  if (stillListed && isChosenAlready(option)) return true;
  const listed = new Set(lastOptions);
  const isList = (/** @type {Element} */ each) =>
    listed.has(each) || each.matches(`${OPTIONS}, [role=listbox], [role=menu]`);
  // A control that was drawn anew is looked for by its choice, outside any list.
  const around = control ? [...lineageOf(control)].slice(0, 4) : [];
  const boxes = around.filter((each) => each !== document.body && !isList(each));
  // While the list stays, a field may show no more than what was typed to filter it.
  const isFilter = stillListed && control?.matches(":read-write");
  const own = control?.matches("input, textarea") && !isFilter ? rawValue(control) : "";
  const texts = control
    ? [own, control.ariaLabel ?? "", ...boxes.map((box) => textOf(box, 2000, isList))]
    : [textOf(document.body, 100_000, isList)];
  const shows = (/** @type {string} */ text, /** @type {string} */ part) =>
    indexOfWords(fold(text), fold(part)) >= 0;
  // A list may show more of an option than its field keeps, such as a code or a second line.
  const kept = own || (control && textOf(control, 200, isList));
  if (kept && !stillListed && shows(wordings[0], kept)) return true;
  return texts.some((text) => wordings.some((wording) => shows(text, wording)));
}

/** Whether the options are the browser's own suggestions, so that the text is only typed. @param {number} id */
export function takesTypedChoice(id) {
  const control = liveControl(id);
  if (!(control instanceof HTMLInputElement)) return false;
  return control.list !== null || control.matches(":read-write[aria-haspopup=dialog]");
}

/** @param {number} id */
export function listOptionsOf(id) {
  const control = liveControl(id);
  const list = control instanceof HTMLInputElement ? control.list : null;
  const native = control instanceof HTMLSelectElement ? control : list;
  if (!native) lastOptions = shownOptions(control);
  const options = native ? [...native.options] : lastOptions;
  const labelOf = (/** @type {Element} */ option) =>
    option instanceof HTMLOptionElement
      ? list
        ? option.value
        : option.label
      : optionLabel(option);
  return {
    count: options.length,
    options: options.slice(0, MAX_OPTIONS).map((option) => ({
      label: labelOf(option),
      selected:
        option.matches(":checked, [aria-selected=true], [aria-checked=true]") ||
        isChosenAlready(option),
      disabled: isDisabled(option),
    })),
  };
}
