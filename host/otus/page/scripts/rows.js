// The lines of a row, a list item or a card, joined into one.
import { INNER_REF, newLine, quoted, writeLine } from "./lines.js";
import { itemStatesOf, startsBold } from "./marks.js";

/**
 * @typedef {import("./lines.js").Line} Line
 * @typedef {{hover: boolean, icons: Line[]}} AsAbove what a row has just as the one above has it
 * @typedef {Map<Node | null, {hover: string, icons: string[]}>} Repeats of each list's last row
 */

export const CELLS = "td, th, [role$=cell], [role$=header]";
export const MAX_ROW_CHARACTERS = 3000;
const BOLD_SHARE = 0.2;
const LONG_LIST_ROWS = 5;
const UNSAID_IN_ROW = /^(unchecked|collapsed)$/;

/** A row short enough to read as one line; others only lay out the page. @param {Element} element */
export function isDataRow(element) {
  if (element.localName !== "tr" && element.getAttribute("role") !== "row") return false;
  return (
    !element.querySelector("table, h1") &&
    !laysOutField(element) &&
    element.textContent.length < MAX_ROW_CHARACTERS
  );
}

/** A caption beside its field, as old forms are built. @param {Element} row */
function laysOutField(row) {
  if (row.childElementCount === 2 && row.querySelector(":scope > th + td > fieldset")) return true;
  return [...row.querySelectorAll("label")].some(({ control }, at, labels) => {
    const entered =
      control && (row.childElementCount === 2 || !control.matches("[type=checkbox], [type=radio]"));
    return entered && row.contains(control) && control.closest(CELLS) !== labels[at].closest(CELLS);
  });
}

/** One line for the element's lines, or none if they say nothing. @param {Element} element @param {Line[]} lines @param {Repeats | null} repeats to be terse in a long list */
export function joinRow(element, lines, repeats) {
  const parts = lines
    .flatMap((line) => line.parts ?? line)
    .filter((part) => part.kind !== "group" || part.name || part.states.length);
  const said = parts.filter((part) => part.kind !== "cell");
  if (!said.length) return null;
  const alone =
    said.length === 1 && (parts.length === 1 || (parts.length === 2 && said[0].kind !== "text"));
  const long = repeats && element.parentElement?.children[LONG_LIST_ROWS];
  const brief = briefParts(parts, Boolean(long));
  const hover = brief
    .filter((part) => part.hidden)
    .map(writeLine)
    .join();
  const icons = brief.filter(isIcon);
  const above = long ? repeats.get(element.parentNode) : undefined;
  const asAbove = {
    hover: above?.hover === hover,
    icons: icons.filter((icon, at) => icon.name && writeLine(icon) === above?.icons[at]),
  };
  repeats?.set(element.parentNode, { hover, icons: icons.map(writeLine) });
  const line = alone
    ? said[0]
    : { ...newLine(element, "row", "row"), parts, ...spellParts(brief, asAbove) };
  const inherited = lines.flatMap((each) => (each.parts ? each.states : []));
  const stated = alone && line.states.some((state) => /^(selected|current)$/.test(state));
  if (!stated) line.states.push(...inherited, ...itemStatesOf(element));
  const heads = element.querySelector(":scope > :is(th, [role=columnheader]):last-child");
  if (!heads) line.weight = { list: element.parentNode, bold: boldShareOf(said) };
  return line;
}

/** A control whose name is not drawn, and so is none of the row's data. @param {Line} part */
function isIcon(part) {
  return part.kind === "control" && !part.hidden && !part.detail && !part.node.textContent?.trim();
}

/** @param {Line[]} parts */
function boldShareOf(parts) {
  let [bold, all] = [0, 0];
  for (const { name, node, hidden } of parts) {
    if (hidden || !node.textContent?.trim()) continue;
    all += name.length;
    if (startsBold(node)) bold += name.length;
  }
  return all ? bold / all : Number.NaN;
}

