// A drag, as the item that was moved and the place where it came to lie.
import { TITLES } from "../scripts/context.js";
import { gripOf, itemOf } from "../scripts/dragging.js";
import { operatedControl } from "../scripts/facts.js";
import { floats } from "../scripts/popups.js";
import { keysOf } from "../scripts/record-keys.js";
import { piecesOf, recordOf } from "../scripts/records.js";
import { closestWhere, encloses, isVisible, lineageOf, textOf } from "../scripts/tree.js";
import { afterwards, amend } from "./news.js";
import { describe, foundBy, isBackdrop } from "./targets.js";

/**
 * @typedef {object} Drag
 * @property {number} id
 * @property {Element} item
 * @property {Element | null} list
 * @property {string} before the words of the item that stood before it
 * @property {import("./targets.js").Description} source
 */

const LANDS_MS = [150, 500, 1200];
const COLUMN_DEPTH = 6;

/** What an item is called by. @param {Element} item */
function titleOf(item) {
  const text = keysOf(item)[0]?.element ?? piecesOf(item)[0]?.element ?? item;
  return operatedControl(text, text);
}

/** @param {Element} item @param {"previousElementSibling" | "nextElementSibling"} way */
function neighbourOf(item, way) {
  let other = item[way];
  while (other && !(isVisible(other) && textOf(other, 2) && !isGhost(other, item)))
    other = other[way];
  return other;
}

/** The copy that a page draws under the pointer, or in the item's place. @param {Element} other @param {Element} item */
function isGhost(other, item) {
  return other !== item && textOf(other, 200) === textOf(item, 200);
}

/** @param {Element} item */
function wordsBefore(item) {
  const other = neighbourOf(item, "previousElementSibling");
  return other ? textOf(titleOf(other), 200) : "";
}

/** Call it as the pointer begins to move. @param {import("./clicks.js").Press} press @returns {Drag} */
export function liftItem({ id, control, description }) {
  const item = itemOf(control);
  const title = titleOf(item);
  // A handle says nothing of its item, and a replay finds it from the item's title.
  const takesTitle =
    encloses(item, title) &&
    (gripOf(title) === title ||
      encloses(gripOf(title), control) ||
      encloses(control, gripOf(title)));
  const named = takesTitle ? describe(title) : description;
  const source = named.lost ? description : { ...named, names_record: true };
  return { id, item, list: item.parentElement, before: wordsBefore(item), source };
}

/** The heading of the column, or of the zone, that an element lies in. @param {Element} inner @param {Element | null} oldList */
function headingOf(inner, oldList) {
  for (const box of [...lineageOf(inner)].slice(0, COLUMN_DEPTH)) {
    if (oldList && encloses(box, oldList)) break;
    const heading = box.querySelector(TITLES);
    const texts = [...(heading ? piecesOf(heading) : []), ...piecesOf(box)];
    const title = texts.find(
      ({ element, text }) => /\p{L}/u.test(text) && (box === inner || !encloses(inner, element)),
    );
    if (title && (box !== inner || !oldList)) return title.element;
  }
  return null;
}

/** What lies at a point, under the item and its ghost. @param {number} x @param {number} y @param {Element} [item] */
export function zoneAt(x, y, item) {
  const isCarried = (/** @type {Element} */ each) => {
    const layer = closestWhere(each, floats);
    return item && (encloses(item, each) || (layer && isGhost(layer, item)));
  };
  const hit = document.elementsFromPoint(x, y).find((each) => !isCarried(each));
  if (!hit) return document.documentElement;
  const [control, row] = [operatedControl(hit, hit), recordOf(hit)];
  if (row && !(item && encloses(row, item))) return titleOf(row);
  return isBackdrop(control) ? (headingOf(hit, null) ?? control) : control;
}

/** Call it before the page gets the drop. @param {Drag} drag @param {number} x @param {number} y */
export function dropItem(drag, x, y) {
  const { id, source, list } = drag;
  /** @param {Element} element @param {string | null} place */
  const onto = (element, place) => {
    const { target, lost } = describe(element);
    return { onto: target, lost: source.lost || lost, place };
  };
  const plain = { checked: null, field_kind: "", needs: "effect" };
  amend(id, { kind: "drag", ...source, ...plain, ...onto(zoneAt(x, y, drag.item), null) });
  afterwards(LANDS_MS, () => {
    const again = drag.item.isConnected ? drag.item : source.target && foundBy(source.target);
    const item = again && (again === drag.item ? again : itemOf(again));
    if (!item?.parentElement || !isVisible(item) || floats(item)) return false;
    const isSameList = item.parentElement === list || !list?.isConnected;
    if (isSameList && wordsBefore(item) === drag.before) return false;
    const heading = isSameList ? null : headingOf(item.parentElement, list);
    const [next, previous] = [
      neighbourOf(item, "nextElementSibling"),
      neighbourOf(item, "previousElementSibling"),
    ];
    const beside = next ?? previous;
    if (heading) amend(id, { ...onto(heading, null), reacted: true });
    else if (beside)
      amend(id, { ...onto(titleOf(beside), next ? "before" : "after"), reacted: true });
    return true;
  });
}
