// A server's models to choose from. A name that it does not list can be typed.

import { field, h } from "./dom.js";

/** @typedef {import("./model-parts.js").Offer} Offer */

export class ModelList {
  /** @type {Offer | undefined} */
  chosen;
  /** @type {Offer[]} */
  #offers = [];
  #search = h("input", { type: "search", spellcheck: "false", autocomplete: "off" });
  #rows = h("div", { class: "models", role: "radiogroup", "aria-label": "Models" });
  element = h("div", { class: "stack" }, field("Find or type a model’s name", this.#search));

  constructor() {
    this.element.append(this.#rows);
    this.element.hidden = true;
    this.#search.addEventListener("input", () => this.#draw());
  }

  /** @param {Offer[]} offers @param {string | undefined} name the one to tick */
  show(offers, name) {
    this.#offers = offers;
    this.chosen = offers.find((offer) => offer.name === name);
    this.element.hidden = false;
    this.#draw();
    this.#rows.querySelector(":checked")?.scrollIntoView({ block: "nearest" });
  }

  clear() {
    this.chosen = undefined;
    this.element.hidden = true;
  }

  focus() {
    const ticked = [...this.#rows.querySelectorAll("input")].find(({ checked }) => checked);
    (ticked ?? this.#search).focus();
  }

  #draw() {
    const typed = this.#search.value.trim();
    const words = typed.toLowerCase().split(/\s+/);
    const shown = this.#offers.filter(({ name, title }) =>
      words.every((word) => `${name} ${title}`.toLowerCase().includes(word)),
    );
    if (typed && !this.#offers.some(({ name }) => name === typed)) {
      shown.push({ name: typed, title: `“${typed}”, as typed` });
    }
    // What is ticked is always in sight, so that nobody saves a model that they cannot see.
    const before = this.chosen?.name;
    const named = this.#offers.find(({ name }) => name === typed);
    const kept = shown.length === 1 ? shown[0] : shown.find(({ name }) => name === before);
    this.chosen = named ?? kept;
    this.#rows.replaceChildren(...shown.map((offer) => this.#row(offer)));
    this.#rows.hidden = shown.length === 0;
    this.element.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** @param {Offer} offer */
  #row(offer) {
    const radio = h("input", { type: "radio", name: "model", checked: offer === this.chosen });
    radio.addEventListener("change", () => {
      this.chosen = offer;
    });
    const name = !offer.title.includes(offer.name) && h("small", {}, offer.name);
    return h("label", { class: "choice" }, radio, h("span", {}, offer.title, name));
  }
}
