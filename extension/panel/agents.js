// The Agents view: who is connected, which tabs each holds, and sharing the current tab.

import { button, byId, h, meta, showAll, tell } from "./dom.js";

/**
 * @param {import("./link.js").Link} link @param {import("./current-tab.js").CurrentTab} here
 * @returns {import("./main.js").View}
 */
export function agentsView(link, here) {
  /** @param {{agent: any, page: import("./current-tab.js").Page | null}} item */
  function row({ agent: { id: client_id, label, role, mode, tabs, is_run, goal }, page }) {
    async function share() {
      const { granted } = await link.ask("agents.share", { client_id, tab_id: page?.id });
      const next = granted ? "" : ` It can read nothing there until you allow ${page?.origin}.`;
      tell(`${label} now has this tab.${next}`);
    }
    /** @param {any} tab */
    const tabRow = ({ id: tab_id, title, url }) =>
      h(
        "li",
        { class: "row" },
        h(
          "div",
          { class: "grow" },
          h("p", { class: "one-line" }, title || url),
          h("p", { class: "meta one-line" }, url),
        ),
        button("Take back", () => link.ask("agents.take_back", { client_id, tab_id }), {
          kind: "quiet",
          about: title || url,
        }),
      );
    const canShare = page && !is_run && !tabs.some((/** @type {any} */ tab) => tab.id === page.id);
    return h(
      "li",
      {},
      h(
        "div",
        { class: "row" },
        h(
          "div",
          { class: "grow" },
          h("h2", { class: "goal" }, goal ?? label),
          meta(is_run && "A run", role, `${mode} mode`, !tabs.length && "no tabs"),
        ),
        canShare && button("Share this tab", share, { about: label }),
      ),
      tabs.length > 0 && h("ul", { class: "card" }, ...tabs.map(tabRow)),
    );
  }

  return {
    events: ["clients", "tab"],
    async refresh() {
      const [{ agents }, page] = await Promise.all([link.ask("agents.list"), here.page()]);
      showAll(
        byId("agent-list"),
        agents.map((/** @type {any} */ agent) => ({ agent, page })),
        row,
      );
    },
  };
}
