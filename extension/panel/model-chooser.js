// The dialog in which a person connects a model.

import { button, h } from "./dom.js";
import { showModel } from "./model-settings.js";

/**
 * Resolves to true once a model is chosen, and to false if the person closes the dialog.
 * @param {import("./link.js").Link} link @param {{why?: string}} [options]
 * @returns {Promise<boolean>}
 */
export async function chooseModel(link, { why } = {}) {
  const place = h("div");
  const close = button("Close", () => dialog.close());
  const dialog = h("dialog", { "aria-label": "Connect a model" }, why, place, close);
  await showModel(place, link);
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed));
  dialog.remove();
  return Boolean((await link.ask("model.get")).model);
}
