// The model's part of Settings.

import { actions, button, h, meta, showAll, tell } from "./dom.js";
import { duration } from "./format.js";
import { chooseModel } from "./model-chooser.js";
import { outLink } from "./model-parts.js";

/** @typedef {import("./link.js").Link} Link */

/** @param {HTMLElement} place @param {Link} link */
export async function showModel(place, link) {
  const { model, key, privacy, providers } = await link.ask("model.get");
  const provider = providers.find((/** @type {any} */ { id }) => id === model?.provider);
  const account = model?.provider === "chatgpt" ? await link.ask("model.account") : null;
  const state = { model, key, privacy, provider, account };
  showAll(place, [state], () => (model ? chosenModel(state, link) : noModel(link)));
}

/** @param {Link} link */
function noModel(link) {
  return h(
    "div",
    { class: "stack" },
    meta("None. Exact steps and recipes need no model; goals that take judgement do."),
    actions(button("Connect a model", () => chooseModel(link))),
  );
}

/**
 * @param {{model: any, key: string | null, privacy: string, provider: any, account: any}} state
 * @param {Link} link
 */
function chosenModel({ model, key, privacy, provider, account }, link) {
  async function test() {
    tell("Sending the model a made-up page…");
    const { name, ms } = await link.ask("model.test", { full_size: true });
    tell(`${name} answered in ${duration(ms)}.`);
  }

  async function signOut() {
    const { confirmed } = await link.ask("model.sign_out");
    const doubt = " OpenAI did not confirm it, so disconnect Otus in ChatGPT’s settings too.";
    tell(`Signed out.${confirmed ? "" : doubt}`);
  }

  async function forgetKey() {
    await link.ask("model.key");
    tell("The key is gone from your keychain.");
  }

  const quiet = /** @type {const} */ ({ kind: "quiet", about: "the model" });
  const plan = account?.is_signed_in ? "Using your ChatGPT plan" : "Not signed in with ChatGPT";
  return h(
    "div",
    { class: "card model" },
    h("p", { class: "origin" }, model.name || provider.title),
    account ? meta(plan, account.email) : meta(provider.title, model.base_url),
    h("p", {}, privacy),
    account && h("p", {}, outLink("Manage usage", account.usage_page)),
    actions(
      button("Change", () => chooseModel(link), quiet),
      button("Test", test, quiet),
      button("Turn off", () => link.ask("model.off"), quiet),
      account?.is_signed_in && button("Sign out", signOut, { kind: "quiet" }),
      key === "keychain" && button("Forget the key", forgetKey, { kind: "quiet" }),
    ),
  );
}
