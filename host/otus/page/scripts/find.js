// The one finder: from a description to the elements that a person would take it to mean.
import { contextOf, landmarkOf, openDialogs, openMenus, topModal } from "./context.js";
import { hoverRecordOf, isStowed } from "./hover.js";
import { matchesByName, matchesByText, NAMED, RANK } from "./matches.js";
import { isInOpenedMenu } from "./menu-path.js";
import { nameOf } from "./names.js";
import { findRecords } from "./record-keys.js";
import { recordOf, rowParts } from "./records.js";
import { elementOf } from "./refs.js";
import { roleOf, surfaceOf } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { isInSight, isSeen } from "./sight.js";
import { FIT, fitter, isPartEdge, placesOfText } from "./text-match.js";
import { encloses, lineageOf, parentOf } from "./tree.js";
import { anchorsOf, narrowWithin } from "./within.js";

/**
 * @typedef {import("./matches.js").Query} Query
 * @typedef {import("./matches.js").Match} Match
 * @typedef {import("./matches.js").Roots} Roots
 * @typedef {object} Selection
 * @property {Match[]} matches the best, in the order of the page
 * @property {number} rank to compare with other frames
 * @property {Element[]} [rows] the records that were named, whether or not they hold a match
 * @property {{row: Element, place: Element}[]} [near] records that only hold the words
 */

const ON_TOP = 20; // taken off the rank of what lies in an open menu or dialog
const UNDRAWN = 0.1; // added to that of a control which waits for a hover
const MAX_COMPARED = 300;

/** @param {Element} element @param {Query} query */
function isReachable(element, { purpose }) {
  return surfaceOf(element) !== null || (purpose === "file" && element.matches("input[type=file]"));
}

/** @param {Match[]} matches */
function leastRank(matches) {
  return matches.reduce((least, match) => Math.min(least, match.rank), Infinity);
}

/** Those within reach, and where a row or a place is named, those that a hover may bring out. @param {Match[]} matches @param {Query} query */
function usableOf(matches, query) {
  if (query.inOpenedMenu) return matches.filter(({ element }) => isInOpenedMenu(element));
  const mayHover = query.within || query.record || query.nth;
  return matches.flatMap((match) => {
    if (isReachable(match.element, query)) return [match];
    if (!query.hidden && !(mayHover && hoverRecordOf(match.element))) return [];
    return [{ ...match, rank: match.rank + (query.nth ? 0 : UNDRAWN) }];
  });
}

/** @param {Match[]} matches @param {Query} query @param {ReturnType<typeof anchorsOf>} where */
function nearAnchors(matches, query, where) {
  const pool = matches.length > MAX_COMPARED ? matches : usableOf(matches, query);
  const tier = (/** @type {Match} */ { rank, partial }) =>
    (rank >= RANK.offPurpose ? 4 : 0) + (partial || rank >= RANK.text ? 2 : 0);
  const top = pool.reduce((least, match) => Math.min(least, tier(match)), Infinity);
  const elements = (/** @type {Match[]} */ some) => some.map((match) => match.element);
  const preferred = new Set(elements(pool.filter((match) => tier(match) === top)));
  const near = narrowWithin(elements(pool), preferred, where);
  return usableOf(
    matches.filter((match) => near.has(match.element)),
    query,
  ).filter(
    ({ element }) =>
      query.hidden ||
      isReachable(element, query) ||
      where.anchors.some((anchor) => encloses(hoverRecordOf(element) ?? element, anchor.element)),
  );
}

/** The matches of the best rank. An open menu or dialog comes first. @param {Match[]} usable */
function bestOf(usable) {
  const best = leastRank(usable);
  const modal = topModal();
  const layers = [...openMenus().reverse(), ...(modal ? [modal] : openDialogs().reverse())];
  for (const layer of usable.length ? layers : []) {
    // Behind a modal dialog nothing can be used. Elsewhere, a whole name still beats a part.
    const limit = layer === modal ? RANK.text : Math.max(best, RANK.introduced);
    const floor = best >= RANK.offPurpose && layer === modal ? RANK.offPurpose : 0;
    const inside = usable.filter(
      (m) => m.rank - floor <= limit && m.rank !== RANK.text + floor && encloses(layer, m.element),
    );
    const rank = leastRank(inside);
    if (inside.length)
      return { rank: rank - ON_TOP, matches: inside.filter((m) => m.rank === rank) };
  }
  return { rank: best, matches: usable.filter((match) => match.rank === best) };
}

