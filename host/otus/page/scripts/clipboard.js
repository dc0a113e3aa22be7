// What is copied for an agent goes to the host, and not to the person's clipboard.
import { markBaseline } from "./changes.js";
import { report } from "./dispatch.js";
import { expectKeys } from "./gesture.js";
import { nameOf } from "./names.js";
import { elementActedOn } from "./presence.js";
import { elementOf } from "./refs.js";
import { isWordedAsSecret } from "./secret-words.js";
import { isSecretField } from "./secrets.js";
import { isControl } from "./semantics.js";
import { closestWhere, encloses, focusedElement, lineageOf, textOf } from "./tree.js";
import { noteChange } from "./watch.js";

const MAX_COPIED_CHARACTERS = 1_000_000;
const CAPTION_CHARACTERS = 120;

/** @param {string} signal by which the page's own world offers what it writes */
export function listenForCopies(signal) {
  for (const type of ["copy", "cut"]) addEventListener(type, hearCopy, true);
  addEventListener(signal, hearOffer);
}

/** With no detail, it only asks whether an agent is acting. @param {Event} event */
function hearOffer(event) {
  if (!elementActedOn()) return;
  event.preventDefault();
  const detail = event instanceof CustomEvent ? event.detail : "";
  if (detail && typeof detail === "string") reportCopy(detail);
}

/** The page has its say first, so this is heard again wherever the event may end. @param {Event} event */
function hearCopy(event) {
  if (!event.isTrusted || !elementActedOn() || !(event instanceof ClipboardEvent)) return;
  const ended = new AbortController();
  for (const target of event.composedPath()) {
    const atEnd = (/** @type {Event} */ heard) => {
      if (heard === event && !event.cancelBubble && target !== window) return;
      ended.abort();
      if (heard === event) takeCopy(event);
    };
    target.addEventListener(event.type, atEnd, { signal: ended.signal });
  }
}

/** @param {ClipboardEvent} event */
function takeCopy(event) {
  const { clipboardData, defaultPrevented } = event;
  if (!clipboardData) return;
  const texts = defaultPrevented
    ? Object.fromEntries(clipboardData.types.map((type) => [type, clipboardData.getData(type)]))
    : { "text/plain": selectedText() };
  clipboardData.clearData();
  event.preventDefault();
  if (!Object.values(texts).some(Boolean)) return;
  reportCopy(JSON.stringify(texts));
  if (event.type === "cut" && !defaultPrevented) document.execCommand("delete");
}

function selectedText() {
  const field = focusedElement();
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (isField && field.type === "password") return "";
  const own = isField && field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
  return own || String(getSelection());
}

/** @param {string} texts JSON, by type */
function reportCopy(texts) {
  const isTooLong = texts.length > MAX_COPIED_CHARACTERS;
  report(`copied ${JSON.stringify({ texts: isTooLong ? "{}" : texts, secret: copiesASecret() })}`);
  noteChange();
}

/** A page may show only dots for what it copies, so the words around the button count. */
function copiesASecret() {
  const acted = elementActedOn();
  const control = closestWhere(acted, isControl) ?? acted;
  if (!control) return false;
  const around = [...lineageOf(control)]
    .slice(0, 3)
    .map((box) => textOf(box, CAPTION_CHARACTERS + 2));
  const captions = [nameOf(control), ...around.filter((text) => text.length <= CAPTION_CHARACTERS)];
  return isSecretField(control) || captions.some(isWordedAsSecret);
}

/** Offer a paste to the page. Says who is to insert it. @param {number} id @param {Record<string, string>} texts by type */
export function offerPaste(id, texts) {
  const [target, focused] = [elementOf(id), focusedElement() ?? document.body];
  if (!encloses(target, focused)) return "missed";
  markBaseline();
  const clipboardData = new DataTransfer();
  for (const [type, text] of Object.entries(texts)) clipboardData.setData(type, text);
  const options = { clipboardData, bubbles: true, cancelable: true, composed: true };
  const isTaken = !focused.dispatchEvent(new ClipboardEvent("paste", options));
  noteChange();
  return isTaken ? "page" : focused.matches(":read-write") ? "browser" : "nobody";
}

/** Announce the text of a paste that the page left to the browser. @param {number} id @param {string} text */
export function expectText(id, text) {
  const field = elementOf(id);
  expectKeys([], (focused) => encloses(field, focused), text);
}
