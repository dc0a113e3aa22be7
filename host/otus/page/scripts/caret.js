// The caret and the selection: finding a phrase in a field, and what stands around it.
import { markBaseline } from "./changes.js";
import { elementOf } from "./refs.js";
import { childrenOf, flowsInline, UNREAD_TAGS } from "./tree.js";
import { fieldTypedIn } from "./typing.js";
import { nextFrame } from "./watch.js";

/** @typedef {{node: Text, start: number}} TextPiece */

/** Whole words go first, and any white space stands for any other. @param {string} text @param {string} phrase */
function spansOfPhrase(text, phrase) {
  const escaped = phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const loose = escaped.replace(/(?<=\S)\s+(?=\S)/g, "\\s+").replaceAll(" ", "[ \\u00a0]");
  const edge = "[\\p{L}\\p{M}\\p{N}]";
  const whole = `(?!(?<=${edge})${edge})${loose}(?!(?<=${edge})${edge})`;
  for (const pattern of [whole, loose]) {
    const found = [...text.matchAll(new RegExp(pattern, "gu"))];
    if (found.length) return found.map((each) => [each.index, each.index + each[0].length]);
  }
  return [];
}

/** How often a phrase stands in a text, and what is around the first. @param {string} text @param {string} phrase */
export function aroundPhrase(text, phrase) {
  const spans = spansOfPhrase(text, phrase);
  const [start, end] = spans[0] ?? [0, 0];
  return { count: spans.length, before: text.slice(0, start), after: text.slice(end) };
}

/** The text that an element shows, and the node of each piece of it. @param {Element} element */
function piecesOfText(element) {
  let text = "";
  /** @type {TextPiece[]} */
  const pieces = [];
  /** @param {Node} node */
  const gather = (node) => {
    if (node instanceof Text) {
      pieces.push({ node, start: text.length });
      text += node.data;
    }
    if (!(node instanceof Element) || UNREAD_TAGS.has(node.localName)) return;
    const style = getComputedStyle(node);
    if (style.display === "none" || node.matches("select, textarea")) return;
    // A placeholder, which the pointer passes through.
    if (node.matches("[contenteditable=false]") && style.pointerEvents === "none") return;
    for (const child of childrenOf(node)) gather(child);
    if (!flowsInline(style) || node.localName === "br") text += "\n";
  };
  gather(element);
  return { text, pieces };
}

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
function hasOwnSelection(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/**
 * Select a phrase if it stands there once, and say how often it does.
 * @param {number | null} id of what holds it, or null for the field that is being typed in
 * @param {string} phrase
 */
export async function selectPhrase(id, phrase) {
  const holder = id ? elementOf(id) : fieldTypedIn();
  const { text, pieces } = hasOwnSelection(holder)
    ? { text: holder.value, pieces: [] }
    : piecesOfText(holder);
  const spans = spansOfPhrase(text, phrase);
  if (spans.length !== 1) return spans.length;
  const [[start, end]] = spans;
  if (id) markBaseline();
  if (hasOwnSelection(holder)) holder.setSelectionRange(start, end);
  else {
    const first = pieces.findLast((piece) => piece.start <= start) ?? pieces[0];
    const last = pieces.findLast((piece) => piece.start < end) ?? first;
    const within = (/** @type {TextPiece} */ piece, /** @type {number} */ at) =>
      Math.min(at - piece.start, piece.node.length);
    getSelection()?.setBaseAndExtent(
      first.node,
      within(first, start),
      last.node,
      within(last, end),
    );
  }
  await nextFrame(); // an editor learns of a selection by its event
  return 1;
}

/** The text on each side of the selection in the field that is being typed in. */
export async function aroundSelection() {
  await nextFrame();
  const field = fieldTypedIn();
  if (hasOwnSelection(field)) {
    const { value, selectionStart, selectionEnd } = field;
    return {
      before: value.slice(0, selectionStart ?? value.length),
      after: value.slice(selectionEnd ?? value.length),
    };
  }
  const { text, pieces } = piecesOfText(field);
  const range = selectedRangeIn(field);
  if (!range) return { before: text, after: "" };
  /** @param {Node} node @param {number} offset */
  const placeOf = (node, offset) => {
    const point = new Range();
    point.setStart(node, offset);
    const piece = pieces.find((it) => it.node === node || point.comparePoint(it.node, 0) >= 0);
    return piece ? piece.start + (piece.node === node ? offset : 0) : text.length;
  };
  return {
    before: text.slice(0, placeOf(range.startContainer, range.startOffset)),
    after: text.slice(placeOf(range.endContainer, range.endOffset)),
  };
}

/** @param {Element} field */
function selectedRangeIn(field) {
  const root = field.getRootNode();
  const shadowRoots = root instanceof ShadowRoot ? [root] : [];
  const [range] = getSelection()?.getComposedRanges({ shadowRoots }) ?? [];
  return range && field.contains(range.startContainer) ? range : null;
}

/** Whether a field has a caret to go on from. One that was never entered has none. @param {number} id */
export function hasCaret(id) {
  const field = elementOf(id);
  if (field.matches(":focus-within")) return true;
  return hasOwnSelection(field) ? Boolean(field.selectionEnd) : selectedRangeIn(field) !== null;
}

/** All that the field being typed in shows, read as `aroundSelection` reads it. */
export async function textTypedIn() {
  await nextFrame();
  const field = fieldTypedIn();
  return hasOwnSelection(field) ? field.value : piecesOfText(field).text;
}
