// The Recipes view: each recipe with a form for its parameters.

import { actions, byId, confirmingButton, field, h, meta, onSubmit, showAll } from "./dom.js";
import { counted } from "./format.js";

/** @type {Record<string, Record<string, string>>} */
const INPUTS = {
  number: { inputmode: "decimal" },
  file: { spellcheck: "false" },
  secret: { type: "password", autocomplete: "off" },
};

/**
 * @param {import("./link.js").Link} link @param {import("./run.js").RunView} run
 * @returns {import("./main.js").View}
 */
export function recipesView(link, run) {
  /** @param {any} recipe */
  function row({ name, description, params, origins, steps, message }) {
    if (message) return h("li", {}, meta(message));
    const remove = () => link.ask("recipes.remove", { name }).then(refresh);
    const form = h(
      "form",
      { "aria-label": name },
      h(
        "div",
        {},
        h("h2", {}, name),
        description && h("p", { class: "goal plain" }, description),
        meta(counted(steps, "step"), ...origins),
      ),
      ...Object.entries(params).map(([key, parameter]) => parameterField(key, parameter)),
      actions(
        h("button", { class: "primary", "aria-label": `Run: ${name}` }, "Run"),
        confirmingButton("Delete", remove, name),
      ),
    );
    onSubmit(form, async () => {
      await run.start("recipes.run", { name, params: Object.fromEntries(new FormData(form)) });
      for (const secret of form.querySelectorAll("input")) {
        if (secret.type === "password") secret.value = "";
      }
    });
    return h("li", {}, form);
  }

  async function refresh() {
    const { recipes, damaged } = await link.ask("recipes.list");
    showAll(byId("recipe-list"), [...recipes, ...damaged], row);
  }

  return { events: [], refresh };
}

/**
 * @param {string} name
 * @param {{type: string, example?: string, default?: string, choices?: string[]}} parameter
 */
function parameterField(name, { type, example, default: preset, choices }) {
  if (choices?.length) {
    const options = choices.map((value) =>
      h("option", { value, selected: value === preset }, value),
    );
    return field(name, h("select", { name }, ...options));
  }
  const attributes = { name, value: preset, placeholder: example, required: true, ...INPUTS[type] };
  return field(type === "file" ? `${name} (the file’s full path)` : name, h("input", attributes));
}
