// A path through a menu. Each step must lie in what the step before it opened.
import { openMenus } from "./context.js";
import { isStowed } from "./hover.js";
import { matchesByName, matchesByText } from "./matches.js";
import { nodeOf } from "./refs.js";
import { surfaceOf } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { encloses, referencedBy } from "./tree.js";

/** What had the next step's name before the menu opened. @type {WeakSet<Element>} */
let shownBefore = new WeakSet();
/** @type {Element | null} */
let menuOpener = null;

/** @param {Element} element */
function isOnShow(element) {
  return surfaceOf(element) !== null && !isStowed(element);
}

/** @param {string} label of the next step @param {number | null} openerId null in other frames */
export function beginMenuStep(label, openerId) {
  const roots = allRoots();
  const matches = [...matchesByName({ label }, roots), ...matchesByText({ label }, roots)];
  shownBefore = new WeakSet(matches.map(({ element }) => element).filter(isOnShow));
  const opener = openerId && nodeOf(openerId);
  menuOpener = opener instanceof Element ? opener : null;
}

/** @param {Element} element */
export function isInOpenedMenu(element) {
  if (!isOnShow(element) || element === menuOpener) return false;
  if (!shownBefore.has(element)) return true;
  if (!menuOpener) return false;
  // It was open already.
  const owned = ["aria-controls", "aria-owns"].flatMap((name) =>
    menuOpener ? referencedBy(menuOpener, name) : [],
  );
  const floating = menuOpener.ariaExpanded === "true" ? openMenus().slice(-1) : [];
  const branch = menuOpener.closest("li, details, [role=treeitem]");
  const next = menuOpener.nextElementSibling;
  const list = next?.matches("ul, ol, menu, [role=menu], [role=group]") ? next : null;
  return [...owned, ...floating, branch, list].some((part) => part && encloses(part, element));
}
