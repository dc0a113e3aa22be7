// Sliders that the page draws: what one says of its value, and the numbers that may show it.
import { distanceBetween } from "./popups.js";
import { nodeOf } from "./refs.js";
import { allElements, childrenOf, isVisible, lineageOf } from "./tree.js";
import { nextTask } from "./watch.js";

const THICKEST_TRACK = 32; // pixels
const READOUT_DEPTH = 5;
const MAX_READOUT_ELEMENTS = 400;
const SHOWN_NUMBER = /(?<![\d\p{L}])[-−]?\d(?:[\d.,]*\d)?/gu;

/** One with no role: it takes the focus, and is placed by a percentage along a thin track. @param {Element} element */
export function isSliderHandle(element) {
  if (!(element instanceof HTMLElement) || element.getAttribute("tabindex") !== "0") return false;
  const { left, bottom, top } = element.style;
  const track = element.parentElement;
  if (!track || ![left, bottom, top].some((place) => place.endsWith("%"))) return false;
  const [thickness, length] = [track.offsetWidth, track.offsetHeight].sort((a, b) => a - b);
  return (
    thickness <= THICKEST_TRACK && length > 2 * thickness && !/\p{L}/u.test(element.textContent)
  );
}

/** @param {number} id */
export async function sliderState(id) {
  await nextTask();
  const slider = nodeOf(id);
  if (!(slider instanceof Element)) return null;
  const [now, least, most] = ["now", "min", "max"].map((name) =>
    slider.getAttribute(`aria-value${name}`),
  );
  if (now !== null) return { least, most, stated: true, numbers: [{ text: now, distance: 0 }] };
  return { least, most, stated: false, numbers: numbersNear(slider) };
}

/** In the order of the page, so that each keeps its place as the slider moves. @param {Element} slider */
function numbersNear(slider) {
  const boxes = [...lineageOf(slider)].slice(0, READOUT_DEPTH);
  const isSmall = (/** @type {Element} */ box) =>
    box.querySelectorAll("*").length <= MAX_READOUT_ELEMENTS;
  return [...allElements(boxes.findLast(isSmall) ?? slider)]
    .filter(isVisible)
    .flatMap((element) => {
      const texts = [...childrenOf(element)].filter((node) => node instanceof Text);
      const words =
        element instanceof HTMLInputElement ? element.value : texts.map((it) => it.data).join("");
      const distance = distanceBetween(element, boxes[1]);
      return (words.match(SHOWN_NUMBER) ?? []).map((text) => ({ text, distance }));
    });
}
