// Finding a target by label, role and context, anywhere in the document.
import { aim } from "./aim.js";
import { identityOf, landmarkOf, topModal } from "./context.js";
import { labelNear, nameOf, placeholderOf } from "./names.js";
import { isFoldedAway } from "./outline.js";
import { elementOf, refOf } from "./refs.js";
import { isControl, isField, looksClickable, roleOf, surfaceOf } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { fieldAfter, segmentsOf } from "./standins.js";
import { closestWhere, encloses, isVisible, lineageOf, textOf } from "./tree.js";
import { narrowWithin } from "./within.js";
import { FIT, fitter, likeness, placesOfText } from "./wording.js";

/**
 * @typedef {object} Query
 * @property {string} [label]
 * @property {string} [role]
 * @property {string} [within]
 * @property {string} [landmark] preferred where several match
 * @property {number} [nth] its place, from 1, among the elements of its role and name
 * @property {boolean} [exact] the whole name must match
 * @property {"field" | "value" | "choice" | "file"} [purpose] preferred where several match
 * @typedef {{element: Element, rank: number}} Match
 */

const NAMED =
  "a, button, input, select, textarea, summary, option, fieldset, img[alt], [role], [contenteditable], " +
  "[aria-label], [aria-labelledby], [title]";
const ROLE_TAGS = "h1, h2, h3, h4, h5, h6, td, th, li, tr, table, form, dialog, nav, main, img";
const TEXT_ROLES = new Set(["textbox", "searchbox", "combobox", "spinbutton"]);
const TICK_ROLES = new Set(["checkbox", "switch", "menuitemcheckbox"]);
const MAX_CANDIDATES = 8;
// Ranks, best first: a control's whole name, the whole text of something that looks clickable,
// the start of a control's name, other whole text, and then parts.
const CONTROL_RANKS = [0, 1, 4, 6];
const OTHER_RANKS = [5, 5, 7, 8];
const CLICKABLE_RANK = 3;
const INTRODUCED_RANK = 3.5;
const OFF_PURPOSE = 10;

/** @param {Element} element @param {string | undefined} wanted */
function roleDistance(element, wanted) {
  const role = roleOf(element);
  if (!wanted || role === wanted) return 0;
  const kin = [TEXT_ROLES, TICK_ROLES].some((family) => family.has(role) && family.has(wanted));
  if (kin) return 0.5;
  return !role && /^(text|generic|clickable|button|link)$/.test(wanted) ? 2 : Infinity;
}

/** @param {Element} element @param {Query["purpose"]} purpose */
function servesPurpose(element, purpose) {
  if (segmentsOf(element).length) return purpose !== "choice";
  if (purpose === "value")
    return (
      isField(element) || element.matches("fieldset, [role=radiogroup], [aria-haspopup=listbox]")
    );
  if (purpose === "field")
    return isField(element) && !element.matches("[type=checkbox], [type=radio]");
  if (purpose === "choice")
    return (
      /^(combobox|listbox|radiogroup|group)$/.test(roleOf(element)) ||
      element.hasAttribute("aria-haspopup")
    );
  return element.localName !== "option";
}

/** Other words that a person may call it by. @param {Element} element */
function aliasesOf(element) {
  if (isField(element)) {
    const unlabelled = [placeholderOf(element), element.getAttribute("title")].includes(
      nameOf(element),
    );
    return [placeholderOf(element), unlabelled ? labelNear(element) : ""];
  }
  const renamed = element.matches("[aria-label], [aria-labelledby]") && isControl(element);
  return [renamed ? textOf(element, 200) : "", element.getAttribute("title") ?? ""];
}

