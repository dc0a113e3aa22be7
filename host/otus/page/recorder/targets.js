// The words for an element that the one finder takes to mean it, and nothing else.
import { identityOf, ROWS, TITLES } from "../scripts/context.js";
import { operatedControl } from "../scripts/facts.js";
import { editableIn } from "../scripts/fields.js";
import { selectEvery, selectTarget } from "../scripts/find.js";
import { nameOf } from "../scripts/names.js";
import { isInNavigation, keysOf, recordFactsOf } from "../scripts/record-keys.js";
import { piecesOf, recordOf } from "../scripts/records.js";
import {
  checkedOf,
  isControl,
  isField,
  looksClickable,
  roleOf,
  surfaceOf,
} from "../scripts/semantics.js";
import { allRoots } from "../scripts/shadow.js";
import { encloses, isVisible, lineageOf, textOf } from "../scripts/tree.js";

/**
 * @typedef {import("../scripts/matches.js").Query} Query
 * @typedef {Omit<Query, "label"> & {name?: string}} Target
 * @typedef {{target: Target | null, lost?: boolean, names_record?: boolean}} Description
 * @typedef {Query["purpose"]} Purpose
 */

const MAX_TEXT = 200;
const MAX_CAPTION = 80;
const CAPTION_DEPTH = 12;
const MAX_CAPTIONS = 4;

/** As the host would ask for it on replay. @param {Target} target @param {Purpose} purpose @returns {Query} */
function queryFor({ name, ...rest }, purpose) {
  const role = rest.role || (!name && purpose ? "field" : undefined);
  return { ...rest, role, label: name, purpose, exact: true };
}

/** @param {Window} view @returns {Generator<Window>} */
function* windowsUnder(view) {
  yield view;
  for (let at = 0; at < view.length; at++) yield* windowsUnder(view[at]);
}

/** A replay searches every frame of the origin. @param {Query} query @param {number} rank */
function hasRivalElsewhere(query, rank) {
  return [...windowsUnder(top ?? window)].some((view) => {
    // Only a window of this origin has a prototype to show.
    if (view === window || !Object.getPrototypeOf(view)) return false;
    const theirs = Reflect.get(view, "otusDirect");
    if (!theirs || view.frameElement?.checkVisibility() === false) return false;
    const found = theirs.selectTarget(query, theirs.allRoots());
    return found.matches.length > 0 && found.rank <= rank;
  });
}

/** Whether input for `match` would go where the person's went. @param {Element} match @param {Element} element @param {Purpose} purpose */
function standsFor(match, element, purpose) {
  if (match === element || (purpose && editableIn(match) === element)) return true;
  if (encloses(element, match)) return !isControl(match);
  if (!encloses(match, element) || isControl(element)) return false;
  return textOf(match, MAX_TEXT) === textOf(element, MAX_TEXT);
}

/** The one element that a replay would find here, if there is one. @param {Target} target @param {Purpose} [purpose] */
export function foundBy(target, purpose) {
  if (!(target.name || target.role || target.record)) return null;
  const query = queryFor(target, purpose);
  const { matches, rank } = selectTarget(query, allRoots());
  return matches.length === 1 && !hasRivalElsewhere(query, rank) ? matches[0].element : null;
}

