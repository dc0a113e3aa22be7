// How much of an app a document is, and the signs that it has not drawn its content yet.
import { inView } from "./context.js";
import { isPdf } from "./pdf.js";
import { quietSinceGrowth } from "./sampling.js";
import { NESTED_CONTROLS } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { isInSight } from "./sight.js";
import { pageRoot } from "./snapshot.js";
import { isVisible, lineageOf, textOf } from "./tree.js";
import { pageTimers, queryWatched, watched } from "./watch.js";

export const LOADING_WORDS =
  /^\W*(loading|please wait|one moment|saving|searching|wird geladen|chargement|cargando)\b.{0,30}$/i;
const SITE_PARTS = "nav, header, footer, [role=navigation], [role=banner], [role=contentinfo]";
const SKELETONS = "[class*=skeleton i], [class*=shimmer i]";
const PDF_WEIGHT = 15; // about that of a small app
const DRAWN_ELEMENTS = 20_000; // a page this large has its content, and is slow to scan
const MAX_SCANNED_TEXTS = 1500;
const SPINNER_PIXELS = [14, 160];

/** When each sign was first seen. One that never goes is waited for only once. @type {WeakMap<Element, number>} */
const signsSeenAt = new WeakMap();
let weighed = { weight: 0, version: 0 };

/** The document's weight and size, and the freshest sign that it is loading. */
export function readiness() {
  const weight = isPdf() ? PDF_WEIGHT : currentWeight();
  const now = performance.now();
  const elements = document.getElementsByTagName("*").length;
  const signs = (weight ? loadingSigns(elements > DRAWN_ELEMENTS) : []).map(
    ({ element, ...sign }) => {
      if (!signsSeenAt.has(element)) signsSeenAt.set(element, now);
      return { ...sign, seconds: (now - (signsSeenAt.get(element) ?? now)) / 1000 };
    },
  );
  return { weight, signs, pdf: isPdf(), elements, may_draw: !weight && mayDraw() };
}

/** Whether an empty document has anything that could fill it later. */
function mayDraw() {
  const later = "script[src], script[type=module], meta[http-equiv=refresh i]";
  return document.querySelector(later) !== null || pageTimers() > 0;
}

/** Whether the document has just grown, or shows any sign of loading. @param {number} ms */
export function isStirring(ms) {
  const { weight, signs, may_draw } = readiness();
  const isShell = window === top ? !weight : may_draw; // many a page keeps a blank frame
  return quietSinceGrowth(ms) !== null || isShell || signs.length > 0;
}

/** An empty one is weighed each time, since style alone may show its content. */
function currentWeight() {
  if (!weighed.weight || weighed.version !== watched.version)
    weighed = { weight: weigh(), version: watched.version };
  return weighed.weight;
}

/** How much of a working app this document is. An empty shell has no weight. */
function weigh() {
  const text = textOf(pageRoot(), 2000);
  const saysSomething = text !== "" && !LOADING_WORDS.test(text);
  let controls = 0;
  let pictures = 0;
  for (const root of saysSomething ? [document] : allRoots()) {
    for (const control of firstOf(root.querySelectorAll(NESTED_CONTROLS), 60)) {
      if (!isVisible(control) || control.matches("[role=progressbar], [role=status]")) continue;
      controls += control.closest(SITE_PARTS) ? 0.1 : 1;
    }
    for (const picture of root.querySelectorAll("canvas, video, img, svg, embed")) {
      if (pictures < 5 && picture.clientWidth > 120) pictures++;
    }
  }
  if (!saysSomething && !controls && !pictures) return 0;
  const landmarks = document.querySelector("main, [role=main], form, table, [role=grid]") ? 8 : 0;
  const notice = text.length < 1200 && /cookie|consent|advertisement|sponsored/i.test(text);
  const content = 1 + Math.min(controls, 15) + landmarks + text.length / 300 + pictures;
  return content * (notice ? 0.2 : 1);
}

/** @param {ArrayLike<Element>} list @param {number} count @returns {Element[]} */
function firstOf(list, count) {
  return Array.prototype.slice.call(list, 0, count);
}

