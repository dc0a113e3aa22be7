// The dialog in which a person connects a model.

import { actions, button, h, meta } from "./dom.js";
import { inExtension } from "./link.js";
import { recall, remember } from "./memory.js";
import { modelForm } from "./model-form.js";
import { outLink } from "./model-parts.js";
import { waysToConnect } from "./model-ways.js";

/**
 * @typedef {import("./link.js").Link} Link
 * @typedef {import("./model-parts.js").Server} Server
 * @typedef {import("./model-parts.js").Steps} Steps
 * @typedef {object} Visit what brings the dialog back after the popup has closed over it
 * @property {string} [why]
 * @property {string} [ticket]
 * @property {Server} [server] whose form was showing
 * @property {boolean} [isWaiting] for a sign-in or a trial, which the daemon goes on with
 * @property {number} [at]
 */

const NAME = "model-chooser";
const COMES_BACK_FOR_MS = 15 * 60_000;

/**
 * Resolves to true once a model is chosen, and to false if the person closes the dialog.
 * `resumeChooser` hands back the `ticket`.
 * @param {Link} link @param {{why?: string, ticket?: string}} [options]
 */
export const chooseModel = (link, { why, ticket } = {}) => showChooser(link, { why, ticket });

/**
 * The popup closes when the person goes to sign in, or to fetch a key. This goes on from there.
 * Resolves to the ticket if a model then gets chosen, and otherwise to "".
 * @param {Link} link
 */
export async function resumeChooser(link) {
  /** @type {Visit} */
  const visit = JSON.parse((await recall(NAME)) || "{}");
  const { held } = await navigator.locks.query();
  const isOpenElsewhere = held?.some(({ name }) => name === NAME);
  if (isOpenElsewhere || Date.now() - (visit.at ?? 0) > COMES_BACK_FOR_MS) return "";
  return (await showChooser(link, visit)) ? (visit.ticket ?? "") : "";
}

/** @param {Link} link @param {Visit} visit @returns {Promise<boolean>} */
async function showChooser(link, visit) {
  const settings = await link.ask("model.get");
  if (document.getElementById(NAME)) return false;
  const chooser = new Chooser(link, visit, settings);
  navigator.locks.request(NAME, { mode: "shared" }, () => chooser.outcome);
  return chooser.outcome;
}

/** @implements {Steps} */
class Chooser {
  #title = h("h2", { id: "model-chooser-title", class: "title grow", tabindex: "-1" });
  #back = button("Back", () => this.#showWays(), { kind: "quiet" });
  #screen = h("div");
  #waiting = h("div", { class: "stack", hidden: true });
  #fault = h("div", { role: "alert" });
  #dialog = h("dialog", { id: NAME, "aria-labelledby": this.#title.id });
  #visit;

  /** @param {Link} link @param {Visit} visit @param {any} settings */
  constructor(link, visit, settings) {
    this.link = link;
    this.settings = settings;
    this.#visit = { ...visit };
    const close = button("Close", () => this.#dialog.close(), { kind: "quiet" });
    const head = h("div", { class: "row" }, this.#title, this.#back, close);
    this.#dialog.append(head, this.#fault, this.#screen, this.#waiting);
    document.body.append(this.#dialog);
    this.#dialog.showModal();
    /** @type {Promise<boolean>} */
    this.outcome = new Promise((resolve) => {
      this.#dialog.addEventListener("close", () => resolve(this.#end()));
    });
    if (visit.server) this.showForm(visit.server);
    else this.#showWays();
    if (visit.isWaiting) this.guard(() => this.#waitFor(settings.under_way, "model.wait"));
  }

  /** Show a failure here: the panel's own notice lies behind the dialog. @param {() => unknown} action */
  async guard(action) {
    this.#fault.replaceChildren();
    try {
      await action();
    } catch (error) {
      const { code, message, details } = /** @type {import("./link.js").Refusal} */ (error);
      if (code === "stopped") return;
      const usage = details?.reason === "plan_limit" && outLink("Manage usage", details.url);
      this.#fault.replaceChildren(h("div", { class: "card bad" }, h("p", {}, message), usage));
      this.#fault.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Server} server */
  showForm(server) {
    this.#show(server.title, modelForm(this, server), server);
    /** @type {HTMLElement | null} */ (this.#screen.querySelector("[autofocus]"))?.focus();
  }

  /** @param {boolean} anotherAccount */
  async signIn(anotherAccount) {
    const { url } = await this.link.ask("model.sign_in", { another_account: anotherAccount });
    const signedIn = this.#waitFor({ url }, "model.wait");
    if (inExtension) chrome.tabs.create({ url });
    else open(url, "_blank", "noreferrer");
    await signedIn;
  }

  /** @param {Record<string, unknown>} choice @param {string} name */
  connect(choice, name) {
    return this.#waitFor({ name }, "model.connect", choice);
  }

  #showWays() {
    const why = this.#visit.why && h("p", {}, this.#visit.why);
    this.#show("Connect a model", h("div", { class: "stack" }, why, waysToConnect(this)));
  }

  /** @param {string} title @param {HTMLElement} screen @param {Server} [server] */
  #show(title, screen, server) {
    this.#note({ server });
    this.#title.textContent = title;
    this.#back.hidden = !server;
    this.#fault.replaceChildren();
    this.#screen.replaceChildren(screen);
    this.#title.focus();
  }

  /**
   * The screen stays as it is underneath, so that a failure costs nothing that was typed.
   * @param {{name?: string, url?: string} | null} work
   * @param {string} method @param {object} [params]
   */
  async #waitFor(work, method, params) {
    const cancel = button("Cancel", () => this.guard(() => this.link.ask("model.cancel")));
    const again = work?.url && outLink("Open that page again", work.url);
    const doing = work?.url
      ? "Sign in on ChatGPT’s page. Otus goes on once you have."
      : `Trying ${work?.name ?? "the model"}…`;
    const aside =
      "Otus sends a made-up page as large as a real one, and saves the choice if it works.";
    this.#waiting.replaceChildren(
      h("p", { class: "busy", role: "status" }, doing),
      meta(!again && aside),
      actions(cancel, again),
    );
    this.#setWaiting(true);
    try {
      if ((await this.link.ask(method, params)).model) this.#dialog.close("chosen");
    } finally {
      this.#setWaiting(false);
    }
  }

  /** @param {boolean} isWaiting */
  #setWaiting(isWaiting) {
    if (!this.#dialog.open) return;
    this.#note({ isWaiting });
    this.#waiting.hidden = !isWaiting;
    this.#screen.hidden = isWaiting;
    this.#back.hidden = isWaiting || !this.#visit.server;
    this.#title.focus();
  }

  /** @param {Visit} changes */
  #note(changes) {
    remember(NAME, JSON.stringify(Object.assign(this.#visit, changes, { at: Date.now() })));
  }

  #end() {
    const isChosen = this.#dialog.returnValue === "chosen";
    if (this.#visit.isWaiting && !isChosen) this.link.ask("model.cancel");
    remember(NAME, "");
    this.#dialog.remove();
    return isChosen;
  }
}
