// A digest of what the site keeps in the browser, so that an input that changes it is known.

const DIGESTED_CHARACTERS = 2000; // from each end of a value

/** By convention, a name that starts with "_" belongs to a counter. */
export function siteDataDigest() {
  /** @type {string[][]} */
  let entries = [];
  try {
    const cookies = document.cookie.split("; ").map((pair) => [pair, ""]);
    entries = [...Object.entries(localStorage), ...cookies];
  } catch {
    return 0; // a sandboxed document keeps nothing
  }
  let sum = 0;
  for (const [name, value] of entries.filter(([name]) => name && !name.startsWith("_"))) {
    const ends = value.slice(0, DIGESTED_CHARACTERS) + value.slice(-DIGESTED_CHARACTERS);
    const text = `${name}=${value.length}${ends}`;
    let hash = 0;
    for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
    sum = (sum + hash) | 0;
  }
  return sum;
}