/** A stated sign is the page's own word. A guessed one can be an ornament. @param {boolean} large */
function loadingSigns(large) {
  const busy = queryWatched("[aria-busy=true]").findLast(
    (each) => !each.matches("button") && isVisible(each),
  );
  const skeleton = (large ? [] : queryWatched(SKELETONS))
    .slice(0, 50)
    .find((each) => isBlank(each) && isInViewport(each));
  return [
    {
      what: "a region marked as busy",
      kind: busy && inView(busy) ? "stated" : "guessed",
      element: busy,
    },
    { what: "a skeleton", kind: "stated", element: skeleton },
    { what: "a splash screen", kind: "blocking", element: splashScreen() },
    { what: "a spinner", kind: "guessed", element: movingPlaceholder() },
    { what: "a loading message", kind: "guessed", element: large ? null : loadingMessage() },
    { what: "an empty main part", kind: "guessed", element: large ? null : emptyMain() },
    {
      what: "only its menus",
      kind: "guessed",
      element: !large && showsOnlyMenus() ? pageRoot() : null,
    },
  ].flatMap(({ element, ...sign }) => (element ? [{ ...sign, element }] : []));
}

/** @param {Element} element */
function isBlank(element) {
  return !element.textContent.trim() && !element.querySelector("img, input, canvas, video, iframe");
}

/** @param {Element} element */
function isInViewport(element) {
  return inView(element) && element.getBoundingClientRect().height > 3 && isInSight(element);
}

/** A sheet over the whole viewport, in which something moves and nothing can be used. */
function splashScreen() {
  const top = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  return [...lineageOf(top)].find((each) => {
    const { width, height } = each.getBoundingClientRect();
    if (width < innerWidth * 0.95 || height < innerHeight * 0.95) return false;
    if (!/fixed|absolute/.test(getComputedStyle(each).position)) return false;
    if (each.querySelector("a[href], button, input, canvas, video, iframe")) return false;
    const words = textOf(each, 60);
    return (
      LOADING_WORDS.test(words) ||
      (words.length < 40 && each.getAnimations({ subtree: true }).some(isEndless))
    );
  });
}

/** @param {Animation} animation */
function isEndless({ effect, playState }) {
  return playState === "running" && effect?.getTiming().iterations === Infinity;
}

/** Something blank that turns, or several blank bars that pulse. */
function movingPlaceholder() {
  const bars = [];
  for (const { effect } of document.getAnimations().filter(isEndless).slice(0, 30)) {
    if (!(effect instanceof KeyframeEffect) || !effect.target) continue;
    const { target } = effect;
    if (!isBlank(target) || !isInViewport(target)) continue;
    const { width, height } = target.getBoundingClientRect();
    const turns = effect
      .getKeyframes()
      .some((frame) => frame.rotate || /rotate/.test(`${frame.transform}`));
    if (turns && height >= SPINNER_PIXELS[0] && height <= SPINNER_PIXELS[1]) return target;
    if (width > 3 * height) bars.push(target);
  }
  return bars.length > 1 ? bars[0] : null;
}

function loadingMessage() {
  const walker = document.createTreeWalker(pageRoot(), NodeFilter.SHOW_TEXT);
  for (let scanned = 0; scanned < MAX_SCANNED_TEXTS && walker.nextNode(); scanned++) {
    const { nodeValue, parentElement } = walker.currentNode;
    if (!nodeValue || nodeValue.length > 120 || !/(…|\.\.\.)\s*$/.test(nodeValue)) continue;
    if (LOADING_WORDS.test(nodeValue.trim()) && parentElement && isInViewport(parentElement))
      return parentElement;
  }
  return null;
}

function showsOnlyMenus() {
  if (!document.scripts.length || !document.querySelector(SITE_PARTS)) return false;
  if (textOf(pageRoot(), 2, (part) => part.matches(SITE_PARTS))) return false;
  const things = document.querySelectorAll("input, button, canvas, video, img, iframe, embed");
  return !firstOf(things, 100).some((each) => !each.closest(SITE_PARTS) && isVisible(each));
}

function emptyMain() {
  const main = document.scripts.length ? document.querySelector("main, [role=main]") : null;
  if (!main || !isVisible(main) || textOf(main, 2)) return null;
  const things = main.querySelectorAll(
    "input, textarea, button, canvas, video, img, svg, iframe, embed",
  );
  return firstOf(things, 100).some(isVisible) ? null : main;
}
