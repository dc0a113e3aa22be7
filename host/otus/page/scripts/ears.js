// The listeners that must come before the page's own. This file is also all that a child frame gets
// as it starts, since the whole script is large. So it imports nothing.

export const PERSON_EVENTS = new Set(["pointerdown", "keydown", "wheel", "beforeinput"]);
const HEARD_EVENTS = [
  ...PERSON_EVENTS,
  ..."pointermove pointerup mousedown mouseup click dblclick auxclick contextmenu input".split(" "),
  "focus",
  "blur",
];

/**
 * Kept in the world, so that the listener stays in its place when the whole script comes.
 * @type {{listener: (event: Event) => void, hear: (event: Event) => void}}
 */
const ears = Reflect.get(globalThis, "otusEars") ?? {
  listener: (/** @type {Event} */ event) => event.isTrusted && ears.hear(event),
};
Reflect.set(globalThis, "otusEars", ears);

/** @param {(event: Event) => void} hear gets each trusted event */
export function openEars(hear) {
  ears.hear = hear;
  for (const type of HEARD_EVENTS) {
    addEventListener(type, ears.listener, { capture: true, passive: type === "wheel" });
  }
}

export function closeEars() {
  for (const type of HEARD_EVENTS) removeEventListener(type, ears.listener, true);
}

/** Where Otus has announced no input, all of it is the person's. @param {string} signal */
export function hearOnlyThePerson(signal) {
  openEars((event) => PERSON_EVENTS.has(event.type) && tellOfPerson(event, signal));
}

/** Tell the host, and the hold in the page's own world. @param {Event} event @param {string} signal */
export function tellOfPerson(event, signal) {
  const escapes = event instanceof KeyboardEvent && event.key === "Escape";
  const kind = escapes ? "escape" : event instanceof MouseEvent ? "pointer" : "key";
  Reflect.get(globalThis, "otusReport")?.(kind);
  dispatchEvent(new Event(signal));
}
