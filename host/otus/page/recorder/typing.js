// Typing as one value: what the field held before, and what the person left in it.
import { ROWS } from "../scripts/context.js";
import { kindOf } from "../scripts/fields.js";
import { labelNear } from "../scripts/names.js";
import { isGutter } from "../scripts/prose.js";
import { beingTyped, isSecretField, newSecrets } from "../scripts/secrets.js";
import { rawValue, surfaceOf } from "../scripts/semantics.js";
import { nextCodeBox } from "../scripts/split-boxes.js";
import { segmentsOf } from "../scripts/standins.js";
import {
  childrenOf,
  closestWhere,
  encloses,
  flowsInline,
  focusedElement,
  withoutInvisibles,
} from "../scripts/tree.js";
import { noteTypingIn } from "./choices.js";
import { afterwards, amend, tellOf } from "./news.js";
import { describe } from "./targets.js";

/**
 * @typedef {object} Typing
 * @property {Element[]} boxes the field, and the further boxes of it that were reached
 * @property {import("./targets.js").Description} description
 * @property {string} before
 * @property {string} text
 * @property {string} drawn the start of what a code editor drew, which moves as it scrolls
 * @property {number} [id] once the text has changed
 */

const TYPED_KINDS = /^(line|lines|rich|proxy|picked|stepped|keys)$/;
const MODEL_DRAWS_MS = [0, 60, 200];

/** @type {Typing | null} */
let typing = null;
/** The field that the person clicked, as it was before that. @type {{field: Element, description: import("./targets.js").Description} | null} */
let clicked = null;
let wasTabbedTo = false;

/** The field that takes the keys of this element, if any. @param {Element | null} element */
export function typedFieldOf(element) {
  const group = element?.closest("[role=group]");
  if (group && segmentsOf(group).length) return group;
  const field = closestWhere(element, (each) => TYPED_KINDS.test(kindOf(each)));
  return field === element || (field && kindOf(field) === "rich") ? field : null;
}

/** An editor's text, one line to a block. @param {Element} editor */
function editorText(editor) {
  let text = "";
  let isLineOpen = false;
  const endLine = () => {
    if (isLineOpen) text += "\n";
    isLineOpen = false;
  };
  /** @param {Node} node */
  const gather = (node) => {
    if (node instanceof Text && (isLineOpen || /[^\n]/.test(node.data))) {
      text += withoutInvisibles(node.data);
      isLineOpen = !node.data.endsWith("\n");
    }
    if (!(node instanceof Element) || node.matches("script, style, textarea")) return;
    const style = getComputedStyle(node);
    const isHint = node.matches("[contenteditable=false]") && style.pointerEvents === "none";
    if (style.display === "none" || isHint || isGutter(node)) return;
    if (node.localName === "br") isLineOpen = true;
    const isBlock =
      node.localName === "br" || !(flowsInline(style) || /^inline/.test(style.display));
    if (isBlock) endLine();
    for (const child of inDrawnOrder([...childrenOf(node)])) gather(child);
    if (isBlock) endLine();
  };
  gather(editor);
  return text.replace(/\n$/, "").replaceAll("\u00a0", " ");
}

/** A code editor may place its lines by style alone. @param {Node[]} nodes */
function inDrawnOrder(nodes) {
  const topOf = (/** @type {Node} */ node) =>
    node instanceof HTMLElement ? Number.parseFloat(node.style.top) : Number.NaN;
  return nodes.some((node) => Number.isNaN(topOf(node)))
    ? nodes
    : nodes.toSorted((a, b) => topOf(a) - topOf(b));
}

/** @param {Element} field */
function contentOf(field) {
  const kind = kindOf(field);
  if (kind === "segments") return editorText(field).replace(/\s*\n\s*/g, "");
  if (kind === "keys") return "";
  if (kind !== "rich" && kind !== "proxy") return rawValue(field);
  return editorText(kind === "proxy" ? (surfaceOf(field) ?? field) : field);
}

/** @param {Element} field @param {import("./targets.js").Description} description */
export function noteFieldClicked(field, description) {
  clicked = { field, description };
}

