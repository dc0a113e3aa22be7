// Numbers for nodes. A number holds only while its node lives and means the same.

import { ROWS } from "./context.js";
import { Problem } from "./dispatch.js";
import { nameOf } from "./names.js";
import { checkedOf, isControl, isField, roleOf } from "./semantics.js";
import { focusedElement, isVisible, parentOf } from "./tree.js";
import { later } from "./watch.js";

/** @type {WeakMap<Node, {id: number, meaning: string}>} */
const refsByNode = new WeakMap();
/** @type {Map<number, WeakRef<Node>>} */
const nodesByRef = new Map();
const collectedRefs = new FinalizationRegistry((/** @type {number} */ id) => {
  if (!nodesByRef.get(id)?.deref()) nodesByRef.delete(id);
});
const RELABEL_MS = 100;
let lastRef = 0;

/** Controls whose label may change, since a field has got or lost the focus, or was typed in. @type {Set<Element>} */
const relabelled = new Set();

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

/** Let a ref follow a change of label that focus or typing caused. @param {Node} node */
function followLabel(node) {
  const known = refsByNode.get(node);
  if (!known || !(node instanceof Element) || !relabelled.has(node)) return;
  const meaning = meaningOf(node);
  const [[, name, row], [, newName, newRow]] = [known.meaning, meaning].map((m) => m.split("\n"));
  const words = name.toLowerCase().split(" ");
  const isKin =
    isField(node) ||
    newName
      .toLowerCase()
      .split(" ")
      .some((word) => words.includes(word));
  if (isKin && row === newRow) known.meaning = meaning;
}

/** @param {Element} field */
function settleLabel(field) {
  followLabel(field);
  if (field !== focusedElement()) relabelled.delete(field);
}

/** A field that the page swaps for another as it gets the focus hands on its ref. @param {Element} field */
function handOnRef(field) {
  const [known, focused] = [refsByNode.get(field), focusedElement()];
  if (!known || !focused || isVisible(field) || !isField(focused) || refsByNode.has(focused))
    return;
  refsByNode.delete(field);
  refsByNode.set(focused, { id: known.id, meaning: meaningOf(focused) });
  nodesByRef.set(known.id, new WeakRef(focused));
  relabelled.add(focused);
}

/** Hears input before the page does. A click or Enter may give a field a new meaning. @param {Event} event */
export function noteLabelEvent(event) {
  const [target] = event.composedPath();
  if (event.type === "click" || (event instanceof KeyboardEvent && event.key === "Enter")) {
    for (const each of relabelled) {
      followLabel(each);
      if (each !== target || event.type !== "click" || !isField(each)) relabelled.delete(each);
    }
  }
  if (!/^(focus|blur|beforeinput)$/.test(event.type)) return;
  if (!(target instanceof Element) || !isField(target) || checkedOf(target) !== null) return;
  const form =
    event.type === "beforeinput" && roleOf(target) !== "searchbox" && target.closest("form");
  const buttons = form ? [...form.querySelectorAll("button, [type=submit]")].slice(0, 100) : [];
  for (const each of [target, ...buttons.filter((button) => !button.closest(ROWS))]) {
    if (!relabelled.has(each) && refsByNode.get(each)?.meaning === meaningOf(each))
      relabelled.add(each);
  }
  if (event.type === "focus") later(() => handOnRef(target));
  if (event.type === "blur") later(() => settleLabel(target), RELABEL_MS);
}

/** @param {Node} node */
export function refOf(node) {
  followLabel(node);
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
  if (node) followLabel(node);
  const known = node && refsByNode.get(node);
  if (element && known?.id === id && known.meaning === meaningOf(node ?? element)) return element;
  const fate = node ? "now means something else" : "is gone";
  throw new Problem("stale_ref", `That element ${fate}.`, {
    name: "browser_get_state",
    to: "get fresh refs",
  });
}
