// Narrowing matches to those in the same row, card, section, dialog or landmark as some text.
import { areAlike, DIALOGS, LANDMARK_ROLES, ROWS, TABLE_ROWS, TITLES } from "./context.js";
import { nameOf } from "./names.js";
import { isPhraseOf, phraseRankAt } from "./phrases.js";
import { isInNavigation } from "./record-keys.js";
import { recordOf, rowParts } from "./records.js";
import { rawValue, roleOf } from "./semantics.js";
import { FIT, fitter, placesOfText } from "./text-match.js";
import { closestWhere, encloses, isVisible, lineageOf } from "./tree.js";

/** @typedef {{element: Element, rank: number}} Anchor */

const REGIONS =
  "main, nav, header, footer, aside, form, dialog, section, table, fieldset, [role], [aria-label]";
const MAX_ANCHORS = 300;

/**
 * Where a text stands whole, and where it is only a piece of a longer name.
 * @param {string} text @param {import("./matches.js").Roots} roots
 */
export function anchorsOf(text, roots) {
  const places = placesOfText(text, roots)
    .sort((a, b) => a.fit - b.fit)
    .slice(0, MAX_ANCHORS)
    .map(({ element }) => ({ element, rank: phraseRankAt(element, text) }));
  const anchors = places.filter(({ rank }) => rank < Infinity);
  const pieces = places.filter(({ rank }) => rank === Infinity).map(({ element }) => element);
  const fitOf = fitter(text);
  for (const element of roots.flatMap((root) => [...root.querySelectorAll(REGIONS)])) {
    const role = roleOf(element);
    const name = element.matches("[aria-label], [aria-labelledby]") ? nameOf(element) : "";
    const names = LANDMARK_ROLES.has(role)
      ? [role, element.localName, `${role} ${nameOf(element)}`]
      : [];
    const isWhole = [name, ...names].some((each) => fitOf(each) <= FIT.same);
    const isPhrase = !isWhole && fitOf(name) < FIT.none && isPhraseOf(name, text);
    if ((isWhole || isPhrase) && isVisible(element))
      anchors.push({ element, rank: isWhole ? 0 : 1 });
  }
  if (anchors.length) return { anchors, pieces };
  const fields = roots.flatMap((root) => [...root.querySelectorAll("input, select")]);
  const holding = fields.filter(
    (field) =>
      !field.matches("[type=password], [type=search]") && fitOf(rawValue(field)) <= FIT.same,
  );
  return { anchors: holding.filter(isVisible).map((element) => ({ element, rank: 0 })), pieces };
}

/**
 * @param {Element[]} matches
 * @param {Set<Element>} preferred those worth a look further out, such as whole names among parts
 * @param {ReturnType<typeof anchorsOf>} where
 */
export function narrowWithin(matches, preferred, { anchors, pieces }) {
  /** @type {Map<Element, Element[]>} */
  const below = new Map();
  for (const match of matches) {
    for (const ancestor of lineageOf(match)) {
      if (!below.get(ancestor)?.push(match)) below.set(ancestor, [match]);
    }
  }
  // A heading that repeats a search must not stand for the rows that the search half found.
  /** @type {Set<Element | null | undefined>} */
  const lookalikes = new Set(pieces.slice(0, 50).map((piece) => recordOf(piece)?.parentElement));
  const found = anchors.flatMap(({ element, rank }) => {
    const { near, loose, scope } = matchesNear(element, below, preferred);
    const isOthers = (/** @type {Element} */ match) =>
      closestWhere(match, (each) => lookalikes.has(each) && !encloses(each, element));
    const own = near.filter((match) => !isOthers(match));
    // A link to a section, as in a table of contents, is not the section.
    const pointsAway = element.closest("a[href*='#']") && scope !== recordOf(element);
    return own.length
      ? [{ near: own, scope, rank: rank + (loose ? 2 : 0) + (pointsAway ? 0.5 : 0) }]
      : [];
  });
  const good = found.filter(({ near }) => near.some((match) => preferred.has(match)));
  const pool = good.length ? good : found;
  const best = pool.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  const tied = pool.filter(({ rank }) => rank === best);
  const outer = new Set(tied.flatMap(({ scope }) => [...lineageOf(scope)].slice(1)));
  return new Set(tied.filter(({ scope }) => !outer.has(scope)).flatMap(({ near }) => near));
}

