// Where a new goal runs: in the current tab, or at an address.

import { button, byId, choice, h, meta, showAll } from "./dom.js";
import { counted } from "./format.js";

export class Where {
  #link;
  #here;
  #onAllowed;
  #isHidden = false;
  /** @type {import("./current-tab.js").Page | null} */
  #page = null;
  #inThisTab = h("input", { type: "radio", name: "where", checked: true });
  #atAddress = h("input", { type: "radio", name: "where" });
  #choices = h(
    "fieldset",
    { class: "choices", "aria-label": "Where to run", hidden: true },
    choice("In this tab", this.#inThisTab),
    choice("At an address", this.#atAddress),
  );
  #tab = h("div", { tabindex: "-1" });

  /**
   * @param {import("./link.js").Link} link @param {import("./current-tab.js").CurrentTab} here
   * @param {() => unknown} onAllowed
   */
  constructor(link, here, onAllowed) {
    this.#onAllowed = onAllowed;
    this.#link = link;
    this.#here = here;
    byId("where").append(this.#choices, this.#tab);
    this.#choices.addEventListener("change", () => this.#arrange());
  }

  /** @param {boolean} isHidden */
  set hidden(isHidden) {
    this.#isHidden = isHidden;
    byId("where").hidden = isHidden;
    if (isHidden) byId("url-field").hidden = true;
  }

  async refresh() {
    const page = await this.#here.page();
    const origins = page ? [page.origin, ...page.frames] : [];
    const { granted } = await this.#link.ask("panel.granted", { origins });
    this.#page = page;
    showAll(this.#tab, page ? [{ ...page, granted }] : [], (each) => this.#describe(each));
    this.#arrange();
  }

  /** The parameters of `run` that say where. */
  async chosen() {
    const url = byId("url").value.trim();
    const page = this.#inThisTab.checked ? await this.#here.page() : null;
    if (page) return { tab_id: page.id };
    return url ? { url } : {};
  }

  #arrange() {
    const usesTab = Boolean(this.#page) && this.#inThisTab.checked;
    byId("where").hidden = this.#isHidden || !this.#page;
    this.#choices.hidden = false;
    this.#tab.hidden = !usesTab;
    byId("url-field").hidden = this.#isHidden || usesTab;
  }

  /** @param {import("./current-tab.js").Page & {granted: string[]}} page */
  #describe({ title, origin, frames, granted }) {
    /** @param {string} origin @param {HTMLElement[]} lines */
    const row = (origin, ...lines) =>
      h(
        "div",
        { class: "row" },
        h("div", { class: "grow" }, ...lines),
        granted.includes(origin)
          ? h("span", { class: "pill done" }, "Allowed")
          : button(
              "Allow",
              () => this.#link.ask("grants.allow", { origin }).then(this.#onAllowed),
              { about: origin },
            ),
      );
    const frameRows = frames.map((frame) =>
      row(frame, meta("Frame inside the page"), h("p", {}, frame)),
    );
    const isCrowded = frames.length > 2;
    return h(
      "div",
      { class: "card" },
      row(origin, h("p", { class: "meta one-line" }, title), h("p", { class: "origin" }, origin)),
      ...(isCrowded ? [folded(frameRows)] : frameRows),
    );
  }
}

let areFramesUnfolded = false;

/** @param {HTMLElement[]} rows */
function folded(rows) {
  const summary = h("summary", {}, `${counted(rows.length, "other site")} in frames`);
  const list = h("div", { class: "stack" }, ...rows);
  const details = h("details", { open: areFramesUnfolded }, summary, list);
  details.addEventListener("toggle", () => {
    areFramesUnfolded = details.open;
  });
  return details;
}
