// The pointer's events, as clicks, double clicks, drags and selections.
import { kindOf } from "../scripts/fields.js";
import { isControl } from "../scripts/semantics.js";
import { elementAt, focusedElement } from "../scripts/tree.js";
import { modifiersOf, press } from "./clicks.js";
import { dropItem, liftItem, zoneAt } from "./drags.js";
import { noteHover } from "./hovers.js";
import { afterwards, amend, catchUp, retract, tellOf } from "./news.js";
import { noteSelection } from "./selections.js";
import { describe } from "./targets.js";
import { readTypingSoon, typedFieldOf } from "./typing.js";

const DRAG_PIXELS = 10;
const DOUBLE_MS = 500;
const [MIDDLE, RIGHT] = [1, 2];

/**
 * @type {{press: import("./clicks.js").Press, x: number, y: number, at: number, button: number,
 *   isDown: boolean, isSecond?: boolean, drag?: import("./drags.js").Drag} | null}
 */
let last = null;

/** @param {PointerEvent} event @param {Element} hit */
function isOnScrollbar(event, hit) {
  const { left, top } = hit.getBoundingClientRect();
  const scrolls = hit.scrollHeight > hit.clientHeight || hit.scrollWidth > hit.clientWidth;
  if (!scrolls || !hit.clientWidth || hit === document.documentElement) return false;
  const [x, y] = [event.clientX - left - hit.clientLeft, event.clientY - top - hit.clientTop];
  return x > hit.clientWidth || y > hit.clientHeight;
}

/** @param {MouseEvent} event */
function distanceFromPress({ clientX, clientY }) {
  return last ? Math.hypot(clientX - last.x, clientY - last.y) : Infinity;
}

/** @param {PointerEvent} event */
function onDown(event) {
  const isQuick = last && event.timeStamp - last.at < DOUBLE_MS && !last.drag && !last.isSecond;
  const isSecond = isQuick && !event.button && !last?.button && distanceFromPress(event) < 5;
  const hit = elementAt(event.clientX, event.clientY);
  // Two clicks on a button are two clicks. On anything else they are one gesture.
  if (last && isSecond && !isPressedEachTime(last.press.control)) {
    amend(last.press.id, { is_double: true });
    Object.assign(last, { isDown: true, isSecond: true });
    return;
  }
  catchUp();
  last = null;
  if (!hit || event.button > RIGHT || isOnScrollbar(event, hit)) return;
  const modifiers = modifiersOf(event);
  const opensTab = event.button === MIDDLE || modifiers.some((key) => /Control|Meta/.test(key));
  const pressed = press(hit, {
    modifiers,
    is_second: Boolean(isSecond),
    may_open_tab: opensTab,
    ...(event.button === RIGHT && { kind: "right_click", needs: "handling", checked: null }),
    ...(event.button === MIDDLE && { needs: "popup" }),
  });
  const { clientX: x, clientY: y, timeStamp: at, button } = event;
  if (pressed) last = { press: pressed, x, y, at, button, isDown: true };
}

/** @param {Element} control */
function isPressedEachTime(control) {
  return control.matches("button, summary, [role=button], [role=checkbox], [role=switch]")
    ? true
    : control.matches("input") && isControl(control) && !typedFieldOf(control);
}

/** @param {PointerEvent | DragEvent} event */
function onMove(event) {
  if (!last?.isDown || last.drag || last.button || typedFieldOf(last.press.control)) return;
  if (event.type === "dragstart" || distanceFromPress(event) > DRAG_PIXELS)
    last.drag = liftItem(last.press);
}

/** @param {PointerEvent} event */
function onUp(event) {
  if (!last?.isDown) return;
  last.isDown = false;
  const { press: pressed, drag } = last;
  const isStillOn = pressed.control.contains(elementAt(event.clientX, event.clientY));
  const hasSlipped = isStillOn && distanceFromPress(event) < 3 * DRAG_PIXELS;
  if (drag && !hasSlipped) {
    if (isSelectingText(pressed.control)) retract(pressed.id);
    else dropItem(drag, event.clientX, event.clientY);
  } else if (!last.isSecond) pressed.release();
  const field = typedFieldOf(pressed.control);
  if (field && kindOf(field) === "stepped") readTypingSoon();
  if (field) afterwards([0], () => noteSelection(typedFieldOf(focusedElement())));
}

/** @param {Element} control */
function isSelectingText(control) {
  const selection = getSelection();
  return selection?.isCollapsed === false && control.contains(selection.anchorNode);
}

/** The page's own menu stops the browser's. @param {Event} event */
function onContextMenu(event) {
  const pressed = last?.button === RIGHT && last.press;
  if (!pressed) return;
  afterwards([0], () => amend(pressed.id, { reacted: event.defaultPrevented }));
}

/** @param {DragEvent} event */
function onDrop({ clientX, clientY, dataTransfer, type }) {
  if (last?.isDown && last.drag) {
    last.isDown = false;
    dropItem(last.drag, clientX, clientY);
  } else if (type === "drop" && dataTransfer?.files.length) {
    catchUp();
    const zone = zoneAt(clientX, clientY);
    const files = [...dataTransfer.files].map((file) => file.name);
    tellOf("upload", zone, { ...describe(zone, "file"), files });
  }
}

/** A finger that scrolls, or a list that the browser opens, takes the pointer away. */
function onCancel() {
  if (!last?.isDown || last.drag) return;
  last.isDown = false;
  retract(last.press.id);
}

/** @param {PointerEvent} event */
function onOver({ clientX, clientY, buttons }) {
  const hit = !buttons && elementAt(clientX, clientY);
  if (hit) noteHover(hit);
}

export const POINTER_LISTENERS = {
  pointerdown: onDown,
  pointermove: onMove,
  pointerover: onOver,
  pointerup: onUp,
  pointercancel: onCancel,
  contextmenu: onContextMenu,
  dragstart: onMove,
  drop: onDrop,
  dragend: onDrop,
};
