// The parts of a page that are known by how it is built, and not by their names.
import { DIALOGS, openDialogs, openMenus, ROWS, TITLES, topModal } from "./context.js";
import { isStowed } from "./hover.js";
import { inspectElements } from "./inspect.js";
import { readiness } from "./loading.js";
import { nameOf } from "./names.js";
import { isInNavigation, keysOf } from "./record-keys.js";
import { isRecordSelected, neighboursOf, recordOf } from "./records.js";
import { elementOf, refOf } from "./refs.js";
import { isControl, isEditor, isField, looksClickable, roleOf, surfaceOf } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { closestWhere, encloses, focusedElement, lineageOf, parentOf, textOf } from "./tree.js";

const PART_BUTTONS = "button, input:is([type=submit], [type=button], [type=image]), [role=button]";
const PART_FIELDS = "input, select, textarea, [contenteditable], [role=textbox], [role=combobox]";
const PART_TEXT_FIELDS =
  "textarea, input:is(:not([type]), [type=text], [type=email], [type=password], [type=search])";
const PART_TOGGLES =
  "[aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=dialog], [role=combobox], input), " +
  "[popovertarget], [data-toggle=dropdown], [data-bs-toggle=dropdown]";
const PART_DISCLOSURES = `${PART_TOGGLES}, [aria-expanded=false], summary`;
const PAGE_EDGES = "nav, [role=navigation], [role=banner], body > header, body > footer";
const SEARCH_FIELDS =
  "[type=search], [role=searchbox], :is(search, [role=search]) input, [name=q], [name=query]";
const MAX_PARTS = 100;
const MAX_ANSWERS = 20;

