// What is laid out and yet not seen, and what the pointer would bring to light.
import { inView } from "./context.js";
import { isFoldedAway } from "./outline.js";
import { closestWhere, isVisible } from "./tree.js";

const PART_NAMES = "h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, label";
const FAR_PIXELS = 900;
const MAX_PANEL_CANDIDATES = 100;
const MAX_HOVER_RULES = 400;

/** @type {WeakMap<Node, {stamp: string, selectors: string[], complete: boolean}>} */
const hoverRulesByRoot = new WeakMap();

/** Whether it has no opacity, and is not about to fade in. @param {Element} element @param {CSSStyleDeclaration} style */
export function isTransparent(element, style) {
  if (style.opacity !== "0") return false;
  if (element.getAnimations().some((each) => each.playState === "running")) return false;
  // Long pages fade each part in as it is scrolled to.
  const inFlow = /static|relative/.test(style.position) && style.pointerEvents !== "none";
  const animated = style.transitionDuration !== "0s" || style.transform !== "none";
  return !(inFlow && animated && !inView(element));
}

/** Whether nothing above it is transparent. @param {Element} element */
export function isSeen(element) {
  if (element.checkVisibility({ opacityProperty: true })) return true;
  return !closestWhere(element, (each) => isTransparent(each, getComputedStyle(each)));
}

/** Put where no scrolling leads, or clipped to a dot. @param {Element} element @param {CSSStyleDeclaration} style */
export function isOffstage(element, style) {
  const position = style.position;
  if (position === "static" || position === "sticky") return false;
  const box = element.getBoundingClientRect();
  const isAway =
    (position === "fixed" && box.width > 0 && (box.right <= 0 || box.left >= innerWidth)) ||
    (box.right <= 0 && Number.parseFloat(style.left) < -FAR_PIXELS) ||
    (box.bottom <= 0 && Number.parseFloat(style.top) < -FAR_PIXELS);
  if (isAway) return !holdsPanelInView(element);
  if (position === "relative") return false;
  if (/^rect\([01]px, [01]px, [01]px/.test(style.clip)) return true;
  return box.width <= 1 && box.height <= 1 && style.overflowY !== "visible";
}

/** A fixed panel lies where it likes, wherever its holder is. @param {Element} holder */
function holdsPanelInView(holder) {
  const parts = [...holder.querySelectorAll("div")].slice(0, MAX_PANEL_CANDIDATES);
  return [...parts, ...holder.querySelectorAll("aside, section")].some((part) => {
    if (getComputedStyle(part).position !== "fixed") return false;
    const { top, right, bottom, left } = part.getBoundingClientRect();
    return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
  });
}

/** Whether a person could see it by scrolling at most. @param {Element} element */
export function isInSight(element) {
  const hides = (/** @type {Element} */ each) => {
    const style = getComputedStyle(each);
    // A title for screen readers is the name of a part that does show.
    const parked = !each.matches(PART_NAMES) && isOffstage(each, style);
    return parked || isTransparent(each, style) || isFoldedAway(each, style);
  };
  return isVisible(element) && !closestWhere(element, hides);
}

/** Whether the page's style sheets show it under the pointer. @param {Element} element */
export function showsOnHover(element) {
  const { selectors, complete } = hoverRulesOf(element);
  if (selectors.some((selector) => element.matches(selector))) return true;
  // A sheet of another origin cannot be read. Room that is kept free is the next best sign.
  return !complete && getComputedStyle(element).display !== "none";
}

/** @param {Element} element */
function hoverRulesOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
  const lists = sheets.map(rulesOfSheet);
  const stamp = lists.map((rules) => rules?.length).join();
  let known = hoverRulesByRoot.get(root);
  if (known?.stamp !== stamp) {
    const found = lists.flatMap((rules) => [...revealingSelectors(rules ?? [], "")]);
    const selectors = found.slice(0, MAX_HOVER_RULES).map(asIfHovered);
    known = { stamp, selectors, complete: !lists.includes(null) };
    hoverRulesByRoot.set(root, known);
  }
  return known;
}

/** `:is` forgives what it cannot parse. @param {string} selector */
function asIfHovered(selector) {
  return `:is(${selector.replace(/(?<!\\):hover\b/g, ":where(*)")})`;
}

/** @param {CSSStyleSheet | null} sheet */
function rulesOfSheet(sheet) {
  try {
    return sheet?.cssRules ?? null;
  } catch {
    return null; // of another origin
  }
}

/** @param {Iterable<CSSRule>} rules @param {string} outer @returns {Generator<string>} */
function* revealingSelectors(rules, outer) {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule) {
      yield* revealingSelectors(rulesOfSheet(rule.styleSheet) ?? [], outer);
    } else if (rule instanceof CSSStyleRule) {
      const selector = rule.selectorText.replaceAll("&", `:is(${outer})`);
      if (selector.includes(":hover") && reveals(rule.style)) yield selector;
      if (rule.cssRules.length) yield* revealingSelectors(rule.cssRules, selector);
    } else if (rule instanceof CSSNestedDeclarations) {
      if (outer.includes(":hover") && reveals(rule.style)) yield outer;
    } else if (rule instanceof CSSGroupingRule) {
      if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
      yield* revealingSelectors(rule.cssRules, outer);
    }
  }
}

/** @param {CSSStyleDeclaration} declared */
function reveals({ display, visibility, opacity, position, left, top }) {
  if (visibility === "visible" || !["", "none"].includes(display)) return true;
  return !["", "0"].includes(opacity) || Boolean(position || left || top);
}
