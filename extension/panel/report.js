// One session: its steps, its outcome, and what can be done with it now.

import { answerOf, answerParts } from "./answer.js";
import { actions, button, byId, field, h, meta, onSubmit, showAll, withCode } from "./dom.js";
import { counted, duration, fileName } from "./format.js";
import { inExtension } from "./link.js";
import { saveAsRecipe } from "./recipe-saving.js";

/** @typedef {import("./link.js").Link} Link @typedef {import("./run.js").RunView} RunView */

const MAX_STEPS_SHOWN = 200;

/** @type {Record<string, string>} */
const STATUS_NAMES = {
  running: "Running",
  done: "Done",
  needs_approval: "Needs approval",
  needs_user: "Needs you",
  needs_access: "Needs access",
  paused: "Paused",
  failed: "Failed",
};

/** @param {string} status */
export const statusName = (status) => STATUS_NAMES[status] ?? status;

/** @param {string} status */
export const statusPill = (status) => h("span", { class: `pill ${status}` }, statusName(status));

/** @param {any} report @param {Link} link @param {RunView} run */
export function showReport(report, link, run) {
  const { session, steps, error } = report;
  const status =
    report.status === "failed" && error?.code === "not_granted" ? "needs_access" : report.status;
  const isRunning = status === "running";
  showAll(byId("session-status"), [status], statusPill);
  byId("session-time").textContent = progress(report);
  byId("session-goal").textContent = report.follow_ups.at(-1) ?? report.goal;

  const reached = steps.findLastIndex((/** @type {any} */ step) => step.state !== "pending");
  const first = Math.max(0, reached - MAX_STEPS_SHOWN / 2);
  const shown = steps.slice(first, first + MAX_STEPS_SHOWN);
  showAll(byId("steps"), shown.map(essentials), stepRow);

  const { downloads, stopped_before, saved } = report;
  const outcome = { status, answer: answerOf(report), downloads, stopped_before, saved, error };
  showAll(byId("outcome"), isRunning ? [] : [outcome], (each) => outcomeCard(each, link));
  const isInDoubt = error?.details?.in_doubt || error?.details?.unproved;
  const code = isInDoubt ? "outcome_unknown" : error?.code;
  const state = { session, status, code, secret: error?.details?.secret };
  showAll(byId("session-actions"), [state], (each) => controls(each, link, run));
}

/** @param {any} report */
function progress({ status, steps, usage }) {
  const over = steps.filter((/** @type {any} */ step) => ["done", "skipped"].includes(step.state));
  const all = counted(steps.length, "step");
  const count = over.length === steps.length ? all : `${over.length} of ${all}`;
  const time = status !== "running" && usage.total_ms > 0 && duration(usage.total_ms);
  return [steps.length > 0 && count, time].filter(Boolean).join(" · ");
}

/** @param {any} step */
const essentials = ({ text, state, ms, notes }) => ({ text, state, ms, notes });

/** @param {{text: string, state: string, ms: number, notes: string[]}} step */
function stepRow({ text, state, ms, notes }) {
  return h(
    "li",
    { class: `step ${state}` },
    h("span", { class: "mark", role: "img", "aria-label": state }),
    h("span", {}, text),
    h("span", { class: "time meta" }, state !== "running" && ms > 0 && duration(ms)),
    ...notes.filter((note) => !note.startsWith("Downloaded ")).map((note) => meta(note)),
  );
}

/** @param {any} outcome @param {Link} link */
function outcomeCard({ status, answer, downloads, stopped_before, saved, error }, link) {
  const parts = [
    ...answerParts(answer, link),
    stopped_before && h("p", {}, `Stopped where you asked: ${stopped_before}`),
    ...saved.map((/** @type {any} */ each) => meta(`The site accepted: ${each.text}`)),
    ...downloads.map(downloadRow),
    error && h("p", { class: "message" }, ...withCode(wordsFor(error))),
  ].filter(Boolean);
  const tone = { done: "good", failed: "bad" }[/** @type {string} */ (status)] ?? "";
  return h("div", { class: `card ${tone}`, hidden: parts.length === 0 }, ...parts);
}

/** Some messages are written for an agent, about the very person who reads them here. @param {any} error */
function wordsFor({ code, message, cause, details }) {
  if (details?.by === "owner") return "You denied this step, so it was not done.";
  return code === "stopped"
    ? "Otus has let go of the page. Resume goes on from here."
    : (cause ?? message);
}

/** @param {string} path */
function downloadRow(path) {
  const name = fileName(path);
  async function reveal() {
    const [download] = await chrome.downloads.search({ filename: path });
    if (download) chrome.downloads.show(download.id);
    else chrome.downloads.showDefaultFolder();
  }
  return h(
    "div",
    { class: "row" },
    h(
      "div",
      { class: "grow" },
      h("p", { class: "origin" }, name),
      meta(inExtension ? "Downloaded" : path),
    ),
    inExtension && button("Show in folder", reveal, { kind: "quiet", about: name }),
  );
}

/**
 * @param {{session: string, status: string, code?: string, secret?: string}} state
 * @param {Link} link @param {RunView} run
 */
function controls({ session, status, code, secret }, link, run) {
  const ask = (/** @type {string} */ method) => () => link.ask(method, { session });
  const resume = (/** @type {object} */ more) => run.resume(session, more);
  if (status === "running") {
    return actions(
      button("Pause", ask("sessions.pause")),
      button("Stop", ask("sessions.stop")),
      h("span", { class: "meta" }, "or ", h("kbd", {}, "Esc"), " in the page"),
    );
  }
  if (status === "done") return saveAsRecipe(session, link);
  if (code === "outcome_unknown") {
    return actions(
      button("It went through", () => resume({ assume: "sent" })),
      button("It did not: send it", () => resume({ assume: "not_sent" })),
    );
  }
  if (!secret) return actions(button("Resume", () => resume({}), { kind: "primary" }));
  const value = h("input", { type: "password", required: true, autocomplete: "off" });
  const send = actions(h("button", { class: "primary" }, "Resume"));
  const form = h("form", {}, field(`The value of ${secret}`, value), send);
  return onSubmit(form, () => resume({ secrets: { [secret]: value.value } }));
}
