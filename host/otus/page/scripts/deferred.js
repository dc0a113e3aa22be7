// Whether the page has put work off after an input, as a search that waits for a pause does.
import { nextFrame, pageTimers } from "./watch.js";

const BURST_MS = 2000; // a timer that an earlier input set may serve the later ones too

/** @type {{timers: number, at: number} | null} */
let burst = null;

export function noteInputAhead() {
  const at = performance.now();
  burst = { timers: burst && at - burst.at < BURST_MS ? burst.timers : pageTimers(), at };
}

/** Null in a document that has had no input. */
export async function hasDeferredWork() {
  if (!burst) return null;
  await nextFrame();
  return pageTimers() > burst.timers;
}
