// How a goal stands, in a word.

import { h } from "./dom.js";

/** @type {Record<string, string>} */
const NAMES = {
  running: "Running",
  thinking: "Thinking",
  waiting: "Waiting for you",
  done: "Done",
  planned: "Plan",
  refused: "You said no",
  asking: "Waiting for you",
  needs_approval: "Needs approval",
  needs_user: "Needs you",
  needs_access: "Needs access",
  needs_model: "Needs a model",
  needs_browser: "Waits for the browser",
  scheduled: "Scheduled",
  stopped: "Stopped",
  paused: "Paused",
  failed: "Failed",
};

/** @param {string} standing */
export const standingName = (standing) => NAMES[standing] ?? standing;

/** @param {string} standing */
export const standingPill = (standing) =>
  h("span", { class: `pill ${standing}` }, standingName(standing));
