// Text as it is drawn: with its lines and indentation where the page keeps them.
import { childrenOf, flowsInline, parentOf, UNREAD_TAGS, withoutInvisibles } from "./tree.js";

const WORD_GAP_PIXELS = 9;

/** The pieces of text that flow together between two blocks. */
export class TextRun {
  text = "";
  /** @type {Text | null} */
  first = null;
  /** @type {Text | null} */
  last = null;

  /** @param {Text} node @param {CSSStyleDeclaration} style its parent's @param {boolean} [struck] */
  append(node, style, struck = false) {
    let words = withoutInvisibles(node.data);
    const blank = !/\S/.test(words);
    if (!keepsSpaces(words, style)) {
      words = words.replace(/\s+/g, " ");
      if (!this.text || /\s$/.test(this.text)) words = words.trimStart();
    }
    if (struck && !blank) words = words.replace(/\S(.*\S)?/s, "~~$&~~");
    this.text += words.replaceAll("\u00a0", " ");
    if (blank) return;
    this.first ??= node;
    this.last = node;
  }

  pad() {
    if (/\S$/.test(this.text)) this.text += " ";
  }

  endLine() {
    if (this.text && !this.text.endsWith("\n")) this.text += "\n";
  }

  get words() {
    return this.text
      .replace(/~~( ?)~~/g, "$1")
      .replace(/^\s*\n/, "")
      .trimEnd();
  }
}

/** Editors that collapse spaces indent with no-break ones. @param {string} words @param {CSSStyleDeclaration} style */
function keepsSpaces(words, style) {
  if (!/^\s|\s\s|[\n\t]|\s$/.test(words)) return false;
  if (/^(preserve|break-spaces)/.test(style.getPropertyValue("white-space-collapse"))) return true;
  return words.startsWith("\u00a0") && /monospace/.test(style.fontFamily);
}

/**
 * The text of an editor or a listing, with a line for each block.
 * @param {Element} root @param {number} limit
 */
export function linesOf(root, limit) {
  const run = new TextRun();
  /** @param {Element} element */
  const gather = (element) => {
    const style = getComputedStyle(element);
    if (style.display === "none" || UNREAD_TAGS.has(element.localName)) return;
    if (element !== root && isDecoration(element, style)) return;
    if (element.localName === "br") run.text += "\n";
    const block = !flowsInline(style) && !/^(inline-|table-cell)/.test(style.display);
    if (block) run.endLine();
    const listed = element === root && isListing(root, style);
    for (const child of listed ? [...root.children].sort(byHeight) : childrenOf(element)) {
      if (listed && !child.textContent) run.text += "\n";
      else if (run.text.length > limit) return;
      else if (child instanceof Element) gather(child);
      else if (child instanceof Text && style.visibility === "visible") run.append(child, style);
    }
    if (block) run.endLine();
    else if (style.display === "table-cell") run.text += "\t";
  };
  gather(root);
  return run.words;
}

/** Lines of code in boxes of their own, as editors and terminals draw them. @param {Element} element @param {CSSStyleDeclaration} style */
export function isListing(element, style) {
  const [first, last] = [element.firstElementChild, element.lastElementChild];
  if (first === last || first?.localName !== "div" || first.className !== last?.className)
    return false;
  if (!/monospace/.test(style.fontFamily) || getComputedStyle(first).whiteSpace === "normal")
    return false;
  return !element.querySelector(
    ":scope > * > div, a[href], button, input, textarea, [contenteditable]",
  );
}

/** An editor that reuses its lines keeps them in any order. @param {Element} one @param {Element} other */
function byHeight(one, other) {
  return one.getBoundingClientRect().top - other.getBoundingClientRect().top;
}

/** What a style sheet writes into an empty cell: a tick, a line's number, a diff's sign. @param {Element} cell */
export function generatedTextOf(cell) {
  if (cell.childElementCount > 1 || cell.textContent.trim()) return "";
  const contents = [cell, ...cell.children].flatMap((each) =>
    ["::before", "::after"].map((side) => getComputedStyle(each, side).content),
  );
  const words = contents.map((content) => /^"([^"\\]{1,12})"$/.exec(content)?.[1] ?? "");
  return withoutInvisibles(words.join("")).trim();
}

/** Whether even a lone bracket counts. @param {Text} node */
export function isInCode(node) {
  const parent = parentOf(node);
  return parent !== null && /monospace/.test(getComputedStyle(parent).fontFamily);
}

/** A placeholder or line numbers: drawn in the text, but no part of it. @param {Element} element @param {CSSStyleDeclaration} style */
function isDecoration(element, style) {
  if (element.matches("[contenteditable=false]") && style.pointerEvents === "none") return true;
  if (style.userSelect !== "none" || !/^[\d\s]+$/.test(element.textContent)) return false;
  // In an editor that draws its own selection, no text can be selected.
  return getComputedStyle(parentOf(element) ?? element).userSelect !== "none";
}

/** A column of numbers that counts the lines beside it. @param {Element} element */
export function isGutter(element) {
  if (element.ariaHidden !== "true" || !/^[\d\s›⌄]+$/.test(element.textContent)) return false;
  return element.childElementCount > 0 && /monospace/.test(getComputedStyle(element).fontFamily);
}

/** Whether one text goes on where another ends, though they are in boxes of their own. @param {Text} before @param {Text} after */
export function continuesLine(before, after) {
  if (parentOf(before) === parentOf(after) && before.nextSibling?.nodeName === "BR") return false;
  const [one, other] = [boxesOfText(before).at(-1), boxesOfText(after)[0]];
  if (!one || !other || Math.abs(one.bottom - other.bottom) > one.height / 3) return false;
  return Math.abs(other.left - one.right) < WORD_GAP_PIXELS;
}

/** @type {Range | undefined} */
let measuringRange;

/** @param {Text} node */
function boxesOfText(node) {
  measuringRange ??= new Range(); // each live range slows the page's own changes
  measuringRange.selectNodeContents(node);
  return [...measuringRange.getClientRects()];
}
