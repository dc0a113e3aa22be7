// Narrowing matches to those in the same row, card, section, dialog or landmark as some text.
import { areAlike, LANDMARK_ROLES, ROWS } from "./context.js";
import { nameOf } from "./names.js";
import { rawValue, roleOf } from "./semantics.js";
import { closestWhere, lineageOf } from "./tree.js";
import { FIT, fitter, placesOfText } from "./wording.js";

const REGIONS =
  "main, nav, header, footer, aside, form, dialog, section, table, fieldset, [role], [aria-label]";
const SECTION_TITLES = "h1, h2, h3, h4, h5, h6, dt, legend, [role=heading]";

/** @param {string} text @param {(Document | Element | ShadowRoot)[]} roots */
function anchorsOf(text, roots) {
  const anchors = placesOfText(text, roots);
  const fitOf = fitter(text);
  for (const element of roots.flatMap((root) => [...root.querySelectorAll(REGIONS)])) {
    const role = roleOf(element);
    const labelled = element.matches("[aria-label], [aria-labelledby]");
    const names = labelled ? [nameOf(element)] : [];
    if (LANDMARK_ROLES.has(role)) names.push(role, element.localName, `${role} ${nameOf(element)}`);
    const fit = Math.min(...names.map(fitOf));
    if (fit <= FIT.same || (labelled && fit < FIT.none)) anchors.push({ element, fit });
  }
  if (anchors.length) return anchors;
  const fields = roots.flatMap((root) => [...root.querySelectorAll("input[type=text], select")]);
  return fields
    .map((element) => ({ element, fit: fitOf(rawValue(element)) }))
    .filter(({ fit }) => fit <= FIT.same);
}

/**
 * @param {Element[]} matches @param {string} text
 * @param {(Document | Element | ShadowRoot)[]} roots
 */
export function narrowWithin(matches, text, roots) {
  /** @type {Map<Element, Element[]>} */
  const below = new Map();
  for (const match of matches) {
    for (const ancestor of lineageOf(match)) {
      if (!below.get(ancestor)?.push(match)) below.set(ancestor, [match]);
    }
  }
  const found = anchorsOf(text, roots).flatMap(({ element, fit }) => {
    const { near, loose } = matchesNear(element, below);
    return near.map((match) => ({ match, rank: (fit <= FIT.same ? 0 : 1) + (loose ? 2 : 0) }));
  });
  const best = found.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  return [...new Set(found.filter(({ rank }) => rank === best).map(({ match }) => match))];
}

/** @param {Element} anchor @param {Map<Element, Element[]>} below */
function matchesNear(anchor, below) {
  let branch = anchor;
  for (const shared of lineageOf(anchor)) {
    const inside = below.get(shared);
    if (!inside) {
      // A row that lacks the control must not borrow another row's.
      if (shared.matches("tr, [role=row]") && !shared.querySelector("table")) break;
      branch = shared;
      continue;
    }
    if (shared === anchor) return { near: inside, loose: false };
    const own = inside.filter((match) => !liesInPeer(match, branch, shared));
    const titled = branch.matches(SECTION_TITLES) ? underTitle(branch, below) : [];
    const level = own.filter((match) => onOneLine(match, anchor));
    const closest = [titled, level].find((some) => some.length);
    if (closest) return { near: closest, loose: false };
    return { near: shared.matches("body, html, main") ? [] : own, loose: own.length > 1 };
  }
  return { near: [], loose: false };
}

/**
 * Whether the match belongs to another row or card than the anchor's.
 * @param {Element} match @param {Element} branch @param {Element} shared
 */
function liesInPeer(match, branch, shared) {
  const peer = closestWhere(match, (each) => each.parentNode === shared);
  if (!peer || peer === match || peer.matches("td, th, [role$=cell]")) return false;
  if (branch.matches(ROWS) && peer.matches(ROWS)) return true;
  const saysMore = peer.textContent?.trim() !== match.textContent?.trim();
  return areAlike(branch, peer) && branch.firstElementChild !== null && saysMore;
}

/** @param {Element} title @param {Map<Element, Element[]>} below */
function underTitle(title, below) {
  const section = [];
  let next = title.nextElementSibling;
  for (; next && next.localName !== title.localName; next = next.nextElementSibling) {
    section.push(...(below.get(next) ?? []));
  }
  return section;
}

/** @param {Element} one @param {Element} other */
function onOneLine(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  const middle = a.top + a.height / 2;
  return middle >= b.top && middle <= b.bottom;
}
