// Telling the person's input from Otus's own: what was not announced is the person's.
import { listenForCopies } from "./clipboard.js";
import { closeEars, openEars, PERSON_EVENTS, tellOfPerson } from "./ears.js";
import { findEarlierEdits, markAsPersons, rememberFields } from "./edits.js";
import { claimEvent, yieldGesture } from "./gesture.js";
import { listenForPrompts } from "./prompts.js";
import { noteLabelEvent } from "./refs.js";
import { focusedElement } from "./tree.js";

const EDIT_FOLLOWS_MS = 1000;
const ACTION_LASTS_MS = 5000; // as long as the browser lets a page copy after a click
const REPORT_ARRIVES_MS = 500;

let isListening = false;
let personActedAt = -Infinity;
let personTypedAt = -Infinity;
let personActedLast = false;
let signalName = "";
/** @type {{target: WeakRef<Element>, at: number} | undefined} */
let ownInput;

/** @param {Event} event */
function hearInput(event) {
  noteLabelEvent(event);
  if (event instanceof FocusEvent) return;
  if (event.type === "input") {
    noteEdit(event);
  } else if (claimEvent(event)) {
    personActedLast = false;
    const [target] = event.composedPath();
    if (target instanceof Element)
      ownInput = { target: new WeakRef(target), at: performance.now() };
  } else if (PERSON_EVENTS.has(event.type)) {
    personActedAt = performance.now();
    if (event.type === "keydown") personTypedAt = personActedAt;
    personActedLast = true;
    yieldGesture();
    tellOfPerson(event, signalName);
  }
}

/** The hold, in the page's own world, listens for this event. @param {string} name */
export function signalPersonAs(name) {
  signalName = name;
}

/** Otus has let go, so any input is the person's. @param {Event} event */
function hearAfterwards(event) {
  if (!event.isTrusted) return;
  if (signalName) dispatchEvent(new Event(signalName));
  for (const type of PERSON_EVENTS) removeEventListener(type, hearAfterwards, true);
}

/** @param {Event} event */
function noteEdit(event) {
  const field = event.composedPath()[0];
  // A list or a picker that the browser draws keeps the person's later input from the page.
  const picked = field instanceof Element && field.matches("select, input:not(:read-write)");
  if (!personActedLast || (!picked && performance.now() - personActedAt > EDIT_FOLLOWS_MS)) return;
  if (field instanceof Element) markAsPersons(field);
  if (event instanceof InputEvent) markAsPersons(focusedElement() ?? document.body);
}

/** What Otus has just given input to, unless the person has acted since. */
export function elementActedOn() {
  if (!isListening || personActedLast || !ownInput) return null;
  if (performance.now() - ownInput.at > ACTION_LASTS_MS) return null;
  return ownInput.target.deref() ?? document.documentElement;
}

export function isPersonTyping() {
  return performance.now() - personTypedAt < REPORT_ARRIVES_MS;
}

export function listenForInput() {
  if (!isListening) findEarlierEdits();
  isListening = true;
  listenForCopies(`${signalName}-copy`);
  listenForPrompts(`${signalName}-prompt`);
  openEars(hearInput);
  for (const type of PERSON_EVENTS) removeEventListener(type, hearAfterwards, true);
}

export function stopListening() {
  rememberFields();
  isListening = false;
  closeEars();
  for (const type of PERSON_EVENTS) {
    addEventListener(type, hearAfterwards, { capture: true, passive: true });
  }
}
