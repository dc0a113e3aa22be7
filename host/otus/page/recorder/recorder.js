// Hears a person who shows a task. Only a granted frame of the recorded tab is given these modules.
import { allRoots } from "../scripts/shadow.js";
import { startWatching, watched } from "../scripts/watch.js";
import { KEYBOARD_LISTENERS } from "./keyboard.js";
import { catchUp } from "./news.js";
import { POINTER_LISTENERS } from "./pointer.js";
import { askToPoint, takeForPointing } from "./pointing.js";
import { removeSign, showSign } from "./sign.js";
import { finishTyping } from "./typing.js";
import { VALUE_LISTENERS } from "./values.js";

const LAPSES_MS = 20_000; // a host that has died cannot end the recording

/** A function, since values.js is joined after this file. @returns {Record<string, ((event: any) => unknown) | null>} */
const recorderListeners = () => ({
  ...POINTER_LISTENERS,
  ...KEYBOARD_LISTENERS,
  ...VALUE_LISTENERS,
  mousedown: null,
  mouseup: null,
});

let lapse = 0;
let searchedAt = -1;

/** @param {Event} event */
function hear(event) {
  // A page can make up any event. Its own click on a file field only says who asks for the file.
  if (!event.isTrusted && event.type !== "click") return;
  if (!(event.isTrusted && takeForPointing(event))) recorderListeners()[event.type]?.(event);
}

/** It needs no body, so a document can begin with it. */
export function beginRecording() {
  const earlier = Reflect.get(globalThis, "otusEndRecording");
  if (earlier !== endRecording) earlier?.();
  Reflect.set(globalThis, "otusEndRecording", endRecording);
  startWatching();
  for (const type of Object.keys(recorderListeners())) addEventListener(type, hear, true);
  clearTimeout(lapse);
  lapse = setTimeout(endRecording, LAPSES_MS);
}

/**
 * Called again and again, since document.open() removes every listener.
 * @param {string} sign @param {"" | "value" | "table"} pointing @param {number} request
 */
export function keepRecording(sign, pointing, request) {
  beginRecording();
  askToPoint(pointing, request);
  showSign(sign);
  // This is what turns up closed shadow roots.
  if (searchedAt !== watched.version) allRoots();
  searchedAt = watched.version;
}

/** It does nothing: the envelope around each call is what brings the news. */
export function lookAround() {}

export function endRecording() {
  catchUp();
  finishTyping();
  clearTimeout(lapse);
  for (const type of Object.keys(recorderListeners())) removeEventListener(type, hear, true);
  removeSign();
}