/** @param {Query} query @param {ReturnType<typeof allRoots>} roots @returns {Match[]} */
function matchesByName({ label, role, purpose, exact }, roots) {
  const fitOf = label ? fitter(label) : () => FIT.exact;
  const selector = role ? `${NAMED}, ${ROLE_TAGS}` : NAMED;
  const matches = [];
  for (const element of roots.flatMap((root) => [...root.querySelectorAll(selector)])) {
    const distance = roleDistance(element, role);
    if (distance === Infinity || (!label && distance > 1)) continue;
    let fit = fitOf(nameOf(element));
    let alias = 0;
    for (const other of fit > FIT.same ? aliasesOf(element) : []) {
      if (other && fitOf(other) < fit) [fit, alias] = [fitOf(other), 1.5];
    }
    if (fit === FIT.none || (exact && fit > FIT.same)) continue;
    const control = isControl(element) || segmentsOf(element).length || (role && distance === 0);
    const rank = (control ? CONTROL_RANKS : OTHER_RANKS)[fit] + alias + distance;
    matches.push({ element, rank: rank + (servesPurpose(element, purpose) ? 0 : OFF_PURPOSE) });
  }
  return matches;
}

/** @param {Query} query @param {ReturnType<typeof allRoots>} roots @returns {Match[]} */
function matchesByText({ label, role, purpose, exact }, roots) {
  return placesOfText(label ?? "", roots).flatMap(({ element: place, fit }) => {
    const owner = closestWhere(place, (each) => isControl(each) || each.localName === "label");
    const labelled = owner instanceof HTMLLabelElement && owner.control;
    const isCaption = !owner || (owner.localName === "label" && !(labelled && surfaceOf(labelled)));
    const introduced = purpose && isCaption && fit <= FIT.same && fieldAfter(owner ?? place);
    if (introduced && purpose !== "file" && roleDistance(introduced, role) < 1)
      return [{ element: introduced, rank: INTRODUCED_RANK }];
    if (owner && !isField(owner) && !isCaption) return [];
    const element = owner && roleOf(owner) === "combobox" ? owner : place;
    const distance = roleDistance(element, role);
    if (distance === Infinity || (exact && fit > FIT.same)) return [];
    const clickable = fit <= FIT.same && closestWhere(element, looksClickable);
    // Plain text stands in for a button or a link only where the page makes it look like one.
    if (distance === 2 && /^(button|link)$/.test(role ?? "") && !clickable) return [];
    const rank = (clickable ? CLICKABLE_RANK : OTHER_RANKS[fit]) + distance;
    return [{ element, rank: rank + (servesPurpose(element, purpose) ? 0 : OFF_PURPOSE) }];
  });
}

/** @param {Element} element @param {Query} query */
function isReachable(element, { purpose }) {
  return surfaceOf(element) !== null || (purpose === "file" && element.matches("input[type=file]"));
}

/** The matches of the best rank that has any within reach. @param {Match[]} matches @param {Query} query @param {ReturnType<typeof allRoots>} roots */
function bestOf(matches, query, roots) {
  const modal = topModal();
  let usable = matches;
  if (query.within) {
    const shown =
      matches.length > 200 ? matches : matches.filter((m) => isReachable(m.element, query));
    const near = new Set(
      narrowWithin(
        shown.map((match) => match.element),
        query.within,
        roots,
      ),
    );
    usable = matches.filter((match) => near.has(match.element));
  }
  usable = usable.filter(({ element }) => isReachable(element, query));
  const inModal = usable.filter(
    ({ element, rank }) => modal && rank < 5 && encloses(modal, element),
  );
  const pool = inModal.length ? inModal : usable;
  const rank = pool.reduce((least, match) => Math.min(least, match.rank), Infinity);
  const elements = [...new Set(pool.filter((m) => m.rank === rank).map((m) => m.element))];
  return { rank: inModal.length ? rank - 20 : rank, elements };
}

/** Laid out, but put where nobody sees it. @param {Element} element */
function isStowed(element) {
  const box = (surfaceOf(element) ?? element).getBoundingClientRect();
  if (box.right + scrollX <= 0 || box.bottom + scrollY <= 0 || (!box.width && !box.height))
    return true;
  return [...lineageOf(element)].some(
    (each) =>
      each.matches("[inert], [aria-hidden=true]") || isFoldedAway(each, getComputedStyle(each)),
  );
}

