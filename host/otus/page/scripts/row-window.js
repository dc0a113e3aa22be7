// Lists that draw only the rows in view, or fetch more as they are scrolled.
import { canScroll } from "./scroll.js";
import { listNumbered } from "./serialize.js";
import { allElements, childrenOf, closestWhere, lineageOf, parentOf } from "./tree.js";
import { nextFrame, noteChange } from "./watch.js";

const MAX_MEASURED_ROWS = 300; // from each end
const SPARE_PIXELS = 8;

/** The rows of a table, or the children of any other list, without a pager's. @param {Element} list */
export function recordsOfList(list) {
  if (list instanceof HTMLTableElement) {
    const rows = [...list.rows].filter((row) => row.parentElement?.localName !== "tfoot");
    const wide = rows.filter((row) => row.cells.length > 1);
    return wide.length ? wide : rows.filter((row) => row.cells.length);
  }
  if (list.matches("[role=grid], [role=table], [role=treegrid]")) {
    return [...allElements(list)].filter((it) => it.matches("tr, [role=row]"));
  }
  const children = [...childrenOf(list)].filter((it) => it instanceof Element);
  const filled = children.filter((it) => it.shadowRoot || it.textContent.trim());
  const model = filled[(filled.length - 1) >> 1];
  const isLike = (/** @type {Element} */ it) =>
    it.localName === model.localName &&
    (it.className === model.className ||
      [...it.classList].some((c) => model.classList.contains(c)));
  const isOnlyAButton = (/** @type {Element} */ it) =>
    it === filled.at(-1) &&
    it.querySelector("button")?.textContent.trim() === it.textContent.trim();
  return list === document.body && filled.filter(isLike).length < 2
    ? []
    : filled.filter((it) => isLike(it) && !isOnlyAButton(it));
}

/** @param {Element[]} records */
function measureWindow(records) {
  const ends = [...records.slice(0, MAX_MEASURED_ROWS), ...records.slice(-MAX_MEASURED_ROWS)];
  const boxes = ends
    .filter((row) => !row.closest("thead") && !row.querySelector("[role=columnheader]"))
    .map((row) => ({ row, box: row.getBoundingClientRect() }))
    .filter(({ row, box }) => box.height && (row.shadowRoot || row.textContent.trim()))
    .sort((a, b) => a.box.top - b.box.top);
  const [first, last] = [boxes[0], boxes.at(-1)];
  const page = document.scrollingElement ?? document.documentElement;
  const scroller = (last && closestWhere(parentOf(last.row), (it) => canScroll(it))) ?? page;
  const top = scroller === page ? 0 : scroller.getBoundingClientRect().top;
  return { first, last, scroller, top, bottom: top + scroller.clientHeight };
}

/**
 * Whether room is kept for rows that are not drawn. Whatever draws a window of rows sets the size
 * of a box around them, or of an empty one beside them, in its `style` attribute.
 * @param {Element[]} records
 */
export function windowOf(records) {
  const { first, last, scroller, top, bottom } = measureWindow(records);
  const found = { rows_above: false, rows_below: false };
  if (!first || !last) return found;
  for (const inner of lineageOf(last.row)) {
    if (inner === scroller) break;
    const siblings = [...(parentOf(inner)?.children ?? [])];
    const empty = [...siblings.slice(0, 3), ...siblings.slice(-3)].filter(
      (it) => !it.textContent.trim() && !it.querySelector("img, canvas, iframe"),
    );
    for (const filler of [inner, ...empty].filter(setsItsSize)) {
      const box = filler.getBoundingClientRect();
      const isTall = box.height > scroller.clientHeight || empty.includes(filler);
      const isNear = box.top < last.box.bottom + SPARE_PIXELS;
      const header = filler === inner ? 3 * first.box.height : 0;
      found.rows_below ||=
        isTall && isNear && box.bottom > Math.max(last.box.bottom + SPARE_PIXELS, bottom + 1);
      found.rows_above ||= isTall && box.top + header < Math.min(first.box.top - SPARE_PIXELS, top);
    }
  }
  found.rows_above ||= found.rows_below && scroller.scrollTop > 0;
  return found;
}

/** @param {Element} element */
function setsItsSize(element) {
  const styles = [element, element.textContent.trim() ? null : element.firstElementChild];
  return styles.some((it) => /height|padding|translate/.test(it?.getAttribute("style") ?? ""));
}

/**
 * `onward` keeps the last rows in view, so that none falls between two looks. Says if it moved.
 * @param {number} anchor @param {"start" | "onward"} way
 */
export async function scrollRows(anchor, way) {
  const { last, scroller, top } = measureWindow(recordsOfList(listNumbered(anchor)));
  const before = scroller.scrollTop;
  /** @param {number} to */
  const go = async (to) => {
    scroller.scrollTo({ top: to, behavior: "instant" });
    noteChange();
    await nextFrame();
  };
  if (way === "start") {
    await go(0);
    return before > 0;
  }
  const toLastRows = last ? last.box.top - top - Math.min(2 * last.box.height, 100) : 0;
  await go(before + (toLastRows >= 1 ? toLastRows : scroller.clientHeight * 0.8));
  if (Math.abs(scroller.scrollTop - before) >= 1) return true;
  // A list that was busy at the last scroll has to hear of another.
  await go(before - 2);
  await go(before);
  return false;
}
