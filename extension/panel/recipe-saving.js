// The form that keeps a finished session as a recipe.

import { actions, button, field, h, meta, onSubmit, tell } from "./dom.js";

/** @param {string} session @param {import("./link.js").Link} link */
export function saveAsRecipe(session, link) {
  const details = h("details", {}, h("summary", {}, "Save as recipe"));
  const name = h("input", { required: true, placeholder: "monthly-invoice", spellcheck: "false" });
  /** @type {[HTMLInputElement, HTMLInputElement][]} */
  const parameters = [];
  const rows = h("div", { class: "stack", hidden: true });

  function addParameter() {
    const value = h("input", { placeholder: "Ada" });
    const key = h("input", { placeholder: "who", spellcheck: "false" });
    // A row is either whole or empty.
    const pair = () => {
      key.required = value.required = Boolean(key.value || value.value);
    };
    const row = h(
      "div",
      { class: "pair" },
      field("This value", value),
      field("is asked for as", key),
    );
    row.addEventListener("input", pair);
    parameters.push([key, value]);
    rows.append(row);
    rows.hidden = false;
    value.focus();
  }

  const form = h(
    "form",
    { class: "card" },
    field("Recipe name", name),
    rows,
    meta("A parameter is a value of this run that changes next time."),
    actions(h("button", { class: "primary" }, "Save"), button("Add a parameter", addParameter)),
  );
  onSubmit(form, async () => {
    const filled = parameters.filter(([key]) => key.value);
    const params = Object.fromEntries(
      filled.map(([key, value]) => [key.value.trim(), value.value]),
    );
    if (Object.keys(params).length < filled.length) throw new Error("Two parameters share a name.");
    await link.ask("recipes.save", { name: name.value.trim(), session, params });
    details.open = false;
    details.querySelector("summary")?.focus();
    tell(`Saved ${name.value.trim()}. It is under Recipes.`);
  });
  details.append(form);
  return details;
}
