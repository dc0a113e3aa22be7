// Tells the host that an agent's input made the page call for one of the browser's own prompts.
import { report } from "./dispatch.js";
import { elementActedOn } from "./presence.js";

/** @param {string} signal by which the page's own world offers the call */
export function listenForPrompts(signal) {
  addEventListener(signal, hearPrompt);
}

/** @param {Event} event */
function hearPrompt(event) {
  if (!elementActedOn() || !(event instanceof CustomEvent)) return;
  event.preventDefault();
  const name = event.detail;
  if (name === "print") {
    report("prompt print");
    return;
  }
  // A permission that the person has settled before brings up nothing.
  navigator.permissions.query({ name }).then(
    ({ state }) => state === "prompt" && report(`prompt ${name}`),
    () => {},
  );
}
