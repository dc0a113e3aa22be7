// How one goal ended: its answer, what the site saved, or why it did not get there.

import { answerParts } from "./answer.js";
import { h, meta } from "./dom.js";
import { downloadRow } from "./download-row.js";

/** @type {Record<string, string>} in place of a message that is written for an agent */
const OWN_WORDS = {
  refused: "You said no, so that step was not done.",
  stopped: "Otus has let go of the page.",
  paused: "Otus has let go of the page.",
  planned: "This is only a plan. Nothing has been done.",
  needs_approval: "Otus waits for your approval.",
};
/** @type {Record<string, string>} */
const TONES = { done: "good", failed: "bad" };

/** @param {any} turn @param {string} session @param {import("./link.js").Link} link */
export function outcomeOf(turn, session, link) {
  const { standing, error, stopped_before, downloads } = turn;
  const why = OWN_WORDS[standing] ?? (error && wordsOf(error));
  return h(
    "div",
    { class: `card ${TONES[standing] ?? ""}` },
    ...(standing === "planned" ? [] : answerParts(turn, session, link)),
    stopped_before && h("p", {}, `Stopped where you asked: ${stopped_before}`),
    why && h("p", { class: "message" }, why),
    ...downloads.map((/** @type {string} */ path) => downloadRow(path)),
    ...(["planned", "asking", "needs_access"].includes(standing) && !turn.saved.length
      ? []
      : savings(turn)),
  );
}

/** The choices are shown as buttons. @param {any} error */
function wordsOf({ message, cause, details }) {
  return details?.question ?? (details?.choices && details.headline) ?? cause ?? message;
}

/** @param {{saved: string[], unconfirmed: string[], is_left_unsaved: boolean}} turn */
function savings({ saved, unconfirmed, is_left_unsaved }) {
  const lines = [
    ...saved.map((text) => `The site saved: ${text}`),
    ...unconfirmed.map((text) => `The site did not confirm: ${text}`),
    ...(is_left_unsaved ? ["What Otus entered is in the page, and is not saved yet."] : []),
  ];
  return (lines.length ? lines : ["Nothing was saved on the site."]).map((line) => meta(line));
}
