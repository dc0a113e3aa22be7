// Menus and toolbars, folded to one line that names their items.
import { INNER_REF, writeLine } from "./lines.js";
import { isField, NESTED_CONTROLS } from "./semantics.js";

/** @typedef {import("./lines.js").Line} Line */

const FOLDED_ROLES = /^(navigation|menubar|toolbar|tablist|banner|contentinfo)$/;
const PAGE_PARTS = "main, [role=main], article, section, dialog, [role=dialog]";
const MIN_FOLDED_ITEMS = 2;
const MAX_FOLDED_ITEMS = 70;
const MAX_MENU_CONTROLS = 400;
const MAX_MENU_CHARACTERS = 20_000;
const MAX_ITEM_NAME = 80;
const UNSAID_IN_MENU = /^(collapsed|has submenu|bold|draggable)$/;

/** A header or footer is a menu only where it is the whole page's. @param {Element} element @param {string} role */
export function isMenu(element, role) {
  if (role === "menu")
    return getComputedStyle(element).position === "static" && isSideMenu(element);
  return (
    FOLDED_ROLES.test(role) && !(/^(banner|contentinfo)$/.test(role) && element.closest(PAGE_PARTS))
  );
}

/** @param {Element} element */
function isSideMenu(element) {
  return element.closest("nav, aside, [role=navigation]") !== null && !element.ariaExpanded;
}

/** Whether it serves the site rather than this page, and so is read last. @param {Line} line */
function isSiteMenu({ kind, role, node }) {
  if (kind !== "menu" || /^(toolbar|tablist)$/.test(role)) return false;
  return node instanceof Element && !node.closest(PAGE_PARTS);
}

/** What has a value or a message keeps its own line. @param {Line} line */
function keepsOwnLine({ node, role, name, kind, parts }) {
  if (kind === "row") return Boolean(parts?.some(keepsOwnLine));
  if (/^(heading|alert|status|code|iframe|progressbar)$/.test(role)) return true;
  return (
    (kind === "text" && name.length > MAX_ITEM_NAME) || (node instanceof Element && isField(node))
  );
}

/** A whole app can lie in a landmark that calls itself a menu. @param {Element} menu */
export function fitsFolded(menu) {
  if (menu.querySelector("main, [role=main], article")) return false;
  return (
    menu.querySelectorAll(NESTED_CONTROLS).length < MAX_MENU_CONTROLS &&
    menu.textContent.length < MAX_MENU_CHARACTERS
  );
}

/**
 * A menu's line with the others folded into it, and then those that stay open.
 * @param {Line} menu @param {Line[]} lines @param {number[]} known menus that the caller has had
 * @returns {Line[]}
 */
export function foldMenu(menu, lines, known) {
  const open = lines.filter(keepsOwnLine).map((line) => ({ ...line, depth: menu.depth + 1 }));
  const all = lines
    .filter((line) => !keepsOwnLine(line) && (line.kind !== "group" || line.states.length))
    .flatMap((line) => line.parts?.map((part, at) => asItem(part, line, at)) ?? line)
    .filter((item) => item.kind !== "cell" && item.role !== "img");
  if (all.length < MIN_FOLDED_ITEMS || !(menu.name || all.length > MIN_FOLDED_ITEMS)) {
    return lines.length ? [menu, ...lines] : [];
  }
  const named = all.filter((item) => item.name || item.role !== "clickable");
  menu.kind = "menu";
  menu.items = named.slice(0, MAX_FOLDED_ITEMS);
  menu.more = all.length - menu.items.length;
  spellMenu(menu, new Set(), known);
  return [menu, ...open];
}

/** The site's menus, each with the fields under it. One with a heading keeps its place. @param {Line[]} lines */
export function siteMenusOf(lines) {
  return lines.flatMap((line, at) => {
    if (!isSiteMenu(line)) return [];
    const end = lines.findIndex((each, index) => index > at && each.depth <= line.depth);
    const whole = lines.slice(at, end < 0 ? undefined : end);
    return whole.slice(1).every((each) => each.kind === "control") ? [whole] : [];
  });
}

/** @param {Line} part @param {Line} row @param {number} at @returns {Line} */
function asItem(part, row, at) {
  return { ...part, depth: row.depth, states: at ? part.states : [...part.states, ...row.states] };
}

/** An item whose name occurs twice on the page gets its ref, as a label would not do. @param {Line[]} lines @param {number[]} known */
export function spellMenus(lines, known) {
  const [seen, twice] = [new Set(), new Set()];
  for (const line of lines) {
    for (const { kind, name, hidden } of line.items ?? line.parts ?? [line]) {
      if (kind === "control" && hidden !== "submenu") (seen.has(name) ? twice : seen).add(name);
    }
  }
  for (const line of lines) if (line.items) spellMenu(line, twice, known);
}

/** What lies under an item is put in brackets after it. @param {Line} menu @param {Set<string>} twice @param {number[]} known */
function spellMenu(menu, twice, known) {
  if (isSiteMenu(menu) && known.includes(keyOfMenu(menu))) {
    menu.detail = "folded, as before";
    return;
  }
  /** @type {Node[]} */
  const inner = [];
  /** @type {number[]} */
  const depths = [];
  let text = "";
  /** @type {Line | undefined} */
  let before;
  for (const item of menu.items ?? []) {
    for (; item.depth <= (depths.at(-1) ?? -1); depths.pop()) text += ")";
    const under = before && item.depth > before.depth && liesUnder(item, before);
    if (under && before) depths.push(before.depth);
    const states = item.states.filter((state) => !UNSAID_IN_MENU.test(state));
    const line = { ...item, states, hidden: undefined, shows: undefined };
    const bare =
      item.name && (item.hidden === "submenu" || !twice.has(item.name) || item.kind === "text");
    if (!bare) inner.push(item.node);
    const words = bare
      ? writeLine(line).slice(item.role.length + 1)
      : `${INNER_REF} ${writeLine(line)}`;
    text += `${under ? " (" : " "}${words}`;
    before = item;
  }
  const more = menu.more ? ` and ${menu.more} more` : "";
  menu.detail = `folded:${text}${")".repeat(depths.length)}${more}`;
  menu.inner = inner;
}

/** Depth alone could be that of a group which the folding dropped. @param {Line} item @param {Line} parent */
function liesUnder(item, parent) {
  const element = parent.node instanceof Element ? parent.node : parent.node.parentElement;
  const holder = element?.closest("li, [role=treeitem], [role=row]") ?? element;
  return Boolean(item.hidden === "submenu" || holder?.contains(item.node));
}

/** A hash of its items' names, which is the same on each page of a site. @param {Line} menu */
export function keyOfMenu({ role, items = [] }) {
  let hash = 0;
  for (const character of [location.origin, role, ...items.map((item) => item.name)].join()) {
    hash = (Math.imul(hash, 31) + character.charCodeAt(0)) | 0;
  }
  return hash;
}
