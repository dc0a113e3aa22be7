// Telling a whole name from a piece of a longer one: "Ann Lee" is not in "Mary Ann Lee".

import { evenSpelling, isTokenEdge, undecorated } from "./text-match.js";
import { childrenOf, flowsInline, parentOf, squeeze, UNREAD_TAGS } from "./tree.js";

/** @typedef {{text: string, edges: Set<number>}} Passage `edges` are where an element begins or ends */

const MAX_PASSAGE = 4000;
const PHRASE_STARTS = /(^|[,;:.!?] |[|·•›»()[\]<>"、。「」『』]| -|(^| )'| \/) ?[#@]?$/u;
const PHRASE_ENDS = /^( ?[|·•›»()[\]<>"、。「」『』]| [-/] |[,;:.!?'*]+( |$)| ?\*?$)/u;
const FILE_NAME = /^[^@]+\.\p{L}[\p{L}\d]{0,5}$/u;
const PROSE_WORDS = 3; // around a name, before a text is a sentence and not a longer name

/** An address or a code such as "INV-7", which no word beside it makes longer. @param {string} word */
export function isReference(word) {
  if (/\s/.test(word) || FILE_NAME.test(word)) return false;
  return /.@.|^#\d+$/.test(word) || /^[A-Za-z].*([-_/]\d|\d{3})/.test(word);
}

/** Markup inside a name, such as the highlight of a search. @param {Element} element */
export function isEmphasis(element) {
  if (element.localName === "mark") return true;
  if (!element.matches("b, strong, em, i, u, span") || element.hasAttribute("role")) return false;
  const [before, after] = [element.previousSibling, element.nextSibling].map((node) =>
    node instanceof Text ? node.data : "",
  );
  const isGlued = /[\p{L}\p{N}][-._@]?$/u.test(before) || /^[-._@]?[\p{L}\p{N}]/u.test(after);
  const isStressed = element.localName !== "span" && /[\p{L}\p{N}] $/u.test(before);
  return (isGlued || isStressed) && flowsInline(getComputedStyle(element));
}

/** @param {Element} element @returns {Passage} */
function passageOf(element) {
  let text = "";
  const edges = new Set([0]);
  const breakHere = (/** @type {boolean} */ apart) => {
    if (apart && text && !text.endsWith(" ")) text += " ";
    const end = text.trimEnd().length;
    edges.add(end).add(text.length);
  };
  /** @param {Node} node */
  const gather = (node) => {
    if (node instanceof Text) {
      const words = evenSpelling(node.data).replace(/[\s\u200b\ufeff]+/g, " ");
      if (words.startsWith(" ") && edges.has(text.length)) edges.add(text.trimEnd().length + 1);
      text += !text || text.endsWith(" ") ? words.trimStart() : words;
    }
    if (!(node instanceof Element) || UNREAD_TAGS.has(node.localName)) return;
    const style = getComputedStyle(node);
    if (style.display === "none" || text.length > MAX_PASSAGE) return;
    const apart = !flowsInline(style) || node.localName === "br";
    const isEdge = apart || !isEmphasis(node);
    if (isEdge) breakHere(apart);
    if (!node.matches("select, textarea")) for (const child of childrenOf(node)) gather(child);
    if (isEdge) breakHere(apart);
  };
  gather(element);
  return { text, edges };
}

/** Each place where `wanted` stands in a text, in any case. @param {string} text @param {string} wanted */
function spansOf(text, wanted) {
  const needle = undecorated(squeeze(evenSpelling(wanted)));
  const pattern = new RegExp(needle.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
    words: found.split(" "),
    before: text.slice(Math.max(0, index - 200), index),
    after: text.slice(index + found.length, index + found.length + 200),
  }));
}

/**
 * How `wanted` stands in a passage: 0 as whole elements, 1 as a phrase, and otherwise Infinity.
 * @param {Passage} passage @param {string} wanted @param {boolean} isTitle a title is never prose
 */
function phraseRank({ text, edges }, wanted, isTitle) {
  const capital = (/** @type {string} */ word) => /^\p{Lu}/u.test(word);
  const ranks = spansOf(text, wanted).map(({ start, end, words, before, after }) => {
    if (edges.has(start) && edges.has(end)) return 0;
    const [first, last] = [words[0], words.at(-1) ?? ""];
    const inProse = !isTitle && `${before}${after}`.trim().split(/ +/).length >= PROSE_WORDS;
    const isProperName = inProse && words.every(capital);
    const begins =
      edges.has(start) ||
      PHRASE_STARTS.test(before) ||
      (isTokenEdge(text, start) && (isReference(first) || /^\d{3,}$/.test(first))) ||
      (isProperName && /(^| )\p{Ll}+ $/u.test(before));
    const ends =
      edges.has(end) ||
      PHRASE_ENDS.test(after) ||
      (isTokenEdge(text, end) && (isReference(last) || /^#?\d{3,}$/.test(last))) ||
      (isProperName && (words.length > 1 || start > 0) && /^ \p{Ll}/u.test(after));
    return begins && ends ? 1 : Infinity;
  });
  return Math.min(...ranks);
}

/** The same, for the text at a place of the page. @param {Element} place @param {string} wanted */
export function phraseRankAt(place, wanted) {
  let whole = place;
  while (isEmphasis(whole)) whole = parentOf(whole) ?? document.body;
  const isTitle = whole.closest("a, h1, h2, h3, h4, h5, h6, [role=link], [role=heading]") !== null;
  return phraseRank(passageOf(whole), wanted, isTitle);
}

/** Whether `wanted` is a phrase of a name, as "Save" is of "Save: all". @param {string} name @param {string} wanted */
export function isPhraseOf(name, wanted) {
  const text = squeeze(evenSpelling(name));
  return phraseRank({ text, edges: new Set([0, text.length]) }, wanted, true) < Infinity;
}

/** Whether a capital or a number next to `wanted` carries the name on. @param {string} name @param {string} wanted */
export function nameRunsOn(name, wanted) {
  return spansOf(squeeze(evenSpelling(name)), wanted).every(
    ({ before, after }) => /(^| )\p{Lu}\S* $/u.test(before) || /^ [\p{Lu}\d]/u.test(after),
  );
}
