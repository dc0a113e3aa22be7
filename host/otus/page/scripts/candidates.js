// What the host is told of a search: the one match, those that tie, or what came near.
import { aim } from "./aim.js";
import { identityOf } from "./context.js";
import { selectEvery, selectTarget } from "./find.js";
import { hoverHostOf } from "./hover.js";
import { matchesByName, NAMED, RANK } from "./matches.js";
import { nameOf } from "./names.js";
import { keysOf, recordFactsOf } from "./record-keys.js";
import { recordCells } from "./records.js";
import { elementOf, refOf } from "./refs.js";
import { isControl, roleOf, surfaceOf } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { likeness } from "./text-match.js";
import { clip, encloses, isVisible, textOf } from "./tree.js";

/** @typedef {import("./matches.js").Query} Query */

const MAX_CANDIDATES = 8;
const HINTING_MS = 1000; // after which the remaining hints go by place alone

/** @param {Element} element */
export function candidateOf(element) {
  return { id: refOf(element), ...identityOf(element) };
}

/** What to hover over, where the target may only be waiting for that. @param {Query} query @param {import("./find.js").Selection} selection */
function hoverFor(query, { matches, rows = [] }) {
  if (matches.length) return null;
  if (rows.length === 1) return rows[0].matches(":hover") ? null : rows[0];
  if (query.within || query.record || query.inOpenedMenu || !query.label) return null;
  const hidden = matchesByName(query, allRoots()).filter(({ rank }) => rank < RANK.phrase);
  return hidden.length === 1 ? hoverHostOf(hidden[0].element) : null;
}

/**
 * With `aiming`, a single match is aimed at in the same call.
 * @param {Query} query @param {import("./aim.js").Aiming | null} aiming @param {boolean} [every] do not count places or break ties
 */
export async function find(query, aiming, every = false) {
  const selection = (every ? selectEvery : selectTarget)(query, allRoots());
  const { matches, rank } = selection;
  const ids = matches.slice(0, every ? undefined : MAX_CANDIDATES).map((m) => refOf(m.element));
  const aimed = aiming && matches.length === 1 ? await aim(ids[0], aiming) : null;
  const host = hoverFor(query, selection);
  const partial = matches.some((match) => match.partial);
  const hover = host && refOf(host);
  const is_text = matches.length === 1 && matches[0].rank >= RANK.offPurpose + RANK.clickable;
  return {
    rank: ids.length ? rank : null,
    count: matches.length,
    ids,
    partial,
    is_text,
    aimed,
    hover,
  };
}

/**
 * Each of several matches, with arguments that have been seen to select it.
 * @param {Query} query @param {number[]} ids
 * @param {number | null} before how many match in earlier frames, if any other frame has matches
 */
export function hintedCandidates(query, ids, before) {
  const roots = allRoots();
  const { label, role, within, record, column, purpose } = query;
  const said = { label, role, within, record, column };
  const every = selectEvery({ ...said, purpose, nth: 1 }, roots).matches;
  const deadline = before === null ? performance.now() + HINTING_MS : 0;
  const candidates = ids.map((id) => candidateOf(elementOf(id)));
  return candidates.map((candidate) => {
    const element = elementOf(candidate.id);
    const isOwn = (/** @type {"role" | "name" | "context" | "landmark"} */ key) =>
      candidate[key] && candidates.every((o) => o === candidate || o[key] !== candidate[key]);
    const places = [recordFactsOf(element).record, isOwn("context") && candidate.context];
    const tries = [
      isOwn("name") && { label: candidate.name },
      isOwn("role") && { role: roleOf(element) },
      ...[...places, isOwn("landmark") && candidate.landmark].map((at) => at && { within: at }),
    ];
    const selects = (/** @type {Query} */ hint) => {
      if (performance.now() > deadline) return false;
      const { matches } = selectTarget({ ...hint, purpose }, roots);
      return matches.length === 1 && matches[0].element === element;
    };
    const place = every.findIndex((match) => match.element === element) + 1;
    const byPlace = place ? { ...said, nth: place + (before ?? 0) } : null;
    const hint = tries.flatMap((more) => (more ? { ...said, ...more } : [])).find(selects);
    return { ...candidate, hint: hint ?? byPlace };
  });
}

/** The controls most like a label that matched nothing. @param {string} label */
function nearestControls(label) {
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

/** What came near, where nothing matched. @param {Query} query */
export function nearMisses(query) {
  const { matches, rows = [], near = [] } = selectEvery(query, allRoots());
  const records = (rows.length ? [] : near).slice(0, 3).map(({ row, place }) => {
    const cells = recordCells(row);
    const cell = cells.find(({ element }) => encloses(element, place));
    const [key] = keysOf(row, cells);
    const text = clip(cell?.text || textOf(place, 120), 120);
    return {
      id: refOf(place),
      record: clip(key?.text ?? "", 120),
      column: cell?.heading ?? "",
      text,
    };
  });
  const controls = query.label && !records.length ? nearestControls(query.label) : [];
  return { count: matches.length, record_found: rows.length > 0, records, controls };
}
