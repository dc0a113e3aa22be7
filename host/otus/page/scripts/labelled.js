// Where the page names a secret, and what stands beside or under that name. policy/labelled.py judges.
import { labelsOf } from "./names.js";
import { mayNameASecret, namesAKindOfSecret, namesRecoveryCodes } from "./secret-words.js";
import { childrenOf, squeeze, UNREAD_TAGS } from "./tree.js";
import { watched } from "./watch.js";

/** @typedef {[text: string, role: string, startsLine: boolean]} TextPiece */

const PHRASING_TAGS = new Set(
  "a abbr b bdi button code em font i input kbd label mark samp slot small span strong tt u var".split(
    " ",
  ),
);
/** @type {[role: string, selector: string][]} */
const PIECE_ROLES = [
  ["code", "code, pre, kbd, samp, tt"],
  ["control", "a[href], button, select, summary, [role=button], [role=link], [role=menuitem]"],
  ["heading", "h1, h2, h3, h4, h5, h6, legend, [role=heading]"],
  ["item", "li, [role=listitem]"],
];
const ANY_PIECE_ROLE = PIECE_ROLES.map(([, selector]) => selector).join(", ");
const LONG_NUMBER = /^\W{0,20}[2-6](?:[ \u00a0-]?\d){13,18}\s*$/;
const ODD_RUN = /\S{12}|(?=\S{0,7}\d)\S{8}/;
const MAX_PIECE_CHARACTERS = 4000;
const MAX_NEARBY_PIECES = 12;
const MAX_FOLLOWING_PIECES = 40;
const MAX_FOLLOWING_NODES = 300;
const MAX_REVISITED_LABELS = 200;

/** The latest labels, since a value may come after its label, with what was last told of each. @type {Map<Text, string>} */
const secretLabels = new Map();
let labelledVersion = -1;

/** @param {Element[]} changedFields since a new value is no mutation */
export function newLabelled(changedFields) {
  /** @type {unknown[]} */
  const mentions = [];
  /** @type {[label: string, number: string][]} */
  const numbers = [];
  if (labelledVersion === watched.version && !watched.unscreened.size && !changedFields.length) {
    return {};
  }
  labelledVersion = watched.version;
  for (const text of unscreenedTexts()) {
    if (LONG_NUMBER.test(text.data)) numbers.push([captionOfNumber(text), text.data]);
    else if (mayNameASecret(text.data) && !secretLabels.has(text)) secretLabels.set(text, "");
  }
  for (const field of /** @type {HTMLInputElement[]} */ (changedFields)) {
    if (!LONG_NUMBER.test(field.value)) continue;
    numbers.push([labelsOf(field)[0]?.textContent ?? field.ariaLabel ?? "", field.value]);
  }
  let surplus = secretLabels.size - MAX_REVISITED_LABELS;
  for (const [label, told] of secretLabels) {
    const mention = label.isConnected && label.parentElement ? mentionAt(label) : null;
    const telling = JSON.stringify(mention);
    if (mention && telling !== told && mayHoldAValue(mention)) mentions.push(mention);
    if (!mention || (surplus-- > 0 && !mention[2].length)) secretLabels.delete(label);
    else secretLabels.set(label, telling);
  }
  return { mentions, numbers };
}

/** Spares the host a page full of "Reset password" links. @param {ReturnType<typeof mentionAt>} mention */
function mayHoldAValue([[label, role], following, column, address]) {
  if (column.length || (role !== "control" && namesAKindOfSecret(label))) return true;
  return [label, address, ...following.map(([text]) => text)].some((text) => ODD_RUN.test(text));
}

/** The text that is new since the last call. @returns {Generator<Text>} */
function* unscreenedTexts() {
  const nodes = new Set(watched.unscreened);
  watched.unscreened.clear();
  for (const node of nodes) {
    if (!node.isConnected || (node.parentNode && nodes.has(node.parentNode))) continue;
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    for (
      let text = node instanceof Text ? node : walker.nextNode();
      text;
      text = walker.nextNode()
    ) {
      const isRead = !UNREAD_TAGS.has(text.parentElement?.localName ?? "");
      if (isRead && /** @type {Text} */ (text).length > 1) yield/** @type {Text} */ (text);
    }
  }
}

/** @param {Text} label @returns {[TextPiece, TextPiece[], TextPiece[], string]} */
function mentionAt(label) {
  const holder = /** @type {Element} */ (label.parentElement);
  const column = label.length <= 80 ? cellsUnder(holder) : [];
  const following = column.length ? [] : piecesFollowing(label);
  return [
    [label.data.trim().slice(0, 10 * MAX_PIECE_CHARACTERS), roleOfText(holder), true],
    following,
    column.flatMap((cell) => [...piecesIn([cell])]),
    holder.closest("a")?.getAttribute("href") ?? "",
  ];
}

/** The rest of its line and the start of the next, or a whole section. @param {Text} label */
function piecesFollowing(label) {
  const headsAList =
    roleOfText(label.parentElement) === "heading" || namesRecoveryCodes(label.data);
  const pieces = [];
  let [isBelow, wanted] = [false, headsAList ? Infinity : 2];
  for (const piece of piecesIn(nodesAfter(label))) {
    const [, role, startsLine] = piece;
    isBelow ||= startsLine;
    if (pieces.push(piece) >= MAX_FOLLOWING_PIECES || role === "heading") break;
    if (isBelow && role !== "control") wanted--;
    if (!wanted || (!headsAList && pieces.length >= MAX_NEARBY_PIECES)) break;
  }
  return pieces;
}

/** @param {Element | null} holder */
function roleOfText(holder) {
  const nearest = holder?.closest(ANY_PIECE_ROLE);
  return PIECE_ROLES.find(([, selector]) => nearest?.matches(selector))?.[0] ?? "text";
}

