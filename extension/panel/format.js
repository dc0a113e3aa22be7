// Times, addresses and paths as a person reads them.

const relative = new Intl.RelativeTimeFormat("en", { style: "short" });

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** @param {number} ms */
export const duration = (ms) =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

/** "5 min. ago" or "in 2 hr.". @param {string | number} moment ISO text, or seconds since 1970 */
export function fromNow(moment) {
  const then = typeof moment === "number" ? moment * 1000 : Date.parse(moment);
  const seconds = (then - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  if (unit && size) return relative.format(Math.round(seconds / size), unit);
  return seconds > 1 ? "in under a minute" : "just now";
}

/** The origin of a web page, or null for any other address. @param {string | undefined} url */
export function webOrigin(url) {
  return url && /^https?:/.test(url) && URL.canParse(url) ? new URL(url).origin : null;
}

/** @param {string} path */
export const fileName = (path) => path.split(/[\\/]/).at(-1) ?? path;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
