// Roles, values and states.
import { labelsOf } from "./names.js";
import { isSecretField, MASK } from "./secrets.js";
import { isSliderHandle } from "./sliders.js";
import { drawnBoxOf, isBackingField, isSpeck, takesKeys } from "./standins.js";
import { clip, closestWhere, isVisible, parentOf, referencedBy, textOf } from "./tree.js";
import { accessibility } from "./vendor/accessibility.js";

export const FIELD_ROLES = new Set(
  "textbox searchbox combobox listbox spinbutton slider checkbox radio switch".split(" "),
);
const CONTROL_ROLES = new Set([
  ...FIELD_ROLES,
  ..."button link tab option menuitem menuitemcheckbox menuitemradio treeitem".split(" "),
]);
export const NESTED_CONTROLS =
  "a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable], " +
  "[role]:not([role=img], [role=presentation], [role=none])";
const BUTTON_TYPES = new Set(["button", "submit", "reset", "image", "hidden"]);
const ARIA_FLAGS = ["selected", "pressed", "current", "required", "readonly", "busy"];

/** Forgotten when the names are. @type {Map<Element, string>} */
export const knownRoles = new Map();

/** @param {Element} element */
export function isEditor(element) {
  if (!element.hasAttribute("contenteditable") && element !== document.body) return false;
  return element instanceof HTMLElement && element.isContentEditable;
}

/** @param {Element} element @returns {string} */
export function roleOf(element) {
  let role = knownRoles.get(element);
  if (role === undefined) {
    role = computeRole(element);
    knownRoles.set(element, role);
  }
  return role;
}

/** @param {Element} element @returns {string} */
function computeRole(element) {
  const role = accessibility.getRole(element);
  // An editable block is typed into, whatever else it calls itself.
  if (isEditor(element) && !CONTROL_ROLES.has(role ?? "") && !/cell$/.test(role ?? ""))
    return "textbox";
  if (role === "listitem" && element.matches("[role=menu] > [aria-haspopup]")) return "menuitem";
  if (role && role !== "presentation" && role !== "none") return role;
  if (element instanceof HTMLInputElement) {
    if (element.type === "hidden") return "";
    return element.type === "file" ? "button" : "textbox";
  }
  return isSliderHandle(element) ? "slider" : "";
}

/** Whether it holds a value. @param {Element} element */
export function isField(element) {
  if (element instanceof HTMLInputElement) return !BUTTON_TYPES.has(element.type);
  return FIELD_ROLES.has(roleOf(element));
}

/** @param {Element} element */
export function isControl(element) {
  return CONTROL_ROLES.has(roleOf(element));
}

/** Whether the page marks it as something to click, role or not. @param {Element} element */
export function looksClickable(element) {
  if (element.matches("[onclick], [draggable=true], a, [tabindex]:not([tabindex^='-'])")) {
    return true;
  }
  const parent = parentOf(element);
  const pointer = (/** @type {Element} */ each) => getComputedStyle(each).cursor === "pointer";
  return pointer(element) && !(parent && pointer(parent));
}

/** @param {Element} element */
export function isDisabled(element) {
  const off = "button:disabled, select:disabled, [aria-disabled=true]";
  return element.matches(":disabled") || closestWhere(element, (e) => e.matches(off)) !== null;
}

/** True, false, "mixed", or null for what cannot be ticked. @param {Element} element */
export function checkedOf(element) {
  // A switch may be a native box that its page never ticks, and states its value beside that.
  const statesIt = element.matches("[role=switch][aria-checked]");
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type) && !statesIt) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (state === null) return null;
  return state === "mixed" ? state : state === "true";
}

/** The value as it is, secret or not. @param {Element} element @returns {string} */
export function rawValue(element) {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (element instanceof HTMLInputElement && element.files) {
    return [...element.files].map((file) => file.name).join(", ");
  }
  if (checkedOf(element) !== null || !isField(element)) return "";
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return element.value;
  }
  const stated = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  if (stated !== null) return stated;
  return roleOf(element) === "listbox" ? "" : textOf(element, 1_000_000, isPlaceholder);
}

/** What an empty editor draws inside itself. @param {Element} part */
function isPlaceholder(part) {
  return part.matches("[contenteditable=false]") && getComputedStyle(part).pointerEvents === "none";
}

/** @param {Element} element */
export function fieldValue(element) {
  const value = rawValue(element);
  return value && isSecretField(element) ? MASK : value;
}

/** @param {Element} element */
export function statesOf(element) {
  const states = [];
  if (element instanceof HTMLInputElement && !/^(text|search|range)$/.test(element.type)) {
    if (isField(element) && checkedOf(element) === null) states.push(element.type);
  }
  const checked = element.hasAttribute("aria-pressed") ? null : checkedOf(element);
  if (checked !== null)
    states.push({ true: "checked", false: "unchecked", mixed: "mixed" }[`${checked}`]);
  if (isDisabled(element)) states.push("disabled");
  const details = element.localName === "summary" ? element.closest("details") : null;
  const expanded = details ? `${details.open}` : element.getAttribute("aria-expanded");
  if (expanded) states.push(expanded === "true" ? "expanded" : "collapsed");
  for (const flag of ARIA_FLAGS) {
    const stated = element.getAttribute(`aria-${flag}`) ?? "false";
    if (stated !== "false" || (isField(element) && element.hasAttribute(flag))) states.push(flag);
  }
  const complaint = complaintOf(element);
  if (complaint !== null)
    states.push(complaint ? `invalid: ${JSON.stringify(complaint)}` : "invalid");
  return states;
}

/** Why a field is invalid, or null where it is not. @param {Element} element */
function complaintOf(element) {
  const flagged = (element.getAttribute("aria-invalid") ?? "false") !== "false";
  if (!flagged && !element.matches(":user-invalid")) return null;
  const notes = ["aria-errormessage", "aria-describedby"].flatMap((attribute) =>
    referencedBy(element, attribute).filter(isVisible),
  );
  const native = isSecretField(element) ? "" : Reflect.get(element, "validationMessage");
  return clip(notes.length ? textOf(notes[0]) : (native ?? ""), 160);
}

/**
 * What a person would point at: the element, or the label or box that is drawn in its place.
 * @param {Element} element @returns {Element | null}
 */
export function surfaceOf(element) {
  if (element instanceof HTMLAreaElement) return imageOfArea(element);
  const visible = isVisible(element);
  if (!element.matches("input[type=checkbox], input[type=radio], input[type=file]")) {
    if (!visible || !takesKeys(element)) return visible ? element : null;
    if (isBackingField(element)) return null;
    return (isSpeck(element) && drawnBoxOf(element)) || element;
  }
  const box = element.getBoundingClientRect();
  if (visible && box.width > 2 && box.height > 2 && box.right > 0) return element;
  return labelsOf(element).find(isVisible) ?? (visible ? parentOf(element) : null);
}

/** @param {HTMLAreaElement} area */
function imageOfArea(area) {
  const root = /** @type {Document} */ (area.getRootNode());
  const images = root.querySelectorAll(
    `img[usemap="#${CSS.escape(area.closest("map")?.name ?? "")}"]`,
  );
  return [...images].find(isVisible) ?? null;
}
