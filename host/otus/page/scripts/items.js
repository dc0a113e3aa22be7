// Lists of like things: their items, cards and the columns of a board.
import { areAlike } from "./context.js";
import { newLine } from "./lines.js";
import { invitesDrag } from "./marks.js";
import { CELLS, joinRow, MAX_ROW_CHARACTERS } from "./rows.js";

/** @typedef {import("./lines.js").Line} Line */

const MAX_JOINED_PARTS = 20;
const MAX_JOINED_CHARACTERS = 900;
const ENTRY_ROLES = /^(textbox|searchbox|listbox|code)$/;

/** An item of a list, or one of several boxes cut from one pattern. @param {Element} element */
export function isLikeItem(element) {
  const listed = element.matches("li, [role=listitem]");
  if (!listed && !(element.firstElementChild && hasLikeSiblings(element))) return false;
  return element.textContent.length < MAX_ROW_CHARACTERS;
}

/** @param {Element} element */
function hasLikeSiblings(element) {
  if (element.matches(`${CELLS}, tr, tbody, p, label`)) return false;
  const [before, after] = [element.previousElementSibling, element.nextElementSibling];
  const near = [before, after].filter((each) => areAlike(element, each));
  if (near.length !== 1) return near.length === 2;
  const beyond = near[0] === after ? after?.nextElementSibling : before?.previousElementSibling;
  if (areAlike(element, beyond ?? null)) return true;
  const named = element.className || element.localName === "article";
  return Boolean(named && near[0]?.className === element.className);
}

/** What one reading has learnt of the page's lists. */
export class Items {
  /** The classes of cards, by which one that is alone in its column is known. @type {Set<string>} */
  #cardClasses = new Set();
  /** @type {Set<Node | null>} */
  #boards = new Set();

  /** @param {Element} element */
  isLoneCard(element) {
    return this.#cardClasses.has(element.className);
  }

  /**
   * What becomes of an item's lines: one row, a row with a list under it, or a column.
   * @param {Element} item @param {Line[]} lines @param {number} depth
   * @param {import("./rows.js").Repeats | null} repeats @returns {Line[]}
   */
  arrange(item, lines, depth, repeats) {
    const cards = lines.filter((line) => line.kind === "row");
    const titled = lines[0]?.kind === "text";
    if (
      titled &&
      (cards.length > 1 || this.#boards.has(item.parentNode)) &&
      standsBesidePeer(item)
    ) {
      this.#boards.add(item.parentNode);
      for (const { node } of cards)
        if (node instanceof Element && node.className) this.#cardClasses.add(node.className);
      return asColumn(item, lines, depth);
    }
    const nested = lines.findIndex(
      (line) => line.depth > depth && !lines[0].node.contains(line.node),
    );
    const own =
      nested > 0 && item.querySelector("ul, ol, [role=menu]") ? lines.slice(0, nested) : lines;
    const row = fitOneLine(own) && joinRow(item, own, repeats);
    if (!row) return lines;
    if (isDraggable(item)) row.states.push("draggable");
    return [{ ...row, depth }, ...lines.slice(own.length)];
  }
}

/** @param {Element} element */
function standsBesidePeer(element) {
  const { top } = element.getBoundingClientRect();
  return [element.previousElementSibling, element.nextElementSibling].some(
    (each) =>
      each && areAlike(element, each) && Math.abs(each.getBoundingClientRect().top - top) < 2,
  );
}

/** Its name is its first text with a letter, as a count may come before. @param {Element} item @param {Line[]} lines @param {number} depth */
function asColumn(item, lines, depth) {
  const title = lines.slice(0, 2).find((line) => line.kind === "text" && /\p{L}/u.test(line.name));
  const others = lines.filter((line) => line !== title);
  const column = { ...newLine(item, "group", "column", title?.name), depth };
  return [column, ...others.map((line) => ({ ...line, depth: line.depth + 1 }))];
}

/** Whether they read well as one line. A form's fields do not. @param {Line[]} lines */
function fitOneLine(lines) {
  const parts = lines.flatMap((line) => line.parts ?? line);
  const rows = lines.filter((line) => line.kind === "row");
  if (parts.length > MAX_JOINED_PARTS || rows.length > 1) return false;
  const isApart = (/** @type {Line} */ { kind, role }) =>
    (/group|menu|cell/.test(kind) && role !== "form") || ENTRY_ROLES.test(role);
  if (parts.some(isApart)) return false;
  return parts.reduce((sum, part) => sum + part.name.length, 0) < MAX_JOINED_CHARACTERS;
}

/** @param {Element} item */
function isDraggable(item) {
  const grips = [item, item.firstElementChild?.firstElementChild];
  return (
    item.matches("[draggable=true]") ||
    grips.some((each) => each && invitesDrag(getComputedStyle(each).cursor))
  );
}
