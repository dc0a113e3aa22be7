// Controls that a row or a card draws only under the pointer.
import { isFoldedAway } from "./outline.js";
import { recordOf } from "./records.js";
import { surfaceOf } from "./semantics.js";
import { closestWhere, isVisible, lineageOf, parentOf } from "./tree.js";

const CLOSED_MENUS = "[role=menu], [role=listbox], [popover], details, dialog, select";
const MENU_TOGGLES = "[aria-expanded=false], [aria-haspopup]:not([aria-haspopup=false])";

/** Laid out, but put where nobody sees it. @param {Element} element */
export function isStowed(element) {
  const box = (surfaceOf(element) ?? element).getBoundingClientRect();
  if (box.right + scrollX <= 0 || box.bottom + scrollY <= 0 || (!box.width && !box.height))
    return true;
  return [...lineageOf(element)].some(
    (each) =>
      each.matches("[inert], [aria-hidden=true]") || isFoldedAway(each, getComputedStyle(each)),
  );
}

/** The visible record that may draw a hidden control on hover. @param {Element} element */
export function hoverRecordOf(element) {
  if (element.matches("input[type=hidden], option")) return null;
  for (const each of lineageOf(element)) {
    if (isVisible(each)) {
      const row = recordOf(each);
      return row && !isStowed(row) ? row : null;
    }
    const isToggled = each.previousElementSibling?.matches(MENU_TOGGLES) && each !== element;
    if (isToggled || each.matches(CLOSED_MENUS) || each.closest("details:not([open])")) break;
  }
  return null;
}

/** What to hover over so that a control shows, unless the pointer is there already. @param {Element} element */
export function hoverHostOf(element) {
  const shown = closestWhere(parentOf(element), (each) => isVisible(each) && !isStowed(each));
  const host =
    shown && (hoverRecordOf(element) ? (shown.closest("td, th") ?? recordOf(shown)) : shown);
  return host && !host.matches(":hover, body, html, main") ? host : null;
}
