// The state of the connection, and what to do when there is none.

import { actions, button, byId, h, showAll } from "./dom.js";
import { inExtension } from "./link.js";

/** @type {Record<string, {label: string, title: string, advice: string}>} */
const STATES = {
  connecting: { label: "Connecting", title: "Starting Otus…", advice: "This takes a moment." },
  missing: {
    label: "Not set up",
    title: "One step left",
    advice:
      "This browser cannot find Otus on your computer. Run the Otus installer, then check again.",
  },
  mismatch: {
    label: "Update needed",
    title: "The versions differ",
    advice: "This extension and the Otus on your computer do not fit each other.",
  },
  stopped: { label: "Stopped", title: "Otus is stopped", advice: "Your sessions are saved." },
  signed_out: {
    label: "Signed out",
    title: "This page needs a fresh link",
    advice:
      "Each link works once. Get a new one where you got this one, or use the owl in the toolbar.",
  },
  closed: {
    label: "Stopped",
    title: "Otus is stopped",
    advice: "Your sessions are saved. The owl in the browser’s toolbar starts it again.",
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
  const { title, advice } = STATES[status];
  const retry = status === "stopped" ? "Start Otus" : "Check again";
  return h(
    "div",
    { class: "stack" },
    h("h2", { class: "title" }, title),
    h("p", {}, advice),
    status !== "connecting" && detail && h("p", { class: "meta" }, detail),
    inExtension &&
      status !== "connecting" &&
      actions(button(retry, () => link.wake(), { kind: "primary" })),
  );
}
