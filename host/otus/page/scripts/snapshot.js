// What `get_state` shows of one document, and how much of an app the document is.
import { DIALOGS, openDialogs } from "./context.js";
import { describeElement, NESTED_CONTROLS, Outline } from "./outline.js";
import { elementOf, nodeOf, refOf } from "./refs.js";
import { allRoots } from "./shadow.js";
import { closestWhere, focusedElement, isVisible, textOf } from "./tree.js";

export const LOADING_WORDS =
  /^\W*(loading|please wait|one moment|saving|searching|wird geladen|chargement|cargando)\b.{0,30}$/i;

/** Lines as the host takes them. @param {import("./outline.js").Line[]} lines */
export function withRefs(lines) {
  return lines.map(({ node, depth, text }) => [refOf(node), depth, text]);
}

/** @param {number} [screensBelow] */
export function viewportBand(screensBelow = 0) {
  return { top: 0, bottom: innerHeight * (1 + screensBelow) };
}

export function pageRoot() {
  return document.body ?? document.documentElement ?? document;
}

/** @param {{mode: string, budget: number, focus?: number, start?: number}} request */
export function snapshot({ mode, budget, focus, start }) {
  const scroller = document.scrollingElement;
  const view = {
    title: document.title,
    scrolled: Math.round(scrollY),
    height: Math.max(scroller?.scrollHeight ?? 0, innerHeight),
    viewport: [innerWidth, innerHeight],
  };
  if (start) elementOf(start);
  const from = start ? nodeOf(start) : null;
  const textLimit = mode === "auto" || mode === "min" ? 400 : Math.min(4000, budget / 3);
  if (mode === "focus") {
    const part = new Outline({ budget, textLimit, start: from }).read(focusRoot(focus));
    return { ...view, lines: withRefs(part.lines), rest: part.rest && refOf(part.rest) };
  }
  const dialogs = from ? [] : openDialogs().slice(-1);
  const first = dialogs.map((dialog) => new Outline({ budget, textLimit }).read(dialog))[0];
  const options = {
    budget: budget - (first?.spent ?? 0),
    textLimit,
    without: dialogs,
    start: from,
  };
  const { lines, rest, banded } = first?.rest
    ? { lines: [], rest: first.rest, banded: false }
    : readPage(from ? "full" : mode, options);
  const all = [...(first?.lines ?? []), ...lines];
  return { ...view, lines: withRefs(all), rest: rest && refOf(rest), banded };
}

/** @param {string} mode @param {import("./outline.js").OutlineOptions} options */
function readPage(mode, options) {
  const read = (/** @type {object} */ more) =>
    new Outline({ ...options, ...more }).read(pageRoot());
  if (mode === "min")
    return { ...read({ band: viewportBand(), controlsOnly: true }), banded: true };
  const fromTop = read({});
  if (mode === "full" || !fromTop.rest) return { ...fromTop, banded: false };
  const inView = read({ band: viewportBand() });
  const reached = new Set(fromTop.lines.map((line) => line.node));
  if (inView.lines.every((line) => reached.has(line.node))) return { ...fromTop, banded: false };
  const wider = read({ band: viewportBand(2) });
  return { ...(wider.rest ? inView : wider), banded: true };
}

/** @param {number} [id] */
function focusRoot(id) {
  if (id) return elementOf(id);
  const region = `${DIALOGS}, form, fieldset, section, main`;
  return closestWhere(focusedElement(), (each) => each.matches(region)) ?? pageRoot();
}

/** How much of a working app this document is. An empty shell has no weight. */
export function weigh() {
  const text = textOf(pageRoot(), 2000);
  const saysSomething = text !== "" && !LOADING_WORDS.test(text);
  let controls = 0;
  let pictures = 0;
  for (const root of saysSomething ? [document] : allRoots()) {
    for (const control of [...root.querySelectorAll(NESTED_CONTROLS)].slice(0, 60)) {
      if (!isVisible(control) || control.matches("[role=progressbar], [role=status]")) continue;
      controls += control.closest("nav, header, footer, [role=navigation]") ? 0.1 : 1;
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

/** The share of this viewport that each frame element takes. @param {number[]} ids */
export function frameShares(ids) {
  return ids.map((id) => {
    const owner = nodeOf(id);
    if (!(owner instanceof Element) || !isVisible(owner)) return 0;
    const { width, height } = owner.getBoundingClientRect();
    if (width < 4 || height < 4) return 0;
    return Math.min(1, (width * height) / (innerWidth * innerHeight || 1));
  });
}

/** The focused element, or the frame element in which the focus lies. */
export function focusState() {
  const element = focusedElement() ?? document.documentElement;
  const nothing = element === document.body && !document.body.isContentEditable;
  return {
    id: refOf(element),
    isFrame: element.matches("iframe, frame"),
    line: nothing ? null : describeElement(element),
  };
}

export function documentTitle() {
  return document.title;
}
