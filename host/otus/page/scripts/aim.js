// Before input: is the target visible, enabled, still, in view, and really what lies at the point?
import { markBaseline } from "./changes.js";
import { identityOf } from "./context.js";
import { dropPoint, gripOf, isNativelyDraggable } from "./dragging.js";
import { factsOf, operatedControl } from "./facts.js";
import { editableIn, fieldFacts } from "./fields.js";
import { placeAmongTwins } from "./find.js";
import { expectPointer } from "./gesture.js";
import { hoverHostOf } from "./hover.js";
import { labelsOf, nameOf } from "./names.js";
import { pointsOn } from "./points.js";
import { recordFactsOf } from "./record-keys.js";
import { recordOf } from "./records.js";
import { elementOf, nodeOf, refOf } from "./refs.js";
import { isControl, isDisabled, isField, roleOf, surfaceOf } from "./semantics.js";
import { closestWhere, elementAt, encloses, lineageOf, textOf } from "./tree.js";
import { nextFrame, noteChange, watched } from "./watch.js";

/**
 * @typedef {object} Aiming
 * @property {"click" | "hover" | "drag" | "drop" | "wheel" | "type" | "look"} action
 * @property {boolean} [keepScroll]
 * @property {boolean} [countsTwins]
 * @property {import("./dragging.js").Dropping} [dropping]
 * @typedef {import("./points.js").Point} Point
 */

const RECENT_MOTION_MS = 60;
const SLOW_FRAME_MS = 250;
const MAX_REST_MS = 600;
/** @type {(ScrollLogicalPosition | null)[]} */
const ALIGNMENTS = [null, "center", "end", "start"];

/** Compares two frames, but only on evidence that something moves. @param {Element} element */
async function isMoving(element) {
  const animated = document.getAnimations().some(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target)
      return false;
    const shifts = effect
      .getKeyframes()
      .some((frame) =>
        Object.keys(frame).some((name) =>
          /transform|translate|scale|left|right|top|bottom|margin|height|width/i.test(name),
        ),
      );
    return shifts && effect.getTiming().iterations !== Infinity && encloses(effect.target, element);
  });
  const isSteady = watched.motionGap < SLOW_FRAME_MS;
  const recent = isSteady ? SLOW_FRAME_MS : RECENT_MOTION_MS;
  if (!animated && performance.now() - watched.lastMotion > recent) return false;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  await nextFrame(isSteady ? SLOW_FRAME_MS : undefined);
  if (animated && place() === before) await nextFrame(); // an animation holds still for its first frame
  return place() !== before;
}

/** Wait, for a while, until an element has come to rest. @param {number} id */
export async function nextRest(id) {
  await nextFrame();
  const until = performance.now() + MAX_REST_MS;
  const node = nodeOf(id);
  while (node instanceof Element && performance.now() < until && (await isMoving(node)));
}

/**
 * Whether input at `hit` goes to `element`.
 * @param {Element} element @param {Element | null} hit @param {Element} surface
 */
export function reaches(element, hit, surface) {
  if (!hit) return false;
  if (element instanceof HTMLAreaElement) return hit === element;
  if (encloses(surface, hit) || isOneShape(element, hit) || isFileFieldOver(element, hit))
    return true;
  if (encloses(element, hit) || labelsOf(element).some((label) => encloses(label, hit)))
    return true;
  if (!isControl(element)) {
    return isInert(element) && encloses(hit, element);
  }
  return isField(element) && isOwnDecoration(element, hit);
}

/** A shape and the label on it, of which either may take the pointer. @param {Element} element @param {Element} hit */
function isOneShape(element, hit) {
  const group = [...lineageOf(element)].slice(1, 6).find((each) => encloses(each, hit));
  if (
    !group ||
    closestWhere(hit, (each) => isControl(each) && !encloses(each, element) && !isInert(element))
  )
    return false;
  const [own, other] = [element, hit].map((each) => each.getBoundingClientRect());
  const holds = (/** @type {DOMRect} */ a, /** @type {DOMRect} */ b) =>
    a.left <= b.left + 2 &&
    a.top <= b.top + 2 &&
    a.right >= b.right - 2 &&
    a.bottom >= b.bottom - 2;
  if (isInert(element)) {
    // The label lets the pointer through, to a shape that is drawn before it.
    const isBelow = hit.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
    return !isControl(element) && Boolean(isBelow) && holds(other, own) && group !== document.body;
  }
  const isNode = group instanceof SVGGElement && holds(own, other) && !hit.matches("g, svg");
  const isLabel = textOf(hit, 200) !== "" && textOf(hit, 200) === nameOf(element);
  return isLabel ? group !== document.body : isNode && textOf(hit, 2) !== "";
}

