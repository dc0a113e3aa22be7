// What the survey says of one element.
import { labelsOf, nameOf, placeholderOf } from "./names.js";
import {
  checkedOf,
  fieldValue,
  isControl,
  isDisabled,
  isEditor,
  isField,
  roleOf,
  surfaceOf,
} from "./semantics.js";
import { fieldAfter, segmentsOf } from "./standins.js";
import { surveyKey } from "./survey.js";
import { clip, isVisible, referencedBy, squeeze, textOf } from "./tree.js";
import { queryWatched } from "./watch.js";

const SURVEY_OPTION_LIMIT = 3_000;
const SURVEY_HINT_ATTRIBUTES =
  "id name class title alt data-testid data-icon data-action data-tooltip".split(" ");
const SURVEY_NAMED = "[aria-label], [aria-labelledby], fieldset, table, img";
/** @type {[state: string, selector: string][]} */
const SURVEY_STATES = [
  ["expanded", "[aria-expanded=true], details[open] > summary"],
  ["collapsed", "[aria-expanded=false], details:not([open]) > summary"],
  ["selected", "[aria-selected=true]"],
  ["popup", "[aria-haspopup]:not([aria-haspopup=false]), [popovertarget]"],
  ["toggles", "[aria-pressed]"],
  ["readonly", "[readonly], [aria-readonly=true], [role=combobox][inputmode=none]"],
  ["multiple", "select[multiple], [aria-multiselectable=true]"],
  ["suggests", "[aria-autocomplete]:not([aria-autocomplete=none])"],
  ["datalist", "input[list]"],
  ["invalid", "input:invalid, select:invalid, textarea:invalid"],
  ["download", "a[download]"],
  ["draggable", "[draggable=true], [class*=draggable]"],
  ["focusable", "[tabindex]"],
  ["modal", "dialog:modal, [aria-modal=true]"],
  ["busy", "[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])"],
];
/** @type {Map<Element, string>} */
const surveyCaptions = new Map();
const SURVEY_ANY_STATE = SURVEY_STATES.map(([, selector]) => selector).join(",");

/** Empty facts are left out, as there are thousands of nodes. @param {Element} element @param {boolean} isFocused */
export function surveyFacts(element, isFocused) {
  const style = getComputedStyle(element);
  const typedAs = surveyTypedAs(element);
  const role = typedAs ? "textbox" : roleOf(element).replace(/^generic$/, "");
  const control = Boolean(typedAs) || isControl(element) || element.localName === "summary";
  const box = (control ? (surfaceOf(element) ?? element) : element).getBoundingClientRect();
  const shows = control
    ? surfaceOf(element)
    : element.checkVisibility({ visibilityProperty: true });
  const states = surveyStates(element, style, control);
  if (!shows || !(box.width && box.height) || box.right + scrollX < 0) states.push("hidden");
  if (isFocused) states.push("focused");
  /** @type {Record<string, any>} */
  const facts = {
    tag: element.localName,
    role,
    name: control || element.matches(SURVEY_NAMED) ? nameOf(element) : "",
    hints: surveyHints(element, style),
    shape: element.classList[0] ?? element.getAttribute("id")?.replace(/\w*\d.*/, ""),
    href: element instanceof HTMLAnchorElement ? surveyAddress(element) : "",
    colour: surveyColour(element, style),
    controls: surveyControlled(element),
    ...(control && isField(element) ? surveyFieldFacts(element, states) : {}),
  };
  if (element instanceof HTMLInputElement || typedAs)
    facts.type = typedAs || Reflect.get(element, "type");
  if (surveyCaptions.has(element)) facts.name = surveyCaptions.get(element);
  if (surveyCaptions.has(element) || (typedAs && facts.name)) states.push("labelled");
  for (const name in facts) if (!facts[name]) delete facts[name];
  facts.states = states;
  facts.rect = [box.left, box.top, box.right, box.bottom].map(Math.round);
  return facts;
}

/** A widget takes over the label of the hidden field that it replaces. */
export function surveyWidgets() {
  surveyCaptions.clear();
  for (const label of queryWatched("label[for]").slice(0, SURVEY_OPTION_LIMIT)) {
    const { control } = /** @type {HTMLLabelElement} */ (label);
    const widget = control && !surfaceOf(control) && isVisible(label) && fieldAfter(label);
    if (widget) surveyCaptions.set(widget, textOf(label, 200));
  }
}