/** Leave only those that a person would have to choose between. @param {Element[]} tied @param {Query} query */
function breakTie(tied, { landmark }) {
  if (tied.length > 100) return tied;
  /** @type {((element: Element) => unknown)[]} */
  const preferences = [
    (element) => !isStowed(element),
    (element) => !tied.some((other) => other !== element && encloses(element, other)),
    (element) => landmark && landmarkOf(element) === landmark,
  ];
  const left = preferences.reduce(
    (some, holds) => (some.some(holds) ? some.filter(holds) : some),
    tied,
  );
  const address = (/** @type {Element} */ element) =>
    element instanceof HTMLAnchorElement &&
    !/^(#|javascript:|$)/.test(element.getAttribute("href") ?? "")
      ? element.href
      : element;
  return new Set(left.map(address)).size === 1 ? left.slice(0, 1) : left;
}

/** @param {Element} element */
export function candidateOf(element) {
  return { id: refOf(element), ...identityOf(element) };
}

/**
 * With `aiming`, a single match is aimed at in the same call.
 * @param {Query} query @param {import("./aim.js").Aiming | null} aiming
 */
export async function find(query, aiming) {
  const roots = allRoots();
  const named = matchesByName(query, roots);
  let best = bestOf(named, query, roots);
  if (query.label && best.rank > CLICKABLE_RANK) {
    best = bestOf([...named, ...matchesByText(query, roots)], query, roots);
  }
  if (query.nth) {
    const element = twinsOf(query.role ?? "", query.label ?? "", roots)[query.nth - 1];
    best = { rank: 0, elements: element ? [element] : [] };
  }
  const found = best.elements.length > 1 ? breakTie(best.elements, query) : best.elements;
  const candidates = found.slice(0, MAX_CANDIDATES).map(candidateOf);
  const aimed = aiming && found.length === 1 ? await aim(candidates[0].id, aiming) : null;
  return { rank: found.length ? best.rank : null, count: found.length, candidates, aimed };
}

/** The controls most like a label that matched nothing. @param {Query} query */
export function nearest({ label = "" }) {
  const controls = allRoots().flatMap((root) => [...root.querySelectorAll(NAMED)]);
  const byName = new Map();
  for (const element of controls.slice(0, 20_000)) {
    if (!isControl(element) || element.localName === "option") continue;
    const name = nameOf(element);
    if (name && !(byName.has(name) && isVisible(byName.get(name)))) byName.set(name, element);
  }
  return [...byName]
    .map(([name, element]) => ({
      element,
      likeness: likeness(name, label),
      hidden: !surfaceOf(element),
    }))
    .filter((each) => !each.hidden || each.likeness > 0.8)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 5)
    .map(({ element, ...rest }) => ({ ...candidateOf(element), ...rest }));
}

/** @param {number} id */
export function isShown(id) {
  return surfaceOf(elementOf(id)) !== null;
}

/** Whether a text or a control's name shows anywhere. @param {string} text */
export function showsText(text) {
  const roots = allRoots();
  if (placesOfText(text, roots).length) return true;
  return matchesByName({ label: text }, roots).some(({ element }) => surfaceOf(element));
}

/** @param {string} role @param {string} name @param {ReturnType<typeof allRoots>} roots */
function twinsOf(role, name, roots) {
  const named = roots.flatMap((root) => [...root.querySelectorAll(NAMED)]);
  return named.filter((each) => roleOf(each) === role && nameOf(each) === name && surfaceOf(each));
}

/** How many elements share this one's role and name, and its place among them. @param {number} id */
export function placeAmongTwins(id) {
  const element = elementOf(id);
  const twins = twinsOf(roleOf(element), nameOf(element), allRoots());
  return twins.includes(element)
    ? { twins: twins.length, nth: twins.indexOf(element) + 1 }
    : { twins: 1, nth: 1 };
}
