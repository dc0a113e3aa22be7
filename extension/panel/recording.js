// "Show me": the person does a task by hand, and sees its steps as Otus records them.

import { canLeavePopup } from "./current-tab.js";
import { actions, button, byId, confirmingButton, h, meta, showAll } from "./dom.js";
import { withRemedy } from "./remedies.js";
import { reviewForm } from "./review.js";

/** @typedef {import("./link.js").Link} Link @typedef {import("./current-tab.js").CurrentTab} Here */

/** Begin recording in the tab beside the panel. @param {Link} link @param {Here} here */
export function startRecording(link, here) {
  return withRemedy(link, async () => {
    const page = await here.page();
    if (!page) throw new Error("Open the page where the task begins, then choose Show me.");
    await link.ask("recording.start", { tab_id: page.id });
    byId("recipes-tab").click();
    // Chrome closes a popup at the first click in the page under it.
    if (canLeavePopup) await here.leavePopup().catch(() => {});
  });
}

/** Returns whether there is a recording. @param {Link} link */
export async function showRecording(link) {
  const recording = await link.ask("recording.show");
  const { state, steps = [], notes = [], pointing, problem } = recording ?? {};
  const isLive = state === "recording";
  byId("recording").hidden = !isLive;
  showAll(byId("recorded-steps"), isLive ? steps : [], stepRow);
  const controls = isLive ? [{ pointing, problem, notes }] : [];
  showAll(byId("recording-controls"), controls, (each) => liveControls(each, link));
  const waiting = state === "stopped" ? [recording] : [];
  showAll(byId("recording-review"), waiting, (each) => reviewCard(each, link));
  return Boolean(recording);
}

/** @param {import("./review.js").Step} step */
function stepRow({ text, warning }) {
  return h(
    "li",
    { class: `step ${warning ? "waiting" : "done"}` },
    h("span", { class: "mark", role: "img", "aria-label": warning ? "in doubt" : "recorded" }),
    h("span", {}, text),
    warning && h("p", { class: "warning" }, warning),
  );
}

/** @param {{pointing: string, problem: string, notes: string[]}} state @param {Link} link */
function liveControls({ pointing, problem, notes }, link) {
  const point = (/** @type {string} */ kind) => () => link.ask("recording.point", { kind });
  const quiet = /** @type {const} */ ({ kind: "quiet" });
  return h(
    "div",
    { class: "stack" },
    ...notes.map((note) => meta(note)),
    problem && h("p", { class: "warning", role: "alert" }, problem),
    pointing
      ? actions(h("p", {}, `Now click the ${pointing} in the page.`), button("Cancel", point("")))
      : actions(
          button("Stop", () => link.ask("recording.stop"), { kind: "primary" }),
          button("Point at a value", point("value"), quiet),
          button("Point at a table", point("table"), quiet),
        ),
  );
}

/** @param {import("./review.js").Review} review @param {Link} link */
function reviewCard(review, link) {
  const discard = () => link.ask("recording.discard");
  const save = (/** @type {object} */ params) => link.ask("recording.save", params);
  const body = review.steps.length
    ? [reviewForm(link, review, save, confirmingButton("Discard", discard, "the recording"))]
    : [meta("Nothing was recorded."), actions(button("Close", discard))];
  return h("div", { class: "card" }, h("h2", { class: "title" }, "Check the steps"), ...body);
}