/** @param {boolean} isTab whether the person's last input was Tab */
export function noteWayOfFocus(isTab) {
  wasTabbedTo = isTab;
  clicked = null;
}

/** @param {Element} field @param {string} [held] what it held, if it has changed already */
export function noteTyping(field, held) {
  if (typing?.boxes.includes(field)) return;
  const last = typing?.boxes.at(-1);
  if (last && typing?.id && nextCodeBox(last) === field && !wasTabbedTo && !clicked) {
    typing.boxes.push(field);
    beingTyped.add(field);
    return;
  }
  finishTyping();
  const isChosen = clicked?.field === field;
  let description = clicked && isChosen ? clicked.description : describe(field, "field");
  // The page gave it the focus, and will again.
  const { name, nth } = description.target ?? {};
  const isVague = description.lost || !name || nth || isNamedAfterData(field, name);
  if (isVague && !isChosen && !wasTabbedTo && field === focusedElement() && !isSecretField(field))
    description = { target: null };
  const before = held ?? contentOf(field);
  typing = { boxes: [field], description, before, text: before, drawn: firstLinePlace(field) };
  beingTyped.add(field);
}

/** A box that opens inside a list has no label, only its neighbours. @param {Element} field @param {string} name */
function isNamedAfterData(field, name) {
  return name === labelNear(field) && (/\d/.test(name) || field.closest(ROWS) !== null);
}

/** @param {Element} field */
function firstLinePlace(field) {
  const box = surfaceOf(field) ?? field;
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_ELEMENT, (node) =>
    isGutter(/** @type {Element} */ (node)) ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP,
  );
  return walker.nextNode()?.textContent?.slice(0, 3) ?? "";
}

/** @param {Typing} now @param {string} text */
function noteText(now, text) {
  const [field] = now.boxes;
  if (text === now.text) return;
  now.text = text;
  const secret = now.boxes.some(isSecretField);
  const facts = {
    secret,
    text: secret ? "" : text,
    ...(text.length <= 1 && now.before.length > 1 && { cleared: true }),
    ...(firstLinePlace(field) !== now.drawn && { scrolled: true }),
  };
  if (now.id) {
    amend(now.id, facts);
    return;
  }
  now.id = tellOf("type", field, {
    ...now.description,
    ...facts,
    before: secret ? "" : now.before,
    field_kind: kindOf(field),
  });
  noteTypingIn(field, now.id, now.description);
}

/** Read the field now, as the person's input has left it. */
export function readTyping() {
  if (typing?.boxes[0].isConnected && kindOf(typing.boxes[0]) !== "keys")
    noteText(typing, typing.boxes.map(contentOf).join(""));
}

/** An editor draws a moment after the key, and a mask rewrites what was typed. @param {string} [character] that the key prints */
export function readTypingSoon(character) {
  const now = typing;
  if (!now) return;
  const earlier = now.text;
  afterwards(MODEL_DRAWS_MS, () => {
    if (typing !== now) return true;
    const [field] = now.boxes;
    if (!character || !earlier || !now.id || contentOf(field)) return readTyping();
    // The key made a tag of the text, and emptied the field for the next.
    noteText(now, earlier);
    finishTyping();
    tellOf("key", field, { key: character, target: null });
    return true;
  });
}

/** A sheet or a terminal has no value, so its keys are the text. @param {string} key */
export function noteBareKey(key) {
  if (typing) noteText(typing, key === "Backspace" ? typing.text.slice(0, -1) : typing.text + key);
}

/** Whether Enter has only begun a new line in the field that is being typed in. */
export function hasGoneOn() {
  const field = typing?.boxes[0];
  if (!typing || !field || !encloses(field, focusedElement())) return false;
  const text = contentOf(field);
  return text !== typing.text && (text.trim() !== "" || typing.text.trim() === "");
}

/** @param {Element} field */
export function isTypingIn(field) {
  return Boolean(typing?.id && typing.boxes.includes(field));
}

export function finishTyping() {
  if (!typing) return;
  for (const box of typing.boxes) beingTyped.delete(box);
  if (typing.id) amend(typing.id, { secrets: newSecrets() });
  typing = null;
}
