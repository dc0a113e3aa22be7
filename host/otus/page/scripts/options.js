// The options of native selects and of custom lists.
import { announceChoice } from "./fields.js";
import { nameOf } from "./names.js";
import { elementOf, nodeOf, refOf } from "./refs.js";
import { scrollOnward } from "./scroll.js";
import { checkedOf, isDisabled, rawValue, roleOf, surfaceOf } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { isSpeck } from "./standins.js";
import { FIT, fitter, fold, indexOfWords, placesOfText } from "./text-match.js";
import {
  allElements,
  closestWhere,
  encloses,
  focusedElement,
  lineageOf,
  parentOf,
  referencedBy,
  textOf,
} from "./tree.js";
import { nextTask } from "./watch.js";

const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem], [role=radio], input[type=radio]";
const MAX_OPTIONS = 500;

/** Options in view before a list was opened, which belong to other lists. @type {WeakSet<Element>} */
let optionsOfOthers = new WeakSet();
/** @type {Element | null} */
let focusedBefore = null;
let hasWrapped = false;

/** @template T @param {T[]} options @param {(option: T) => number} fitOf */
function bestFitting(options, fitOf) {
  const fits = options.map(fitOf);
  const fit = fits.reduce((least, each) => Math.min(least, each), FIT.none);
  return { fit, best: options.filter((_, index) => fit !== FIT.none && fits[index] === fit) };
}

/**
 * Choose in a native select: by label, then by value, then by a part of the label.
 * @param {number} id @param {(string | number)[]} wanted labels, or positions
 * @param {boolean} [onlyLook] name the options, and choose none
 */
export async function chooseNative(id, wanted, onlyLook = false) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  const options = [...select.options].filter((option) => !option.hidden);
  if (wanted.length > 1 && !select.multiple) return { failure: "single" };
  /** @type {HTMLOptionElement[]} */
  const chosen = [];
  for (const text of wanted) {
    const fitOf = fitter(String(text));
    const { best } = bestFitting(options, (option) => {
      if (typeof text === "number") return option.index === text ? FIT.exact : FIT.none;
      const fit = fitOf(option.label);
      return fit > FIT.same && option.value === text ? FIT.same + 0.5 : fit;
    });
    const labels = (best.length ? best : options).slice(0, 30).map((option) => option.label);
    if (new Set(best.map((option) => option.value)).size !== 1) {
      return { failure: best.length ? "ambiguous" : "missing", text, labels };
    }
    if (best[0].matches(":disabled")) return { failure: "disabled", text: best[0].label };
    chosen.push(best[0]);
  }
  const holds = () =>
    [...select.options].every((option) => option.selected === chosen.includes(option));
  if (!onlyLook && !holds()) {
    select.focus({ preventScroll: true });
    for (const option of select.options) option.selected = chosen.includes(option);
    if (!select.multiple) chosen[0].selected = true;
    announceChoice(select);
    await nextTask();
  }
  const labels = chosen.map((option) => option.label);
  const kept = onlyLook || holds() || !select.isConnected || rawValue(select) === labels.join(", ");
  return kept ? { labels } : { failure: "reverted", text: rawValue(select) };
}

/** @param {Element} control */
function listsOf(control) {
  const named = ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(control, name));
  return /^(listbox|radiogroup|tree|menu|group)$/.test(roleOf(control)) ? [control] : named;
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
    [...allElements(list)].filter((each) => each.matches(OPTIONS)),
  );
  const shown = own.filter(isDrawn);
  if (shown.length) return shown;
  const isForms = (/** @type {Element} */ option) =>
    roleOf(option) === "radio" && !closestWhere(parentOf(option), floats);
  return allOptions().filter((option) => !optionsOfOthers.has(option) && !isForms(option));
}

/**
 * Whether the control's list shows already. Call it before opening the list.
 * @param {number} id @param {string} text the option that will be looked for
 */
