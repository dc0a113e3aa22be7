// Records: the rows of tables and grids, the items of lists, and cards. What each holds, by column.
import { areAlike, ROWS, TABLE_ROWS, TITLES } from "./context.js";
import { Grids } from "./grids.js";
import { isEmphasis } from "./phrases.js";
import { fieldValue } from "./semantics.js";
import { isOffstage } from "./sight.js";
import {
  childrenOf,
  closestWhere,
  flowsInline,
  isVisible,
  lineageOf,
  parentOf,
  referencedBy,
  squeeze,
  textOf,
  UNREAD_TAGS,
} from "./tree.js";
import { watched } from "./watch.js";

/**
 * @typedef {{element: Element, text: string}} Piece a link, a line or another run of text
 * @typedef {{element: Element, heading: string, text: string, pieces: Piece[]}} Cell
 */

const RECORD_CELLS = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
const RECORD_TABLES = "[role=grid], [role=treegrid], [role=table], table";
const PIECE_BUTTONS = "button, summary, [role=button], [role=menuitem]";
const TYPED_CELLS = "select, input:is(:not([type]), [type=text], [type=email], [type=number])";
const MAX_PIECES = 60;
const MAX_RECORD_DEPTH = 14;
const MAX_CARD_TEXT = 5000;

/** @type {{version: number, grids: Grids} | undefined} */
let gridsSeen;

/** The runs of text that a person sees in an element, in order. @param {Element} root */
export function piecesOf(root) {
  /** @type {Piece[]} */
  const pieces = [];
  let run = "";
  const endRun = (/** @type {Element} */ element) => {
    if (/[\p{L}\p{N}]/u.test(run)) pieces.push({ element, text: squeeze(run) });
    run = "";
  };
  /** @param {Node} node @param {Element} owner */
  const gather = (node, owner) => {
    if (node instanceof Text) run += node.data;
    if (!(node instanceof Element) || UNREAD_TAGS.has(node.localName)) return;
    if (pieces.length >= MAX_PIECES || node.matches("textarea, svg")) return;
    const style = getComputedStyle(node);
    if (style.display === "none" || style.visibility !== "visible") return;
    if (node !== root && isOffstage(node, style)) return;
    const joins = node !== root && flowsInline(style) && isEmphasis(node);
    if (!joins) endRun(owner);
    if (node.matches(TYPED_CELLS)) run = fieldValue(node);
    else for (const child of childrenOf(node)) gather(child, joins ? owner : node);
    if (!joins) endRun(node);
  };
  gather(root, root);
  return pieces;
}

/** @param {Element} row */
function isHeadingRow(row) {
  if (row.closest("thead") || row.querySelector("[role=columnheader]")) return true;
  return row.localName === "tr" && row.childElementCount > 1 && !row.querySelector(":scope > td");
}

/** An item of a record's own tags or actions, and no record itself. @param {Element} item */
function isTrimming(item) {
  if (!parentOf(item)?.closest(ROWS) && !closestWhere(parentOf(item), isCard)) return false;
  if (!isVisible(item) || item.closest("[role=menu]")) return true;
  const beside = item.nextElementSibling ?? item.previousElementSibling;
  const isInLine = beside?.getBoundingClientRect().top === item.getBoundingClientRect().top;
  const isBare = piecesOf(item).length < 2;
  return isBare && (isInLine || item.closest(TABLE_ROWS) !== null || hasTitledCard(item));
}

/** Whether the list lies in a card that links to a page of its own. @param {Element} item */
function hasTitledCard(item) {
  const card = closestWhere(parentOf(item), (each) => each.matches(ROWS) || isCard(each));
  return Boolean(card?.querySelector(`:is(${TITLES}) a`));
}

/** One of several like boxes, with more in it than one text. @param {Element} box */
function isCard(box) {
  if (!box.firstElementChild || box.matches(`${RECORD_CELLS}, tbody, ul, ol, label, body`))
    return false;
  if (!areAlike(box, box.nextElementSibling) && !areAlike(box, box.previousElementSibling))
    return false;
  if (box.closest("[contenteditable], pre, code")) return false;
  if ((box.textContent?.length ?? 0) > MAX_CARD_TEXT || box.closest(RECORD_CELLS)?.closest(ROWS))
    return false;
  const pieces = piecesOf(box);
  if (!pieces.some(({ element }) => !element.closest(PIECE_BUTTONS))) return false;
  return pieces.length > 1 || box.querySelector(`input, ${PIECE_BUTTONS}`) !== null;
}

/** @param {Element} element */
function isRecord(element) {
  if (element.matches(TABLE_ROWS)) return !isHeadingRow(element);
  if (element.matches("li, [role=listitem]")) return !isTrimming(element);
  return element.matches(`${ROWS}, [role=treeitem], [role=option]`) || isCard(element);
}

/** The row, list item or card that holds an element. @param {Element} element */
export function recordOf(element) {
  /** @type {Element | null} */
  let card = null;
  let climbed = 0;
  for (const each of lineageOf(element)) {
    if (++climbed > MAX_RECORD_DEPTH || each === document.body) break;
    if (each.matches(TABLE_ROWS) && isHeadingRow(each)) break;
    if (!isRecord(each)) continue;
    // Like boxes may only be the lines or columns of a record, which then has a title outside them.
    if (card) return isPartOf(card, each) ? each : card;
    if (each.matches(`${ROWS}, [role]`) || each.querySelector(TITLES)) return each;
    card = each;
  }
  return card;
}

