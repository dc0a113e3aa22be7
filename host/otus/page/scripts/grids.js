// What a table's rows hold beyond their own cells: pinned halves, and cells that span from above.

const GRID_ROWS = "tr, [role=row]";
const GRIDS = "[role=grid], [role=treegrid], [role=table]";
const PINNED_DEPTH = 5;
const SEAM_PIXELS = 4;

/** Answers for one reading, during which the page stands still. */
export class Grids {
  /** @type {Map<Element, Map<Element, Element[]>>} */
  #parts = new Map();
  /** @type {Map<Element, Map<Element, Element[]>>} */
  #spans = new Map();

  /** The parts in which a grid draws this row, in the order of the page. @param {Element} row */
  partsOf(row) {
    const grid = row.ariaRowIndex ? row.closest(GRIDS) : null;
    const scope = grid ?? row.parentElement ?? row;
    if (!this.#parts.has(scope))
      this.#parts.set(scope, grid ? partsByIndex(grid) : partsByPlace(scope));
    return this.#parts.get(scope)?.get(row) ?? [row];
  }

  /** The cells from above that stand before this cell, or at the end of this row. @param {Element} place */
  spanningInto(place) {
    const section = place.closest("tr")?.parentElement;
    if (!(section instanceof HTMLTableSectionElement)) return [];
    if (!this.#spans.has(section)) this.#spans.set(section, rowSpansOf(section));
    return this.#spans.get(section)?.get(place) ?? [];
  }
}

/** @param {Element[][]} rows */
function byEachPart(rows) {
  return new Map(
    rows.flatMap((parts) => parts.map((part) => /** @type {const} */ ([part, parts]))),
  );
}

/** @param {Element} grid */
function partsByIndex(grid) {
  const rows = [...grid.querySelectorAll(GRID_ROWS)].filter(
    (row) => row.ariaRowIndex && row.closest(GRIDS) === grid && row.checkVisibility(),
  );
  const byIndex = Map.groupBy(rows, (row) => row.ariaRowIndex);
  return byEachPart(
    [...byIndex.values()].filter((parts) => parts.every((part) => isLevelWith(part, parts[0]))),
  );
}

/** @param {Element} one @param {Element} other */
function isLevelWith(one, other) {
  return Math.abs(one.getBoundingClientRect().top - other.getBoundingClientRect().top) < 2;
}

/** Tables that touch side by side, with their rows level, are one to the eye. @param {Element} section */
function partsByPlace(section) {
  /** @type {Element | null} */
  let half = section;
  for (let climbed = 0; half && climbed < PINNED_DEPTH; climbed++, half = half.parentElement) {
    const siblings = half.parentElement?.children ?? [];
    if (siblings.length > 8) continue;
    const touching = [...siblings].filter((each) => each === half || (half && touches(each, half)));
    if (touching.length < 2) continue;
    const own = [...half.querySelectorAll(GRID_ROWS)];
    const halves = touching
      .map((each) => [...each.querySelectorAll(GRID_ROWS)])
      .filter((rows) => rows.length === own.length)
      .filter((rows) => [0, own.length - 1].every((at) => isLevelWith(rows[at], own[at])));
    if (halves.length > 1 && own.length > 1)
      return byEachPart(own.map((_, at) => halves.map((rows) => rows[at])));
  }
  return new Map();
}

/** @param {Element} one @param {Element} other */
function touches(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  const seam = Math.max(a.left, b.left) - Math.min(a.right, b.right);
  return a.height > 0 && Math.abs(a.top - b.top) < 2 && seam < SEAM_PIXELS;
}

/** @param {HTMLTableSectionElement} section */
function rowSpansOf(section) {
  /** @type {Map<Element, Element[]>} */
  const spans = new Map();
  if (!section.querySelector("[rowspan]:not([rowspan='1'])")) return spans;
  /** By column. @type {{cell: Element, until: number}[]} */
  const above = [];
  for (const [at, row] of [...section.rows].entries()) {
    let column = 0;
    const pass = (/** @type {Element} */ place) => {
      const cells = [];
      for (; above[column]?.until > at; column++) cells.push(above[column].cell);
      if (cells.length) spans.set(place, cells);
    };
    for (const cell of row.cells) {
      pass(cell);
      for (let wide = 0; wide < cell.colSpan; wide++)
        above[column++] = { cell, until: at + cell.rowSpan };
    }
    pass(row);
  }
  return spans;
}
