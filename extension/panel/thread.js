// A session as a conversation: each goal, its steps and questions, and how it ended.

import { byId, h, meta, showAll } from "./dom.js";
import { counted, duration } from "./format.js";
import { outcomeOf } from "./outcome.js";
import { standingPill } from "./standing.js";
import { turnControls } from "./turn-controls.js";

/** @typedef {import("./link.js").Link} Link @typedef {import("./run.js").RunView} RunView */

const MAX_STEPS_SHOWN = 200;

/** What the last goal of a thread is doing. @param {any} thread */
export function standingOf({ turns, is_waiting, is_thinking }) {
  const { standing } = turns.at(-1);
  if (standing !== "running") return standing;
  return is_waiting ? "waiting" : is_thinking ? "thinking" : standing;
}

/** @param {any} thread @param {Link} link @param {RunView} run */
export function showThread(thread, link, run) {
  const { session, turns, can_be_kept, is_waiting } = thread;
  const [last, standing] = [turns.at(-1), standingOf(thread)];
  showAll(byId("earlier"), turns.slice(0, -1), (turn) => earlierTurn(turn, session, link));

  byId("session-goal").textContent = last.goal;
  showAll(byId("session-status"), [standing], standingPill);
  byId("session-time").textContent = progress(last);
  showAll(byId("steps"), entriesOf(last), entryRow);
  byId("thinking").hidden = standing !== "thinking";
  const ended = last.standing === "running" ? [] : [last];
  showAll(byId("outcome"), ended, (turn) => outcomeOf(turn, session, link));
  const { error, questions } = last;
  const state = { session, standing: last.standing, error, questions, can_be_kept, is_waiting };
  showAll(byId("session-actions"), [state], (each) => turnControls(each, link, run));
}

/** @param {any} turn @param {string} session @param {Link} link */
function earlierTurn(turn, session, link) {
  const entries = entriesOf(turn);
  const steps = h("ol", {}, ...entries.map(entryRow));
  return h(
    "li",
    { class: "turn" },
    h("h2", { class: "said" }, turn.goal),
    h(
      "div",
      { class: "row top" },
      standingPill(turn.standing),
      entries.length > 0 &&
        h("details", { class: "grow small" }, h("summary", {}, progress(turn) || "Details"), steps),
    ),
    outcomeOf(turn, session, link),
  );
}

/** @param {{standing: string, steps: {state: string, ms: number}[]}} turn */
function progress({ standing, steps }) {
  const over = steps.filter((step) => ["done", "skipped"].includes(step.state));
  const all = counted(steps.length, "step");
  const count =
    over.length === steps.length || standing === "planned" ? all : `${over.length} of ${all}`;
  const ms = steps.reduce((sum, step) => sum + step.ms, 0);
  const time = standing !== "running" && ms > 0 && duration(ms);
  return [steps.length > 0 && count, time].filter(Boolean).join(" · ");
}

/** The steps around the running one, with each answered question in its place. @param {any} turn */
function entriesOf({ steps, questions, standing }) {
  const reached = steps.findLastIndex((/** @type {any} */ step) => step.state !== "pending");
  const first = Math.max(0, reached - MAX_STEPS_SHOWN / 2);
  const shown = steps
    .slice(first, first + MAX_STEPS_SHOWN)
    .map((/** @type {any} */ step) =>
      standing === "planned" ? { ...step, state: "pending", ms: 0, notes: [] } : step,
    );
  const asked = questions
    .filter((/** @type {any} */ question) => question.reply !== null)
    .map((/** @type {any} */ question) => ({ ...question, index: question.step - 0.5 }));
  return [...shown, ...asked].sort((one, other) => one.index - other.index);
}

/** @param {{text: string, reply?: string, state: string, ms: number, notes: string[]}} entry */
function entryRow({ text, reply, state, ms, notes }) {
  if (reply !== undefined) {
    return h("li", { class: "asked" }, h("p", {}, text), h("p", { class: "said" }, reply));
  }
  return h(
    "li",
    { class: `step ${state}` },
    h("span", { class: "mark", role: "img", "aria-label": state }),
    h("span", {}, text),
    h("span", { class: "time meta" }, state !== "running" && ms > 0 && duration(ms)),
    ...notes.map((note) => meta(note)),
  );
}
