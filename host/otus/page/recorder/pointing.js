// The person points at the recipe's result. The page gets none of that click.
import { recordFactsOf } from "../scripts/record-keys.js";
import { piecesOf, recordCells, recordOf } from "../scripts/records.js";
import { fieldValue, isField } from "../scripts/semantics.js";
import { closestWhere, elementAt, encloses, flowsInline, textOf } from "../scripts/tree.js";
import { catchUp, tellOf } from "./news.js";
import { markElement } from "./sign.js";
import { finishTyping } from "./typing.js";

const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const MAX_VALUE = 1000;
const SAMPLED_TEXTS = 12;

/** @type {"" | "value" | "table"} */
let wanted = "";
/** The host asks until it has heard the answer, and one request is answered once. */
let answered = 0;
let request = 0;
let isSwallowing = false;

/** @param {"" | "value" | "table"} kind @param {number} number of the request */
export function askToPoint(kind, number) {
  request = number;
  wanted = number === answered ? "" : kind;
  if (!wanted) markElement(null);
}

/** @param {MouseEvent} event */
function pointedAt({ clientX, clientY }) {
  const hit = elementAt(clientX, clientY);
  if (!hit || wanted === "value") return hit;
  return closestWhere(hit, (each) => each.matches(TABLES)) ?? recordOf(hit)?.parentElement ?? hit;
}

/** @param {Element} element */
function valueFacts(element) {
  const text = isField(element) ? fieldValue(element) : textOf(element, MAX_VALUE);
  const row = recordOf(element);
  const cell = row && recordCells(row).find((each) => encloses(each.element, element));
  const block = closestWhere(element, (each) => !flowsInline(getComputedStyle(each)));
  const { record, column } = recordFactsOf(element);
  const target = cell?.heading && record ? { name: cell.heading, record, column } : null;
  return { text, target, texts: [textOf(block ?? element, MAX_VALUE)] };
}

/** Whether the event belongs to the pointing, and has been dealt with. @param {Event} event */
export function takeForPointing(event) {
  if (event.type === "pointerdown" && !wanted) isSwallowing = false;
  if (!(event instanceof MouseEvent) || !(wanted || isSwallowing)) return false;
  const element = wanted ? pointedAt(event) : null;
  if (/move|over/.test(event.type)) {
    markElement(element);
    return Boolean(wanted);
  }
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event.type === "click") isSwallowing = false;
  if (event.type !== "pointerdown" || !element) return true;
  catchUp();
  finishTyping();
  const texts = piecesOf(element).map((piece) => piece.text);
  const facts = wanted === "value" ? valueFacts(element) : { texts: texts.slice(-SAMPLED_TEXTS) };
  tellOf(wanted, element, facts);
  [answered, isSwallowing] = [request, true];
  askToPoint("", request);
  return true;
}
