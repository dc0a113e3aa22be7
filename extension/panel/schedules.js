// The schedules, each with its next time and its results.

import { attempt, button, byId, confirmingButton, facts, h, meta, showAll } from "./dom.js";
import { fileName, fromNow } from "./format.js";
import { standingPill } from "./standing.js";

/** @typedef {import("./link.js").Link} Link @typedef {import("./run.js").RunView} RunView */

/** @param {Link} link @param {RunView} run */
export async function showSchedules(link, run) {
  const { schedules, damaged } = await link.ask("schedules.list");
  const all = [...schedules, ...damaged];
  byId("schedules").hidden = all.length === 0;
  showAll(byId("schedule-list"), all, (each) =>
    each.message ? h("li", {}, meta(each.message)) : scheduleRow(each, link, run),
  );
}

/** @param {any} shown @param {Link} link @param {RunView} run */
function scheduleRow(shown, link, run) {
  const { id: schedule, when, next, state, paused, params, append_to, last, running } = shown;
  /** @param {string} deed @param {object} [more] */
  const ask = (deed, more) => () => link.ask(`schedules.${deed}`, { schedule, ...more });
  const quiet = /** @type {const} */ ({ kind: "quiet", about: schedule });
  return h(
    "li",
    {},
    h("div", { class: "row" }, h("h3", { class: "grow" }, schedule), standingPill(state)),
    meta(
      when,
      state === "scheduled" && `next ${fromNow(next)}`,
      append_to && `adds to ${fileName(append_to)}`,
    ),
    facts(params),
    last && resultRow(last, run),
    h(
      "div",
      { class: "tools" },
      running
        ? button("Watch", () => run.follow(running), quiet)
        : button("Run now", ask("run"), quiet),
      button(paused ? "Resume" : "Pause", ask("pause", { paused: !paused }), quiet),
      confirmingButton("Delete", ask("remove"), `the schedule ${schedule}`),
      last && history(schedule, link, run),
    ),
  );
}

/** @param {any} result @param {RunView} run */
function resultRow({ at, status, answer, error, changed, session }, run) {
  const said = error ?? answer ?? (status === "done" ? "Done" : "");
  return h(
    "div",
    { class: "row" },
    h(
      "div",
      { class: "grow" },
      h("p", { class: `goal ${status === "done" ? "" : "warning"}` }, said),
      meta(fromNow(at), changed && "changed"),
    ),
    session && button("Open", () => run.follow(session), { kind: "quiet", about: fromNow(at) }),
  );
}

/** @param {string} schedule @param {Link} link @param {RunView} run */
function history(schedule, link, run) {
  const list = h("div", { class: "stack" });
  const details = h("details", {}, h("summary", {}, "All results"), list);
  details.addEventListener("toggle", () =>
    attempt(details, async () => {
      const { results } = await link.ask("schedules.results", { schedule, limit: 100 });
      list.replaceChildren(...results.map((/** @type {any} */ each) => resultRow(each, run)));
    }),
  );
  return details;
}