/** @param {Query} query @param {Roots} roots @param {(matches: Match[]) => Match[]} keep */
function selectNamed(query, roots, keep) {
  const named = matchesByName(query, roots);
  const best = bestOf(keep(named));
  if (!query.label || leastRank(best.matches) <= RANK.clickable) return best;
  return bestOf(keep([...named, ...matchesByText(query, roots)]));
}

/** @param {Query} query @param {Roots} roots @returns {Selection} */
function selectInRecords(query, roots) {
  const { record = "", column = "", within, label, role } = query;
  const { found: all, near } = findRecords(record, column, roots);
  const anchors = within ? anchorsOf(within, roots) : null;
  const keys = all.map(({ key }) => key.element);
  const inside = anchors && narrowWithin(keys, new Set(keys), anchors);
  const found = all.filter(({ key }) => !inside || inside.has(key.element));
  const rows = found.map(({ row }) => row);
  const whole = (/** @type {Element} */ element) => ({ element, rank: 0, partial: false });
  const titles = found.map(({ row, key }) => {
    if (role === "row" || (role && roleOf(row) === role)) return row;
    const link = key.element.closest("a[href], button, [role=link]");
    return link && row.contains(link) ? link : key.element;
  });
  if (!label && titles.every((title) => !role || [roleOf(title), "row"].includes(role)))
    return { ...bestOf(titles.map(whole)), rows, near };
  const parts = rows.flatMap(rowParts);
  const isOpen = parts.some((part) => part.querySelector("[aria-expanded=true][aria-haspopup]"));
  const menus = isOpen
    ? openMenus().filter((menu) => !parts.some((part) => part.contains(menu)))
    : [];
  // A branch of a tree holds other records, whose controls are not its own.
  const isOwn = (/** @type {Match} */ { element }) => {
    const inner = recordOf(element);
    const isNested = parts.some(
      (part) => part !== inner && part.localName === inner?.localName && part.contains(inner),
    );
    return !isNested || parts.some((part) => part === inner) || element.closest("[role=menu]");
  };
  const scope = [...parts, ...menus].flatMap((part) => allRoots(part));
  return {
    ...selectNamed(query, scope, (some) => usableOf(some.filter(isOwn), query)),
    rows,
    near,
  };
}

/** @param {Query} query @param {Roots} roots @returns {Selection} */
function selectAll(query, roots) {
  if (query.record) return selectInRecords(query, roots);
  if (query.role === "row" && query.label) {
    const named = selectInRecords({ ...query, label: "", record: query.label }, roots);
    if (named.matches.length) return named;
  }
  if (!query.within) return selectNamed(query, roots, (some) => usableOf(some, query));
  const where = anchorsOf(query.within, roots);
  const best = selectNamed(query, roots, (some) => nearAnchors(some, query, where));
  if (best.matches.length) return best;
  const rowsOf = (/** @type {Element[]} */ places) =>
    places.slice(0, 5).flatMap((place) => {
      const row = recordOf(place);
      return row ? [{ row, place }] : [];
    });
  const rows = new Set(rowsOf(where.anchors.map(({ element }) => element)).map(({ row }) => row));
  return { ...best, rows: [...rows], near: rowsOf(where.pieces) };
}

/** Without repeats, nor those that nobody would count. @param {Match[]} matches @param {Query} query */
function distinctOf(matches, { nth }) {
  const all = [...new Map(matches.map((match) => [match.element, match])).values()];
  if (all.length < 2 || all.length > MAX_COMPARED) return all;
  const counts = (/** @type {Match} */ { element }) => {
    // What fades in under the pointer belongs to its row as much as what is drawn.
    const isFaded = !isSeen(
      element.matches("input, select") ? (parentOf(element) ?? element) : element,
    );
    if (!isFaded && !isStowed(element)) return true;
    const row = (nth || !isStowed(element)) && hoverRecordOf(element);
    return row && isSeen(row) && !element.closest("[inert], [aria-hidden=true]");
  };
  const seen = all.some(counts) ? all.filter(counts) : all;
  const outer = new Set(seen.flatMap(({ element }) => [...lineageOf(element)].slice(1)));
  const follows = (/** @type {Match} */ a, /** @type {Match} */ b) =>
    a.element.getRootNode() === b.element.getRootNode() &&
    a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_PRECEDING;
  return seen
    .filter(({ element }) => !outer.has(element))
    .sort((a, b) => (follows(a, b) ? 1 : follows(b, a) ? -1 : 0));
}

