// The Sessions view: every saved run, the newest first.

import { button, byId, confirmingButton, h, meta, showAll } from "./dom.js";
import { fromNow, webOrigin } from "./format.js";
import { saveAsRecipe } from "./recipe-saving.js";
import { standingPill } from "./standing.js";

const SESSIONS_AT_A_TIME = 50;

/**
 * @param {import("./link.js").Link} link @param {import("./run.js").RunView} run
 * @returns {import("./main.js").View}
 */
export function sessionsView(link, run) {
  let limit = SESSIONS_AT_A_TIME;
  function showOlder() {
    limit += SESSIONS_AT_A_TIME;
    return refresh();
  }

  /** @param {any} summary */
  function row({ id: session, status, standing, recipe, goal, updated, last_url, note, older }) {
    if (older) return h("li", {}, h("div", {}, button("Show older ones", showOlder)));
    if (note) return h("li", {}, meta(note));
    async function remove() {
      await link.ask("sessions.remove", { session });
      run.forget(session);
      await refresh();
    }
    const quiet = /** @type {const} */ ({ kind: "quiet", about: goal.slice(0, 80) });
    const canResume = !["running", "done"].includes(status) && standing !== "asking";
    return h(
      "li",
      {},
      h("p", { class: "goal" }, goal),
      h(
        "div",
        { class: "row" },
        standingPill(standing),
        meta(fromNow(updated), webOrigin(last_url)),
      ),
      h(
        "div",
        { class: "tools" },
        button("Open", () => run.follow(session), quiet),
        canResume && button("Resume", () => run.resume(session), quiet),
        status !== "running" && confirmingButton("Delete", remove, quiet.about),
        standing === "done" && !recipe && saveAsRecipe(session, link),
      ),
    );
  }

  async function refresh() {
    const { sessions, damaged, total } = await link.ask("sessions.list", { limit });
    const notes = damaged.map((/** @type {any} */ file) => ({ note: file.message }));
    if (total > limit) notes.push({ older: true });
    showAll(byId("session-list"), [...sessions, ...notes], row);
  }

  return { events: ["session", "session_removed"], refresh };
}
