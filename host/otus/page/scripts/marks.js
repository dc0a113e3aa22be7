// States that a page shows only by a class, a weight or a cursor.
import { parentOf } from "./tree.js";

// A class whose last word is a state, as in "is-selected", "tab--active" or "rowUnread".
const STATE_CLASS =
  /(?:^|[-_])(selected|active|current|checked|ticked|unread|unseen|dirty|unsaved|disabled)$/;
const DENYING_CLASS = /(?:^|[-_])(not?|non|has|un|in|if|when)[-_]|[:[]/;
const STATE_WORDS = new Map([
  ["ticked", "checked"],
  ["unseen", "unread"],
  ["dirty", "unsaved"],
]);
const BOLD_WEIGHT = 600;

/** @param {Element} element @returns {string[]} */
export function classStatesOf(element) {
  const states = [];
  for (const token of element.classList) {
    const words = token.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
    const state = STATE_CLASS.exec(words)?.[1];
    if (state && !DENYING_CLASS.test(words)) states.push(STATE_WORDS.get(state) ?? state);
  }
  return states;
}

/** Those of an item that has no role, or of a row. @param {Element} element */
export function itemStatesOf(element) {
  const states = classStatesOf(element);
  if (element.ariaSelected === "true") states.push("selected");
  if ((element.ariaCurrent ?? "false") !== "false") states.push("current");
  if (element.ariaExpanded) states.push(element.ariaExpanded === "true" ? "expanded" : "collapsed");
  return states;
}

/** Whether its first words are bold. @param {Node} node */
export function startsBold(node) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  let text = node instanceof Text ? node : walker.nextNode();
  while (text && !text.textContent?.trim()) text = walker.nextNode();
  const holder = text && parentOf(text);
  return Boolean(holder) && Number(holder && getComputedStyle(holder).fontWeight) >= BOLD_WEIGHT;
}

/** @param {CSSStyleDeclaration} style */
export function isStruck(style) {
  return style.textDecorationLine.includes("line-through");
}

/** @param {string} cursor */
export function invitesDrag(cursor) {
  return /^(grab|move|all-scroll)$/.test(cursor);
}
