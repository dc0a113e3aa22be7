// One line of the reading: what it holds, and how it is written.
import { iconHintOf } from "./icons.js";
import { classStatesOf } from "./marks.js";
import { nameOf, placeholderOf } from "./names.js";
import { linesOf } from "./prose.js";
import { refOf } from "./refs.js";
import { fieldValue, isControl, isEditor, isField, statesOf } from "./semantics.js";
import { clip, textOf } from "./tree.js";

/**
 * @typedef {object} Line
 * @property {Node} node
 * @property {number} depth
 * @property {"text" | "control" | "group" | "row" | "cell" | "menu"} kind a cell only ends one
 * @property {string} role
 * @property {string} name
 * @property {string[]} states
 * @property {string} detail what follows the states
 * @property {string} [shows] the words on a control that is named otherwise
 * @property {"hover" | "submenu"} [hidden] what would bring it to light
 * @property {Line[]} [parts] of a row
 * @property {Line[]} [items] of a folded menu
 * @property {number} [more] how many of its items are left out
 * @property {Node[]} [inner] the node of each INNER_REF in the detail
 * @property {Text | null} [end] the last node of a text
 * @property {{list: Node | null, bold: number}} [weight] an item's share of bold text
 */

/** Stands for a ref inside a line. Quoting escapes it, so no page can write one. */
export const INNER_REF = "\u0001";
const REF_CHARACTERS = 6;
const MAX_LISTED_OPTIONS = 12;
const IDLE_ROLES =
  /^(form|search|banner|contentinfo|navigation|complementary|tablist|toolbar|group)$/;
const SAYS_SELECTED = /^(selected|current|pressed|checked|unchecked|expanded|collapsed)$/;

/** Page text is quoted, so that no page can forge a line. @param {string} text */
export function quoted(text) {
  return JSON.stringify(text.toWellFormed());
}

/** @param {Node} node @param {Line["kind"]} kind @param {string} role @returns {Line} */
export function newLine(node, kind, role, name = "") {
  return { node, depth: 0, kind, role, name, states: [], detail: "" };
}

/** @param {Line} line */
export function writeLine({ role, name, states, detail, shows, hidden }) {
  const all = hidden ? [...states, hidden === "hover" ? "on hover" : "in submenu"] : states;
  let text = name ? `${role} ${quoted(name)}` : role;
  if (all.length) text += ` [${[...new Set(all)].join(", ")}]`;
  if (detail) text += ` ${detail}`;
  return shows && !name.includes(shows) ? `${text} shows ${quoted(shows)}` : text;
}

/** @param {Line} line */
export function costOf(line) {
  if (line.kind === "cell") return 0;
  return writeLine(line).length + line.depth + REF_CHARACTERS + 4 * (line.inner?.length ?? 0);
}

/** Lines as the host takes them. A line with refs inside has a list of ids. @param {Line[]} lines */
export function withRefs(lines) {
  return lines.map((line) => {
    const ids = line.inner?.length ? [line.node, ...line.inner].map(refOf) : refOf(line.node);
    return [ids, line.depth, writeLine(line)];
  });
}

/**
 * @param {Element} element @param {string} role
 * @param {{textLimit?: number, codeLimit?: number, links?: boolean}} [options]
 */
export function lineOf(element, role, { textLimit = 200, codeLimit = textLimit, links } = {}) {
  const name = nameOf(element) || (role === "clickable" ? textOf(element, 200) : "");
  const line = newLine(element, "control", role || element.localName, name);
  const [field, control] = [isField(element), isControl(element) || role === "clickable"];
  line.states = statesOf(element);
  if (control && !element.matches("input, textarea, select")) addClassStates(line, element);
  if (role === "menuitem" && !element.ariaExpanded && /true|menu/.test(`${element.ariaHasPopup}`)) {
    line.states.push("has submenu");
  }
  const details = [];
  const value = isEditor(element) ? linesOf(element, codeLimit) : fieldValue(element);
  if (value) details.push(`= ${quoted(clip(value, codeLimit))}`);
  else if (field && ![name, ""].includes(placeholderOf(element))) {
    details.push(`placeholder ${quoted(clip(placeholderOf(element), 60))}`);
  }
  if (element instanceof HTMLSelectElement && !element.disabled) details.push(listOptions(element));
  if (element.hasAttribute("aria-label") && !field && control) line.shows = textOf(element, 80);
  const hint = !name && !value && control ? clip(iconHintOf(element), 60) : "";
  if (hint) details.push(`hint ${quoted(hint)}`);
  if (links && element.matches("a[href], area[href]")) details.push(addressOf(element));
  line.detail = details.filter(Boolean).join(" ");
  return line;
}

/** What the page states by the rules is not said again. @param {Line} line @param {Element} element */
export function addClassStates(line, element) {
  const stated = line.states.some((state) => SAYS_SELECTED.test(state));
  for (const state of classStatesOf(element)) {
    if (line.name.toLowerCase().includes(state)) continue; // the class draws its icon
    if (!stated || /^(unread|unsaved|disabled)$/.test(state)) line.states.push(state);
  }
}

/** @param {Element} link */
function addressOf(link) {
  const url = URL.parse(link.getAttribute("href") ?? "", document.baseURI);
  return url && !/^(javascript|data):/.test(url.protocol) ? `to ${quoted(url.href)}` : "";
}

/** @param {HTMLSelectElement} select */
function listOptions(select) {
  const labels = [...select.options].slice(0, MAX_LISTED_OPTIONS).map((o) => clip(o.label, 40));
  const more = select.options.length - labels.length;
  return `options ${quoted(labels.join(" | "))}${more ? ` and ${more} more` : ""}`;
}

/** Leave out the groups that hold too little to need a line, and what only repeats one. @param {Line[]} lines */
export function withoutIdleGroups(lines) {
  /** The depths of the groups left out that the line is in. @type {number[]} */
  const dropped = [];
  return lines.flatMap((line, at) => {
    while (line.depth <= (dropped.at(-1) ?? -1)) dropped.pop();
    const before = lines[at - 1];
    const isLegend = before?.kind === "group" && line.role === "text" && line.name === before.name;
    if (isLegend && line.depth > before.depth) return [];
    if (!isIdleGroup(line, lines.slice(at + 1, at + 5)) && !onlyLaysOut(line, lines[at + 1]))
      return [{ ...line, depth: line.depth - dropped.length }];
    dropped.push(line.depth);
    return [];
  });
}

/** @param {Line} group @param {Line[]} next */
function isIdleGroup(group, next) {
  if (group.kind !== "group" || group.states.length || !IDLE_ROLES.test(group.role)) return false;
  const end = next.findIndex((line) => line.depth <= group.depth);
  const inside = end < 0 ? next : next.slice(0, end);
  if (inside.length === next.length && next.length === 4) return false;
  return !group.name || (inside.length === 1 && inside[0].name === group.name);
}

/** A table that does not begin with a row only arranges the page. @param {Line} table @param {Line | undefined} first */
function onlyLaysOut(table, first) {
  return table.role === "table" && !table.name && first?.kind !== "row";
}