/** @param {Element} item */
function isBareControl(item) {
  return item.textContent?.trim() === item.querySelector("a, button")?.textContent?.trim();
}

/** The row or card that must not borrow a control from outside. @param {Element} anchor */
function fenceOf(anchor) {
  const row = recordOf(anchor);
  if (!row || isInNavigation(row)) return anchor.closest(TABLE_ROWS);
  const isMenuItem = row.matches("li") && isBareControl(row) && !row.querySelector("input");
  const isFormField = !row.matches(ROWS) && anchor.closest("label, legend");
  return isMenuItem || isFormField || row.querySelector("table") ? null : row;
}

/** @param {Element} anchor @param {Map<Element, Element[]>} below @param {Set<Element>} preferred */
function matchesNear(anchor, below, preferred) {
  const fence = fenceOf(anchor);
  /** @type {{near: Element[], loose: boolean, scope: Element}} */
  let lesser = { near: [], loose: false, scope: anchor };
  let branch = anchor;
  for (const scope of lineageOf(anchor)) {
    const parts = scope === fence ? rowParts(scope) : [scope];
    const inside = parts.flatMap((part) => below.get(part) ?? []);
    const good = inside.filter((match) => preferred.has(match));
    if (good.length || (inside.length && !lesser.near.length)) {
      const some = good.length ? good : inside;
      const chosen =
        scope === anchor ? { near: some, loose: false } : closestAmong(some, anchor, branch, scope);
      if (good.length) return chosen.near.length ? { ...chosen, scope } : lesser;
      lesser = { ...chosen, scope };
    }
    const isClosed =
      lesser.near.length && scope.matches(`${DIALOGS}, form, fieldset, [role=region]`);
    if (scope === fence || isClosed || scope.matches(DIALOGS)) break;
    branch = scope;
  }
  return lesser;
}

/** @param {Element[]} inside @param {Element} anchor @param {Element} branch @param {Element} scope */
function closestAmong(inside, anchor, branch, scope) {
  const own = inside.filter((match) => !liesInPeer(match, branch, scope));
  const isTitle = branch.matches(`${TITLES}, dt, legend`);
  const titled = isTitle ? inside.filter((match) => liesUnderTitle(match, branch)) : [];
  const level = own.length > 200 ? [] : own.filter((match) => onOneLine(match, anchor));
  const isRecord = scope.matches(ROWS);
  const near = [titled, isRecord ? own : level].find((some) => some.length);
  if (near) return { near, loose: false };
  return { near: scope.matches("body, html, main") ? [] : own, loose: own.length > 1 };
}

/**
 * Whether the match belongs to another row or card than the anchor's.
 * @param {Element} match @param {Element} branch @param {Element} shared
 */
function liesInPeer(match, branch, shared) {
  const peer = closestWhere(match, (each) => each.parentNode === shared);
  if (!peer || peer === match || peer === branch || peer.matches("td, th, [role$=cell]"))
    return false;
  const saysMore = peer.textContent?.trim() !== match.textContent?.trim();
  // The items of one menu are no records.
  if (branch.matches(ROWS) && peer.matches(ROWS)) return saysMore || !isBareControl(branch);
  return areAlike(branch, peer) && branch.firstElementChild !== null && saysMore;
}

/** @param {Element} match @param {Element} title */
function liesUnderTitle(match, title) {
  let before = closestWhere(match, (each) => each.parentNode === title.parentNode);
  while (before && before.localName !== title.localName) before = before.previousElementSibling;
  return before === title;
}

/** @param {Element} one @param {Element} other */
function onOneLine(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  const middle = a.top + a.height / 2;
  return middle >= b.top && middle <= b.bottom;
}