/** Leave only those that a person would have to choose between. @param {Match[]} tied @param {Query} query */
function breakTie(tied, { context, landmark }) {
  /** @type {((match: Match) => unknown)[]} */
  const preferences = [
    ({ element }) => context && contextOf(element) === context,
    ({ element }) => landmark && landmarkOf(element) === landmark,
  ];
  const left = preferences.reduce((some, holds) => {
    const kept = some.filter(holds);
    return kept.length ? kept : some;
  }, tied);
  const address = (/** @type {Match} */ { element }) =>
    element instanceof HTMLAnchorElement &&
    !/^(#|javascript:|$)/.test(element.getAttribute("href") ?? "")
      ? element.href
      : element;
  return new Set(left.map(address)).size === 1 ? left.slice(0, 1) : left;
}

/** @param {string} role @param {string} name @param {Roots} roots */
function twinsOf(role, name, roots) {
  const named = roots.flatMap((root) => [...root.querySelectorAll(NAMED)]);
  return named.filter((each) => roleOf(each) === role && nameOf(each) === name && surfaceOf(each));
}

/** Everything that fits equally well, before any place is counted. @param {Query} query @param {Roots} roots @returns {Selection} */
export function selectEvery(query, roots) {
  const { role = "", label = "", nth, exact, within, record } = query;
  // A stored place counts the elements of one role and name, wherever they lie.
  const twins = nth && exact && !within && !record ? twinsOf(role, label, roots) : [];
  if (twins.length)
    return { rank: 0, matches: twins.map((element) => ({ element, rank: 0, partial: false })) };
  const selection = selectAll(query, roots);
  return { ...selection, matches: distinctOf(selection.matches, query) };
}

/** One match, or none, or those that tie. @param {Query} query @param {Roots} roots @returns {Selection} */
export function selectTarget(query, roots) {
  const selection = selectEvery(query, roots);
  const { nth, context } = query;
  const { matches } = selection;
  if (!nth)
    return { ...selection, matches: matches.length > 1 ? breakTie(matches, query) : matches };
  const placed = matches.at(nth > 0 ? nth - 1 : nth);
  const atPlace = { ...selection, matches: placed ? [placed] : [] };
  if (!context || (placed && contextOf(placed.element) === context)) return atPlace;
  // Another record has moved into the place.
  const moved = matches.filter(({ element }) => contextOf(element) === context);
  if (moved.length) return { ...selection, matches: moved };
  if (query.within || query.record) return atPlace;
  return selectTarget({ ...query, nth: undefined, within: context }, roots);
}

/** @param {number} id */
export function isShown(id) {
  return surfaceOf(elementOf(id)) !== null;
}

/** A native field may be see-through, over what the page draws for it. @param {Element} element */
function isDrawnInSight(element) {
  const surface = surfaceOf(element);
  const drawn = surface?.matches("input, select") ? parentOf(surface) : surface;
  return drawn !== null && isInSight(drawn);
}

/** Whether a text or a control's name shows anywhere, if only as part of a longer one. @param {string} text */
export function showsText(text) {
  const roots = allRoots();
  if (placesOfText(text, roots).some(({ element }) => isInSight(element))) return true;
  const fitOf = fitter(text, isPartEdge);
  const words = (/** @type {Element} */ each) => [
    nameOf(each),
    ...["placeholder", "title"].map((name) => each.getAttribute(name) ?? ""),
  ];
  return roots
    .flatMap((root) => [...root.querySelectorAll(NAMED)])
    .some((each) => words(each).some((said) => fitOf(said) < FIT.none) && isDrawnInSight(each));
}

/** How many elements share this one's role and name, and its place among them. @param {number} id */
export function placeAmongTwins(id) {
  const element = elementOf(id);
  const twins = twinsOf(roleOf(element), nameOf(element), allRoots());
  return twins.includes(element)
    ? { twins: twins.length, nth: twins.indexOf(element) + 1 }
    : { twins: 1, nth: 1 };
}
