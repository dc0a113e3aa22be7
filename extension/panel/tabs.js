// The row of views, with the keys of an ARIA tab list.

import { byId, h } from "./dom.js";

export class Tabs {
  current = "run";
  #onSelected;
  /** @type {{tab: HTMLButtonElement, view: HTMLElement}[]} */
  #pairs = [];

  /** @param {() => void} onSelected */
  constructor(onSelected) {
    this.#onSelected = onSelected;
    for (const view of document.querySelectorAll("section[data-title]")) {
      const attributes = { id: `${view.id}-tab`, role: "tab", "aria-controls": view.id };
      const tab = h("button", attributes, view.getAttribute("data-title"));
      view.setAttribute("aria-labelledby", tab.id);
      tab.addEventListener("click", () => this.select(view.id));
      tab.addEventListener("keydown", (event) => this.#move(event));
      this.#pairs.push({ tab, view: /** @type {HTMLElement} */ (view) });
    }
    byId("tabs").append(...this.#pairs.map(({ tab }) => tab));
    this.#show();
  }

  /** @param {string} id */
  select(id) {
    this.current = id;
    this.#show();
    scrollTo(0, 0);
    this.#onSelected();
  }

  #show() {
    for (const { tab, view } of this.#pairs) {
      view.hidden = view.id !== this.current;
      tab.ariaSelected = String(!view.hidden);
      tab.tabIndex = view.hidden ? -1 : 0;
    }
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const place = this.#pairs.findIndex(({ view }) => view.id === this.current);
    const next = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
    const pair = next !== undefined && this.#pairs.at(next % this.#pairs.length);
    if (!pair) return;
    event.preventDefault();
    this.select(pair.view.id);
    pair.tab.focus();
  }
}
