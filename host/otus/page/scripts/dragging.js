// Where to pick an item up, and where to let it go.
import { areAlike, ROWS } from "./context.js";
import { hintsOf, nameOf } from "./names.js";
import { pointIn, pointsOn } from "./points.js";
import { recordOf } from "./records.js";
import { nodeOf } from "./refs.js";
import { closestWhere, encloses, isVisible, lineageOf, textOf } from "./tree.js";

/** @typedef {{source?: number, place?: "before" | "after"}} Dropping */

const GRAB_CURSOR = /grab|move|all-scroll/;
const HANDLE_WORD = /(^|[^a-z])(drag|handle|grip|reorder)/i;
const EDGE_SHARE = 0.15;
const MAX_ITEM_PARTS = 300;

/** The row, card or tile that moves with an element. @param {Element} element */
export function itemOf(element) {
  const isTile = (/** @type {Element} */ each) =>
    [each.previousElementSibling, each.nextElementSibling].some((other) => areAlike(each, other));
  const record = recordOf(element);
  const own = closestWhere(element, (each) => each === record || each.matches("[draggable=true]"));
  const isColumn = own && !own.matches(ROWS) && isTile(element) && !element.matches("a, span, td");
  if (own && !isColumn && (own === record || !record?.matches(ROWS))) return own;
  return (
    (isColumn ? element : record) ?? [...lineageOf(element)].slice(0, 4).find(isTile) ?? element
  );
}

/** @param {Element} element */
function looksGrabbable(element) {
  return element.matches("[draggable=true]") || GRAB_CURSOR.test(getComputedStyle(element).cursor);
}

/** The element itself, unless its item can only be moved by a handle. @param {Element} element */
export function gripOf(element) {
  const item = itemOf(element);
  const isHandle = (/** @type {Element} */ each) =>
    textOf(each, 30).length < 30 &&
    HANDLE_WORD.test(`${nameOf(each)} ${each.getAttribute("class")}`);
  const around = [...lineageOf(element)];
  const upToItem = around.slice(0, around.indexOf(item) + 1);
  if (upToItem.some(looksGrabbable) || (element !== item && HANDLE_WORD.test(hintsOf(element))))
    return element;
  const parts = [...item.querySelectorAll("*")]
    .slice(0, MAX_ITEM_PARTS)
    .filter((part) => (part.closest(ROWS) ?? item) === (item.closest(ROWS) ?? item));
  const handle = parts.find(looksGrabbable) ?? parts.find(isHandle);
  return handle && !encloses(handle, element) && !/resize/.test(handle.className)
    ? handle
    : element;
}

/** The browser begins such a drag as soon as the pointer moves. @param {Element} element */
export function isNativelyDraggable(element) {
  return closestWhere(element, (each) => each.matches("[draggable=true]")) !== null;
}

/** The list under a column's title that is the like of the one the item leaves. @param {Element} title @param {Element} item */
function listUnder(title, item) {
  const list = item.parentElement;
  if (!list || list === document.body) return null;
  const isLike = (/** @type {Element} */ each) =>
    each.localName === list.localName && each.classList[0] === list.classList[0];
  const homes = [...lineageOf(list)].slice(1, 4);
  for (const column of [...lineageOf(title)].slice(0, 6)) {
    if (encloses(column, item) || (isLike(column) && list.classList.length)) break;
    if (!homes.some((home) => home.parentElement === column.parentElement)) continue;
    const like = [...column.querySelectorAll(list.localName)].filter(isLike).findLast(isVisible);
    return like && !encloses(like, title) && like.clientHeight ? like : null;
  }
  return null;
}

/** Whether an item's neighbours lie beside it, not above and below. @param {Element} item */
function runsAcross(item) {
  const beside = item.nextElementSibling ?? item.previousElementSibling;
  const [own, other] = [item, beside ?? item].map((each) => each.getBoundingClientRect());
  return Math.abs(own.left - other.left) > 2 && Math.abs(own.top - other.top) < own.height / 2;
}

/** @param {Element} element @param {Dropping} dropping */
export function dropPoint(element, { source, place }) {
  const dragged = source ? nodeOf(source) : null;
  const list = !place && dragged instanceof Element && listUnder(element, itemOf(dragged));
  const zone = place ? itemOf(element) : list || element;
  zone.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const middle = pointsOn(zone).next().value ?? { x: 0, y: 0 };
  if (!place) return middle;
  const box = zone.getBoundingClientRect();
  const isAcross = runsAcross(zone);
  const isMirrored = isAcross && getComputedStyle(zone).direction === "rtl";
  const share = (place === "before") !== isMirrored ? EDGE_SHARE : 1 - EDGE_SHARE;
  if (isAcross) return pointIn(box, share, 0.5);
  // A move to the side would nest the item, in a list that has levels.
  const grip = dragged instanceof Element && pointsOn(dragged).next().value;
  const x = grip && grip.x > box.left && grip.x < box.right ? grip.x : middle.x;
  return { x, y: pointIn(box, 0.5, share).y };
}

/**
 * Where one item stands to another of its list: -1 just before it, 2 with one between, and so on.
 * Null where they are in no one list.
 * @param {number} sourceId @param {number} ontoId
 */
export function distanceInList(sourceId, ontoId) {
  const [source, onto] = [sourceId, ontoId].map(nodeOf);
  if (!(source instanceof Element && onto instanceof Element)) return null;
  const [item, other] = [itemOf(source), itemOf(onto)];
  if (item === other || item.parentElement !== other.parentElement) return null;
  // Some lists place their items by style, whatever the order in the document.
  if ([item, other].some((each) => /absolute|fixed/.test(getComputedStyle(each).position)))
    return null;
  const items = [...(item.parentElement?.children ?? [])].filter(isVisible);
  return items.indexOf(item) - items.indexOf(other);
}

/** Where an element lies, to tell whether a drag has moved it. @param {number} id */
export function whereItLies(id) {
  const element = nodeOf(id);
  if (!(element instanceof Element)) return null;
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left + scrollX, top + scrollY, width, height].map(Math.round);
}
