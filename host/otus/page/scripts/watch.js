// Evidence of change in this document, so that waits end on events.
import { report } from "./dispatch.js";
import { forgetNames } from "./names.js";

const UNATTENDED_MS = 60_000; // a host that died cannot release the page, so watching lapses
const MAX_TOUCHED = 40;
const MAX_UNSCREENED = 5000; // past this, the whole page is searched again
const QUIET_EVENTS = ["scroll", "input", "change", "animationend", "transitionend", "load"];

export const watched = {
  version: 0,
  lastMotion: -Infinity,
  /** The time between the last two motions. On a busy computer, frames are far apart. */
  motionGap: Infinity,
  /** Nodes whose content is new. @type {Set<Node>} */
  touched: new Set(),
  /** Nodes that have not been searched for secrets yet. @type {Set<Node>} */
  unscreened: new Set(),
  /** @type {Set<Document | ShadowRoot>} */
  roots: new Set(),
};
let lastAttended = 0;
let ownTimers = 0;
/** @type {number | null} */
let reportDelay = null;
/** @type {Set<() => void>} */
const changeWaiters = new Set();
const observer = new MutationObserver(noteMutations);

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  noteUnscreened(records);
  const looked = records.slice(0, 500);
  if (looked.some((record) => record.attributeName === "style")) noteMotion();
  for (const record of looked) {
    const nodes = record.type === "characterData" ? [record.target] : record.addedNodes;
    for (const node of nodes) {
      if (watched.touched.size >= MAX_TOUCHED) break;
      watched.touched.add(node);
    }
  }
  noteChange();
}

/** @param {MutationRecord[]} records */
function noteUnscreened(records) {
  for (const record of records) {
    const nodes = record.type === "characterData" ? [record.target] : record.addedNodes;
    for (const node of nodes) watched.unscreened.add(node);
  }
  if (watched.unscreened.size > MAX_UNSCREENED) watched.unscreened = new Set(watched.roots);
}

function noteMotion() {
  watched.motionGap = performance.now() - watched.lastMotion;
  watched.lastMotion = performance.now();
}

/** @param {Event} [event] */
export function noteChange(event) {
  if (event?.type === "scroll") noteMotion();
  watched.version++;
  forgetNames();
  for (const wake of changeWaiters) wake();
  if (reportDelay === 0) report("changed");
  else if (reportDelay) later(() => report("changed"), reportDelay);
  reportDelay = null;
  if (performance.now() - lastAttended > UNATTENDED_MS) stopWatching();
}

/** @param {Document | ShadowRoot} root */
export function watchRoot(root) {
  if (!lastAttended || watched.roots.has(root)) return;
  watched.roots.add(root);
  watched.unscreened.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

export function startWatching() {
  lastAttended = performance.now() || 1;
  for (const root of watched.roots) if (!root.isConnected) watched.roots.delete(root);
  watchRoot(document);
  for (const type of QUIET_EVENTS) document.addEventListener(type, noteChange, true);
  navigation.addEventListener("navigate", noteDownload);
}

/** The browser tells of a download only later, when it has begun. @param {NavigateEvent} event */
function noteDownload(event) {
  if (event.downloadRequest !== null) report("download");
}

export function stopWatching() {
  lastAttended = 0;
  observer.disconnect();
  watched.roots.clear();
  watched.touched.clear();
  watched.unscreened.clear();
  watched.version++;
  for (const type of QUIET_EVENTS) document.removeEventListener(type, noteChange, true);
  navigation.removeEventListener("navigate", noteDownload);
}

/**
 * Tell the host of the next change, once. Where looking is costly, the news is held back for as
 * long as the last look took, so that a restless page keeps half of its time.
 * @param {number} cost
 */
export function reportNextChange(cost) {
  reportDelay = cost < 15 ? 0 : Math.min(cost, 200);
}

/** In a sandbox that allows no script, timers never fire, but posted tasks run. @param {() => void} task */
export function later(task, ms = 0) {
  if (matchMedia("(scripting: none)").matches) scheduler.postTask(task, { delay: Math.ceil(ms) });
  else {
    setTimeout(task, ms);
    ownTimers++;
  }
}

/** How many timers the page has set. A window numbers those of all its worlds in one sequence. */
export function pageTimers() {
  const number = setTimeout(() => {});
  clearTimeout(number);
  return number - ++ownTimers;
}

/** Whether the document changed within `ms`. @param {number} ms @returns {Promise<boolean>} */
export function nextChange(ms) {
  return new Promise((resolve) => {
    const finish = (changed = true) => {
      changeWaiters.delete(finish);
      resolve(changed);
    };
    later(() => finish(false), ms);
    changeWaiters.add(finish);
  });
}

/** Let the tasks that the page has already queued run first. @returns {Promise<unknown>} */
export function nextTask() {
  return new Promise((resolve) => later(() => resolve(true)));
}

/** A frame out of view is not drawn at all, hence the timer. @returns {Promise<unknown>} */
export function nextFrame(patience = 50) {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve(nextTask()));
    later(() => resolve(true), patience);
  });
}

/** Matches in the document and in the shadow roots seen so far. @param {string} selector */
export function queryWatched(selector) {
  return [...watched.roots].flatMap((root) => [...root.querySelectorAll(selector)]);
}