/** @param {string} selector @param {Element | Document} [scope] */
function allInPage(selector, scope = document) {
  return allRoots(scope).flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** @param {Element} element */
function isPlainToSee(element) {
  return surfaceOf(element) !== null && !isStowed(element);
}

/** @param {string} selector @param {Element | Document} [scope] */
function shownInPage(selector, scope) {
  return allInPage(selector, scope).filter(isPlainToSee);
}

/** @param {Element} element @returns {Element | null} */
function formAround(element) {
  return Reflect.get(element, "form") ?? element.closest("form");
}

/** @param {Element} element */
function sendsItsForm(element) {
  return Boolean(formAround(element)) && /^(submit|image)$/.test(Reflect.get(element, "type"));
}

/** The record of a list that holds it. A menu's item and a form's line are none. @param {Element} element */
function holdingRecordOf(element) {
  const row = recordOf(element);
  // A row may have a toolbar or a menu of its own.
  const bar = element.closest("nav, [role=menubar], [role=toolbar], [popover]");
  if (!row || isInNavigation(row) || (bar && !row.matches(ROWS))) return null;
  if (!row.matches(`${ROWS}, [role=treeitem], [role=option]`)) {
    // Like boxes may only lay out the page. Cards repeat the control, or are short and titled.
    const name = nameOf(element);
    const repeats = (/** @type {Element} */ other) =>
      allInPage(element.localName, other).some((each) => nameOf(each) === name);
    const isTitled = (/** @type {Element} */ box) =>
      box.querySelectorAll(TITLES).length === 1 && textOf(box, 600).length < 500;
    const beside = neighboursOf(row);
    return beside.some(repeats) || (isTitled(row) && beside.some(isTitled)) ? row : null;
  }
  const isLoneControl = row.matches("li") && textOf(row, 200) === textOf(element, 200);
  return isLoneControl || row.querySelector("td[colspan]") ? null : row;
}

/** The records of the page's main list: the one that takes the most room. */
function mainRecords() {
  /** @type {Map<Element | null, Set<Element>>} */
  const lists = new Map();
  for (const each of shownInPage(
    `a[href], td, ${TITLES}, [role=listitem], [role=gridcell], li`,
  ).slice(0, 3000)) {
    const row = recordOf(each);
    if (!row || isInNavigation(row) || row.closest(`${PAGE_EDGES}, aside`)) continue;
    lists.set(row.parentElement, (lists.get(row.parentElement) ?? new Set()).add(row));
  }
  const room = (/** @type {Element[]} */ rows) =>
    rows.reduce((sum, row) => sum + row.clientWidth * row.clientHeight, 0);
  const all = [...lists.values()].map((rows) => [...rows]);
  return all.sort((a, b) => room(b) - room(a))[0] ?? [];
}

/** What shows a part that is hidden. @param {Element} part */
function toggleOf(part) {
  if (part.matches("details:not([open])")) return part.querySelector("summary");
  const id = part.getAttribute("id") && CSS.escape(part.getAttribute("id") ?? "");
  const pointers = ["aria-controls", "aria-owns", "popovertarget"].map((it) => `[${it}~="${id}"]`);
  pointers.push(...["href", "data-target", "data-bs-target"].map((it) => `[${it}="#${id}"]`));
  const tab = part.matches("[role=tabpanel]") && part.getAttribute("aria-labelledby");
  const pointing = [...(id ? allInPage(pointers.join()) : []), tab && document.getElementById(tab)];
  const before = part.previousElementSibling;
  const beside = [before, before?.querySelector(PART_DISCLOSURES), parentOf(part)];
  return (
    pointing.find((each) => each && !encloses(part, each)) ||
    beside.find((each) => each?.matches(PART_DISCLOSURES))
  );
}

/** The control to click first, so that a hidden element shows. @param {Element} element @returns {Element[]} */
function openerOf(element, depth = 0) {
  for (const part of lineageOf(element)) {
    if (isPlainToSee(part) && !part.matches("details:not([open])")) break;
    const toggle = toggleOf(part);
    if (toggle && toggle !== element)
      return isPlainToSee(toggle) ? [toggle] : depth < 3 ? openerOf(toggle, depth + 1) : [];
  }
  return [];
}

/** @param {Element} element @param {Element} other */
function comesAfter(element, other) {
  return Boolean(other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** What an element is dragged by, if the page marks anything. @param {Element} element */
function dragHandleOf(element) {
  const grabs = (/** @type {Element} */ each) =>
    /^(move|grab)$/.test(getComputedStyle(each).cursor);
  const handle = [...lineageOf(element)].slice(0, 4).find(grabs);
  return [handle ?? element.closest("[draggable=true]") ?? []].flat();
}

/** The nearest buttons after a field, in the smallest box that has any. @param {Element} field */
function buttonsBeside(field) {
  for (const box of [...lineageOf(field)].slice(1, 5)) {
    const next = shownInPage(`${PART_BUTTONS}, ${PART_FIELDS}`, box).find((it) =>
      comesAfter(it, field),
    );
    if (next) return next.matches(PART_BUTTONS) ? [next] : [];
  }
  return [];
}

/** The buttons that send the element's form, or the one being filled in. @param {Element | null} element */
function sendersOf(element) {
  const all = shownInPage(PART_BUTTONS, openDialogs().at(-1)).filter(sendsItsForm);
  const focused = element ?? focusedElement();
  const form = focused && formAround(focused);
  const own = all.filter((each) => formAround(each) === form);
  const isForData = (/** @type {Element} */ each) =>
    !each.closest(PAGE_EDGES) &&
    !formAround(each)?.matches(`:has(${SEARCH_FIELDS})`) &&
    shownInPage(PART_FIELDS, formAround(each) ?? each).some(isField);
  return own.length || element ? own : all.filter(isForData);
}

function searchFields() {
  const isNamed = (/** @type {Element} */ each) =>
    /\bsearch\b/i.test(`${nameOf(each)} ${each.getAttribute("placeholder")}`);
  const all = shownInPage(PART_TEXT_FIELDS, topModal() ?? document).filter(
    (it) => it.matches(SEARCH_FIELDS) || isNamed(it),
  );
  // The one nearest to the list is the list's own.
  for (const box of lineageOf(mainRecords()[0] ?? null)) {
    const near = all.filter((each) => encloses(box, each));
    if (near.length) return near;
  }
  return all;
}

/** The dialog on top, or else whatever floats over the page with a button in it. */
function overlays() {
  const floats = (/** @type {Element} */ each) => getComputedStyle(each).position === "fixed";
  const around = shownInPage(PART_BUTTONS).map((each) => closestWhere(each, floats));
  const banners = [...new Set(around)].flatMap((it) => (it && !it.matches(PAGE_EDGES) ? it : []));
  return openDialogs().length
    ? openDialogs().reverse()
    : [...banners, ...shownInPage("[role=alert]")];
}

/** The buttons by which the page may be asking to confirm something. */
function confirmers() {
  const dialog = openDialogs().at(-1);
  const answers = `${PART_BUTTONS}, a`;
  if (dialog) return shownInPage(answers, dialog);
  const floating = overlays().flatMap((each) => shownInPage(PART_BUTTONS, each));
  const all = shownInPage(answers).filter((it) => !it.closest(PAGE_EDGES));
  // A page that only asks has few links, and its yes or its no may be one.
  const own = all.filter((it) => all.length <= MAX_ANSWERS || it.matches(PART_BUTTONS));
  return [...new Set([...floating, ...own])];
}

/** @type {Record<string, (element: any) => Element[]>} */
const PART_FINDERS = {
  itself: (element) => [element],
  opener: openerOf,
  handle: dragHandleOf,
  menus: (row) =>
    row
      ? shownInPage(PART_DISCLOSURES, row)
      : shownInPage(`[role=menubar] [role=menuitem], ${PART_TOGGLES}`).filter(
          (each) => !holdingRecordOf(each) && !openMenus().some((menu) => menu.contains(each)),
        ),
  senders: sendersOf,
  beside: buttonsBeside,
  list_of: (option) => [option.closest("select") ?? []].flat(),
  fields: () => shownInPage(PART_FIELDS, openDialogs().at(-1)).filter(isField),
  file_fields: () => allInPage("input[type=file]", openDialogs().at(-1)),
  focus: () => [focusedElement() ?? []].flat().filter(isField),
  search: searchFields,
  overlays,
  buttons: (overlay) => shownInPage(`${PART_BUTTONS}, a`, overlay),
  confirmers,
  records: () =>
    mainRecords().map((row) => {
      const key = keysOf(row)[0]?.element;
      return key?.closest("a[href]") ?? key ?? row;
    }),
  selected: (row) => [...row.parentElement.children].filter(isRecordSelected),
  select_all: (row) =>
    shownInPage(
      ":is(thead, [role=columnheader]) :is([type=checkbox], [role=checkbox])",
      row.closest("table, [role=grid], [role=table]") ?? row,
    ),
  next_page: () => shownInPage("a[rel~=next]"),
  notices: () =>
    shownInPage("[role=alert], [role=status], output").filter((each) => textOf(each, 10)),
  busy: () =>
    readiness().signs.some((sign) => sign.kind !== "guessed" || /spinner|message/.test(sign.what))
      ? [document.body]
      : shownInPage("progress:indeterminate, [role=progressbar]"),
};

/** @param {Element} element */
function structureOf(element) {
  const box = formAround(element) ?? element.closest(DIALOGS);
  const texts = box ? shownInPage(PART_TEXT_FIELDS, box) : [];
  const isBlank = (/** @type {Element} */ each) => !Reflect.get(each, "value");
  const focused = focusedElement();
  const around =
    element.closest(DIALOGS) ?? parentOf(box ?? parentOf(element) ?? element) ?? element;
  const isEditing = isEditor(element) || element.localName === "textarea";
  return {
    type: isEditing ? "textarea" : (element.getAttribute("type") ?? ""),
    autocomplete: element.getAttribute("autocomplete") ?? "",
    is_main_heading: element.matches("h1"),
    is_multiple: element.matches("[multiple]"),
    is_clickable: isControl(element) || closestWhere(element, looksClickable) !== null,
    follows_focus: Boolean(focused && isField(focused) && comesAfter(element, focused)),
    is_link:
      roleOf(element) === "link" && /^(?!#|javascript:)./.test(element.getAttribute("href") ?? ""),
    is_view: element.matches("[role=tab], [aria-current]:not([aria-current=false])"),
    in_navigation: element.closest("nav, [role=navigation]") !== null,
    in_record: holdingRecordOf(element) !== null,
    form: box ? refOf(box) : 0,
    sends: sendsItsForm(element),
    has_text_fields: texts.length > 0,
    awaits_text: texts.some(
      (it) => isBlank(it) && (it.matches(":required") || texts.every(isBlank)),
    ),
    question: textOf(around, 600),
  };
}

/** @param {string} part @param {number[]} ids the elements that it is a part of, if any */
export function partsOfPage(part, ids) {
  const holders = ids.length ? ids.map(elementOf) : [null];
  const elements = holders.flatMap((each) => PART_FINDERS[part](each)).slice(0, MAX_PARTS);
  return inspectElements(elements.map(refOf), false).map((facts, index) => ({
    ...facts,
    ...structureOf(elements[index]),
  }));
}