/** @param {Element} element */
function isInert(element) {
  return getComputedStyle(element).pointerEvents === "none";
}

/** A see-through file field that is laid over its button. @param {Element} element @param {Element} hit */
function isFileFieldOver(element, hit) {
  if (!hit.matches("input[type=file]") || Number(getComputedStyle(hit).opacity) > 0.1) return false;
  return [...lineageOf(element)]
    .slice(1, 4)
    .some((each) => each !== document.body && encloses(each, hit));
}

/** A placeholder or a drawn box that a widget lays over its own field. @param {Element} field @param {Element} hit */
function isOwnDecoration(field, hit) {
  const widget = [...lineageOf(field)].slice(1, 4).find((each) => encloses(each, hit));
  if (!widget || closestWhere(hit, (each) => isControl(each) && !encloses(each, field)))
    return false;
  const limit = Math.max(2.5 * field.getBoundingClientRect().height, 64);
  return (
    widget !== document.body &&
    widget.getBoundingClientRect().height <= limit &&
    hit.getBoundingClientRect().height <= limit
  );
}

/** A point that reaches the element, and where possible no control inside it. @param {Element} element @param {Element} surface */
function clearPoint(element, surface) {
  /** @type {{point?: Point, hit?: Element | null}} */
  let fallback = {};
  for (const point of pointsOn(surface, element)) {
    const hit = elementAt(point.x, point.y);
    if (!reaches(element, hit, surface)) {
      fallback.hit ??= hit;
      continue;
    }
    const inner = closestWhere(hit, (each) => each === surface || isControl(each));
    if (!inner || inner === surface || inner === element) return { point, hit };
    if (!fallback.point) fallback = { point, hit };
  }
  return fallback;
}

/** @param {Element | null | undefined} hit */
function describeCover(hit) {
  if (!hit) return "";
  const layer = closestWhere(hit, (each) =>
    /fixed|absolute|sticky/.test(getComputedStyle(each).position),
  );
  const cover = closestWhere(hit, isControl) ?? layer ?? hit;
  const words = nameOf(cover) || textOf(cover, 100);
  const shown = words || (cover.nextElementSibling && textOf(cover.nextElementSibling, 100)) || "";
  return `${roleOf(cover) || cover.localName} ${JSON.stringify(shown.slice(0, 100))}`;
}

/** @param {Element} element */
function targetOf(element) {
  return { ...identityOf(element), ...recordFactsOf(element) };
}