export function isListOpen(id, text) {
  const control = liveControl(id) ?? elementOf(id);
  focusedBefore = focusedElement();
  hasWrapped = false;
  const expanded = control.ariaExpanded === "true";
  optionsOfOthers = new WeakSet(expanded ? [] : allOptions());
  // The list that was used last may still be fading out.
  const fading = text && control.ariaExpanded === "false" ? placesOfText(text) : [];
  for (const { element } of fading) if (isDrawn(element)) optionsOfOthers.add(element);
  return expanded || shownOptions(control).length > 0;
}

/** @param {number} id */
function liveControl(id) {
  const node = nodeOf(id);
  return node instanceof Element ? node : null;
}

/** @param {Element} element */
function floats(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/** The option of a custom list that fits a text. @param {number} id @param {string} text */
export function findOption(id, text) {
  const control = liveControl(id);
  const options = shownOptions(control);
  const fitOf = fitter(text);
  let { best, fit } = bestFitting(options, (option) => fitOf(nameOf(option)));
  if (!options.length) {
    // A list without roles is known by floating above the page.
    const places = placesOfText(text).filter(({ element }) => {
      const layer =
        !optionsOfOthers.has(element) && isDrawn(element) && closestWhere(element, floats);
      return layer && !(control && (encloses(layer, control) || encloses(control, element)));
    });
    const fitting = bestFitting(places, (place) => place.fit);
    [best, fit] = [fitting.best.map((place) => place.element), fitting.fit];
  }
  const selected = best[0]?.ariaSelected === "true" || (best[0] && checkedOf(best[0]) === true);
  return {
    ids: best.slice(0, 8).map(refOf),
    whole: fit <= FIT.same,
    several: selected && best[0].closest("[aria-multiselectable=true]") !== null,
    labels: (best.length ? best : options).slice(0, 30).map(nameOf),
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
  const option = shownOptions(control).at(-1);
  if (option) return closestWhere(option, (box) => !box.matches("html, body") && overflows(box));
  const layer = control && closestWhere(listsOf(control)[0] ?? null, floats);
  return (layer && [...allElements(layer)].find(overflows)) ?? null;
}

/** Whether the control says that its list still shows. @param {number} id */
export function staysOpen(id) {
  return liveControl(id)?.ariaExpanded === "true";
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

/**
 * Whether the control shows the choice, or the option is marked.
 * @param {number} id @param {number} optionId @param {string[]} wordings of the option
 */
export function showsChoice(id, optionId, wordings) {
  const [control, option] = [liveControl(id), liveControl(optionId)];
  const stillListed = option !== null && surfaceOf(option) !== null;
  if (stillListed && (option.ariaSelected === "true" || checkedOf(option) === true)) return true;
  const isList = (/** @type {Element} */ each) =>
    each.matches(`${OPTIONS}, [role=listbox], [role=menu]`);
  // A control that was drawn anew is looked for by its choice, outside any list.
  const around = control ? [...lineageOf(control)].slice(0, 4) : [];
  const boxes = around.filter((each) => each !== document.body && !isList(each));
  const texts = control
    ? [rawValue(control), nameOf(control), ...boxes.map((box) => textOf(box, 2000, isList))]
    : [textOf(document.body, 100_000, isList)];
  const shows = (/** @type {string} */ text, /** @type {string} */ part) =>
    indexOfWords(fold(text), fold(part)) >= 0;
  // A list may show more of an option than its field keeps, such as a code or a second line.
  if (control && !stillListed && shows(wordings[0], texts[0])) return true;
  return texts.some((text) => wordings.some((wording) => shows(text, wording)));
}

/** @param {number} id */
export function listOptionsOf(id) {
  const control = liveControl(id);
  const list = control instanceof HTMLInputElement ? control.list : null;
  const native = control instanceof HTMLSelectElement ? control : list;
  const options = native ? [...native.options] : shownOptions(control);
  return {
    count: options.length,
    options: options.slice(0, MAX_OPTIONS).map((option) => ({
      label:
        option instanceof HTMLOptionElement ? (list ? option.value : option.label) : nameOf(option),
      selected: option.matches(":checked, [aria-selected=true], [aria-checked=true]"),
      disabled: isDisabled(option),
    })),
    suggested: list !== null || control?.matches("input:read-write[aria-haspopup=dialog]"),
  };
}
