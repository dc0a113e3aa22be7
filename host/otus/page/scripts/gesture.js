// The input that Otus has announced. It is checked as it arrives, before the page sees it:
// input that would land on the wrong element is stopped, and a hit is reported to the host.
import { reaches } from "./aim.js";
import { report } from "./dispatch.js";
import { elementAt, focusedElement } from "./tree.js";
import { watched } from "./watch.js";

/**
 * @typedef {object} Gesture
 * @property {string} action
 * @property {(event: Event) => boolean} owns whether the event is the announced one
 * @property {(event: Event) => boolean} lands
 * @property {"" | "hit" | "missed"} receipt
 * @property {number} expires
 */

const GESTURE_MS = 60_000;
const POINTER_SLACK = 2;

/** @type {Gesture | null} */
let gesture = null;
/** @type {{version: number, focused: Element | null} | undefined} */
let atPress;

/** @param {Omit<Gesture, "receipt" | "expires">} announced */
function announce(announced) {
  gesture = { ...announced, receipt: "", expires: performance.now() + GESTURE_MS };
}

/**
 * @param {Element} element @param {Element} surface @param {{x: number, y: number}} point
 * @param {string} action
 */
export function expectPointer(element, surface, point, action) {
  announce({
    action,
    owns: (event) => {
      if (!(event instanceof MouseEvent)) return false;
      if (event instanceof WheelEvent !== (action === "wheel")) return false;
      if (action !== "hover" && event.type === "pointermove") return false;
      if (action === "drag" && gesture?.receipt) return true;
      return Math.hypot(event.clientX - point.x, event.clientY - point.y) <= POINTER_SLACK;
    },
    lands: () => {
      const hit = elementAt(point.x, point.y);
      return reaches(element, hit, surface);
    },
  });
}

/**
 * @param {string[]} keys the `key` of each keydown to come
 * @param {(focused: Element | null) => boolean} accepts
 * @param {string | null} [text] what will be inserted without keys
 */
export function expectKeys(keys, accepts, text = null) {
  const pending = [...keys];
  let ownKeyDown = false;
  /** @type {string | undefined} */
  let personsKey;
  announce({
    action: "keys",
    owns: (event) => {
      if (event instanceof InputEvent) {
        if (personsKey && personsKey === (event.data ?? personsKey)) return false;
        return ownKeyDown || Boolean(text?.includes(event.data ?? ""));
      }
      if (!(event instanceof KeyboardEvent) || event.type !== "keydown") return false;
      ownKeyDown = event.key === pending[0];
      personsKey = ownKeyDown ? undefined : event.key;
      if (ownKeyDown) pending.shift();
      return ownKeyDown;
    },
    lands: () => accepts(focusedElement()),
  });
}

/** Whether the event is Otus's own. One that would go astray is stopped. @param {Event} event */
export function claimEvent(event) {
  if (!gesture || performance.now() > gesture.expires || !gesture.owns(event)) return false;
  // A press decides for the whole click, as under a mouse; every key is checked anew.
  const decides = gesture.action === "keys" ? gesture.receipt !== "missed" : !gesture.receipt;
  const now = { version: watched.version, focused: focusedElement() };
  if (event.type === "pointerdown") atPress = now;
  // But style alone can move a target from under the pointer, and then no click comes of it.
  const isIgnored =
    event.type === "pointerup" &&
    atPress?.version === now.version &&
    atPress.focused === now.focused;
  if (decides || (isIgnored && gesture.action === "click" && gesture.receipt === "hit")) {
    const receipt = gesture.lands(event) ? "hit" : "missed";
    if (receipt !== gesture.receipt) report(receipt);
    gesture.receipt = receipt;
  }
  // A drag that ends where it began must not pass for a click, which the gate has not judged.
  if (gesture.receipt === "missed" || (gesture.action === "drag" && event.type === "click")) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "contextmenu") {
    // The page may show its own menu. The browser's would open over the person's work.
    addEventListener("contextmenu", (late) => late.preventDefault(), { once: true });
  }
  return true;
}

/** The person has stepped in: the rest of the announced keys must not mix with theirs. */
export function yieldGesture() {
  if (gesture?.action === "keys") gesture.lands = () => false;
}

export function endGesture() {
  const receipt = gesture?.receipt;
  gesture = null;
  return receipt;
}
