// Looks at the page a few times a second while it changes, for what a later look would miss.
import { noteInvalid, scanNotices } from "./notices.js";
import { later, nextChange, watched } from "./watch.js";

const LEAST_SAMPLE_GAP_MS = 100;
const IDLE_SAMPLER_MS = 60_000;

let isSampling = false;
let elementCount = 0;
let grewAt = -Infinity;

export async function keepSampling() {
  addEventListener("invalid", noteInvalid, true);
  if (isSampling) return;
  isSampling = true;
  elementCount = document.getElementsByTagName("*").length;
  while (watched.roots.size && (await nextChange(IDLE_SAMPLER_MS))) await sampleUntilStill();
  isSampling = false;
}

export function stopSampling() {
  removeEventListener("invalid", noteInvalid, true);
}

async function sampleUntilStill() {
  for (let seen = -1, gap = LEAST_SAMPLE_GAP_MS; seen !== watched.version; ) {
    await new Promise((resolve) => later(() => resolve(true), gap));
    const began = performance.now();
    seen = watched.version;
    if (watched.roots.size) sample();
    gap = Math.max(LEAST_SAMPLE_GAP_MS, 20 * (performance.now() - began));
  }
}

function sample() {
  scanNotices();
  const count = document.getElementsByTagName("*").length;
  if (count > elementCount) grewAt = performance.now();
  elementCount = count;
}

/** How long ago the document last gained elements, if that was within `ms`. @param {number} ms */
export function quietSinceGrowth(ms) {
  sample();
  const quiet = performance.now() - grewAt;
  return quiet < ms ? quiet : null;
}
