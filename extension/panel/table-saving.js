// Saving a table with one click. The host writes the file, so that no cell becomes a formula.

import { actions, button, h } from "./dom.js";

/** @typedef {{columns: string[], rows: string[][]}} Table */

const FORMS = [
  { form: "csv", label: "CSV", type: "text/csv" },
  {
    form: "xlsx",
    label: "Excel",
    type: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  },
  { form: "json", label: "JSON", type: "application/json" },
];
const DOWNLOAD_MS = 60_000;

/**
 * A row of buttons, one for each kind of file.
 * @param {import("./link.js").Link} link @param {Table | (() => Promise<Table>)} table
 * @param {string} name of the file, without its ending
 */
export function saveTableButtons(link, table, name) {
  /** @param {string} form @param {string} type */
  async function save(form, type) {
    const { columns, rows } = typeof table === "function" ? await table() : table;
    const { base64 } = await link.ask("tables.export", { columns, rows, form });
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type }));
    h("a", { href, download: `${name}.${form}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  }
  return actions(
    ...FORMS.map(({ form, label, type }) =>
      button(`Save as ${label}`, () => save(form, type), { kind: "quiet" }),
    ),
  );
}
