// The form that puts a recipe on a schedule, with the values in the recipe's own form.

import { actions, button, choice, field, h, meta, onSubmit, tell } from "./dom.js";
import { valuesOf } from "./parameter-field.js";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const REPEATS = [
  ["day", "Every day"],
  ["weekday", "On weekdays"],
  ...DAYS.map((day) => [day, `Every ${day}`]),
  ["", "By a cron expression"],
];

/** @param {any} recipe @param {HTMLFormElement} values @param {import("./link.js").Link} link */
export function scheduleForm({ name, params: declared }, values, link) {
  const every = h("select", {}, ...REPEATS.map(([value, text]) => h("option", { value }, text)));
  const at = h("input", { type: "time", value: "09:00", required: true });
  const cron = h("input", { required: true, placeholder: "30 8 1 * *", spellcheck: "false" });
  const [atField, cronField] = [field("At", at), field("Expression", cron)];
  const arrange = () => {
    atField.hidden = at.disabled = !every.value;
    cronField.hidden = cron.disabled = Boolean(every.value);
  };
  every.addEventListener("change", arrange);
  arrange();
  const file = h("input", { placeholder: `${name}.csv`, spellcheck: "false" });
  const tellsChanges = h("input", { type: "checkbox", checked: true });
  const isSecret = (/** @type {string} */ key) => declared[key].type === "secret";
  /** @type {HTMLFormElement} */
  const form = h(
    "form",
    { class: "card", "aria-label": `Schedule ${name}` },
    h("div", { class: "pair" }, field("Repeat", every), atField, cronField),
    field("Add each result to this file in Downloads (optional)", file),
    choice("Tell me when the answer changes", tellsChanges),
    meta(
      "It runs in a background tab while this browser is open",
      Object.keys(declared).some(isSecret) && "secrets go into the keychain",
    ),
    actions(
      h("button", { class: "primary" }, "Schedule it"),
      button("Cancel", () => form.remove()),
    ),
  );
  return onSubmit(form, async () => {
    if (!values.reportValidity()) return;
    const given = Object.entries(valuesOf(values));
    for (const [param, value] of given.filter(([key]) => isSecret(key))) {
      await link.ask("recipes.remember", { name, param, value });
    }
    const { when, asks } = await link.ask("schedules.add", {
      name,
      ...(every.value ? { every: every.value, at: at.value } : { cron: cron.value }),
      params: Object.fromEntries(given.filter(([key]) => !isSecret(key))),
      append_to: file.value.trim() || null,
      tells_changes: tellsChanges.checked,
    });
    form.remove();
    const waits = asks.length ? ` Each run will wait for your approval on ${asks.join(", ")}.` : "";
    tell(`${name} will run ${when}.${waits}`);
  });
}
