// The chooser's second screen: one server's key or address, its models, and who will see pages.

import { actions, choice, field, h, meta, onSubmit } from "./dom.js";
import { ModelList } from "./model-list.js";
import { outLink } from "./model-parts.js";

/**
 * @typedef {import("./model-parts.js").Steps} Steps
 * @typedef {import("./model-parts.js").Server} Server
 */

/** @param {Steps} steps @param {Server} server */
export const modelForm = (steps, server) => new ModelForm(steps, server).element;

class ModelForm {
  #kind = h("select");
  #address = h("input", { inputmode: "url", spellcheck: "false", autocomplete: "off" });
  #key = h("input", { type: "password", autocomplete: "off" });
  #sees = h("input", { type: "checkbox" });
  #seconds = h("input", { type: "number", min: "1", max: "3600", step: "any" });
  #list = new ModelList();
  #privacy = h("p", { class: "privacy", role: "status" });
  #submit = h("button", { class: "primary" });
  #steps;
  #server;
  #edits = 0; // of the key or the address: a list that was asked for before one is out of date

  /** @param {Steps} steps @param {Server} server */
  constructor(steps, server) {
    this.#steps = steps;
    this.#server = server;
    this.element = this.#build();
    this.#fitProvider();
    this.#listen();
    if (server.models) this.#showModels(server.models);
    else if (server.provider === "chatgpt") steps.guard(() => this.#fetchModels());
    this.#preview();
  }

  /** @returns {any} */
  get #provider() {
    const id = this.#server.provider ?? this.#kind.value;
    return this.#steps.settings.providers.find((/** @type {any} */ each) => each.id === id);
  }

  /** The present choice if it has this provider. Its budgets outlast a change made here. */
  get #present() {
    const { model } = this.#steps.settings;
    return model?.provider === this.#provider.id ? model : {};
  }

  get #where() {
    return { provider: this.#provider.id, base_url: this.#address.value.trim() };
  }

  get #typedKey() {
    return this.#key.value.trim() || undefined;
  }

  get #choice() {
    const { name = "", remote_host = "" } = this.#list.chosen ?? {};
    const timeout_seconds = this.#seconds.valueAsNumber || undefined;
    const options = { sees: this.#sees.checked, timeout_seconds };
    return { ...this.#present, ...this.#where, name, remote_host, ...options };
  }

  #build() {
    const address = field("Address", this.#address);
    /** @type {HTMLElement[]} */
    const first = [];
    const options = [
      choice("Let it ask for screenshots, with secrets masked", this.#sees),
      field("Seconds to wait for each reply", this.#seconds),
    ];
    if (!this.#server.provider) {
      this.#offerKinds();
      this.#address.autofocus = true;
      first.push(field("Kind", this.#kind), address, field("Key, if it needs one", this.#key));
    } else if (this.#provider.needs_key) {
      this.#key.autofocus = true;
      const source = outLink(`Get a key from ${this.#provider.title}`, this.#provider.key_page);
      const hint = h("p", { class: "meta" }, "It is kept in your system’s keychain. ", source);
      first.push(field("API key", this.#key), hint);
      options.push(address);
    } else if (this.#server.base_url) first.push(meta(`Found at ${this.#server.base_url}`));
    const more = h("details", {}, h("summary", {}, "More options"));
    more.append(h("div", { class: "stack" }, ...options));
    return h("form", {}, ...first, this.#list.element, this.#privacy, actions(this.#submit), more);
  }

  #offerKinds() {
    const { providers, model } = this.#steps.settings;
    const kinds = /** @type {any[]} */ (providers).filter(
      ({ id, needs_key }) => !needs_key && id !== "chatgpt",
    );
    this.#kind.append(...kinds.map(({ id, title }) => h("option", { value: id }, title)));
    this.#kind.value = kinds.find(({ id }) => id === model?.provider)?.id ?? "compatible";
  }

  #fitProvider() {
    const present = this.#present;
    this.#address.value = this.#server.base_url ?? present.base_url ?? this.#provider.base_url;
    this.#address.placeholder = this.#provider.base_url || "http://127.0.0.1:8000/v1";
    this.#sees.checked = present.sees ?? this.#provider.sees;
    this.#seconds.value = String(present.timeout_seconds ?? "");
    this.#forgetModels();
  }

  #listen() {
    const advance = () => (this.#list.element.hidden ? this.#fetchModels() : this.#connect());
    onSubmit(this.element, () => this.#steps.guard(advance));
    this.#kind.addEventListener("change", () => this.#fitProvider());
    this.element.addEventListener("change", () => this.#preview());
    this.#address.addEventListener("input", () => this.#forgetModels());
    this.#key.addEventListener("input", (event) => {
      this.#forgetModels();
      const isPasted = /** @type {InputEvent} */ (event).inputType === "insertFromPaste";
      if (isPasted && this.#provider.needs_key) this.element.requestSubmit();
    });
  }

  #forgetModels() {
    this.#edits += 1;
    this.#list.clear();
    this.#submit.textContent = "Show the models";
  }

  async #fetchModels() {
    const edits = this.#edits;
    this.#submit.textContent = "Asking for the models…";
    try {
      const asked = { ...this.#where, key: this.#typedKey };
      const { models } = await this.#steps.link.ask("model.list", asked);
      if (edits === this.#edits) this.#showModels(models);
    } catch (error) {
      if (edits !== this.#edits) return;
      const { reason } = /** @type {any} */ (error).details ?? {};
      if (!["not_found", "not_a_model", "request"].includes(reason)) {
        this.#forgetModels();
        throw error;
      }
      this.#showModels([]); // some servers keep no list
      throw new Error(
        `No models were listed, so type a name. ${/** @type {Error} */ (error).message}`,
      );
    } finally {
      if (!this.#list.element.hidden) this.#list.focus();
    }
  }

  /** @param {import("./model-parts.js").Offer[]} models */
  #showModels(models) {
    // Where each request costs money, the person says which model.
    const first = this.#provider.needs_key ? undefined : models[0];
    const ticked = models.find(({ name }) => name === this.#present.name) ?? first;
    this.#list.show(models, ticked?.name);
    this.#submit.textContent = "Use this model";
  }

  async #preview() {
    const asked = JSON.stringify(this.#choice);
    // An address that is not yet whole has no preview. Sending the form says what is wrong with it.
    const preview = await this.#steps.link.ask("model.preview", this.#choice).catch(() => ({}));
    if (asked !== JSON.stringify(this.#choice)) return;
    this.#privacy.textContent = preview.privacy ?? "";
    this.#key.placeholder = preview.key ? "Leave empty to use the key that Otus has" : "";
  }

  async #connect() {
    const { chosen } = this.#list;
    if (!chosen && this.#provider.needs_name) {
      this.#list.focus();
      throw new Error("Choose one of the models, or type its name.");
    }
    const choice = { ...this.#choice, key: this.#typedKey };
    await this.#steps.connect(choice, chosen?.name ?? this.#provider.title);
  }
}
