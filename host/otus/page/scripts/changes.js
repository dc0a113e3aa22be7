// What an action changed: the difference in the viewport, and new content beyond it.
import { inView } from "./context.js";
import { noteInputAhead } from "./deferred.js";
import { endGesture } from "./gesture.js";
import { withRefs, writeLine } from "./lines.js";
import { LOADING_WORDS } from "./loading.js";
import { outlineOf } from "./outline.js";
import { isSeen } from "./sight.js";
import { pageRoot, viewportBand } from "./snapshot.js";
import { isVisible, parentOf } from "./tree.js";
import { nextChange, nextTask, watched } from "./watch.js";

/** @typedef {import("./lines.js").Line & {text: string}} Written */

const VIEW_BUDGET = 16_000;
const BEYOND_VIEW_BUDGET = 400;

/** @type {{version: number, lines: Written[]} | null} */
let baseline = null;

/** @param {Node} root @param {import("./outline.js").OutlineOptions} options @returns {Written[]} */
function writtenLines(root, options) {
  return outlineOf(root, options).lines.map((line) => ({ ...line, text: writeLine(line) }));
}

function lookAtView() {
  const lines = writtenLines(pageRoot(), { budget: VIEW_BUDGET, band: viewportBand() });
  return { version: watched.version, lines };
}

/** Remember the view before an action. The look that ended the last action serves if it holds. */
export function markBaseline() {
  if (baseline?.version !== watched.version) baseline = lookAtView();
  watched.touched.clear();
  noteInputAhead();
}

/**
 * The lines of `some` whose text `others` lacks.
 * @param {Written[]} some @param {Written[]} others
 */
function lacking(some, others) {
  const counts = new Map();
  for (const { text } of others) counts.set(text, (counts.get(text) ?? 0) + 1);
  return some.filter(({ text }) => {
    counts.set(text, (counts.get(text) ?? 0) - 1);
    return counts.get(text) < 0;
  });
}

function newBeyondView() {
  const lines = [];
  for (const node of watched.touched) {
    const element = node instanceof Element ? node : parentOf(node);
    if (lines.length > 5 || !element?.isConnected || !isVisible(element) || inView(element))
      continue;
    if (!isSeen(element)) continue;
    lines.push(...writtenLines(element, { budget: BEYOND_VIEW_BUDGET }));
  }
  watched.touched.clear();
  return lines;
}

/**
 * The lines from the first that has moved to the last, in their new order.
 * @param {Written[]} before @param {Written[]} now
 */
function reordered(before, now) {
  const hasMoved = (/** @type {Written} */ line, /** @type {number} */ at) =>
    line.text !== before[at]?.text;
  return now.some(hasMoved)
    ? now.slice(now.findIndex(hasMoved), now.findLastIndex(hasMoved) + 1)
    : [];
}

function takeDifference() {
  const before = baseline?.lines;
  baseline = lookAtView();
  if (!before) return { added: [], removed: [] };
  const stayed = new Set(baseline.lines.map((line) => line.node));
  const added = [...lacking(baseline.lines, before), ...lacking(newBeyondView(), baseline.lines)];
  const removed = lacking(before, baseline.lines);
  if (!added.length && !removed.length)
    return { added: reordered(before, baseline.lines), removed };
  return { added, removed: removed.map((line) => [line.text, stayed.has(line.node)]) };
}

/** The lines that have come since the last look. */
export function newLines() {
  return takeDifference().added.map((line) => line.text);
}

/** A number that two looks at the same view share. */
export function viewDigest() {
  const text = (baseline?.lines ?? []).map((line) => line.text).join();
  return [...text].reduce((sum, each) => (Math.imul(sum, 31) + each.charCodeAt(0)) | 0, 0);
}

/** @param {Written[]} added */
function looksBusy(added) {
  const saysSo = (/** @type {string} */ text) =>
    text.startsWith("progressbar") || LOADING_WORDS.test(text.replace(/^text /, ""));
  return added.some((line) => saysSo(line.text) || line.text.includes("busy]"));
}

/**
 * What changed since the last look, waiting up to `patience` ms for a first change.
 * @param {number} patience
 */
export async function changes(patience) {
  await nextTask();
  const receipt = endGesture();
  const deadline = performance.now() + (receipt === "missed" ? 0 : patience);
  let { added, removed } = takeDifference();
  while (!added.length && !removed.length && (await changesBefore(deadline))) {
    ({ added, removed } = takeDifference());
  }
  return { added: withRefs(added), removed, busy: looksBusy(added) };
}

/** The same for a frame that got no input, at no cost if nothing stirred in it. */
export function changesAside() {
  if (baseline?.version === watched.version) return { added: [], removed: [], busy: false };
  if (!baseline && !watched.touched.size) return { added: [], removed: [], busy: false };
  const touched = [...watched.touched];
  const first = !baseline;
  const { added, removed } = takeDifference();
  const fresh = first ? (baseline?.lines ?? []) : added;
  const lines = fresh.filter(({ node }) => !first || touched.some((root) => root.contains(node)));
  return { added: withRefs(lines), removed, busy: false };
}

/** @param {number} deadline */
async function changesBefore(deadline) {
  const left = deadline - performance.now();
  return left > 0 && (await nextChange(left));
}