/** @param {Element} box @param {Element} outer */
function isPartOf(box, outer) {
  const siblings = [...(box.parentElement?.children ?? [])];
  const controls = (/** @type {Element} */ each) =>
    each.querySelectorAll(`a, input, ${PIECE_BUTTONS}`).length;
  const isRepeated = siblings.some(
    (each) => each !== box && areAlike(box, each) && controls(each) === controls(box),
  );
  return outer.matches(TABLE_ROWS) || !isRepeated;
}

function currentGrids() {
  if (gridsSeen?.version !== watched.version)
    gridsSeen = { version: watched.version, grids: new Grids() };
  return gridsSeen.grids;
}

/** A grid with pinned columns draws each row in several parts. @param {Element} row */
export function rowParts(row) {
  return row.matches(TABLE_ROWS) ? currentGrids().partsOf(row) : [row];
}

/** A row's cells, those that span from above too, each with its column. @param {Element} row */
export function placedCells(row) {
  const spanning = (/** @type {Element} */ place) => currentGrids().spanningInto(place);
  const cells = rowParts(row).flatMap((part) => [
    ...[...part.querySelectorAll(RECORD_CELLS)]
      .filter((cell) => cell.parentElement?.closest(TABLE_ROWS) === part)
      .flatMap((cell) => [...spanning(cell), cell]),
    ...spanning(part),
  ]);
  let next = 1;
  return [...new Set(cells)].map((element) => {
    const column = Number(element.ariaColIndex) || next;
    next = column + Number(element.getAttribute("colspan") ?? element.ariaColSpan ?? 1);
    return { element, column };
  });
}

/** The headings over a row, by the number of their column. @param {Element} row */
function headingsOver(row) {
  const table = row.closest(RECORD_TABLES);
  const first = (/** @type {Element | null | undefined} */ scope) =>
    scope?.querySelector("thead > tr, [role=row]:has([role=columnheader]), tr");
  // A table whose body scrolls may keep its headings in a table of their own.
  const start = [table, table?.parentElement?.parentElement]
    .map(first)
    .find((each) => each && isHeadingRow(each));
  /** @type {Map<number, string>} */
  const headings = new Map();
  const isForeign = start && (!table?.contains(start) || !isVisible(start));
  if (isForeign && placedCells(start).length !== placedCells(row).length) return headings;
  for (let each = start; each && isHeadingRow(each); each = each.nextElementSibling) {
    const cells = placedCells(each);
    // Under a heading that spans several columns come their own. A row of filters has none.
    if (headings.size && each.querySelector("input, select")) continue;
    for (const { element, column } of cells) {
      const words = piecesOf(element)[0]?.text ?? element.ariaLabel ?? textOf(element, 80);
      if (words) headings.set(column, words);
    }
  }
  return headings;
}

/** What a cell says of its own column, as in a table that folds on a phone. @param {Element} cell */
function ownHeading(cell) {
  const term = cell.closest("dd")?.previousElementSibling ?? referencedBy(cell, "headers")[0];
  return term ? textOf(term, 80) : (cell.getAttribute("data-label") ?? "");
}

/** The records before and after. @param {Element} row */
export function neighboursOf(row) {
  return [row.previousElementSibling, row.nextElementSibling].flatMap((each) =>
    each?.localName === row.localName ? [each] : [],
  );
}

/** A record's cells. Those of a card are its pieces. Buttons that every row has say nothing. @param {Element} row @returns {Cell[]} */
export function recordCells(row) {
  const beside = neighboursOf(row).map((each) => squeeze(each.textContent ?? ""));
  const all = piecesOf(row);
  const isAction = (/** @type {Piece} */ { element, text }) => {
    const button = element.closest(PIECE_BUTTONS);
    if (!button || button === row || /\d/.test(text) || !row.contains(button)) return false;
    return text !== all[0]?.text || beside.some((other) => other.startsWith(text));
  };
  const placed = row.matches(TABLE_ROWS) ? placedCells(row) : [];
  if (!placed.length) {
    const inner = (/** @type {Piece} */ { element }) => {
      const item = element.closest("li, [role=treeitem]");
      return item && item !== row && row.contains(item) && row.matches("li, [role=treeitem]");
    };
    return all
      .filter((piece) => !isAction(piece) && !inner(piece) && !piece.element.closest("dt"))
      .map((piece) => ({ ...piece, heading: ownHeading(piece.element), pieces: [piece] }));
  }
  const headings = headingsOver(row);
  return placed
    .sort((a, b) => a.column - b.column)
    .filter(({ element }) => isVisible(element))
    .map(({ element, column }) => {
      const pieces = piecesOf(element).filter((piece) => !isAction(piece));
      const isPlain = pieces.length > 1 && !element.querySelector(`${PIECE_BUTTONS}, div, input`);
      const text = isPlain ? textOf(element, 1000) : pieces.map((piece) => piece.text).join(" ");
      return { element, heading: headings.get(column) ?? ownHeading(element), text, pieces };
    });
}

/** @param {Element} row */
export function isRecordSelected(row) {
  if (rowParts(row).some((part) => part.ariaSelected === "true")) return true;
  const box = row.querySelector("input[type=checkbox], input[type=radio], [role=checkbox]");
  const comesFirst = box && !textBefore(box, row);
  return Boolean(comesFirst && box.matches(":checked, [aria-checked=true]"));
}

/** @param {Element} element @param {Element} row */
function textBefore(element, row) {
  const first = piecesOf(row)[0]?.element;
  if (!first || first.contains(element)) return false;
  return Boolean(first.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
}
