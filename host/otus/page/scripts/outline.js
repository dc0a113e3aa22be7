// The accessibility view: one line for each control, heading, group and run of text.
import { LANDMARK_ROLES } from "./context.js";
import { hintsOf, nameOf, placeholderOf } from "./names.js";
import {
  fieldValue,
  isControl,
  isField,
  looksClickable,
  roleOf,
  statesOf,
  surfaceOf,
} from "./semantics.js";
import { isBackingField } from "./standins.js";
import {
  childrenOf,
  clip,
  flowsInline,
  isVisible,
  lineageOf,
  parentOf,
  squeeze,
  textOf,
  UNREAD_TAGS,
} from "./tree.js";

/**
 * @typedef {{node: Node, depth: number, text: string}} Line
 * @typedef {object} OutlineOptions
 * @property {number} budget characters, refs included
 * @property {number} [textLimit] characters of one run of text
 * @property {{top: number, bottom: number}} [band] leave out what lies above or below
 * @property {Node | null} [start] leave out what comes before this node
 * @property {Element[]} [without]
 * @property {boolean} [controlsOnly]
 */

const GROUP_ROLES = new Set([
  ...LANDMARK_ROLES,
  ..."table grid treegrid tree menu menubar tablist toolbar radiogroup group alert status".split(
    " ",
  ),
]);
const NAMED_ONLY_ROLES = new Set(["region", "group"]);
const PICTURE_TAGS = new Set("img svg canvas video audio iframe embed object".split(" "));
export const NESTED_CONTROLS =
  "a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable], " +
  "[role]:not([role=img], [role=presentation], [role=none])";
const LONG_LIST = 150;
const REF_CHARACTERS = 7;
const MAX_LISTED_OPTIONS = 12;

/** Page text is quoted, so that no page can forge a line. @param {string} text */
const quoted = (text) => JSON.stringify(text.toWellFormed());

/** @param {Element} element @param {string} [role] @param {number} [textLimit] */
export function describeElement(element, role = roleOf(element), textLimit = 200) {
  const name = nameOf(element);
  const parts = [role || element.localName];
  if (name) parts.push(quoted(name));
  const states = statesOf(element);
  if (states.length) parts.push(`[${states.join(", ")}]`);
  const value = fieldValue(element);
  if (value) parts.push(`= ${quoted(clip(value, textLimit))}`);
  else if (isField(element) && ![name, ""].includes(placeholderOf(element))) {
    parts.push(`placeholder ${quoted(clip(placeholderOf(element), 60))}`);
  }
  if (element instanceof HTMLSelectElement) parts.push(listOptions(element));
  const shown = element.hasAttribute("aria-label") && !isField(element) && isControl(element);
  const text = shown ? textOf(element, 80) : "";
  if (text && !name.includes(text)) parts.push(`shows ${quoted(text)}`);
  if (!name && !value && (isControl(element) || role === "clickable")) {
    const hint = clip(element.getAttribute("href") ?? hintsOf(element), 60);
    if (hint) parts.push(`hint ${quoted(hint)}`);
  }
  return parts.join(" ");
}

/** @param {HTMLSelectElement} select */
function listOptions(select) {
  const labels = [...select.options].slice(0, MAX_LISTED_OPTIONS).map((o) => clip(o.label, 40));
  const more = select.options.length - labels.length;
  return `options ${quoted(labels.join(" | "))}${more ? ` and ${more} more` : ""}`;
}

/** A row short enough to read as one line; others only lay out the page. @param {Element} element */
export function isDataRow(element) {
  if (element.localName !== "tr" && element.getAttribute("role") !== "row") return false;
  return !element.querySelector("table, h1, h2, h3") && (element.textContent?.length ?? 0) < 3000;
}

export class Outline {
  /** @param {OutlineOptions} options */
  constructor(options) {
    this.options = options;
    /** @type {Line[]} */
    this.lines = [];
    /** The first node that did not fit. @type {Node | null} */
    this.rest = null;
    this.spent = 0;
    this.depth = 0;
    this.run = "";
    /** @type {Node | null} */
    this.runStart = null;
    /** The row whose cells are being gathered. @type {Element | null} */
    this.row = null;
    this.muted = options.controlsOnly ?? false;
    this.start = options.start ?? null;
    /** @type {Set<Node>} */
    this.wayToStart = new Set(this.start ? lineageOf(parentOf(this.start)) : []);
  }