/** The type of input that a whole widget stands for, or "". @param {Element} element */
export function surveyTypedAs(element) {
  if (element.localName === "iframe") return surveyCaptions.has(element) ? "text" : "";
  const maxima = segmentsOf(element).map((part) => Number(part.ariaValueMax));
  const [hasYear, hasMinutes] = [9999, 59].map((maximum) => maxima.includes(maximum));
  if (hasYear) return hasMinutes ? "datetime-local" : maxima.length > 2 ? "date" : "month";
  return hasMinutes ? "time" : "";
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} control */
function surveyStates(element, style, control) {
  const stated = element.matches(SURVEY_ANY_STATE) ? SURVEY_STATES : [];
  const states = stated.filter(([, selector]) => element.matches(selector)).map(([name]) => name);
  if (control) states.push("control");
  else if (style.cursor === "pointer" || element.matches("a, [onclick]")) states.push("pointer");
  if (/^(move|grab)$/.test(style.cursor)) states.push("draggable");
  if (style.position === "fixed") states.push("floating");
  if (/auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1) {
    states.push("scrolls");
  }
  if (!control) return states;
  if (checkedOf(element) === true) states.push("checked");
  if (isDisabled(element)) states.push("disabled");
  if (isEditor(element)) states.push("editable");
  const button = /** @type {HTMLButtonElement} */ (element);
  if (button.form && /^(submit|image)$/.test(button.type)) {
    states.push("submits");
    const isChecked = !button.form.hasAttribute("novalidate") && !button.formNoValidate;
    if (isChecked && button.form.matches(":invalid")) states.push("blocked");
  }
  return states;
}

/** @param {Element} field @param {string[]} states */
function surveyFieldFacts(field, states) {
  if (labelsOf(field).length || field.matches(SURVEY_NAMED)) states.push("labelled");
  const facts = {
    placeholder: placeholderOf(field),
    autocomplete: field.getAttribute("autocomplete"),
    value: clip(fieldValue(field), 300),
  };
  if (!(field instanceof HTMLSelectElement)) return facts;
  const label = (/** @type {HTMLOptionElement} */ option) => squeeze(option.label);
  // "Choose one…" is no option, and "the first option" does not mean it.
  const offered = [...field.options].filter((option) => option.value || option.index);
  const coded = offered.filter((option) => /^[a-z]{2,3}$/i.test(option.value)).slice(0, 300);
  return {
    ...facts,
    options: offered.slice(0, SURVEY_OPTION_LIMIT).map(label),
    codes: Object.fromEntries(coded.map((option) => [option.value.toLowerCase(), label(option)])),
    chosen: [...field.selectedOptions].map(label),
  };
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function surveyHints(element, style) {
  const hints = SURVEY_HINT_ATTRIBUTES.map((name) => element.getAttribute(name));
  if (!element.firstElementChild) {
    const source = element.getAttribute("src") ?? element.getAttribute("href") ?? "";
    const pictures = [
      element.localName === "a" ? "" : source,
      style.backgroundImage,
      style.content,
    ];
    const file = /[/#]([\w-]{1,40})(?:\.(?:png|svg|gif|jpe?g|webp)|$)/;
    hints.push(...pictures.map((it) => (it.length < 500 && it.match(file)?.[1]) || null));
  }
  return clip(squeeze(hints.filter(Boolean).join(" ")), 200);
}

/** Empty for a link that only runs script. @param {HTMLAnchorElement} link */
function surveyAddress(link) {
  return /^(#?$|javascript:)/.test(link.getAttribute("href") ?? "") ? "" : clip(link.href, 300);
}

/** Six hex digits, or empty where it is transparent. @param {Element} element @param {CSSStyleDeclaration} style */
function surveyColour(element, style) {
  const paint =
    element instanceof SVGElement && !element.firstElementChild ? "fill" : "backgroundColor";
  const parts = style[paint].match(/^rgb\((\d+), (\d+), (\d+)\)$/)?.slice(1) ?? [];
  return parts.map((part) => Number(part).toString(16).padStart(2, "0")).join("");
}

/** The key of the part that it shows, or of the field that it labels. @param {Element} element */
function surveyControlled(element) {
  const pointer = element.getAttribute("data-bs-target") ?? element.getAttribute("data-target");
  const part =
    (element instanceof HTMLLabelElement && element.control) ||
    ["aria-controls", "aria-owns", "popovertarget"].flatMap((it) => referencedBy(element, it))[0] ||
    (pointer?.startsWith("#") && document.getElementById(pointer.slice(1)));
  return part ? surveyKey(part) : 0;
}
