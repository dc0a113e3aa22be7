// A recipe for each row of a file: its columns and first rows, a trial, progress and results.

import { tableOf } from "./answer.js";
import { actions, attempt, button, byId, field, h, meta, showAll } from "./dom.js";
import { downloadRow } from "./download-row.js";
import { counted } from "./format.js";
import { remedyButtons } from "./remedies.js";
import { saveTableButtons } from "./table-saving.js";

/** @typedef {import("./link.js").Link} Link @typedef {import("./run.js").RunView} RunView */

/** In base64, a larger file would not fit into one request. */
const MAX_FILE_BYTES = 12_000_000;
const SAME_FOR_ALL = "";

/** A hidden field that opens a batch of the file that is chosen in it. @param {string} name @param {Link} link */
export function chooseRows(name, link) {
  const accept = ".csv,.tsv,.txt,.xlsx,.xls";
  const input = h("input", { type: "file", accept, hidden: true, "data-recipe": name });
  input.addEventListener("change", () =>
    attempt(input, async () => {
      const [file] = input.files ?? [];
      if (!file) return;
      if (file.size > MAX_FILE_BYTES) {
        throw new Error(`${file.name} is over ${MAX_FILE_BYTES / 1e6} MB. Split it into parts.`);
      }
      const base64 = await base64Of(file);
      input.value = "";
      await link.ask("batches.open", { name, file: file.name, base64 });
      scrollTo(0, 0);
    }),
  );
  return input;
}

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
  reader.onerror = () => reject(new Error(`${file.name} could not be read. Choose it again.`));
  reader.readAsDataURL(file);
  return promise;
}

/** Each part is drawn by itself, so that progress does not take a button from under the pointer. @param {Link} link @param {RunView} run */
export async function showBatches(link, run) {
  /** @type {any[]} */
  const batches = await link.ask("batches.list");
  showAll(
    byId("batches"),
    batches.map(({ batch, file, recipe }) => ({ batch, file, recipe })),
    ({ batch, file, recipe }) => {
      const title = h("h2", {}, `${recipe}, for each row of ${file}`);
      return h("div", { id: `batch-${batch}`, class: "card" }, title, h("div"), h("div"), h("div"));
    },
  );
  for (const shown of batches) {
    const [, setup, progress, controls] = byId(`batch-${shown.batch}`).children;
    const { batch, state, params, sheet, sheets, headings, columns, shared, first_rows } = shown;
    const layout = { batch, params, sheet, sheets, headings, columns, shared, first_rows };
    showAll(setup, state === "idle" ? [layout] : [], (each) => arrangement(each, link));
    showAll(progress, [shown], (each) => progressOf(each, run));
    const idle = state === "idle" ? shown : { batch, state };
    showAll(controls, [idle], (each) => controlsOf(each, link));
  }
}

/** Which column feeds which parameter. @param {any} layout @param {Link} link */
function arrangement(
  { batch, params, sheet, sheets, headings, columns, shared, first_rows },
  link,
) {
  /** @param {string[]} values @param {string} chosen */
  const options = (values, chosen) =>
    values.map((value) => h("option", { value, selected: value === chosen }, value));
  const sheetList = h(
    "select",
    {},
    h("option", { value: "" }, "Choose…"),
    ...options(sheets, sheet),
  );
  const feeds = Object.keys(params).map((name) => {
    const same = h("option", { value: SAME_FOR_ALL }, "The same for all rows");
    const column = h("select", {}, same, ...options(headings.filter(Boolean), columns[name]));
    const type = params[name].type === "secret" ? "password" : "text";
    const value = h("input", {
      type,
      value: shared[name] ?? params[name].default,
      autocomplete: "off",
    });
    const valueField = field(`${name} for all rows`, value);
    valueField.hidden = name in columns;
    return {
      name,
      column,
      value,
      element: h("div", { class: "pair" }, field(name, column), valueField),
    };
  });
  const names = Object.keys(first_rows[0]?.values ?? {});
  const rows = first_rows.map((/** @type {any} */ { values }) =>
    names.map((name) => values[name] ?? ""),
  );
  const box = h(
    "div",
    { class: "stack" },
    sheets.length > 1 && field("Sheet", sheetList),
    ...feeds.map((feed) => feed.element),
    rows.length > 0 && tableOf({ columns: names, rows }, "The first rows"),
  );
  box.addEventListener("change", (event) =>
    attempt(event.target ?? box, () => {
      // Another sheet has other headings, which are matched afresh.
      const given = event.target === sheetList ? [] : feeds;
      const [fed, same] = [true, false].map((isFed) =>
        given.filter(({ column }) => Boolean(column.value) === isFed),
      );
      return link.ask("batches.arrange", {
        batch,
        sheet: sheetList.value || null,
        columns: Object.fromEntries(fed.map(({ name, column }) => [name, column.value])),
        params: Object.fromEntries(same.map(({ name, value }) => [name, value.value])),
      });
    }),
  );
  return box;
}

/** @param {any} shown @param {RunView} run */
function progressOf(
  { total, done, failed, in_doubt, faults, tried, notes, stopped, problem },
  run,
) {
  /** @param {any} result */
  const resultRow = ({ row, error, answer, session }) =>
    h(
      "div",
      { class: "row" },
      h(
        "p",
        { class: `grow ${error ? "warning" : ""}` },
        `Row ${row}: ${error ?? answer ?? "done"}`,
      ),
      session && button("Open", () => run.follow(session), { kind: "quiet", about: `row ${row}` }),
    );
  return h(
    "div",
    { class: "stack" },
    total > 0 && h("progress", { max: `${total}`, value: `${done}`, "aria-label": "Rows done" }),
    meta(
      total > 0 && `${done} of ${counted(total, "row")} done`,
      failed > 0 && `${failed} failed`,
      in_doubt > 0 && `${in_doubt} in doubt`,
    ),
    ...notes.map((/** @type {string} */ note) => meta(note)),
    tried && !tried.error && resultRow(tried),
    ...faults.map(resultRow),
    stopped && h("p", { class: "warning" }, stopped),
    problem &&
      h("p", { class: "warning message", role: "alert" }, problem.cause ?? problem.message),
  );
}

/** @param {any} shown @param {Link} link */
function controlsOf(shown, link) {
  const { batch, state, file, total, done, failed, in_doubt, is_sound, problem } = shown;
  const ask = (/** @type {string} */ deed) => () => link.ask(`batches.${deed}`, { batch });
  const start = (more = {}) => link.ask("batches.start", { batch, ...more });
  if (state !== "idle")
    return actions(button(state === "pausing" ? "Stop now" : "Pause", ask("pause")));
  const left = is_sound && !problem ? total - done - in_doubt : 0;
  const settle = (/** @type {string} */ assume) => () => start({ rows: "failed", assume });
  return h(
    "div",
    { class: "stack" },
    in_doubt > 0 &&
      actions(
        meta("Look at the site for the rows in doubt."),
        button("They went through", settle("sent")),
        button("They did not: send them", settle("not_sent")),
      ),
    actions(
      ...remedyButtons(problem, { link, resume: start }),
      left > failed && button(`Run ${counted(left, "row")}`, () => start(), { kind: "primary" }),
      left > failed && button("Try one row", () => start({ rows: "one" })),
      failed > 0 && button("Run failed rows again", () => start({ rows: "failed" })),
      button("Close", ask("close"), { kind: "quiet", about: file }),
    ),
    shown.results_file && downloadRow(shown.results_file),
    shown.results_file && saveTableButtons(link, ask("results"), `${file}.results`),
  );
}