  /** @param {Node} root */
  read(root) {
    this.visit(root, true);
    this.flush();
    return this;
  }

  /** @param {Node} node @param {string} text */
  add(node, text) {
    if (this.rest || this.start) return;
    const cost = text.length + this.depth + REF_CHARACTERS;
    if (this.spent + cost > this.options.budget && this.lines.length) this.rest = node;
    else this.lines.push({ node, depth: this.depth, text });
    this.spent += cost;
  }

  flush() {
    const text = squeeze(this.run).replace(/( ?\|)+$/, "");
    const start = this.runStart;
    this.run = "";
    this.runStart = null;
    if (!start || !/[^\s|]/.test(text)) return;
    const opensRow = start === this.row;
    const limit = (this.options.textLimit ?? 400) * (this.row ? 2 : 1);
    const shown = opensRow ? text : text.replace(/^(\| ?)+/, "");
    const selected = opensRow && this.row?.ariaSelected === "true" ? " [selected]" : "";
    this.add(start, `${opensRow ? "row" : "text"} ${quoted(clip(shown, limit))}${selected}`);
  }

  /** @param {Node} node @param {boolean} shown */
  visit(node, shown) {
    if (node === this.start) this.start = null;
    if (this.start && !this.wayToStart.has(node)) return;
    if (node instanceof Element) this.visitElement(node);
    else if (node instanceof Text && shown && !this.muted) {
      if (!this.runStart && /\S/.test(node.data)) this.runStart = node;
      if (this.runStart) this.run += node.data;
    }
  }

