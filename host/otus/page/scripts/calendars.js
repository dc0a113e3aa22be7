// Calendars that a page draws. One is known by its run of days, from 1 to the month's end.
import { hintsOf, nameOf, placeholderOf } from "./names.js";
import { cameIntoSight, distanceBetween, hangsFrom, layerOf } from "./popups.js";
import { elementOf, nodeOf, refOf } from "./refs.js";
import { isControl, isDisabled, looksClickable, rawValue } from "./semantics.js";
import {
  allElements,
  childrenOf,
  closestWhere,
  encloses,
  isVisible,
  lineageOf,
  textOf,
} from "./tree.js";

const FEWEST_DAYS = 28;
const CALENDAR_DEPTH = 8;
const BACK_WORDS = /prev|back|left|^[‹«<←◀❮]+$/i;
const ONWARD_WORDS = /next|forward|right|^[›»>→▶❯]+$/i;

/** @param {Element} element */
function ownText(element) {
  const texts = [...childrenOf(element)].filter((node) => node instanceof Text);
  return texts.map((node) => node.data).join("");
}

/** The days of each month that the field has opened. @param {Element} field @returns {Element[][]} */
function monthsBy(field) {
  const numbers = [...allElements()].filter(
    (each) => /^\s*\d\d?\s*$/.test(ownText(each)) && !each.closest("select") && isVisible(each),
  );
  /** @type {Element[][]} */
  const runs = [];
  for (const [at, element] of numbers.entries()) {
    if (Number(ownText(element)) !== 1) continue;
    const days = [element];
    // A week's number may stand between two rows.
    for (let next = at + 1, skipped = 0; next < numbers.length && skipped < 2; next++) {
      const follows = Number(ownText(numbers[next])) === days.length + 1;
      skipped = follows ? 0 : skipped + 1;
      if (follows) days.push(numbers[next]);
    }
    const isWeekOne = runs.at(-1)?.at(-1) === days.at(-1);
    if (isWeekOne) runs.pop();
    if (days.length >= FEWEST_DAYS && days.length <= 31) runs.push(days);
  }
  return runs.filter(([first]) => {
    const layer = layerOf(first, field);
    return cameIntoSight(first) || (layer && hangsFrom(layer, field));
  });
}

/** What stands before the first day, in ever larger boxes. @param {Element[]} days @param {Element} field */
function* headsOf(days, field) {
  const boxes = [...lineageOf(days[0])].filter((box) => encloses(box, days[days.length - 1]));
  for (const box of boxes.slice(0, CALENDAR_DEPTH)) {
    if (encloses(box, field)) return;
    const parts = [...allElements(box)];
    yield parts.slice(0, parts.indexOf(days[0])).filter(isVisible);
  }
}

/** @param {Element[]} head */
function wordsOfHead(head) {
  const words = head.map((part) => {
    if (part.matches("select, input")) return rawValue(part);
    return part.closest("select") ? "" : ownText(part);
  });
  return words.join(" ").replace(/\s+/g, " ").slice(-1000);
}

/** The controls that turn the months, each with its way. @param {Element[]} head */
function arrowsIn(head) {
  const wayOf = (/** @type {Element} */ arrow) => {
    const words = [nameOf(arrow), textOf(arrow, 20), hintsOf(arrow)];
    const telling = words.find((each) => BACK_WORDS.test(each) !== ONWARD_WORDS.test(each));
    return telling ? (BACK_WORDS.test(telling) ? -1 : 1) : 0;
  };
  const pressable = head.filter(
    (each) => (isControl(each) || looksClickable(each)) && !each.matches("select, option, input"),
  );
  const fits = pressable.filter((each) => !/\d/.test(textOf(each, 40)));
  const outermost = fits.filter((one) => !fits.some((it) => it !== one && encloses(it, one)));
  const told = outermost.map((arrow) => ({ arrow, way: wayOf(arrow) })).filter(({ way }) => way);
  if (told.length) return told;
  // In another language, they are the pairs of icons.
  const icons = outermost.filter((each) => !/\p{L}/u.test(textOf(each, 20)));
  if (icons.length % 2) return [];
  return icons.map((arrow, at) => ({ arrow, way: at < icons.length / 2 ? -1 : 1 }));
}

/** The calendar that a field has opened, or null. The host reads the months' names. @param {number} id */
export function calendarOf(id) {
  const field = nodeOf(id);
  const months = field instanceof Element ? monthsBy(field) : [];
  if (!(field instanceof Element) || !months.length) return null;
  const heads = months.flatMap((days) => [...headsOf(days, field)]);
  const arrows = heads.map(arrowsIn).reduce((a, b) => (b.length > a.length ? b : a), []);
  const years = heads
    .flat()
    .find((part) => part.matches("select") && /^\d{4}$/.test(rawValue(part)));
  const pressed = (/** @type {Element} */ day) =>
    [...lineageOf(day)].slice(0, 2).find(isControl) ?? day;
  return {
    months: months.map((days) => ({
      days: days.map((day) => refOf(pressed(day))),
      heads: [...headsOf(days, field)].map(wordsOfHead),
    })),
    arrows: arrows.map(({ arrow, way }) => ({ id: refOf(arrow), way, off: isDisabled(arrow) })),
    years: years instanceof HTMLSelectElement && {
      id: refOf(years),
      labels: [...years.options].map((option) => option.label),
    },
  };
}

/** The button beside a field that opens its calendar. @param {number} id */
export function calendarButtonOf(id) {
  const field = nodeOf(id);
  if (!(field instanceof Element)) return null;
  const opens = (/** @type {Element} */ each) =>
    !encloses(each, field) &&
    !each.matches("input") &&
    (isControl(each) || looksClickable(each) || each.matches("img")) &&
    /calendar|date|picker/i.test(`${nameOf(each)} ${hintsOf(each)}`) &&
    !/clear|remove|reset/i.test(`${nameOf(each)} ${hintsOf(each)}`) &&
    isVisible(each) &&
    distanceBetween(each, field) < 16;
  const widget = [...lineageOf(field)][2] ?? document.body;
  const button = [...allElements(widget)].find(opens);
  return button ? refOf(button) : null;
}

/** @param {string | undefined} language */
function dateOrderIn(language) {
  try {
    const parts = new Intl.DateTimeFormat(language).formatToParts().map((part) => part.type);
    if (parts[0] === "year") return null;
    return parts.indexOf("day") < parts.indexOf("month") ? "dmy" : "mdy";
  } catch {
    return null; // the page's language tag is not well formed
  }
}

/** What tells how a field writes its dates. @param {number} id */
export function dateHints(id) {
  const field = /** @type {Element} */ (nodeOf(id) ?? elementOf(id));
  const formats = [...field.attributes].filter(({ name }) => name.endsWith("format"));
  const language = closestWhere(field, (each) => each.hasAttribute("lang"))?.getAttribute("lang");
  return {
    words: [placeholderOf(field), nameOf(field), ...formats.map(({ value }) => value)].join(" "),
    shown: rawValue(field) || textOf(field, 200),
    takes_keys: field.matches(":read-write"),
    browser_order: dateOrderIn(undefined),
    // Plain "en" is written on pages of every country.
    page_order: dateOrderIn(!language || language === "en" ? undefined : language),
  };
}
