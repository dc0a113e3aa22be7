// The points of an element that a pointer might be put on, the likeliest first.

/** @typedef {{x: number, y: number}} Point */

const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.1],
  [0.96, 0.9],
];
const GRID_STEPS = 7;
const OUTLINE_SHARES = [0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875, 0.03, 0.97];

/** The parts of boxes that lie in the viewport. @param {DOMRect[]} boxes */
function inViewport(boxes) {
  const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
  return boxes.slice(0, 4).flatMap((box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, clientWidth || innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, clientHeight || innerHeight)];
    return right - left < 1 || bottom - top < 1
      ? []
      : new DOMRect(left, top, right - left, bottom - top);
  });
}

/** @param {DOMRect} box @param {number} across @param {number} down @returns {Point} */
export function pointIn(box, across, down) {
  return { x: box.left + box.width * across, y: box.top + box.height * down };
}

/** An area has no box of its own. @param {HTMLAreaElement} area @param {Element} image */
function boxOfArea(area, image) {
  const whole = image.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (numbers.length < 3) return whole;
  const [x, y, radius] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(
    whole.left + left,
    whole.top + top,
    Math.max(...xs) - left,
    Math.max(...ys) - top,
  );
}

/** A ring or a line has little of its box to itself. @param {Element} surface @returns {Generator<Point>} */
function* pointsAlongShapes(surface) {
  for (const shape of [surface, ...surface.querySelectorAll("*")].slice(0, 8)) {
    if (!(shape instanceof SVGGeometryElement) || !shape.checkVisibility()) continue;
    const [length, toScreen] = [shape.getTotalLength(), shape.getScreenCTM()];
    // A chart may draw each segment as one dash of a whole circle.
    const fine = Array.from({ length: 60 }, (_, index) => (index + 0.5) / 60);
    for (const share of length && toScreen ? [...OUTLINE_SHARES, ...fine] : []) {
      const { x, y } = shape
        .getPointAtLength(length * share)
        .matrixTransform(toScreen ?? undefined);
      if (x >= 0 && y >= 0 && x < innerWidth && y < innerHeight) yield { x, y };
    }
  }
}

/** @param {Element} surface @param {Element} [element] what the surface is drawn for @returns {Generator<Point>} */
export function* pointsOn(surface, element = surface) {
  let boxes = [...surface.getClientRects()].filter((box) => box.width >= 1 && box.height >= 1);
  if (element instanceof HTMLAreaElement) boxes = [boxOfArea(element, surface)];
  if (!boxes.length) {
    const contents = new Range();
    contents.selectNodeContents(surface);
    boxes = [...contents.getClientRects()];
  }
  // An empty element may draw an icon that floats in its parent.
  if (
    !boxes.some((box) => box.width >= 1) &&
    getComputedStyle(surface, "::before").content !== "none"
  )
    boxes = [...(surface.parentElement?.getClientRects() ?? [])];
  const shown = inViewport(boxes);
  for (const [across, down] of SPOTS) for (const box of shown) yield pointIn(box, across, down);
  if (!(element instanceof SVGElement || element instanceof HTMLAreaElement)) return;
  for (let index = 0; shown.length && index < GRID_STEPS ** 2; index++) {
    const [across, down] = [index % GRID_STEPS, Math.floor(index / GRID_STEPS)];
    yield pointIn(shown[0], (across + 0.5) / GRID_STEPS, (down + 0.5) / GRID_STEPS);
  }
  yield* pointsAlongShapes(surface);
}
