// The field for one parameter of a recipe.

import { field, h } from "./dom.js";

/** @typedef {{type: string, example?: string, default?: string, choices?: string[]}} Parameter */

/** @type {Record<string, Record<string, string | boolean>>} */
const INPUTS = {
  number: { inputmode: "decimal" },
  file: { spellcheck: "false" },
  secret: { type: "password", autocomplete: "off", required: false },
};

/** @param {string} name @param {Parameter} parameter */
export function parameterField(name, { type, example, default: preset, choices }) {
  const offered = type === "boolean" ? ["yes", "no"] : choices;
  if (offered?.length) {
    const options = offered.map((value) =>
      h("option", { value, selected: value === preset }, value),
    );
    return field(name, h("select", { name }, ...options));
  }
  const attributes = { name, value: preset, placeholder: example, required: true, ...INPUTS[type] };
  return field(type === "file" ? `${name} (the file’s full path)` : name, h("input", attributes));
}

/** A secret that is left empty is taken from the keychain. @param {HTMLFormElement} form */
export function valuesOf(form) {
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  return /** @type {Record<string, string>} */ (Object.fromEntries(filled));
}
