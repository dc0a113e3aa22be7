// Scrolling: by pages, and through lists that draw only what shows.
import { markBaseline } from "./changes.js";
import { inView, topModal } from "./context.js";
import { describeElement } from "./outline.js";
import { elementOf, refOf } from "./refs.js";
import { placesOfText } from "./text-match.js";
import { allElements, closestWhere, isVisible, textOf } from "./tree.js";
import { nextChange, nextFrame, noteChange } from "./watch.js";

const PAGE_SHARE = 0.9; // a page less a strip, so that nothing falls between two looks
const MORE_ROWS_MS = 1000;

/** @param {Element} element @param {boolean} [sideways] */
export function canScroll(element, sideways = false) {
  const room = sideways
    ? element.scrollWidth - element.clientWidth
    : element.scrollHeight - element.clientHeight;
  if (room < 3) return false;
  if (element === document.scrollingElement) return true;
  const style = getComputedStyle(element);
  if (
    element === document.body &&
    getComputedStyle(document.documentElement).overflow === "visible"
  )
    return false;
  return /auto|scroll/.test(sideways ? style.overflowX : style.overflowY);
}

/** What scrolls in a part of the page, the largest first. @param {Node} root @param {boolean} [sideways] */
function scrollersIn(root, sideways = false) {
  const area = (/** @type {Element} */ each) =>
    each.clientWidth * each.clientHeight * (inView(each) ? 1 : 0.1);
  const scrollers = [...allElements(root)].filter(
    (each) => canScroll(each, sideways) && isVisible(each),
  );
  return scrollers.sort((a, b) => area(b) - area(a));
}

/** @param {Element | null} target @param {boolean} sideways */
function scrollerFor(target, sideways) {
  const part = target ?? topModal();
  const fits = (/** @type {Element} */ each) => canScroll(each, sideways);
  if (part) return (fits(part) ? part : scrollersIn(part, sideways)[0]) ?? closestWhere(part, fits);
  const page = document.scrollingElement;
  return page && fits(page) ? page : (scrollersIn(document, sideways)[0] ?? null);
}

/** @param {Element} scroller @param {number} pages @param {boolean} [sideways] */
function move(scroller, pages, sideways = false) {
  const position = () => (sideways ? scroller.scrollLeft : scroller.scrollTop);
  const before = position();
  const distance = pages * PAGE_SHARE * (sideways ? scroller.clientWidth : scroller.clientHeight);
  scroller.scrollBy({ [sideways ? "left" : "top"]: distance, behavior: "instant" });
  noteChange();
  return Math.round(position() - before);
}

/** Null where nothing here can scroll that way. @param {number | null} id @param {number} pages @param {boolean} sideways */
export async function scrollPages(id, pages, sideways) {
  const scroller = scrollerFor(id ? elementOf(id) : null, sideways);
  if (!scroller) return null;
  markBaseline();
  const moved = move(scroller, pages, sideways);
  await nextFrame();
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = scroller;
  const [at, end] = sideways
    ? [scrollLeft, scrollWidth - clientWidth]
    : [scrollTop, scrollHeight - clientHeight];
  return { moved: Math.abs(moved), at: Math.round(at), end };
}

/** Say whether the list moved. @param {Element} list @param {number} [pages] */
export async function scrollOnward(list, pages = 1) {
  if (!move(list, pages)) return false;
  await nextFrame();
  return true;
}

/** Bring a text to the middle of the view, if the document has it now. @param {string} text */
export async function revealText(text) {
  const place = placesOfText(text).sort((a, b) => a.fit - b.fit)[0]?.element;
  if (!place) return null;
  place.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  noteChange();
  await nextFrame();
  const shown = place.isConnected ? place : (placesOfText(text)[0]?.element ?? place);
  const line = shown.matches("a, button, [role]")
    ? describeElement(shown)
    : `text ${JSON.stringify(textOf(shown, 200))}`;
  return { id: refOf(shown), line };
}

/**
 * Page through every scroller, both ways, until the text is drawn. One that does not have it is
 * put back.
 * @param {string} text @param {number} ms
 */
export async function huntText(text, ms) {
  const deadline = performance.now() + ms;
  const scrollers = scrollersIn(document).slice(0, 6);
  scrollers.sort(
    (a, b) => Number(a === document.scrollingElement) - Number(b === document.scrollingElement),
  );
  for (const scroller of scrollers) {
    const top = scroller.scrollTop;
    const below = scroller.scrollHeight - scroller.clientHeight - top;
    const isReversed = getComputedStyle(scroller).flexDirection === "column-reverse";
    // A list that is at its end, as a chat is, has its older part above, and may never end there.
    for (const pages of top || isReversed ? (below < 3 || isReversed ? [-1, 1] : [1, -1]) : [1]) {
      scroller.scrollTo({ top, behavior: "instant" });
      while (performance.now() < deadline) {
        if (placesOfText(text).length) return revealText(text);
        if (!(await pageOn(scroller, pages))) break;
      }
    }
    scroller.scrollTo({ top, behavior: "instant" });
  }
  return null;
}

/** @param {Element} scroller @param {number} pages */
async function pageOn(scroller, pages) {
  const drawn = scroller.textContent;
  if (move(scroller, pages)) {
    await nextFrame();
    if (scroller.textContent === drawn) await nextFrame(); // many lists draw a frame late
    return true;
  }
  // At the end, a list may fetch more.
  const height = scroller.scrollHeight;
  const until = performance.now() + MORE_ROWS_MS;
  while (scroller.scrollHeight === height && performance.now() < until)
    await nextChange(until - performance.now());
  if (scroller.scrollHeight === height) return false;
  // What is added above may leave the list at its top, where no further scroll would be heard.
  if (pages < 0 && scroller.scrollTop === 0) await pageOn(scroller, 1);
  return true;
}
