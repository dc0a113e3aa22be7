// A run's answer: its text or table, the quotations behind it, and where they came from.

import { h, meta } from "./dom.js";
import { saveTableButtons } from "./table-saving.js";

/** @typedef {import("./link.js").Link} Link */
/** @typedef {{columns: string[], rows: string[][]}} Table */

const MAX_ROWS_SHOWN = 200;

/** @param {any} turn @param {string} session @param {Link} link */
export function answerParts(turn, session, link) {
  const { answer: text, answer_source: source, worked_out, quotations, table } = turn;
  if (!text) return [];
  return [
    h("p", { class: "answer" }, text),
    table && tableOf(table, "Answer"),
    table?.rows.length > MAX_ROWS_SHOWN &&
      meta(`The first ${MAX_ROWS_SHOWN} rows. A file has all.`),
    table && saveTableButtons(link, table, `otus-${session}`),
    quotations.some((/** @type {any} */ each) => each.text !== text) && quotationList(quotations),
    source && meta(`${worked_out ? "Worked out from" : "From"} ${source}`),
  ];
}

/** @param {Table} table @param {string} label */
export function tableOf({ columns, rows }, label) {
  const shown = rows.slice(0, MAX_ROWS_SHOWN);
  /** @param {"th" | "td"} tag @param {string[]} cells */
  const row = (tag, cells) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  return h(
    "div",
    { class: "answer-table", tabindex: "0", role: "group", "aria-label": label },
    h("table", {}, row("th", columns), ...shown.map((cells) => row("td", cells))),
  );
}

/** @param {{text: string}[]} quotations */
function quotationList(quotations) {
  return h(
    "details",
    { class: "small" },
    h("summary", {}, "What it rests on"),
    ...quotations.map(({ text }) => meta(`“${text}”`)),
  );
}