  /** @param {Element} element */
  visitElement(element) {
    if (UNREAD_TAGS.has(element.localName) || this.options.without?.includes(element)) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || style.contentVisibility === "hidden") return;
    if (isFoldedAway(element, style) || this.sideOf(element)) return;
    const shown = style.visibility === "visible";
    if (shown && this.addSpecial(element, style)) return;
    const cell = this.row && element.matches("td, th, [role$=cell], [role$=header]");
    const breaks = !flowsInline(style) || element.localName === "br";
    const gap = () => (this.row || style.display.startsWith("inline-") ? this.pad() : this.flush());
    if (breaks) gap();
    this.visitChildren(element, shown);
    if (cell) this.run += " | ";
    else if (breaks) gap();
  }

  pad() {
    this.run += " ";
  }

  /** Whether the element got a line of its own. @param {Element} element @param {CSSStyleDeclaration} style */
  addSpecial(element, style) {
    const role = roleOf(element);
    if (element instanceof HTMLLabelElement && element.control)
      this.addLabel(element, element.control);
    else if (isControl(element)) {
      if (!isBackingField(element)) this.addControl(element, role);
    } else if (role === "heading" && !element.querySelector(NESTED_CONTROLS)) {
      this.flush();
      if (nameOf(element)) this.add(element, `heading ${quoted(nameOf(element))}`);
    } else if (isDataRow(element)) this.addRow(element);
    else if (GROUP_ROLES.has(role) && (!NAMED_ONLY_ROLES.has(role) || nameOf(element))) {
      this.addGroup(element, describeElement(element, role));
    } else if (role === "progressbar") this.addControl(element, role);
    else if (!this.muted && isSmallClickable(element, style)) this.addControl(element, "clickable");
    else if (PICTURE_TAGS.has(element.localName) || role === "img") return this.addPicture(element);
    else if (scrollsDown(element, style)) this.addGroup(element, "scroller");
    else return false;
    return true;
  }

  /** The control's line carries the label's text. @param {Element} label @param {Element} control */
  addLabel(label, control) {
    this.flush();
    if (!isVisible(control) && surfaceOf(control) === label)
      this.add(control, describeElement(control));
    const repeats = surfaceOf(control) !== null && nameOf(control).includes(textOf(label, 200));
    this.whileMuted(repeats, () => this.visitChildren(label, true));
    this.flush();
  }

  /** @param {Element} element @param {string} role */
  addControl(element, role) {
    this.flush();
    this.add(element, describeElement(element, role, this.options.textLimit));
    if (element instanceof HTMLSelectElement || !element.querySelector(NESTED_CONTROLS)) return;
    this.depth++;
    this.whileMuted(true, () => this.visitChildren(element, true));
    this.depth--;
  }

  /** @param {Element} element */
  addPicture(element) {
    const alone = element.matches("img, svg, [role=img]");
    if (alone && (this.muted || !nameOf(element))) return element.localName !== "svg";
    this.flush();
    this.add(element, describeElement(element, alone ? "img" : element.localName));
    return true;
  }

  /** @param {Element} row */
  addRow(row) {
    this.flush();
    const outer = this.row;
    this.row = this.runStart = row;
    this.visitChildren(row, true);
    this.flush();
    this.row = outer;
  }

  /** @param {Element} element @param {string} text */
  addGroup(element, text) {
    this.flush();
    this.add(element, text);
    this.depth++;
    this.visitChildren(element, true);
    this.flush();
    this.depth--;
    if (this.lines.at(-1)?.node === element && !nameOf(element)) this.lines.pop();
  }

  /** @param {boolean} muted @param {() => void} work */
  whileMuted(muted, work) {
    const before = this.muted;
    this.muted ||= muted;
    work();
    this.muted = before;
  }

  /** @param {Element} element @param {boolean} shown */
  visitChildren(element, shown) {
    const children = childrenOf(element);
    const long = this.options.band && children.length > LONG_LIST;
    for (const child of long ? this.nearBand([...children]) : children) {
      if (this.rest) return;
      this.visit(child, shown);
    }
  }

  /**
   * The stretch of a long list that the band can touch, found by halving. Both ends are kept
   * too, as that is where fixed bars and toasts are put.
   * @param {Node[]} children
   */
  nearBand(children) {
    /** @param {number} side */
    const firstAt = (side) => {
      let [low, high] = [0, children.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        const probe = children.slice(middle, middle + 8).find(hasBox);
        if (probe && this.sideOf(/** @type {Element} */ (probe)) < side) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    const [first, last] = [firstAt(0) - 8, firstAt(1) + 8];
    return children.filter((child, index) => {
      if (index >= first && index <= last) return true;
      return (index < 20 || index >= children.length - 20) && child instanceof Element;
    });
  }

  /** -1 above the band, 1 below it, and 0 otherwise. @param {Element} element */
  sideOf(element) {
    const band = this.options.band;
    if (!band) return 0;
    const box = element.getBoundingClientRect();
    if (!box.height) return 0;
    if (box.top > band.bottom) return 1;
    if (box.bottom >= band.top) return 0;
    const spills = box.top + element.scrollHeight >= band.top;
    return spills && getComputedStyle(element).overflowY === "visible" ? 0 : -1;
  }
}

/** @param {Node} node */
function hasBox(node) {
  return node instanceof Element && node.getBoundingClientRect().height > 0;
}

/** Closed by having no height, as accordions are. @param {Element} element @param {CSSStyleDeclaration} style */
export function isFoldedAway(element, style) {
  if (style.overflowY === "visible" || flowsInline(style) || isField(element)) return false;
  if (element === document.body || element === document.documentElement) return false;
  return element instanceof HTMLElement && (!element.offsetHeight || !element.offsetWidth);
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function scrollsDown(element, style) {
  if (element === document.scrollingElement || !/auto|scroll/.test(style.overflowY)) return false;
  return element.scrollHeight > element.clientHeight + 2;
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isSmallClickable(element, style) {
  const marked =
    style.cursor === "pointer" || element.matches("[onclick], [draggable], [tabindex]");
  if (!marked || element.matches("body, td, th, [role$=cell]") || !looksClickable(element))
    return false;
  if (element.shadowRoot || element.querySelector(`${NESTED_CONTROLS}, table, slot`)) return false;
  return (element.textContent?.length ?? 0) < 200;
}
