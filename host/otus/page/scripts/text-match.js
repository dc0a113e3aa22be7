// Matching what a caller wrote against what the page says.
import { allRoots } from "./shadow.js";
import { isVisible, lineageOf, parentOf, squeeze, textOf, UNREAD_TAGS } from "./tree.js";

/** How well a text fits: lower is better. */
export const FIT = { exact: 0, same: 1, begins: 2, contains: 3, none: 9 };

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u;
const UNSPACED_SCRIPT =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const JOINT = /^(?:[\p{L}\p{N}\p{M}][-._@/\\+]+[\p{L}\p{N}]|\d[,:']\d)/u;
const NEGATION = /\b(don't|do not|not|no|never|without) $/;
const MAX_PLACES = 3000;
/** @type {Intl.Segmenter | undefined} */
let wordSegmenter;

/** One spelling for each quote, dash and width of letter. @param {string} text */
export function evenSpelling(text) {
  if (!/[^ -~]/.test(text)) return text;
  const even = text.normalize("NFKC").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  return even
    .replace(/[‐‑–—]/g, "-")
    .replace(/[\u00ad\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, "");
}

/** @param {string} text */
export function fold(text) {
  if (!/[^ -~]| {2}/.test(text)) return text.trim().toLowerCase();
  return squeeze(evenSpelling(text)).toLowerCase();
}

/** Without the marks that decorate a label: "E-mail: *", "→ Next", but not ".env". @param {string} text */
export function undecorated(text) {
  const start = text.replace(/^(?:(?!(?<!\.)[._][\p{L}\p{N}])[^\p{L}\p{N}$€£+-])+/u, "");
  return start.replace(/(?:[^\p{L}\p{N}\p{M}%+#)]\ufe0f?)+$/u, "") || text;
}

/** Whether no word runs across a place in a text. @param {string} text @param {number} at */
export function isWordEdge(text, at) {
  const [before, after] = [text[at - 1] ?? "", text[at] ?? ""];
  if (!WORD_CHARACTER.test(before) || !WORD_CHARACTER.test(after)) return true;
  if (!UNSPACED_SCRIPT.test(before + after)) return false;
  wordSegmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return wordSegmenter.segment(text).containing(at)?.index === at;
}

/** A script without spaces may be searched for any run of its letters. @param {string} text @param {number} at */
export function isPartEdge(text, at) {
  const around = text.slice(Math.max(at - 1, 0), at + 1);
  return UNSPACED_SCRIPT.test(around) ? !/\p{M}/u.test(text[at] ?? "") : isWordEdge(text, at);
}

/**
 * Whether no word, address, file name or number, such as "a.b@c" or "1,042", runs across a place.
 * @param {string} text @param {number} at
 */
export function isTokenEdge(text, at) {
  const near = (/** @type {number} */ from) => from >= 0 && JOINT.test(text.slice(from, from + 5));
  return isWordEdge(text, at) && !near(at - 1) && !near(at - 2);
}

/**
 * Where `needle` stands in `text` as whole words, or -1.
 * @param {string} text @param {string} needle @param {typeof isWordEdge} [isEdge]
 */
export function indexOfWords(text, needle, isEdge = isWordEdge) {
  for (let at = text.indexOf(needle); at >= 0 && needle; at = text.indexOf(needle, at + 1)) {
    if (isEdge(text, at) && isEdge(text, at + needle.length)) return at;
  }
  return -1;
}

/**
 * A function that says how well a text fits `wanted`.
 * @param {string} wanted @param {typeof isWordEdge} [isEdge] where a part may begin and end
 */
export function fitter(wanted, isEdge = isWordEdge) {
  const exact = squeeze(wanted);
  const needle = undecorated(fold(wanted));
  return (/** @type {string} */ text) => {
    if (text === exact) return FIT.exact;
    const folded = fold(text);
    if (!folded.includes(needle)) return FIT.none;
    const bare = undecorated(folded);
    if (bare === needle) return FIT.same;
    const at = indexOfWords(bare, needle, isEdge);
    if (at < 0 || NEGATION.test(bare.slice(0, at))) return FIT.none;
    return at ? FIT.contains : FIT.begins;
  };
}

/**
 * The smallest visible elements that show `wanted`, even where it runs over several nodes.
 * @param {string} wanted @param {Node[]} [roots]
 */
export function placesOfText(wanted, roots = allRoots()) {
  const fitOf = fitter(wanted, isPartEdge);
  const needle = undecorated(fold(wanted));
  /** @type {Map<Element, number>} */
  const places = new Map();
  const tried = new Set();
  for (const node of nodesWithRarestWord(needle, roots).slice(0, MAX_PLACES)) {
    let element = parentOf(node);
    if (!element || UNREAD_TAGS.has(element.localName) || !isVisible(element)) continue;
    if (element.closest("select, textarea")) continue;
    const own = fitOf(squeeze(node.data));
    if (own !== FIT.none && own < (places.get(element) ?? FIT.none)) {
      // A part of a longer sentence is no exact fit, even in a node of its own.
      const alone = element.childNodes.length === 1 || own > FIT.same;
      places.set(element, alone ? own : Math.min(fitOf(textOf(element, 400)), FIT.begins));
    }
    for (let up = 0; own === FIT.none && element && up < 6 && !tried.has(element); up++) {
      tried.add(element);
      const text = textOf(element, needle.length + 600);
      if (fitOf(text) !== FIT.none) places.set(element, fitOf(text));
      element = places.has(element) || text.endsWith("…") ? null : parentOf(element);
    }
  }
  // Climbing can reach an element that fits only because a smaller place lies in it.
  for (const place of [...places.keys()]) {
    for (const outer of lineageOf(parentOf(place))) if (tried.has(outer)) places.delete(outer);
  }
  return [...places].map(([element, fit]) => ({ element, fit }));
}

/** @param {string} needle @param {Node[]} roots */
function nodesWithRarestWord(needle, roots) {
  const words = (needle.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [needle]).slice(0, 8);
  /** @type {Text[][]} */
  const holders = words.map(() => []);
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const text = /** @type {Text} */ (node);
      const folded = /[^\s -~]/.test(text.data) ? fold(text.data) : text.data.toLowerCase();
      for (let index = 0; index < words.length; index++) {
        if (folded.includes(words[index])) holders[index].push(text);
      }
    }
  }
  // A word that no node holds may be split by markup, as in a highlighted match.
  return holders.filter((nodes) => nodes.length).sort((a, b) => a.length - b.length)[0] ?? [];
}

/** The share of letter pairs that two texts have in common. @param {string} one @param {string} other */
export function likeness(one, other) {
  const pairs = (/** @type {string} */ text) =>
    new Set(Array.from(` ${text}`, (_, index) => ` ${text} `.slice(index, index + 2)));
  const [a, b] = [pairs(fold(one)), pairs(fold(other))];
  return (2 * a.intersection(b).size) / (a.size + b.size);
}