/** What comes after a node, with null where a line ends. @param {Node} start @returns {Generator<Node | null>} */
function* nodesAfter(start) {
  /** @type {Node | null} */
  let node = start;
  while (node) {
    for (let next = node.nextSibling; next; next = next.nextSibling) yield next;
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
    if (node instanceof Element && !PHRASING_TAGS.has(node.localName)) yield null;
  }
}

/** @param {Iterable<Node | null>} nodes @returns {Generator<TextPiece>} */
function* piecesIn(nodes) {
  let [startsLine, budget] = [false, MAX_FOLLOWING_NODES];
  /** @param {Iterable<Node | null>} level @returns {Generator<TextPiece>} */
  function* visit(level) {
    for (const node of level) {
      if (budget-- <= 0) return;
      const element = node instanceof Element ? node : null;
      if (element && (UNREAD_TAGS.has(element.localName) || element.localName === "svg")) continue;
      const isBlock = !node || (element !== null && !PHRASING_TAGS.has(element.localName));
      startsLine ||= isBlock;
      const whole = node && wholePiece(node);
      if (whole && (whole[0] || whole[1] === "field")) {
        yield [whole[0].slice(0, MAX_PIECE_CHARACTERS), whole[1], startsLine];
        startsLine = false;
      } else if (element && !whole) yield* visit(childrenOf(element));
      startsLine ||= isBlock;
    }
  }
  yield* visit(nodes);
}

/** The text and role of a node that is read as one. @param {Node} node @returns {[string, string] | null} */
function wholePiece(node) {
  if (node instanceof Text) return [squeeze(node.data), roleOfText(node.parentElement)];
  if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) {
    if (node.type === "hidden") return ["", "text"];
    return [node.value.trim(), node.readOnly || node.disabled ? "code" : "field"];
  }
  if (node instanceof HTMLSelectElement) return ["", "field"];
  const isCode = node instanceof Element && node.matches(PIECE_ROLES[0][1]);
  // Colouring may split a key into spans. Anything else inside sets values apart.
  const isOneRun = isCode && !node.querySelector(":not(span)");
  return isOneRun ? [node.textContent.trim(), "code"] : null;
}

/** The rows of the table that a cell is in: real, by role, or blocks that are built alike. @param {Element} row */
function rowsAround(row) {
  const grid = row.closest("table, [role=table], [role=grid], [role=treegrid]");
  if (!grid || !row.matches("tr, [role=row]")) {
    const beside = [...(row.parentElement?.children ?? [])];
    return beside.filter((each) => each.childElementCount === row.childElementCount);
  }
  const rows = grid instanceof HTMLTableElement ? grid.rows : grid.querySelectorAll("[role=row]");
  // A header that stays in view is often a table of its own.
  const body = rows.length === 1 && grid.parentElement?.nextElementSibling?.querySelector("table");
  return [...rows, ...(body ? body.rows : [])];
}

/** @param {Element} holder */
function cellAround(holder) {
  const cell = holder.closest("th, td, [role=columnheader], [role=cell], [role=gridcell]");
  if (cell) return cell;
  let block = holder;
  while (block.parentElement?.childElementCount === 1) block = block.parentElement;
  return block;
}

/** @param {Element} cell */
const spanOfCell = (cell) => (cell instanceof HTMLTableCellElement ? cell.colSpan : 1);

/** The cell of `row` that is in the same column as `cell`. @param {Element} row @param {Element} cell */
function cellInLine(row, cell) {
  let before = 0;
  for (let each = cell.previousElementSibling; each; each = each.previousElementSibling) {
    before += spanOfCell(each);
  }
  for (const each of row.children) {
    before -= spanOfCell(each);
    if (before < 0) return each;
  }
  return null;
}

/** @param {Element} cell */
function headsAColumn(cell) {
  const row = cell.parentElement;
  if (!row) return false;
  if (cell.matches("[role=columnheader], thead *, th[scope=col]")) return true;
  if (cell.localName === "th") return !row.querySelector(":scope > td");
  // With nothing to mark a header, a first row is one unless it reads as a term and its value.
  const isFirst = !row.previousElementSibling && !row.closest("table")?.tHead;
  const next = row.nextElementSibling;
  const isLikeNext =
    next?.localName === row.localName && next.childElementCount === row.childElementCount;
  const isTerm = !cell.previousElementSibling && row.childElementCount <= 3;
  return isFirst && isLikeNext && !isTerm && !/[\d.:]/.test(row.textContent);
}

/** @param {Element} holder */
function cellsUnder(holder) {
  const cell = cellAround(holder);
  if (!cell.parentElement || !headsAColumn(cell)) return [];
  const rows = rowsAround(cell.parentElement);
  return rows
    .slice(rows.indexOf(cell.parentElement) + 1)
    .flatMap((row) => cellInLine(row, cell) ?? []);
}

/** Its column's header, or else the text before it. @param {Text} number */
function captionOfNumber(number) {
  const cell = number.parentElement && cellAround(number.parentElement);
  const row = cell?.parentElement;
  const grid = row?.closest("table, [role=table], [role=grid], [role=treegrid]");
  const top = grid ? grid.querySelector("tr, [role=row]") : row?.parentElement?.firstElementChild;
  const header = cell && top && top !== row && cellInLine(top, cell);
  if (header && headsAColumn(header)) return header.textContent.slice(0, 200);
  const walker = document.createTreeWalker(number.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = number;
  for (let left = 6; left && walker.previousNode(); left--) {
    const text = walker.currentNode.nodeValue ?? "";
    if (/[\p{L}\d]/u.test(text)) return text.slice(-80);
  }
  return "";
}
