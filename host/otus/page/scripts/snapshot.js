// What `get_state` shows of one document.
import { sideOfBand } from "./band.js";
import { DIALOGS, openDialogs } from "./context.js";
import { withoutIdleGroups, withRefs } from "./lines.js";
import { keyOfMenu, siteMenusOf, spellMenus } from "./menus.js";
import { describeElement, outlineOf } from "./outline.js";
import { isPdf } from "./pdf.js";
import { elementOf, nodeOf, refOf } from "./refs.js";
import { isSeen } from "./sight.js";
import { closestWhere, focusedElement, isVisible, parentOf } from "./tree.js";

/** @param {number} [screensBelow] */
export function viewportBand(screensBelow = 0) {
  return { top: 0, bottom: innerHeight * (1 + screensBelow) };
}

export function pageRoot() {
  return document.body ?? document.documentElement ?? document;
}

/** @param {{mode: string, budget: number, focus?: number, start?: number, links?: boolean, knownMenus: number[]}} request */
export function snapshot({ mode, budget, focus, start, links, knownMenus }) {
  const scroller = document.scrollingElement;
  const view = {
    title: document.title,
    scrolled: Math.round(scrollY),
    height: Math.max(scroller?.scrollHeight ?? 0, innerHeight),
    viewport: [innerWidth, innerHeight],
    menus: [],
    menuKeys: [],
  };
  if (start) elementOf(start);
  const from = start ? nodeOf(start) : null;
  const brief = mode === "auto" || mode === "min";
  const textLimit = brief ? 400 : Math.min(4000, budget / 3);
  const codeLimit = mode === "focus" ? budget * 0.8 : Math.min(4000, budget / 3);
  const options = { budget, knownMenus, textLimit, codeLimit, links, start: from, submenus: true };
  if (mode === "focus") {
    const part = outlineOf(focusRoot(focus), options);
    return { ...view, lines: withRefs(part.lines), rest: part.rest && refOf(part.rest) };
  }
  const dialogs = from ? [] : topmostParts();
  const first = dialogs.map((dialog) => outlineOf(dialog, options))[0];
  const others = {
    ...options,
    budget: budget - (first?.spent ?? 0),
    without: dialogs,
    folds: brief && !from,
  };
  const { lines, rest, banded } = first?.rest
    ? { lines: [], rest: first.rest, banded: false }
    : readPage(from ? "full" : mode, others);
  const all = [...(first?.lines ?? []), ...lines];
  spellMenus(all, knownMenus);
  const menus = siteMenusOf(all);
  const inMenus = new Set(menus.flat());
  const content = all.filter((line) => !inMenus.has(line));
  const outdented = menus.flatMap((menu) =>
    menu.map((line) => ({ ...line, depth: line.depth - menu[0].depth })),
  );
  return {
    ...view,
    lines: withRefs(brief ? withoutIdleGroups(content) : content),
    menuKeys: menus.map(([menu]) => keyOfMenu(menu)),
    menus: withRefs(outdented),
    rest: rest && refOf(rest),
    banded,
  };
}

/** The open menu that has the keyboard, or else the top dialog. */
function topmostParts() {
  const menu = closestWhere(focusedElement(), (each) => each.role === "menu");
  const floats =
    menu && !menu.ariaExpanded && /absolute|fixed/.test(getComputedStyle(menu).position);
  const dialogs = openDialogs().filter(isSeen).slice(-1);
  return floats && isVisible(menu) && !dialogs.length ? [menu] : dialogs;
}

/** @param {string} mode @param {import("./outline.js").OutlineOptions} options */
function readPage(mode, options) {
  const read = (/** @type {object} */ more) => outlineOf(pageRoot(), { ...options, ...more });
  if (mode === "min")
    return { ...read({ band: viewportBand(), controlsOnly: true }), banded: true };
  const fromTop = read({});
  if (mode === "full" || !fromTop.rest) return { ...fromTop, banded: false };
  const band = viewportBand();
  const isInBand = (/** @type {Node} */ node) =>
    !sideOfBand(node instanceof Element ? node : (parentOf(node) ?? pageRoot()), band);
  // The view alone has filled the budget.
  if ([fromTop.rest, ...fromTop.lines.map((line) => line.node)].every(isInBand))
    return { ...fromTop, banded: false };
  const inView = read({ band });
  const reached = new Set(fromTop.lines.map((line) => line.node));
  if (inView.lines.every((line) => reached.has(line.node))) return { ...fromTop, banded: false };
  const wider = inView.rest ? inView : read({ band: viewportBand(2) });
  return { ...(wider.rest ? inView : wider), banded: true };
}

/** @param {number} [id] */
function focusRoot(id) {
  if (id) return elementOf(id);
  const region = `${DIALOGS}, form, fieldset, section, main`;
  return closestWhere(focusedElement(), (each) => each.matches(region)) ?? pageRoot();
}

/** The share of this viewport that each frame element takes. @param {number[]} ids */
export function frameShares(ids) {
  return ids.map((id) => {
    const owner = nodeOf(id);
    if (isPdf()) return 0; // they are the viewer's own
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
