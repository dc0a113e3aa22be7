// The elements that answer to a name and a role, each with a rank. Lower is better.
import { labelNear, labelsOf, nameOf, placeholderOf } from "./names.js";
import { isPhraseOf, nameRunsOn, phraseRankAt } from "./phrases.js";
import { isInNavigation, keysOf } from "./record-keys.js";
import { piecesOf, recordOf } from "./records.js";
import { checkedOf, isControl, isField, looksClickable, roleOf, surfaceOf } from "./semantics.js";
import { fieldAfter, segmentsOf, standInFor } from "./standins.js";
import {
  FIT,
  fitter,
  fold,
  indexOfWords,
  isTokenEdge,
  placesOfText,
  undecorated,
} from "./text-match.js";
import { closestWhere, textOf } from "./tree.js";

/**
 * @typedef {object} Query
 * @property {string} [label]
 * @property {string} [role]
 * @property {string} [within]
 * @property {string} [record]
 * @property {string} [column]
 * @property {string} [context] preferred where several match
 * @property {string} [landmark] preferred where several match
 * @property {number} [nth] its place among the matches, from 1, or from -1 at the end
 * @property {boolean} [hidden] also what does not show
 * @property {boolean} [inOpenedMenu] only what the last step of a path opened
 * @property {boolean} [exact] the whole name must match
 * @property {"field" | "value" | "choice" | "file"} [purpose] what the tool can act on
 * @typedef {{element: Element, rank: number, partial: boolean}} Match
 * @typedef {(Document | Element | ShadowRoot)[]} Roots
 */

export const NAMED =
  "a, area, button, input, select, textarea, summary, option, fieldset, img[alt], [role], " +
  "[contenteditable], [aria-label], [aria-labelledby], [title]";
const ROLE_TAGS =
  "h1, h2, h3, h4, h5, h6, td, th, li, article, tr, table, form, dialog, nav, main, img";
