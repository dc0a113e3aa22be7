// Looks at the page a few times a second while it changes, for what a later look would miss.
import { noteInvalid, scanNotices } from "./notices.js";
import { nextChange, watched } from "./watch.js";

const LEAST_SAMPLE_GAP_MS = 100;
const IDLE_SAMPLER_MS = 60_000;
const KEPT_GROWTHS = 20;

let isSampling = false;
let elementCount = Infinity;
/** When the document was seen to have gained elements. @type {number[]} */
let growths = [];

export async function keepSampling() {
  addEventListener("invalid", noteInvalid, true);
  if (isSampling) return;
  isSampling = true;
  while (watched.roots.size && (await nextChange(IDLE_SAMPLER_MS))) await sampleUntilStill();
  isSampling = false;
}

export function stopSampling() {
  removeEventListener("invalid", noteInvalid, true);
}

async function sampleUntilStill() {
  for (let seen = -1, gap = LEAST_SAMPLE_GAP_MS; seen !== watched.version; ) {
    await new Promise((resolve) => setTimeout(resolve, gap));
    const began = performance.now();
    seen = watched.version;
    if (watched.roots.size) sample();
    gap = Math.max(LEAST_SAMPLE_GAP_MS, 20 * (performance.now() - began));
  }
}

function sample() {
  scanNotices();
  const count = document.getElementsByTagName("*").length;
  if (count > elementCount) growths = [...growths.slice(-KEPT_GROWTHS), performance.now()];
  elementCount = count;
}

/** How often the document has grown in the last `ms`, and how long ago. @param {number} ms */
export function growthSince(ms) {
  sample();
  const now = performance.now();
  const lately = growths.filter((at) => at > now - ms);
  return { bursts: lately.length, quiet_ms: now - (lately.at(-1) ?? 0) };
}
