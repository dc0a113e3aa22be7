// What identifies a record. "Ticket 42" is not the ticket with 42 comments.
import { TABLE_ROWS, TITLES } from "./context.js";
import { isReference } from "./phrases.js";
import { neighboursOf, piecesOf, placedCells, recordCells, recordOf, rowParts } from "./records.js";
import { FIT, fitter, fold, indexOfWords, isTokenEdge, placesOfText } from "./text-match.js";
import { clip, closestWhere, isVisible, lineageOf, squeeze, textOf } from "./tree.js";

/**
 * @typedef {import("./records.js").Cell} Cell
 * @typedef {{element: Element, text: string, heading: string}} Key
 * @typedef {{row: Element, key: Key}} FoundRecord
 */

const LINKS = "a[href], [role=link]";
const NAME_HEADING =
  /^((full|display|user|file) ?)?name$|^(title|subject|nom|nombre|nome|naam|titre|titel|título|名前|氏名|件名|名称)$/;
const SERIAL_HEADING = /^(#|№|id|no\.?|nr\.?|number|)$/;
const NAVIGATION =
  "nav, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=toolbar]";
const SAMPLED_ROWS = 25;
const MAX_RECORDS = 200;
const MAX_KEY = 300;
const MAX_STORED_CELLS = 16;

/** @param {Element} element */
export function isInNavigation(element) {
  return closestWhere(element, (each) => each.matches(NAVIGATION)) !== null;
}

/** Not a count, an amount or a date. @param {string} text */
function isWordy(text) {
  return (
    /\p{L}{2}|\p{Lo}/u.test(text) &&
    !(/\d.*\d{4}|\d{4}.*\d/.test(text) && Date.parse(text) > 0 && / \d/.test(text))
  );
}

/** Whether most rows say something of their own in a cell's column. @param {Element} row @param {Cell} cell */
function isTelling(row, cell) {
  const column = placedCells(row).find(({ element }) => element === cell.element)?.column;
  const values = [];
  let other = row.parentElement?.firstElementChild;
  for (; other && values.length < SAMPLED_ROWS; other = other.nextElementSibling) {
    values.push(placedCells(other).find((each) => each.column === column)?.element.textContent);
  }
  const said = values.filter((value) => value?.trim());
  return said.length < 3 || new Set(said).size > said.length * 0.6;
}

/** Whether the next record says the same, as with a link named "Edit". @param {Element} row @param {string} text */
function isRepeated(row, text) {
  const beside = neighboursOf(row).filter((other) => !other.querySelector("th + th"));
  const says = (/** @type {Element} */ other) =>
    other.textContent?.includes(text.split(" ")[0]) && piecesOf(other).some((p) => p.text === text);
  return beside.length > 0 && beside.every(says);
}

/** The texts by which a cell goes: its link, its first line, and all of it. @param {Element} row @param {Cell} cell @returns {Key[]} */
function keysOfCell(row, { element, heading, text, pieces }) {
  const link = pieces.find((piece) => piece.element.closest(LINKS) && !isRepeated(row, piece.text));
  const first = pieces.find((piece) => piece.text.length > 2) ?? pieces[0];
  const lead = link && first && link.text.includes("://") ? [first, link] : [link, first];
  const whole = { element: link?.element ?? (pieces.length > 1 ? element : first?.element), text };
  const addressee = first?.text.match(/^(.+) <\S+@\S+>$/)?.[1];
  const person = first && addressee ? { element: first.element, text: addressee } : null;
  return [...lead, person, whole].flatMap((piece) =>
    piece?.element ? [{ element: piece.element, text: piece.text, heading }] : [],
  );
}

/** @param {Element} row @param {Cell[]} cells */
function tellingColumns(row, cells) {
  const [first] = cells;
  const named = cells.filter(
    ({ element, heading }) =>
      element.matches("th, [role=rowheader]") || NAME_HEADING.test(fold(heading)),
  );
  const isAction = (/** @type {Cell} */ cell) =>
    cell.pieces.every((piece) => piece.element.closest(LINKS)) &&
    isRepeated(row, cell.pieces[0].text);
  const telling = cells.filter((cell) => !isAction(cell) && isTelling(row, cell));
  const [lead = first] = telling;
  // After a serial number or a date comes the name. After "Ticket" may come its owner.
  const isSerial = SERIAL_HEADING.test(fold(lead.heading)) || /\d[-/.:]\d/.test(lead.text);
  const wordy = telling.filter((cell) => isWordy(cell.text));
  const next = !named.length && (isSerial || (!isWordy(lead.text) && /\D/.test(lead.text)));
  const link = wordy.find((cell) => cell.pieces.some((piece) => piece.element.closest(LINKS)));
  const leadLinks = lead.pieces.some((piece) => piece.element.closest(LINKS));
  const title = named.length || leadLinks || isWordy(lead.text) ? null : link;
  const worded = wordy.find((cell) => !isReference(cell.text));
  const ordered = isWordy(lead.text) ? [lead, ...named] : [...named, title, lead];
  return [...ordered, next ? worded : null, isAction(first) ? null : first];
}

/** @param {Element} row @param {Cell[]} cells */
function tellingPieces(row, cells) {
  const own = cells.filter((cell) => cell.text.length > 2 || cells.length === 1);
  const title = own.find((cell) => row.contains(cell.element.closest(TITLES)));
  const telling = own.filter((cell) => isWordy(cell.text)).slice(0, 4);
  const fresh = telling.filter((cell) => !isRepeated(row, cell.text));
  const [lead = telling[0]] = fresh;
  // A link further on may be the author's, unless it stands out as a title does.
  const size = (/** @type {Cell} */ cell) =>
    Number.parseFloat(getComputedStyle(cell.element).fontSize);
  const link = fresh.find((cell) => cell.element.closest(LINKS) && size(cell) > size(lead));
  return title ? [title] : [link, lead, /^[\d#]/.test(cells[0].text) ? cells[0] : telling[0]];
}

/** The texts that identify a record, the likeliest first. @param {Element} row @returns {Key[]} */
export function keysOf(row, cells = recordCells(row)) {
  const filled = cells.filter((cell) => cell.text);
  if (!filled.length) return [];
  const isTabular = row.matches(TABLE_ROWS) && placedCells(row).length > 0;
  const telling = (isTabular ? tellingColumns : tellingPieces)(row, filled);
  const keys = [...new Set(telling)].flatMap((cell) => (cell ? keysOfCell(row, cell) : []));
  if (!isTabular) {
    // A title or a link that markup has cut into pieces.
    const outer = keys[0]?.element.closest(`${TITLES}, ${LINKS}`);
    const text =
      outer && row.contains(outer)
        ? piecesOf(outer)
            .map((p) => p.text)
            .join(" ")
        : "";
    if (outer && text && outer !== row) keys.push({ element: outer, text, heading: "" });
  }
  // Of several addresses, or codes of one shape, the first is the record's and the rest refer on.
  const shapes = new Set();
  for (const cell of filled) {
    for (const { element, text } of cell.pieces) {
      const code = text.match(/<(\S+@\S+)>$/)?.[1] ?? text;
      const shape = code.includes("@") ? "@" : code.replace(/\d+/g, "0");
      if (!isReference(code) || shapes.has(shape)) continue;
      shapes.add(shape);
      if (isOnlyOne(row, code)) keys.push({ element, text: code, heading: cell.heading });
    }
  }
  return keys;
}

/** The other records of a list that hold a text as whole words. @param {Element} row @param {string} text */
function othersSaying(row, text) {
  const word = text.split(" ").reduce((a, b) => (b.length > a.length || /\d/.test(b) ? b : a));
  const others = [];
  for (let other = row.parentElement?.firstElementChild; other; other = other.nextElementSibling) {
    if (other === row || !other.textContent?.includes(word)) continue;
    const walker = document.createTreeWalker(other, NodeFilter.SHOW_TEXT);
    let words = "";
    while (walker.nextNode()) words += ` ${walker.currentNode.textContent}`;
    if (indexOfWords(squeeze(words), text, isTokenEdge) >= 0 && others.push(other) >= SAMPLED_ROWS)
      break;
  }
  return others;
}

/** @param {Element} row @param {string} text */
function isOnlyOne(row, text) {
  return !othersSaying(row, text).some((other) => piecesOf(other).some((p) => p.text === text));
}

/** The key by which a record is the one named, if it is. @param {Element} row @param {string} record @param {string} column */
function keyNamed(row, record, column) {
  const cells = recordCells(row);
  const [value, noun] = [fold(record).replace(/^#/, ""), fold(column)];
  const spellings = [value, `#${value}`].flatMap((each) =>
    noun ? [each, `${noun} ${each}`] : each,
  );
  const isCode = /^\S*\d\S*$/.test(value);
  const fits = (/** @type {Key} */ { text, heading }) => {
    const said = fold(text).replace(/^#(?=\D)/, "");
    if (spellings.includes(said) || spellings.includes(`${fold(heading)} ${said}`)) return true;
    // "Ticket #42: Printer jam"
    const opening = (/** @type {string} */ each) =>
      said.startsWith(each) &&
      (/(^| )#/.test(each) ? /^:? / : /^(:| [-|·]) /).test(said.slice(each.length));
    return (
      isCode && spellings.some((each) => (each !== value || isReference(value)) && opening(each))
    );
  };
  const headed = cells.filter((cell) => noun && fitter(noun)(cell.heading) <= FIT.same);
  const keys = keysOf(row, cells);
  if (!headed.length) return keys.find(fits);
  const under = headed.flatMap((cell) => keysOfCell(row, cell)).find(fits);
  // "User ann@example.org" names a user by the address, whatever stands under "User".
  return (
    under ?? keys.find((key) => fits(key) && !/^#?[\d.,]+$/.test(value) && isOwnNoun(keys, headed))
  );
}

/** Whether the heading is that of the record itself. @param {Key[]} keys @param {Cell[]} headed */
function isOwnNoun(keys, headed) {
  return keys.some((key) => headed.some((cell) => cell.heading === key.heading));
}

/** A card with no like one beside it, known by its title. @param {Element} place */
export function loneCardOf(place) {
  const title = place.closest(`${TITLES}, ${LINKS}`);
  if (!title || isInNavigation(title)) return null;
  for (const box of [...lineageOf(title)].slice(1, 7)) {
    if (box.matches("body, main") || box.querySelector("tr, [role=row], article")) break;
    const others = [...box.querySelectorAll(TITLES)].filter(
      (each) => !each.contains(place) && !title.contains(each),
    );
    if (others.length) break;
    if (box.querySelector("button, input, select, [role=button]")) return box;
  }
  return null;
}

/**
 * The records that a text identifies, and those that only hold it.
 * @param {string} record @param {string} column @param {(Document | Element | ShadowRoot)[]} roots
 */
export function findRecords(record, column, roots) {
  const fitOf = fitter(record);
  const fields = roots.flatMap((root) => [...root.querySelectorAll("input, select")]);
  const places = [
    ...placesOfText(record, roots)
      .sort((a, b) => a.fit - b.fit)
      .map(({ element }) => element),
    ...fields.filter((each) => fitOf(Reflect.get(each, "value")) <= FIT.same && isVisible(each)),
  ];
  /** @type {FoundRecord[]} */
  const found = [];
  /** @type {{row: Element, place: Element}[]} */
  const near = [];
  const seen = new Set();
  for (const place of places) {
    const listed = recordOf(place);
    const row = rowParts(listed ?? loneCardOf(place) ?? place)[0] ?? place;
    if ((row === place && !listed) || seen.has(row)) continue;
    if (seen.add(row).size > MAX_RECORDS) break;
    const key = keyNamed(row, record, column);
    if (key) found.push({ row, key });
    else if (listed && !isInNavigation(row)) near.push({ row, place });
  }
  const content = found.filter(({ row }) => !isInNavigation(row));
  // A filter or a page number in a menu must not stand for a value that the list holds.
  const isValue = near.some(({ place }) => fitOf(textOf(place, MAX_KEY)) <= FIT.same);
  return { found: content.length || isValue ? content : found, near };
}

/** What finds an element's record again, and what the record says. @param {Element} element */
export function recordFactsOf(element) {
  const row = recordOf(element);
  if (!row || isInNavigation(row)) return { record: "", column: "", cells: {} };
  const all = recordCells(row);
  const keys = keysOf(row, all).filter(
    (key) => key.text.length <= MAX_KEY && !key.element.matches("input, select"),
  );
  const key = keys.find(({ text }) => isOnlyOne(row, text)) ?? keys[0];
  /** @type {Record<string, string>} */
  const cells = Object.create(null);
  for (const [index, { heading, text }] of all.slice(0, MAX_STORED_CELLS).entries()) {
    if (text) cells[heading && !(heading in cells) ? heading : `${index + 1}`] = clip(text, 120);
  }
  return { record: key?.text ?? "", column: key?.heading ?? "", cells };
}
