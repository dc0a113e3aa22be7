// Where an element stands: its row or card, its landmark, and the dialog above the page.
import { nameOf } from "./names.js";
import { isControl, isEditor, roleOf } from "./semantics.js";
import { clip, closestWhere, isVisible, lineageOf, textOf } from "./tree.js";
import { queryWatched } from "./watch.js";

export const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article]";
export const TABLE_ROWS = "tr, [role=row]";
export const TITLES = "h1, h2, h3, h4, h5, h6, [role=heading]";
export const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
export const LANDMARK_ROLES = new Set(
  "main navigation banner contentinfo complementary search form region dialog alertdialog".split(
    " ",
  ),
);
const MAX_CONTEXT = 80;

/** Whether two elements are cut from one pattern. @param {Element} one @param {Element | null} other */
export function areAlike(one, other) {
  return (
    one.localName === other?.localName &&
    one.firstElementChild?.localName === other.firstElementChild?.localName &&
    (one.classList[0] === other.classList[0] || differByState(one, other))
  );
}

/** As "odd card" and "even card" do. @param {Element} one @param {Element} other */
function differByState(one, other) {
  const shared = [...one.classList].filter((name) => other.classList.contains(name)).length;
  const isSameBuild = one.childElementCount === other.childElementCount;
  return (
    isSameBuild && shared > 0 && one.classList.length + other.classList.length <= 2 * shared + 2
  );
}

/** The row, or the one of several like cards, that holds the element. @param {Element} element */
export function rowOf(element) {
  let climbed = 0;
  for (const each of lineageOf(element)) {
    if (each.matches(ROWS)) return each;
    if (++climbed > 7 || each === document.body) break;
    if (each === element || each.matches("td, th, label, [role$=cell]")) continue;
    const repeated =
      areAlike(each, each.nextElementSibling) || areAlike(each, each.previousElementSibling);
    if (repeated && each.textContent?.trim() !== element.textContent?.trim()) return each;
  }
  return null;
}

/** The words that tell this element from its twins. @param {Element} element */
export function contextOf(element) {
  const other = (/** @type {Element} */ each) =>
    each === element || (isControl(each) && roleOf(each) !== "link");
  const row = rowOf(element);
  const inRow = row && row !== element ? textOf(row, 2 * MAX_CONTEXT, other) : "";
  return wholeWords(inRow || headingAbove(element));
}

/** @param {string} text */
function wholeWords(text) {
  if (text.length <= MAX_CONTEXT) return text;
  return text.slice(0, MAX_CONTEXT).replace(/\s+\S*$/, "");
}

/** @param {Element} element */
function headingAbove(element) {
  for (const level of lineageOf(element)) {
    let sibling = level.previousElementSibling;
    for (let passed = 0; sibling && passed < 30; passed++) {
      if (sibling.matches("h1, h2, h3, h4, h5, h6, legend, [role=heading]")) {
        return textOf(sibling, 2 * MAX_CONTEXT);
      }
      sibling = sibling.previousElementSibling;
    }
  }
  return "";
}

/** The nearest landmark or dialog, as its role and name. @param {Element} element */
export function landmarkOf(element) {
  const landmark = closestWhere(element, (each) => {
    const role = roleOf(each);
    return LANDMARK_ROLES.has(role) && (role !== "region" || nameOf(each));
  });
  return landmark ? clip(`${roleOf(landmark)} ${nameOf(landmark)}`.trim(), MAX_CONTEXT) : "";
}

/** Open dialogs, the topmost last. */
export function openDialogs() {
  return queryWatched(DIALOGS).filter(
    (dialog) =>
      isVisible(dialog) && !dialog.closest("[aria-hidden=true], [inert]") && inView(dialog),
  );
}

export function topModal() {
  return openDialogs().findLast((dialog) => dialog.matches(":modal, [aria-modal=true]")) ?? null;
}

/** Menus and lists of choices that float above the page, the topmost last. */
export function openMenus() {
  const floats = (/** @type {Element} */ each) =>
    /absolute|fixed/.test(getComputedStyle(each).position) && each.clientHeight < innerHeight;
  return queryWatched("[role=menu], [role=listbox], [popover]").filter(
    (menu) => isVisible(menu) && inView(menu) && [...lineageOf(menu)].slice(0, 3).some(floats),
  );
}

/** @param {Element} element */
export function inView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

/** How an element is named in replies and stored in recipes. @param {Element} element */
export function identityOf(element) {
  return {
    role: roleOf(element),
    name: nameOf(element) || (isEditor(element) ? "" : textOf(element, MAX_CONTEXT)),
    context: contextOf(element),
    landmark: landmarkOf(element),
  };
}
