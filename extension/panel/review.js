// The steps of a recipe to be: remove or change any, and tick the values that vary.

import { actions, button, choice, field, h, meta, onSubmit, tell } from "./dom.js";
import { withRemedy } from "./remedies.js";

/**
 * @typedef {{step: number, key: string, value: string, name: string, must_vary: boolean}} Value
 * @typedef {{text: string, warning: string, saves: boolean, has_secret: boolean, values: Value[]}} Step
 * @typedef {{name?: string, url: string | null, steps: Step[], notes: string[]}} Review
 */

/**
 * @param {import("./link.js").Link} link @param {Review} review
 * @param {(params: object) => Promise<any>} save @param {HTMLElement} cancel
 */
export function reviewForm(link, { name: given, url, steps, notes }, save, cancel) {
  const name = h("input", {
    required: true,
    value: given,
    placeholder: "monthly-invoice",
    spellcheck: "false",
  });
  const success = h("input", { placeholder: "Invoice saved" });
  const rows = steps.map(stepEditor);
  const form = h(
    "form",
    { class: "review", "aria-label": "The recipe’s steps" },
    url && meta(`Begins at ${url}`),
    h("ol", { class: "list" }, ...rows.map((row) => row.element)),
    ...notes.map((note) => meta(note)),
    field("Recipe name", name),
    h(
      "details",
      { class: "small" },
      h("summary", {}, "How Otus knows that it worked"),
      h(
        "div",
        { class: "stack" },
        meta("The site must accept what is sent, and show what it showed this time."),
        field("Or name the words that it shows", success),
      ),
    ),
    actions(h("button", { class: "primary" }, "Save"), cancel),
  );
  return onSubmit(form, () =>
    withRemedy(link, async (more) => {
      const edits = {
        remove: rows.flatMap((row, place) => (row.isRemoved() ? place : [])),
        values: rows.flatMap((row) => row.edits()),
        success: success.value,
      };
      // A name is also a file's name.
      const plain = name.value.trim().replace(/\s+/g, "-");
      const saved = await save({ name: plain, edits, ...more });
      tell(`Saved ${saved.name}. It is under Recipes.`);
    }),
  );
}

/** @param {Step} step @param {number} place */
function stepEditor({ text, warning, has_secret, values }, place) {
  const editors = values.map(valueEditor);
  const parts = h("fieldset", { "aria-label": `Step ${place + 1}` });
  parts.append(...editors.map((editor) => editor.element));
  const about = `step ${place + 1}`;
  const toggle = button("Remove", () => show(!parts.disabled), { kind: "quiet", about });
  /** @param {boolean} isRemoved */
  function show(isRemoved) {
    parts.disabled = isRemoved;
    parts.hidden = isRemoved || !values.length;
    element.classList.toggle("removed", isRemoved);
    toggle.textContent = isRemoved ? "Keep" : "Remove";
    toggle.ariaLabel = `${toggle.textContent}: ${about}`;
  }
  const element = h(
    "li",
    {},
    h(
      "div",
      { class: "row top" },
      h("p", { class: "grow words" }, `${place + 1}. ${text}`),
      toggle,
    ),
    warning && h("p", { class: "warning" }, warning),
    has_secret && meta("The secret is not kept. Otus asks for it."),
    parts,
  );
  show(false);
  return {
    element,
    isRemoved: () => parts.disabled,
    edits: () => editors.map((editor) => editor.edit()),
  };
}

/** @param {Value} offered */
function valueEditor({ step, key, value, name, must_vary }) {
  const about = `${name} in step ${step + 1}`;
  const input = valueInput(key, value, about);
  const varies = h("input", { type: "checkbox", checked: must_vary, disabled: must_vary });
  varies.ariaLabel = `Ask each time: ${about}`;
  const called = h("input", { value: name, required: true, spellcheck: "false" });
  const naming = field("Ask for it as", called);
  const arrange = () => {
    naming.hidden = called.disabled = !varies.checked;
  };
  varies.addEventListener("change", arrange);
  arrange();
  const row = h("div", { class: "row" }, input, choice("Ask each time", varies));
  return {
    element: h("div", { class: "value" }, row, naming),
    edit: () => ({ step, key, value: input.value, parameter: varies.checked ? called.value : "" }),
  };
}

/** @param {string} key @param {string} value @param {string} about */
function valueInput(key, value, about) {
  const label = { "aria-label": about };
  if (key === "checked") {
    const options = ["yes", "no"].map((each) => h("option", { selected: each === value }, each));
    return h("select", label, ...options);
  }
  const input = h(value.includes("\n") ? "textarea" : "input", label);
  input.value = value;
  return input;
}