const TEXT_ROLES = new Set(["textbox", "searchbox", "combobox", "spinbutton"]);
const TICK_ROLES = new Set(["checkbox", "switch", "menuitemcheckbox"]);
const COUNT = / ?[([]\d[\d,.]*\+?[)\]]$| \d[\d,.]*[k+]?$/;
const SHORTCUT = / ?\(?((ctrl|control|alt|shift|cmd|meta|option) ?[+-] ?|[⌘⌥⇧⌃] ?)+\S+$| f\d\d?$/;
const MAX_JUDGED_PARTS = 60; // past so many partial matches, none can be the only one
export const RANK = {
  same: 1,
  alias: 1.5, // added for a placeholder, a tooltip or a text under an aria-label
  counted: 1.75,
  guessed: 2, // added for a label taken from a neighbour
  clickable: 3,
  introduced: 3.5,
  phrase: 4,
  words: 4.5,
  text: 5,
  textPart: 7,
  offPurpose: 10,
};

/** @param {Element} element @param {string | undefined} wanted */
function roleDistance(element, wanted) {
  if (wanted === "field") return servesPurpose(element, "value") ? 0 : Infinity;
  const role = roleOf(element);
  if (!wanted || role === wanted) return 0;
  const kin = [TEXT_ROLES, TICK_ROLES].some((family) => family.has(role) && family.has(wanted));
  if (kin || (wanted === "row" && recordOf(element) === element)) return 0.5;
  return !role && /^(text|generic|clickable|button|link)$/.test(wanted) ? 2 : Infinity;
}

/** @param {Element} element @param {Query["purpose"]} purpose */
function servesPurpose(element, purpose) {
  if (purpose === "file") return element.matches("input[type=file]");
  if (segmentsOf(element).length) return purpose !== "choice";
  if (purpose === "value")
    return (
      isField(element) || element.matches("fieldset, [role=radiogroup], [aria-haspopup=listbox]")
    );
  if (purpose === "field")
    return isField(element) && !element.matches("[type=checkbox], [type=radio], [type=file]");
  if (purpose === "choice")
    return (
      /^(combobox|listbox|radiogroup|group)$/.test(roleOf(element)) ||
      element.hasAttribute("aria-haspopup")
    );
  return element.localName !== "option";
}

/** @param {Element} element */
function hasGuessedName(element) {
  if (!isField(element) || element.matches("[aria-label], [aria-labelledby]")) return false;
  return !labelsOf(element).length && nameOf(element) === labelNear(element);
}

/** Such a box borrows its row's name, by which a person means the row. @param {Element} element */
function selectsRow(element) {
  const row =
    checkedOf(element) !== null &&
    !textOf(element.closest("td") ?? element, 2) &&
    recordOf(element);
  return Boolean(row && keysOf(row).some((key) => key.heading));
}

/** Other words that a person may call it by, each with what it adds to the rank. @param {Element} element @returns {[string, number][]} */
function aliasesOf(element) {
  const title = element.getAttribute("title") ?? "";
  if (!isField(element)) {
    const renamed = element.matches("[aria-label], [aria-labelledby]") && isControl(element);
    return [
      [renamed ? textOf(element, 200) : "", RANK.alias],
      [title, RANK.alias],
    ];
  }
  const unlabelled = [placeholderOf(element), title].includes(nameOf(element));
  const token = element.getAttribute("autocomplete")?.trim().split(/\s+/).at(-1) ?? "";
  const tokens = /^(on|off)$/.test(token) ? [] : [token, token.replaceAll("-", " ")];
  return [
    [placeholderOf(element), RANK.alias],
    [unlabelled ? labelNear(element) : "", RANK.guessed],
    ...tokens.map((each) => /** @type {[string, number]} */ ([each, RANK.guessed + 0.25])),
  ];
}

/** The record that an element lies in, unless that is an item of a menu. @param {Element} element */
function listedRecordOf(element) {
  const isTyped = isField(element) && checkedOf(element) === null;
  return isTyped || isInNavigation(element) ? null : recordOf(element);
}

/** Like lines of a form are questions, and "newsletter" may name one. @param {Element} row @param {string} name @param {string} label */
function isQuestionOfForm(row, name, label) {
  const isLine = row.matches("form :is(p, div, fieldset):not([role], :has(button))");
  // Capitals in a row, or an address, mark the name of a person or a thing.
  return isLine && !/\p{Lu}\S* \p{Lu}|[@\d]/u.test(name) && /^[\p{L} ]+$/u.test(label);
}

/** Whether a name is the label, but for a shortcut or a count that changes. @param {Element} element @param {string} name @param {string} label */
function isCounted(element, name, label) {
  const [said, wanted] = [fold(name), fold(label)];
  if (undecorated(said.replace(SHORTCUT, "")) === undecorated(wanted)) return true;
  const count = said.match(COUNT)?.[0];
  const bare = count && said.slice(0, -count.length);
  if (!bare || (bare !== wanted && bare !== wanted.replace(COUNT, ""))) return false;
  const isBadge = piecesOf(element).at(-1)?.text === count.trim();
  const isBracketed = /[([]/.test(count);
  const isTab = isInNavigation(element) || roleOf(element) === "tab";
  // "Invoice 12" is another than "Invoice 13", and "Report (2)" in a list is a copy of "Report".
  if (bare !== wanted)
    return isBracketed ? isTab || (isBadge && isControl(element)) : isBadge && isTab;
  return isBadge || (isBracketed && !listedRecordOf(element));
}

/** Whether the label is only a piece of some record's name. @param {Element} element @param {string} name @param {Query} query */
function isPieceOfName(element, name, { label = "", within, record }) {
  const row = listedRecordOf(element);
  const isLink = roleOf(element) === "link" || !isControl(element);
  if (!row) {
    const isProper = /^\p{Lu}\S* \p{Lu}/u.test(label) && !isInNavigation(element);
    return isProper && isLink && nameRunsOn(name, label);
  }
  const isAsked = isField(element) || element.matches("fieldset");
  if (isAsked && isQuestionOfForm(row, name, label)) return false;
  const [said, wanted] = [fold(name), undecorated(fold(label))];
  const at = indexOfWords(said, wanted, isTokenEdge);
  const keys = keysOf(row);
  if (keys.some(({ text }) => fold(text) === wanted)) return false;
  const cuts = keys.some(({ text }) => {
    const key = undecorated(fold(text));
    const [start, end] = [said.indexOf(key), said.indexOf(key) + key.length];
    const overlaps = start >= 0 && at < end && start < at + wanted.length;
    return overlaps && !wanted.includes(key) && !isOwnCode(text, label);
  });
  return cuts || (isLink && !(within || record) && nameRunsOn(name, label));
}

/** As "INV-7" is in "Invoice INV-7". @param {string} key @param {string} label */
function isOwnCode(key, label) {
  return /\d|@/.test(label) && isPhraseOf(key, label);
}

/** @param {Query} query @param {Roots} roots @returns {Match[]} */
export function matchesByName(query, roots) {
  const { label = "", role, purpose, exact } = query;
  const fitOf = label ? fitter(label, isTokenEdge) : () => FIT.exact;
  const stem = fold(label).replace(COUNT, "");
  const hasCount = stem !== fold(label);
  const handles = role === "slider" ? ", [tabindex]" : ""; // a drawn slider may state no role
  const selector = role ? `${NAMED}, ${ROLE_TAGS}${handles}` : NAMED;
  let judged = 0;
  /** @param {Element} element @param {string} name */
  const rankOf = (element, name) => {
    const fit = fitOf(name);
    if (fit <= FIT.same) return fit;
    const mayCount = fit === FIT.begins || (hasCount && fold(name).startsWith(stem));
    if (mayCount && isCounted(element, name, label)) return RANK.counted;
    if (fit === FIT.none || exact) return Infinity;
    const isJudged = ++judged <= MAX_JUDGED_PARTS || !query.within;
    if (isJudged && judged <= 10 * MAX_JUDGED_PARTS && isPieceOfName(element, name, query))
      return Infinity;
    return isPhraseOf(name, label) ? RANK.phrase : RANK.words;
  };
  /** @type {Match[]} */
  const matches = [];
  const scopes = roots.flatMap((root) =>
    root instanceof Element && root.matches(selector) ? root : [],
  );
  for (const named of [
    ...scopes,
    ...roots.flatMap((root) => [...root.querySelectorAll(selector)]),
  ]) {
    if (roleDistance(named, role) === Infinity && !isField(named)) continue;
    let fit = rankOf(named, nameOf(named));
    let added = label && fit < Infinity && hasGuessedName(named) ? RANK.guessed : 0;
    for (const [other, cost] of fit + added > RANK.same ? aliasesOf(named) : []) {
      const theirs = other ? rankOf(named, other) : Infinity;
      if (theirs + cost < fit + added) [fit, added] = [theirs, cost];
    }
    if (fit === Infinity || (added === RANK.guessed && !role && !purpose && selectsRow(named)))
      continue;
    const element = (label && standInFor(named)) || named;
    const distance = Math.min(roleDistance(element, role), roleDistance(named, role));
    if (distance === Infinity || (!label && distance > 1)) continue;
    const partial = fit >= RANK.phrase;
    // "The textbox Message" is not the list "Save sent message in".
    if (partial && distance > 0 && named instanceof HTMLSelectElement) continue;
    const control = isControl(named) || segmentsOf(element).length || (role && distance === 0);
    const plain = partial ? RANK.textPart + fit - RANK.phrase : RANK.text;
    const off =
      servesPurpose(element, purpose) || servesPurpose(named, purpose) ? 0 : RANK.offPurpose;
    const rank = (control ? fit : plain) + added + distance + off;
    // A whole name beats a part of one, however it was come by.
    matches.push({
      element,
      partial,
      rank: control && !partial && !off ? Math.min(rank, 3.9) : rank,
    });
  }
  return matches;
}

/** @param {Query} query @param {Roots} roots @returns {Match[]} */
export function matchesByText(query, roots) {
  const { label = "", role, purpose, exact } = query;
  const fitOf = fitter(label, isTokenEdge);
  return placesOfText(label, roots).flatMap(({ element: place, fit }, index) => {
    const owner = closestWhere(place, (each) => isControl(each) || each.localName === "label");
    const labelled = owner instanceof HTMLLabelElement && owner.control;
    const isCaption = !owner || (owner.localName === "label" && !(labelled && surfaceOf(labelled)));
    const introduced = purpose && isCaption && fit <= FIT.same && fieldAfter(owner ?? place);
    if (introduced && purpose !== "file" && roleDistance(introduced, role) < 1)
      return [{ element: introduced, rank: RANK.introduced, partial: false }];
    // The name of an option or a tile may be all its lines, of which a person says one.
    const isLine = owner && !isField(owner) && !isCaption;
    const element = owner && (isLine || roleOf(owner) === "combobox") ? owner : place;
    const distance = roleDistance(element, role);
    if (distance === Infinity) return [];
    const standing =
      index < 10 * MAX_JUDGED_PARTS ? phraseRankAt(place, label) : Number(fit > FIT.same);
    const partial = standing > 0 && !(fit <= FIT.same && standing === 1);
    if ((exact && (partial || isLine)) || (partial && isLine)) return [];
    if (partial) {
      const text = textOf(place, 2000);
      if (fit <= FIT.same || fitOf(text) === FIT.none || isPieceOfName(place, text, query))
        return [];
    }
    const clickable = !partial && (isLine || closestWhere(element, looksClickable));
    // Plain text stands in for a button or a link only where the page makes it look like one.
    if (distance === 2 && /^(button|link)$/.test(role ?? "") && !clickable) return [];
    const plain = partial ? RANK.textPart + Math.min(standing - 1, 1) : RANK.text;
    const rank = (clickable ? RANK.clickable : plain) + distance;
    const off = servesPurpose(element, purpose) ? 0 : RANK.offPurpose;
    return [{ element, rank: rank + off, partial }];
  });
}
