// The chooser's first screen: a ChatGPT plan, a key, or a server of the person's own.

import { actions, button, h, meta } from "./dom.js";

/**
 * @typedef {import("./model-parts.js").Steps} Steps
 * @typedef {import("./model-parts.js").Server} Server
 */

const NAMES_SHOWN = 3;

/** Servers come last, so that finding one moves no button above it. @param {Steps} steps */
export const waysToConnect = (steps) =>
  h("div", { class: "ways" }, withPlan(steps), withKey(steps), withServer(steps));

/** @param {string} title @param {...import("./dom.js").Child} parts */
const way = (title, ...parts) => h("div", { class: "way" }, h("h3", {}, title), ...parts);

/** @param {Steps} steps */
function withPlan(steps) {
  const signIn = (/** @type {boolean} */ another) => steps.guard(() => steps.signIn(another));
  const about = meta("With Plus or Pro, you need no key.");
  const privacy = meta();
  const choices = actions(
    button("Continue with ChatGPT", () => signIn(false), { kind: "primary" }),
  );
  steps.guard(async () => {
    const preview = await steps.link.ask("model.preview", { provider: "chatgpt" });
    privacy.textContent = preview.privacy;
    const { email, is_signed_in, is_registered } = await steps.link.ask("model.account");
    if (is_signed_in) {
      const choose = () => steps.showForm({ provider: "chatgpt", title: "ChatGPT" });
      about.textContent = email ? `Signed in as ${email}.` : "Signed in.";
      choices.replaceChildren(button("Choose from the plan", choose, { kind: "primary" }));
    } else if (email) about.textContent = `Last time you signed in as ${email}.`;
    if (is_registered) {
      choices.append(button("Another account", () => signIn(true), { kind: "quiet" }));
    }
  });
  return way("Use your ChatGPT plan", about, choices, privacy);
}

/** @param {Steps} steps */
function withKey(steps) {
  const providers = /** @type {any[]} */ (steps.settings.providers)
    .filter(({ needs_key }) => needs_key)
    .map(({ id, title }) => button(title, () => steps.showForm({ provider: id, title })));
  return way("Paste an API key", h("div", { class: "pair" }, ...providers));
}

/** @param {Steps} steps */
function withServer(steps) {
  const status = h("p", { class: "meta", role: "status" });
  const found = h("div", { class: "servers" });

  async function look() {
    status.textContent = "Looking for Ollama, LM Studio and llama.cpp…";
    /** @type {{servers: Server[]}} */
    const { servers } = await steps.link.ask("model.find");
    status.textContent = servers.length
      ? ""
      : "Ollama, LM Studio and llama.cpp were not found. Start one, and look again.";
    found.replaceChildren(...servers.map((server) => serverRow(server, steps)));
  }
  steps.guard(look);

  const more = actions(
    button("Look again", () => steps.guard(look), { kind: "quiet" }),
    button("Another server", () => steps.showForm({ title: "Another server" }), { kind: "quiet" }),
  );
  return way("Run it on this computer", status, found, more);
}

/** @param {Server} server @param {Steps} steps */
function serverRow(server, steps) {
  const titles = (server.models ?? []).map(({ title }) => title);
  if (!titles.length) return meta(`${server.title} is running, but has no model. Add one there.`);
  const rest = titles.length > NAMES_SHOWN ? ` and ${titles.length - NAMES_SHOWN} more` : "";
  const row = button(server.title, () => steps.showForm(server));
  row.append(h("small", {}, titles.slice(0, NAMES_SHOWN).join(", ") + rest));
  return row;
}
