// The Sessions view: every saved run, the newest first.

import { button, byId, confirmingButton, h, meta, showAll } from "./dom.js";
import { fromNow, webOrigin } from "./format.js";
import { saveAsRecipe } from "./recipe-saving.js";
import { statusPill } from "./report.js";

const MAX_SESSIONS_SHOWN = 50;

/**
 * @param {import("./link.js").Link} link @param {import("./run.js").RunView} run
 * @returns {import("./main.js").View}
 */
export function sessionsView(link, run) {
  /** @param {any} summary */
  function row({ id: session, status, goal, updated, last_url, note }) {
    if (note) return h("li", {}, meta(note));
    async function remove() {
      await link.ask("sessions.remove", { session });
      run.forget(session);
      await refresh();
    }
    const quiet = /** @type {const} */ ({ kind: "quiet", about: goal.slice(0, 80) });
    const canResume = !["running", "done"].includes(status);
    return h(
      "li",
      {},
      h("p", { class: "goal" }, goal),
      h("div", { class: "row" }, statusPill(status), meta(fromNow(updated), webOrigin(last_url))),
      h(
        "div",
        { class: "tools" },
        button("Open", () => run.follow(session), quiet),
        canResume && button("Resume", () => run.resume(session), quiet),
        status !== "running" && confirmingButton("Delete", remove, quiet.about),
        status === "done" && saveAsRecipe(session, link),
      ),
    );
  }

  async function refresh() {
    const { sessions, damaged, total } = await link.ask("sessions.list", {
      limit: MAX_SESSIONS_SHOWN,
    });
    const notes = damaged.map((/** @type {any} */ file) => ({ note: file.message }));
    if (total > MAX_SESSIONS_SHOWN) notes.push({ note: "“otus sessions” lists the older ones." });
    showAll(byId("session-list"), [...sessions, ...notes], row);
  }

  return { events: ["session"], refresh };
}