/** Weight is a state only where some of a list's items have it and others lack it. @param {Line[]} lines */
export function markBoldItems(lines) {
  const plainLists = new Set(
    lines.filter((line) => line.weight?.bold === 0).map((line) => line.weight?.list),
  );
  for (const { weight, states } of lines) {
    const stated = states.some((state) => /^(unread|selected|current|active)$/.test(state));
    if (weight && weight.bold >= BOLD_SHARE && plainLists.has(weight.list) && !stated)
      states.push("bold");
  }
}

/**
 * Cells are parted by bars, and neighbours that hold only text share their quotes. The text that
 * opens the row stands as its name.
 * @param {Line[]} parts @param {AsAbove} asAbove
 */
function spellParts(parts, asAbove) {
  /** @type {Line[][]} */
  const cells = [[]];
  for (const part of parts) {
    if (part.kind === "cell") cells.push([]);
    else cells.at(-1)?.push(part);
  }
  if (!cells.at(-1)?.length) cells.pop();
  /** @type {Node[]} */
  const inner = [];
  /** Plain cells, or a cell that is spelled out. @type {(string[] | string)[]} */
  const stretches = [];
  let name = "";
  for (const cell of cells) {
    const last = stretches.at(-1);
    if (cell.length <= 1 && cell.every(isPlainText)) {
      if (Array.isArray(last)) last.push(cell[0]?.name ?? "");
      else stretches.push([cell[0]?.name ?? ""]);
    } else {
      if (!last && isPlainText(cell[0])) name = cell.shift()?.name ?? "";
      stretches.push(spellCell(cell, asAbove, inner));
    }
  }
  const texts = stretches.map((each) => (Array.isArray(each) ? each.join(" | ") : null));
  const spelled = stretches.map((each, at) =>
    Array.isArray(each) ? quoted(texts[at] ?? "") : each,
  );
  if (texts[0]) [name, spelled[0]] = [texts[0], ""];
  return { name, detail: spelled.join(" | ").trim(), inner };
}

/** @param {Line} part */
function isPlainText(part) {
  return part.role === "text" && !part.states.length && !part.name.includes("|");
}

/** @param {Line[]} cell @param {AsAbove} asAbove @param {Node[]} inner */
function spellCell(cell, asAbove, inner) {
  /** @param {Line} part */
  const spell = (part) => {
    if (part.role === "text") return writeLine(part).slice("text ".length);
    if (part.kind === "text") return writeLine(part);
    inner.push(part.node, ...(part.inner ?? []));
    if (asAbove.icons.includes(part)) return `${INNER_REF} same`;
    return `${INNER_REF} ${writeLine({ ...part, hidden: undefined })}`;
  };
  const spelled = cell.filter((part) => !part.hidden).map(spell);
  const hidden = cell.filter((part) => part.hidden);
  if (hidden.length)
    spelled.push(`(on hover: ${asAbove.hover ? "same" : hidden.map(spell).join(" ")})`);
  return spelled.join(" ");
}

/** A control's name need not repeat its row, least of all in a long list. @param {Line[]} parts @param {boolean} long @returns {Line[]} */
function briefParts(parts, long) {
  const shownName = (/** @type {Line} */ { name, shows = "" }) =>
    /\p{L}{2}/u.test(shows) && name.toLowerCase().includes(shows.toLowerCase()) ? shows : name;
  const words = parts
    .filter((part) => part.role !== "checkbox" && !part.hidden && part.name)
    .map(shownName);
  const inTable = parts.some((part) => part.kind === "cell");
  return parts.map((part) => {
    if (part.kind !== "control") return part;
    let name = shownName(part);
    if (part.role === "checkbox" && words.includes(name)) name = "";
    // A name that is not drawn may end in the row's title.
    const title =
      long &&
      !part.node.textContent?.trim() &&
      words.find((each) => each.length > 4 && name.indexOf(each) > 2);
    if (title) name = `${name.slice(0, name.indexOf(title)).replace(/[^\p{L}\p{N}]+$/u, "")}…`;
    const states = part.states.filter((state) => !UNSAID_IN_ROW.test(state));
    const namedByColumn = inTable && part.role === "checkbox" && part.detail.startsWith("hint");
    return { ...part, name, states, detail: namedByColumn ? "" : part.detail };
  });
}
