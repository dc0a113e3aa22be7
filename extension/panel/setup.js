// The state of the connection, and what to do when there is none.

import { actions, button, byId, h, showAll, tell, withCode } from "./dom.js";
import { inExtension } from "./link.js";

/** @type {Record<string, {label: string, title: string, advice: string, command?: string}>} */
const STATES = {
  connecting: { label: "Connecting", title: "Starting Otus…", advice: "This takes a moment." },
  missing: {
    label: "Not set up",
    title: "One step left",
    advice: "This browser cannot reach the Otus host on your computer. Run this in a terminal:",
    command: "otus install",
  },
  mismatch: {
    label: "Update needed",
    title: "The versions differ",
    advice: "The extension and the Otus host must be of one version. Run these in a terminal:",
    command: "otus install\notus stop",
  },
  stopped: { label: "Stopped", title: "Otus is stopped", advice: "Your sessions are saved." },
  signed_out: {
    label: "Signed out",
    title: "This page needs a fresh link",
    advice: "Each link works once. Get a new one in a terminal:",
    command: "otus open",
  },
  closed: {
    label: "Stopped",
    title: "Otus is stopped",
    advice: "Your sessions are saved. Start it again in a terminal:",
    command: "otus open",
  },
};

/** @param {import("./link.js").Link} link */
export function showLink(link) {
  const { status } = link.state;
  const isConnected = status === "connected";
  byId("link-state").dataset.status = status;
  byId("link-state").textContent = isConnected ? "Connected" : STATES[status].label;
  byId("tabs").hidden = byId("connected").hidden = !isConnected;
  byId("setup").hidden = isConnected;
  showAll(byId("setup"), isConnected ? [] : [link.state], (state) => remedy(state, link));
}

/** @param {import("./link.js").LinkState} state @param {import("./link.js").Link} link */
function remedy({ status, detail }, link) {
  const { title, advice, command } = STATES[status];
  const retry = status === "stopped" ? "Start Otus" : "Check again";
  return h(
    "div",
    { class: "stack" },
    h("h2", { class: "title" }, title),
    h("p", {}, advice),
    command && commandToCopy(command),
    command && detail && h("p", { class: "meta" }, ...withCode(detail)),
    inExtension &&
      status !== "connecting" &&
      actions(button(retry, () => link.wake(), { kind: "primary" })),
  );
}

/** @param {string} command */
export function commandToCopy(command) {
  const copy = () => navigator.clipboard.writeText(command).then(() => tell("Copied."));
  return h(
    "div",
    { class: "command row" },
    h("code", { class: "grow" }, command),
    button("Copy", copy, { kind: "quiet", about: command }),
  );
}
