// What an input did to the view. It tells a step from a stray click, and proves the last one.
import { markBaseline, newLines, viewDigest } from "../scripts/changes.js";
import { watched } from "../scripts/watch.js";
import { afterwards, amend } from "./news.js";

const LOOKS_MS = [100, 600, 1500, 4000, 15_000];
const PROMPT_MS = 800; // a later change may be the page's own
const MAX_NEW_LINES = 40;

/** Call it before the page gets the input. @param {number} id of its event */
export function watchEffect(id) {
  markBaseline();
  const before = viewDigest();
  amend(id, { view_before: before, view_after: before });
  /** @type {string[]} */
  const lines = [];
  let [seen, lookedAt] = [watched.version, performance.now()];
  const began = lookedAt;
  afterwards(LOOKS_MS, () => {
    const isPrompt = lookedAt - began < PROMPT_MS;
    lookedAt = performance.now();
    if (seen === watched.version) return;
    seen = watched.version;
    lines.push(...newLines());
    const after = viewDigest();
    const prompt = isPrompt && after !== before && { changed: true };
    amend(id, { lines: lines.slice(-MAX_NEW_LINES), view_after: after, ...prompt });
  });
}
