// Narrows a large page to the parts that a goal may mean.
import { childrenOf, UNREAD_TAGS } from "./tree.js";

const SURVEY_ELEMENT_LIMIT = 2_000; // in one survey of one frame
const SURVEY_PART_SIZE = 60; // a row or a card of up to this many elements is kept or left whole
const SURVEY_WORDED = ["aria-label", "title", "placeholder", "alt", "name", "value"];
const SURVEY_FIELDS = "input:not([type=checkbox], [type=hidden]), select, textarea";

/** Text and elements, with what a closed `<details>` holds. @param {Element} element */
export function surveyChildren(element) {
  const all = element instanceof HTMLDetailsElement ? element.childNodes : childrenOf(element);
  return [...all].filter(
    (node) => node instanceof Text || (node instanceof Element && !UNREAD_TAGS.has(node.localName)),
  );
}

/**
 * @param {Element} root @param {string[]} words
 * @returns {{omitted: Set<Element>, isPartial: boolean}} `isPartial`: mentions were left out too
 */
export function surveyScope(root, words) {
  /** @type {{element: Element, size: number}[]} */
  const parts = [];
  const total = surveyParts(root, parts);
  if (total <= SURVEY_ELEMENT_LIMIT) return { omitted: new Set(), isPartial: false };

  const mentions = parts.map(({ element }) => {
    const text = surveyWording(element);
    return words.filter((word) => text.includes(word));
  });
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const word of mentions.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  const ranked = parts.map((part, index) => {
    const rarity = mentions[index].reduce((sum, word) => sum + 1 / (counts.get(word) ?? 1), 0);
    return { ...part, isMentioned: rarity > 0, rank: rarity + surveyProminence(part.element) };
  });
  ranked.sort((one, other) => other.rank - one.rank);
  let room = SURVEY_ELEMENT_LIMIT;
  const left = ranked.filter((part) => {
    room -= part.size;
    return room < 0;
  });
  return {
    omitted: new Set(left.map((part) => part.element)),
    isPartial: left.some((part) => part.isMentioned),
  };
}

/**
 * Cut the tree into its largest small subtrees, in page order. Returns the number of elements.
 * @param {Element} element @param {{element: Element, size: number}[]} parts @returns {number}
 */
function surveyParts(element, parts) {
  const start = parts.length;
  let size = 1;
  if (element.localName !== "select") {
    for (const child of surveyChildren(element)) {
      if (child instanceof Element) size += surveyParts(child, parts);
    }
  }
  if (size <= SURVEY_PART_SIZE) parts.splice(start, Infinity, { element, size });
  return size;
}

/** @param {Element} part */
function surveyWording(part) {
  const elements = [part, ...part.querySelectorAll("[aria-label], [title], input, img")];
  const labels = elements.flatMap((each) => SURVEY_WORDED.map((name) => each.getAttribute(name)));
  const text = `${part.textContent} ${part.shadowRoot?.textContent ?? ""} ${labels.join(" ")}`;
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{Mn}|-/gu, "");
}

/** What is in view, and fields and headings, count as much as a fairly rare word. @param {Element} part */
function surveyProminence(part) {
  const box = part.getBoundingClientRect();
  if (box.height && box.bottom > 0 && box.top < innerHeight) return 0.1;
  const telling = `${SURVEY_FIELDS}, h1, h2, h3, thead, legend, [role=dialog]`;
  return part.matches(telling) || part.querySelector(telling) ? 0.001 : 0;
}