/** The labels and headings that stand before an element, the nearest first. @param {Element} element */
function captionsOf(element) {
  const captions = new Set();
  for (const box of [...lineageOf(element)].slice(1, CAPTION_DEPTH)) {
    const before = [...box.querySelectorAll(`${TITLES}, legend, label`)].findLast(
      (each) =>
        isVisible(each) &&
        !encloses(each, element) &&
        each.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const texts = [box.ariaLabel && nameOf(box), before && piecesOf(before)[0]?.text];
    for (const text of texts) if (text && text.length <= MAX_CAPTION) captions.add(text);
  }
  return /** @type {string[]} */ ([...captions].slice(0, MAX_CAPTIONS));
}

/** A row of data, and not a line of a form that is laid out like one. @param {Element} element */
function isInListedRecord(element) {
  const row = recordOf(element);
  if (!row?.matches(ROWS) || isInNavigation(row) || row.closest("[role=listbox]")) return false;
  return !row.querySelector("textarea, select, input:read-write");
}

/** @param {Element} element @param {Purpose} purpose @returns {Generator<Target>} the steadiest first */
function* waysToName(element, purpose) {
  const { role, name: label, context, landmark } = identityOf(element);
  const isText = !isControl(element) && !isField(element) && !purpose;
  const name = isField(element) ? nameOf(element) : isText ? nameOf(element) || label : label;
  const own = { role: isText && name ? "" : role, name };
  const { record, column } = recordFactsOf(element);
  const inRecord = record && record !== name ? [{ ...own, record, column }] : [];
  const isTypedIn = isField(element) && checkedOf(element) === null;
  // A row's box is named after what stands beside it, which differs from row to row.
  if (inRecord.length && isInListedRecord(element) && !isTypedIn) {
    if (checkedOf(element) !== null && role) yield { role, record, column };
    yield* inRecord;
  }
  const captions = name ? [] : captionsOf(element);
  if (name) yield own;
  if (!name && purpose) yield* captions.slice(0, 1).map((caption) => ({ name: caption }));
  if (name && role && !own.role) yield { role, name };
  if (name && landmark) yield { ...own, landmark };
  if (!isTypedIn) yield* inRecord;
  yield* (name ? captionsOf(element) : captions).map((within) => ({ ...own, within }));
  if (isTypedIn) yield* inRecord;
  if (name && context && !/\d/.test(context)) yield { ...own, context };
  const twins = selectEvery(queryFor({ ...own, nth: 1 }, purpose), allRoots()).matches;
  const place = twins.findIndex((match) => standsFor(match.element, element, purpose));
  if (place >= 0) yield { ...own, nth: place + 1 };
}

/** @param {Element} element @param {Purpose} [purpose] @returns {Description} */
export function describe(element, purpose) {
  const { role, name } = identityOf(element);
  const row = isInListedRecord(element) ? recordOf(element) : null;
  const isKey = row !== null && keysOf(row).some((key) => key.text === name);
  for (const target of waysToName(element, purpose)) {
    const match = foundBy(target, purpose);
    if (match && standsFor(match, element, purpose))
      return { target, lost: false, names_record: isKey || role === "option" };
  }
  return { target: { role: role || (name ? "" : "generic"), name }, lost: true };
}

/** A click anywhere on a row that is no control means the row. @param {Element} element @returns {Description | null} */
export function describeRow(element) {
  const row = recordOf(element);
  const isIcon = !textOf(element, 2) && element !== row && nameOf(element) !== "";
  const isOwnButton = element !== row && looksClickable(element) && element.matches("a, [onclick]");
  if (!row?.matches(ROWS) || isControl(element) || isIcon || isOwnButton) return null;
  const { record, column } = recordFactsOf(element);
  const isOwn = (/** @type {Element | null} */ match) =>
    match && encloses(row, match) && (match === row || !isControl(operatedControl(match, match)));
  const ways = [
    { record, column },
    { role: "row", record, column },
  ];
  const target = record ? ways.find((way) => isOwn(foundBy(way))) : undefined;
  return target ? { target, lost: false } : null;
}

/** Whether there is nothing by which a person would know it: a margin, a backdrop. @param {Element} element */
export function isBackdrop(element) {
  if (isControl(element) || looksClickable(element) || element.matches("canvas")) return false;
  const hasWords = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  if (hasWords || roleOf(element) === "img") return false;
  const isSmall = (surfaceOf(element) ?? element).getBoundingClientRect().height < 64;
  return !(isSmall && piecesOf(element).length <= 1 && nameOf(element));
}
