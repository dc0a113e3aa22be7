// Before input: is the target visible, enabled, still, in view, and really what lies at the point?
import { markBaseline } from "./changes.js";
import { identityOf } from "./context.js";
import { factsOf, operatedControl } from "./facts.js";
import { editableIn, fieldFacts } from "./fields.js";
import { expectPointer } from "./gesture.js";
import { hoverHostOf } from "./hover.js";
import { labelsOf, nameOf } from "./names.js";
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
 * @typedef {{x: number, y: number}} Point
 */

const RECENT_MOTION_MS = 60;
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.1],
  [0.96, 0.9],
];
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
  if (!animated && performance.now() - watched.lastMotion > RECENT_MOTION_MS) return false;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  await nextFrame();
  if (animated && place() === before) await nextFrame(); // an animation holds still for its first frame
  return place() !== before;
}

/** Whether input at `hit` goes to `element`. @param {Element} element @param {Element | null} hit */
export function reaches(element, hit) {
  if (!hit) return false;
  if (encloses(element, hit) || labelsOf(element).some((label) => encloses(label, hit)))
    return true;
  if (!isControl(element)) {
    return getComputedStyle(element).pointerEvents === "none" && encloses(hit, element);
  }
  return isField(element) && isOwnDecoration(element, hit);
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

/** @param {Element} surface @returns {Generator<Point>} */
function* pointsOn(surface) {
  let boxes = [...surface.getClientRects()].filter((box) => box.width >= 1 && box.height >= 1);
  if (!boxes.length) {
    const contents = new Range();
    contents.selectNodeContents(surface);
    boxes = [...contents.getClientRects()];
  }
  const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
  for (const [across, down] of SPOTS) {
    for (const box of boxes.slice(0, 4)) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, clientWidth || innerWidth)];
      const [top, bottom] = [
        Math.max(box.top, 0),
        Math.min(box.bottom, clientHeight || innerHeight),
      ];
      if (right - left < 1 || bottom - top < 1) continue;
      yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
}

/** A point that reaches the element, and where possible no control inside it. @param {Element} element @param {Element} surface */
function clearPoint(element, surface) {
  /** @type {{point?: Point, hit?: Element | null}} */
  let fallback = {};
  for (const point of pointsOn(surface)) {
    const hit = elementAt(point.x, point.y);
    if (!reaches(element, hit) && !encloses(surface, hit)) {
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
function dropPoint(element) {
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return pointsOn(element).next().value ?? { x: 0, y: 0 };
}

/** @param {Element} element */
function targetOf(element) {
  return { ...identityOf(element), ...recordFactsOf(element) };
}

/** @param {number} id @param {Aiming} aiming */
export async function aim(id, { action, keepScroll }) {
  const named = elementOf(id);
  if (action === "type" && named.localName === "iframe") return { frame: id };
  const select = named.localName === "option" ? named.closest("select") : null;
  const element = select ?? (action === "type" ? editableIn(named) : named);
  const about = { id: refOf(element), target: targetOf(named), field: fieldFacts(element) };
  // In mid-drag the dragged thing lies over its target, and that is no obstacle.
  if (action === "drop") return { ...about, ...factsOf(element), point: dropPoint(element) };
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
