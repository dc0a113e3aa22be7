// Matching what a caller wrote against what the page says.
import { allRoots } from "./shadow.js";
import { isVisible, lineageOf, parentOf, squeeze, textOf, UNREAD_TAGS } from "./tree.js";

/** How well a text fits: lower is better. */
export const FIT = { exact: 0, same: 1, begins: 2, contains: 3, none: 9 };

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const NEGATION = /\b(don't|do not|not|no|never|without) $/;
const MAX_PLACES = 3000;

/** @param {string} text */
export function fold(text) {
  if (!/[^ -~]| {2}/.test(text)) return text.trim().toLowerCase();
  const even = text.normalize("NFKC").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  return squeeze(even.replace(/[‐‑–—]/g, "-")).toLowerCase();
}

/** Without the marks that decorate a label: "E-mail: *", "→ Next". @param {string} folded */
function undecorated(folded) {
  return folded.replace(/^[^\p{L}\p{N}$€£+-]+|[^\p{L}\p{N}%+#)]+$/gu, "") || folded;
}

/** Where `needle` stands in `text` as whole words, or -1. @param {string} text @param {string} needle */
export function indexOfWords(text, needle) {
  /** @param {string | undefined} outer @param {string | undefined} inner */
  const joined = (outer = "", inner = "") =>
    WORD_CHARACTER.test(outer) &&
    WORD_CHARACTER.test(inner) &&
    !UNSPACED_SCRIPT.test(outer + inner);
  for (let at = text.indexOf(needle); at >= 0 && needle; at = text.indexOf(needle, at + 1)) {
    if (!joined(text[at - 1], needle[0]) && !joined(text[at + needle.length], needle.at(-1)))
      return at;
  }
  return -1;
}

/** A function that says how well a text fits `wanted`. @param {string} wanted */
export function fitter(wanted) {
  const exact = squeeze(wanted);
  const needle = undecorated(fold(wanted));
  return (/** @type {string} */ text) => {
    if (text === exact) return FIT.exact;
    const folded = fold(text);
    if (!folded.includes(needle)) return FIT.none;
    const bare = undecorated(folded);
    if (bare === needle) return FIT.same;
    const at = indexOfWords(bare, needle);
    if (at < 0 || NEGATION.test(bare.slice(0, at))) return FIT.none;
    return at ? FIT.contains : FIT.begins;
  };
}

/**
 * The smallest visible elements that show `wanted`, even where it runs over several nodes.
 * @param {string} wanted @param {Node[]} [roots]
 */
export function placesOfText(wanted, roots = allRoots()) {
  const fitOf = fitter(wanted);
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
  const words = (needle.match(/[\p{L}\p{N}]+/gu) ?? [needle]).slice(0, 8);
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