/** @param {number} id @param {Aiming} aiming */
export async function aim(id, { action, keepScroll, dropping, countsTwins }) {
  const named = elementOf(id);
  if (action === "type" && named.localName === "iframe") return { frame: id };
  const select = named.localName === "option" ? named.closest("select") : null;
  const standsFor = { type: editableIn, drag: gripOf };
  const element =
    select ?? (action === "type" || action === "drag" ? standsFor[action](named) : named);
  const target = { ...targetOf(named), ...(countsTwins && placeAmongTwins(refOf(element))) };
  const about = { id: refOf(element), target, field: fieldFacts(element) };
  // In mid-drag the dragged thing lies over its target, and that is no obstacle.
  if (action === "drop")
    return { ...about, ...factsOf(element), point: dropPoint(element, dropping ?? {}) };
  if (action === "look") return { ...about, ...factsOf(element) };
  const surface = surfaceOf(element);
  const hover = () => {
    const host = hoverHostOf(element);
    return host && refOf(host);
  };
  if (!surface) return { ...about, obstacle: "hidden", hover: hover() };
  if (action !== "hover" && action !== "wheel" && (isDisabled(element) || isDisabled(named)))
    return { ...about, obstacle: "disabled" };
  if (await isMoving(surface)) return { ...about, obstacle: "moving" };
  /** @type {Element | null | undefined} */
  let cover;
  for (const block of keepScroll ? [null] : ALIGNMENTS) {
    if (block) {
      surface.scrollIntoView({
        block,
        inline: block === "center" ? "nearest" : "center",
        behavior: "instant",
      });
      noteChange();
    }
    const { point, hit } = clearPoint(element, surface);
    cover ??= hit;
    if (!point || !hit) continue;
    markBaseline();
    const control = action === "type" ? element : operatedControl(hit, element);
    if (action !== "type") expectPointer(element, surface, point, action);
    return {
      ...about,
      ...factsOf(control),
      point,
      native: action === "drag" && isNativelyDraggable(element),
      option: select && /** @type {HTMLOptionElement} */ (named).index,
    };
  }
  // What a row lays over its own actions may give way to the pointer.
  const mayYield = !cover || encloses(cover, element) || recordOf(element)?.contains(cover);
  const obstacle = cover ? "covered" : "hidden";
  return { ...about, obstacle, cover: describeCover(cover), hover: mayYield ? hover() : null };
}

/** Aim at whatever lies at a point. For a frame, give the point inside it. @param {Point} point @param {Aiming} aiming */
export function aimAt(point, { action }) {
  const hit = elementAt(point.x, point.y);
  if (!hit) return null;
  if (hit.matches("iframe, frame")) {
    const { left, top, scaleX, scaleY } = contentBoxOf(hit);
    return {
      frame: refOf(hit),
      point: { x: (point.x - left) / scaleX, y: (point.y - top) / scaleY },
    };
  }
  const control = operatedControl(hit, hit);
  const about = { id: refOf(control), target: targetOf(control), field: fieldFacts(control) };
  if (action === "click" && isDisabled(control)) return { ...about, obstacle: "disabled" };
  markBaseline();
  expectPointer(control, hit, point, action);
  return { ...about, ...factsOf(control), point };
}

/** @param {Element} owner */
function contentBoxOf(owner) {
  const box = owner.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (owner);
  const style = getComputedStyle(owner);
  const [scaleX, scaleY] = [box.width / offsetWidth || 1, box.height / offsetHeight || 1];
  const left = box.left + (owner.clientLeft + Number.parseFloat(style.paddingLeft)) * scaleX;
  const top = box.top + (owner.clientTop + Number.parseFloat(style.paddingTop)) * scaleY;
  return { left, top, scaleX, scaleY };
}

/**
 * Carry a point of a child frame into this one, scrolling it into view, and check that nothing
 * here lies over it.
 * @param {number} ownerId @param {Point} inner @param {boolean} keepScroll
 */
export async function passPoint(ownerId, inner, keepScroll) {
  const owner = nodeOf(ownerId);
  if (!(owner instanceof Element) || !surfaceOf(owner)) return { obstacle: "hidden" };
  if (await isMoving(owner)) return { obstacle: "moving" };
  const here = () => {
    const { left, top, scaleX, scaleY } = contentBoxOf(owner);
    return { x: left + inner.x * scaleX, y: top + inner.y * scaleY };
  };
  const hitHere = () => elementAt(here().x, here().y);
  for (const scroller of keepScroll ? [] : [...lineageOf(owner)].slice(1)) {
    if (hitHere() === owner) break;
    const whole = scroller === document.scrollingElement;
    const box = whole
      ? new DOMRect(0, 0, innerWidth, innerHeight)
      : scroller.getBoundingClientRect();
    const { x, y } = here();
    const left = x < box.left || x > box.right ? x - box.left - box.width / 2 : 0;
    scroller.scrollBy({ left, top: y - box.top - box.height / 2, behavior: "instant" });
  }
  const hit = hitHere();
  if (hit === owner) return { point: here() };
  return { obstacle: hit ? "covered" : "hidden", cover: describeCover(hit) };
}
