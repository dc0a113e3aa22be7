// What a planner asks of an element or a record before it decides what to do.
import { identityOf, openDialogs, openMenus } from "./context.js";
import { Problem } from "./dispatch.js";
import { fieldFacts } from "./fields.js";
import { hoverRecordOf, isStowed } from "./hover.js";
import { NAMED } from "./matches.js";
import { keysOf, loneCardOf, recordFactsOf } from "./record-keys.js";
import { isRecordSelected, recordCells, recordOf, rowParts } from "./records.js";
import { elementOf, refOf } from "./refs.js";
import { fieldValue, isControl, isDisabled, isField, surfaceOf } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { clip, closestWhere, encloses, textOf } from "./tree.js";

const MAX_INSPECTED_TEXT = 2000;
const MAX_RECORD_CONTROLS = 60;

/** @param {Element} element */
function expandedOf(element) {
  const details = element.localName === "summary" ? element.closest("details") : null;
  if (details) return details.open;
  return element.ariaExpanded === null ? null : element.ariaExpanded === "true";
}

/** @param {number[]} ids @param {boolean} [withRecords] */
export function inspectElements(ids, withRecords = true) {
  const [menus, dialogs] = [openMenus(), openDialogs()];
  return ids.map((id) => {
    const element = elementOf(id);
    const holds = (/** @type {Element} */ layer) => encloses(layer, element);
    const link = closestWhere(element, (each) => each instanceof HTMLAnchorElement);
    const { kind, checked } = fieldFacts(element);
    const value = fieldValue(element);
    return {
      id,
      target: { ...identityOf(element), ...(withRecords ? recordFactsOf(element) : {}) },
      is_empty: isField(element) && !value,
      kind,
      value: clip(value, MAX_INSPECTED_TEXT),
      checked,
      expanded: expandedOf(element),
      has_popup: element.matches("[aria-haspopup]:not([aria-haspopup=false])"),
      disabled: isDisabled(element),
      text: isField(element) && checked === null ? "" : textOf(element, MAX_INSPECTED_TEXT),
      href: clip(link instanceof HTMLAnchorElement ? link.href : "", MAX_INSPECTED_TEXT),
      shown: surfaceOf(element) !== null && !isStowed(element),
      is_control: isControl(element),
      layer: (menus.some(holds) && "menu") || (dialogs.some(holds) && "dialog") || "",
      needs_hover: (!surfaceOf(element) || isStowed(element)) && hoverRecordOf(element) !== null,
    };
  });
}

/** The record that holds an element. @param {number} id */
export function inspectRecord(id) {
  const element = elementOf(id);
  const row = recordOf(element) ?? loneCardOf(element);
  if (!row) throw new Problem("not_found", "That lies in no row, card or list item.");
  const cells = recordCells(row);
  const [key] = keysOf(row, cells);
  const controls = rowParts(row)
    .flatMap((part) => allRoots(part))
    .flatMap((root) => [...root.querySelectorAll(NAMED)])
    .filter((each) => isControl(each) && each.localName !== "option")
    .filter((each) => surfaceOf(each) || hoverRecordOf(each));
  return {
    id: refOf(key?.element.closest("a[href]") ?? key?.element ?? row),
    row: refOf(row),
    record: key?.text ?? "",
    column: key?.heading ?? "",
    cells: cells.map(({ element, heading, text }) => ({
      id: refOf(element),
      column: heading,
      text: clip(text, MAX_INSPECTED_TEXT),
    })),
    controls: inspectElements(controls.slice(0, MAX_RECORD_CONTROLS).map(refOf), false),
    selected: isRecordSelected(row),
  };
}
