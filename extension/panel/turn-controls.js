// What can be done with the last goal now.

import { actions, button, field, h, onSubmit } from "./dom.js";
import { saveAsRecipe } from "./recipe-saving.js";
import { remedyButtons } from "./remedies.js";

/**
 * @typedef {object} State
 * @property {string} session
 * @property {string} standing
 * @property {any} error
 * @property {{options: string[]}[]} questions
 * @property {boolean} can_be_kept
 * @property {boolean} is_waiting a card asks for what it needs
 */

/** @param {State} state @param {import("./link.js").Link} link @param {import("./run.js").RunView} run */
export function turnControls(state, link, run) {
  const { session, standing, error, can_be_kept, is_waiting } = state;
  const ask = (/** @type {string} */ method) => () => link.ask(method, { session });
  const resume = (/** @type {object} */ more = {}) => run.resume(session, more);
  if (standing === "running") {
    return actions(
      button("Pause", ask("sessions.pause")),
      button("Stop", ask("sessions.stop")),
      h("span", { class: "meta" }, "or ", h("kbd", {}, "Esc"), " in the page"),
    );
  }
  if (standing === "done") return can_be_kept ? saveAsRecipe(session, link) : h("div");
  if (standing === "planned") {
    return actions(button("Run it", () => resume({ run_plan: true }), { kind: "primary" }));
  }
  if (error?.details?.secret) return secretForm(error.details.secret, resume);
  if (is_waiting && standing !== "asking") return actions(button("Stop", ask("sessions.stop")));
  const remedies = remedyButtons(error, { link, resume, ticket: session });
  const again = ["failed", "refused"].includes(standing) ? "Try again" : "Resume";
  if (standing === "asking") return h("div", { class: "stack choices-offered" }, ...remedies);
  return actions(...(remedies.length ? remedies : [button(again, () => resume())]));
}

/** @param {string} name @param {(more: object) => unknown} resume */
function secretForm(name, resume) {
  const value = h("input", { type: "password", required: true, autocomplete: "off" });
  const send = actions(h("button", { class: "primary" }, "Resume"));
  const form = h("form", {}, field(`The value of ${name.replace(/^secret_/, "")}`, value), send);
  return onSubmit(form, () => resume({ secrets: { [name]: value.value } }));
}
