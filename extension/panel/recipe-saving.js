// Keeping a finished session as a recipe.

import { attempt, button, h } from "./dom.js";
import { reviewForm } from "./review.js";

/** @param {string} session @param {import("./link.js").Link} link */
export function saveAsRecipe(session, link) {
  const summary = h("summary", {}, "Save as recipe");
  const details = h("details", {}, summary);
  function close() {
    details.open = false;
    summary.focus();
  }
  /** @param {object} params */
  async function save(params) {
    const saved = await link.ask("recipes.save", { ...params, session });
    close();
    return saved;
  }
  async function open() {
    const review = await link.ask("recipes.review", { session });
    const form = reviewForm(link, review, save, button("Cancel", close));
    details.append(h("div", { class: "card" }, form));
  }
  details.addEventListener("toggle", () =>
    details.open ? attempt(details, open) : details.querySelector(".card")?.remove(),
  );
  return details;
}
