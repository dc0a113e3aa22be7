// Numbers for nodes. A number holds only while its node lives and means the same.
import { ROWS } from "./context.js";
import { Problem } from "./dispatch.js";
import { nameOf } from "./names.js";
import { isControl, isField, roleOf } from "./semantics.js";
import { parentOf } from "./tree.js";

/** @type {WeakMap<Node, {id: number, meaning: string}>} */
const refsByNode = new WeakMap();
/** @type {Map<number, WeakRef<Node>>} */
const nodesByRef = new Map();
const collectedRefs = new FinalizationRegistry((/** @type {number} */ id) => nodesByRef.delete(id));
let lastRef = 0;

/** Lists that reuse their nodes change a row's first words, so those count. @param {Node} node */
function meaningOf(node) {
  if (!(node instanceof Element)) return node.textContent?.slice(0, 200) ?? "";
  const role = roleOf(node);
  const leaf = !node.firstElementChild && !isField(node);
  const name = isControl(node) || (leaf && !role) ? nameOf(node) : "";
  const row = node.closest(ROWS);
  return `${role}\n${name}\n${row ? firstWordsOf(row) : ""}`;
}

/** @param {Element} row */
function firstWordsOf(row) {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const words = node.textContent?.trim();
    const typedIn = node.parentElement?.closest("textarea, [contenteditable], [role=combobox]");
    if (words && !typedIn) return words.slice(0, 80);
  }
  return "";
}

/** @param {Node} node */
export function refOf(node) {
  const meaning = meaningOf(node);
  const known = refsByNode.get(node);
  if (known?.meaning === meaning) return known.id;
  const id = ++lastRef;
  refsByNode.set(node, { id, meaning });
  nodesByRef.set(id, new WeakRef(node));
  collectedRefs.register(node, id);
  return id;
}

/** The node while it is in the page, whatever it means by now. @param {number} id */
export function nodeOf(id) {
  const node = nodesByRef.get(id)?.deref();
  return node?.isConnected ? node : null;
}

/** A ref for the same node as it is now, as when a list's button names its choice. @param {number} id */
export function freshRef(id) {
  return refOf(nodeOf(id) ?? elementOf(id));
}

/** @param {number} id @returns {Element} */
export function elementOf(id) {
  const node = nodeOf(id);
  const element = node instanceof Element ? node : node && parentOf(node);
  const known = node && refsByNode.get(node);
  if (element && known?.id === id && known.meaning === meaningOf(node ?? element)) return element;
  const fate = node ? "now means something else" : "is gone";
  throw new Problem("stale_ref", `That element ${fate}. Call browser_get_state for fresh refs.`);
}
