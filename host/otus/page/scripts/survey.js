// The page as the built-in planner reads it: a pruned tree of controls, text and the boxes around
// them. Hidden parts are included, so that the planner can open whatever hides its target.
import { Problem } from "./dispatch.js";
import { refOf } from "./refs.js";
import { fieldValue, isField } from "./semantics.js";
import { surveyFacts, surveyTypedAs, surveyWidgets } from "./survey-facts.js";
import { surveyChildren, surveyScope } from "./survey-scope.js";
import { clip, focusedElement, parentOf, squeeze, textOf } from "./tree.js";
import { watched } from "./watch.js";

/** @typedef {{facts: Record<string, any>, children: Surveyed[]}} Surveyed */

const SURVEY_TEXT_LIMIT = 1_000;
const SURVEY_DEPTH_LIMIT = 300;
const SURVEY_LEAVES = new Set("input textarea select iframe".split(" "));
const SURVEY_KEPT_TAGS = new Set("form label li tr td th p table ul ol dt dd legend".split(" "));
const surveyToken = Math.random().toString(36).slice(2, 8);
/** @type {WeakMap<Node, number>} */
const surveyKeys = new WeakMap();
/** The nodes of the last two surveys, by key. @type {Map<number, WeakRef<Node>>[]} */
let surveyedNodes = [new Map(), new Map()];
let lastSurveyKey = 0;

/** @param {Node} node */
export function surveyKey(node) {
  const key = surveyKeys.get(node) ?? ++lastSurveyKey;
  surveyKeys.set(node, key);
  surveyedNodes[0].set(key, new WeakRef(node));
  return key;
}

/** Differs whenever the document may have changed. */
export function surveyStamp() {
  return `${surveyToken}:${watched.version}`;
}

/** @param {string[]} words stems that the goal mentions, by which a large page is narrowed */
export function surveyPage(words) {
  surveyedNodes = [new Map(), surveyedNodes[0]];
  surveyWidgets();
  const scope = document.body ? surveyScope(document.body, words) : null;
  const root = scope && surveyElement(document.body, scope.omitted, focusedElement(), 0);
  /** @type {Record<string, any>[]} */
  const nodes = [];
  /** @param {Surveyed} each @param {number} [parent] */
  const flatten = (each, parent) => {
    const index = nodes.push({ ...each.facts, parent }) - 1;
    for (const child of each.children) flatten(child, index);
  };
  if (root) flatten(root);
  return {
    nodes,
    token: surveyToken,
    stamp: surveyStamp(),
    title: document.title,
    language: navigator.language,
    is_partial: scope?.isPartial ?? false,
  };
}

/**
 * @param {Element} element @param {Set<Element>} omitted @param {Element | null} focused
 * @param {number} depth @returns {Surveyed | null}
 */
function surveyElement(element, omitted, focused, depth) {
  if (omitted.has(element) || depth > SURVEY_DEPTH_LIMIT) {
    return { facts: { tag: "#gap", states: ["hidden"] }, children: [] };
  }
  const facts = surveyFacts(element, element === focused);
  const isHidden = facts.states.includes("hidden");
  const isLeaf = SURVEY_LEAVES.has(element.localName) || surveyTypedAs(element);
  const inner = isLeaf ? [] : surveyChildren(element);
  /** @type {Surveyed[]} */
  const children = [];
  if (inner.some((node) => node instanceof Element)) {
    for (const node of inner) {
      const child =
        node instanceof Element
          ? surveyElement(node, omitted, focused, depth + 1)
          : surveyLooseText(node, facts.states);
      const isSecondGap = child?.facts.tag === "#gap" && children.at(-1)?.facts.tag === "#gap";
      if (child && !isSecondGap) children.push(child);
    }
  } else if (inner.length) {
    const text = squeeze(inner.map((node) => node.textContent).join(""));
    if (text) facts.own_text = clip(text, SURVEY_TEXT_LIMIT);
  }
  // A box without size of its own, or a hidden one, may still hold things that show.
  if (isHidden && children.some((child) => !child.facts.states.includes("hidden"))) {
    facts.states = facts.states.filter((/** @type {string} */ state) => state !== "hidden");
  }
  const isTelling = facts.role || facts.own_text || SURVEY_KEPT_TAGS.has(facts.tag);
  if (!isTelling && !children.length && (isHidden || !(facts.hints || facts.colour))) {
    if (!facts.states.includes("pointer")) return null;
  }
  const isWrapper = !isTelling && !facts.hints && !facts.states.length && children.length === 1;
  if (isWrapper && depth) return children[0];
  facts.key = surveyKey(element);
  return { facts, children };
}

/** @param {Node} node @param {string[]} parentStates @returns {Surveyed | null} */
function surveyLooseText(node, parentStates) {
  const text = clip(squeeze(node.textContent ?? ""), SURVEY_TEXT_LIMIT);
  if (!text) return null;
  const range = document.createRange();
  range.selectNodeContents(node);
  const { left, top, right, bottom, width } = range.getBoundingClientRect();
  const isHidden = !width || parentStates.includes("hidden");
  const states = isHidden ? ["hidden"] : parentStates.filter((state) => state === "pointer");
  const rect = [left, top, right, bottom].map(Math.round);
  return {
    facts: { key: surveyKey(node), tag: "#text", own_text: text, states, rect },
    children: [],
  };
}

/** @param {string} token @param {number} key @param {"ref" | "text" | "selection"} wanted */
export function surveyedNode(token, key, wanted) {
  const node = (surveyedNodes[0].get(key) ?? surveyedNodes[1].get(key))?.deref();
  if (token !== surveyToken || !node?.isConnected) {
    throw new Problem("stale_ref", "The page changed just as Otus found its target. Try again.");
  }
  if (wanted === "selection") return getSelection()?.toString() ?? "";
  if (wanted === "ref") return refOf(node instanceof Element ? node : (parentOf(node) ?? node));
  return node instanceof Element && isField(node) ? fieldValue(node) : textOf(node);
}
