// Which records a control is about, so that a confirmation can be held against them.
import { openDialogs, ROWS, rowOf } from "./context.js";
import { factsOf } from "./facts.js";
import { elementOf } from "./refs.js";
import { closestWhere, isVisible, lineageOf, textOf } from "./tree.js";
import { queryWatched } from "./watch.js";

const CHOSEN_RECORDS =
  "[aria-selected=true]:not([role=tab]), input[type=checkbox]:checked, [role=checkbox][aria-checked=true]";
const MAX_RECORDS_TEXT = 2000;
const MAX_NEARBY_TEXT = 200;

/** @param {number} id */
export function surroundingsOf(id) {
  const control = elementOf(id);
  const dialogs = openDialogs().map((dialog) => textOf(dialog, 300));
  const isInMenu = closestWhere(control, (each) => each.matches("menu, [role=menu]"));
  const row = isInMenu ? null : rowOf(control);
  if (row && row !== control) {
    return { dialogs, in_row: true, selected: 0, records: textOf(row, MAX_RECORDS_TEXT) };
  }
  const rows = chosenRows();
  const texts = rows.length ? rows.map((each) => textOf(each, 200)) : [textNearby(control)];
  const records = texts.join("; ").slice(0, MAX_RECORDS_TEXT);
  return { dialogs, in_row: false, selected: rows.length, records };
}

function chosenRows() {
  const rows = queryWatched(CHOSEN_RECORDS).map((each) =>
    closestWhere(each, (outer) => outer.matches(ROWS)),
  );
  return [...new Set(rows)].flatMap((row) =>
    row && isVisible(row) && !row.closest("thead, tfoot, nav") ? [row] : [],
  );
}

/** The text of the largest part around the control that is short. @param {Element} control */
function textNearby(control) {
  let nearby = "";
  for (const part of lineageOf(control)) {
    const text = textOf(part, 2 * MAX_NEARBY_TEXT);
    if (text.length > MAX_NEARBY_TEXT) break;
    nearby = text;
  }
  return `${nearby} ${document.querySelector("h1")?.textContent?.slice(0, MAX_NEARBY_TEXT) ?? ""}`;
}

/** The facts of each link that leads to an address. @param {string} address */
export function linksTo(address) {
  return queryWatched("a[href]")
    .filter((link) => link instanceof HTMLAnchorElement && link.href.split("#")[0] === address)
    .slice(0, 10)
    .map((link) => ({ ...factsOf(link).control, link_method: "" }));
}
