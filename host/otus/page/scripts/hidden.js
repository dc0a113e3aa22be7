// The controls of a part that is not on show, where the pointer or a menu's item would show them.
import { tooltipOf } from "./icons.js";
import { isControl, NESTED_CONTROLS, roleOf } from "./semantics.js";
import { showsOnHover } from "./sight.js";
import { lineageOf } from "./tree.js";

const POPUPS = "[role=menu], [role=listbox], [role=dialog], [role=tooltip]";
const MAX_HOVER_CONTROLS = 12;

/** Without those that would stay hidden in it. @param {Element} part */
export function controlsUnder(part) {
  /** @param {Element} control */
  const wouldShow = (control) => {
    for (const each of lineageOf(control)) {
      if (each === part) break;
      if (getComputedStyle(each).display === "none") return false;
    }
    return true;
  };
  return [part, ...part.querySelectorAll(NESTED_CONTROLS)].filter(
    (each) => isControl(each) && roleOf(each) !== "option" && wouldShow(each),
  );
}

/** @param {Element} part @param {boolean} takesClicks as it is, so that no rule needs to say so */
export function hoverControlsOf(part, takesClicks) {
  const mayHold = part.firstElementChild || part.matches(NESTED_CONTROLS) || takesClicks;
  if (!mayHold || part.matches(POPUPS) || !(takesClicks || showsOnHover(part))) return [];
  const controls = controlsUnder(part);
  if (controls.length > MAX_HOVER_CONTROLS) return [];
  return controls.length || part.textContent.trim() || !tooltipOf(part) ? controls : [part];
}

/** Whether the list is the closed submenu of the item read last. @param {Element} list @param {import("./lines.js").Line | undefined} item */
export function isSubmenuOf(list, item) {
  if (!item || item.hidden || !(item.node instanceof Element)) return false;
  const listed = list.matches("ul, ol, [role=menu]") || list.querySelector("li, [role=menuitem]");
  const opener = item.node.matches("li > *, [aria-haspopup], [aria-expanded]");
  return Boolean(listed && opener && item.node.parentElement?.contains(list));
}
