// A run's answer: its text or table, the quotations behind it, and where they came from.

import { h, meta } from "./dom.js";
import { saveTableButtons } from "./table-saving.js";

/** @typedef {import("./link.js").Link} Link */
/** @typedef {{columns: string[], rows: string[][]}} Table */

/** @param {any} report */
export function answerOf({ session, answer, answer_source, worked_out, quotations, table }) {
  return { session, text: answer, source: answer_source, worked_out, quotations, table };
}

/** @param {ReturnType<typeof answerOf>} answer @param {Link} link */
export function answerParts({ session, text, source, worked_out, quotations, table }, link) {
  if (!text) return [];
  return [
    h("p", { class: "answer" }, text),
    table && tableOf(table),
    table && saveTableButtons(link, table, `otus-${session}`),
    worked_out && quotationList(quotations),
    source && meta(`${worked_out ? "Worked out from" : "From"} ${source}`),
  ];
}

/** @param {Table} table */
function tableOf({ columns, rows }) {
  /** @param {"th" | "td"} tag @param {string[]} cells */
  const row = (tag, cells) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  return h(
    "div",
    { class: "answer-table", tabindex: "0", role: "region", "aria-label": "Answer" },
    h("table", {}, row("th", columns), ...rows.map((cells) => row("td", cells))),
  );
}

/** @param {{text: string}[]} quotations */
function quotationList(quotations) {
  return h(
    "details",
    {},
    h("summary", {}, "What it rests on"),
    ...quotations.map(({ text }) => meta(`“${text}”`)),
  );
}
