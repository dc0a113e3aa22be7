// What the gate needs to know of the control that will get the input.
import { contextOf, DIALOGS, landmarkOf, rowOf } from "./context.js";
import { hintsOf, nameOf } from "./names.js";
import { elementOf, refOf } from "./refs.js";
import {
  checkedOf,
  fieldValue,
  isControl,
  isField,
  looksClickable,
  roleOf,
  surfaceOf,
} from "./semantics.js";
import { clip, closestWhere, focusedElement, referencedBy, textOf } from "./tree.js";

const FIELDS = "input, select, textarea, [contenteditable], [role=textbox], [role=combobox]";
const SUBMITTERS = "button:not([type=button], [type=reset]), input[type=submit], input[type=image]";
const GROUPS = "fieldset, [role=group], [role=radiogroup]";
const MAX_FORM_VALUES = 60;
const MAX_BOUND_FIELDS = 2000;
const MAX_BOUND_HIDDEN = 2000; // characters; a framework's view state can run to megabytes
const BUTTON_TEXT = 30; // characters
const VERB_ATTRIBUTES = ["post", "put", "patch", "delete"];

/** The control that a click on `hit` operates. @param {Element} hit @param {Element} fallback */
export function operatedControl(hit, fallback) {
  const native = closestWhere(hit, (each) =>
    each.matches("a[href], button, input, select, textarea, label"),
  );
  if (native instanceof HTMLLabelElement && native.control) return native.control;
  const nearest = closestWhere(hit, isControl);
  if (native?.matches(SUBMITTERS) || (native && !nearest)) return native;
  if (nearest) return nearest;
  const clickable = closestWhere(hit, looksClickable);
  if (!textOf(hit, 2)) return clickable ?? fallback;
  // One word of a home-made button stands for the button. One in a card stands for itself.
  const isButton = clickable && textOf(clickable, 2 * BUTTON_TEXT).length <= BUTTON_TEXT;
  return isButton ? clickable : hit;
}

/** @param {Element} element */
function formOf(element) {
  const owner = Reflect.get(element, "form");
  return owner instanceof HTMLFormElement
    ? owner
    : closestWhere(element, (e) => e.localName === "form");
}

/** @param {Element | Document} scope @param {boolean} [unseenToo] as in a wizard's earlier steps */
function fieldsIn(scope, unseenToo = false) {
  const fields = [];
  for (const field of scope.querySelectorAll(FIELDS)) {
    if (fields.length >= MAX_FORM_VALUES) break;
    if (isField(field) && (surfaceOf(field) || (unseenToo && field.matches("[name]:enabled"))))
      fields.push(field);
  }
  return fields;
}

/** @param {Element} field */
function fieldName(field) {
  return nameOf(field) || field.getAttribute("name") || "A field";
}

/** A field's name after that of its group, which tells "From" from "To". @param {Element} field */
function fieldLabel(field) {
  const group = closestWhere(field, (each) => each !== field && each.matches(GROUPS));
  const [groupName, name] = [group ? clip(nameOf(group), 80) : "", fieldName(field)];
  return groupName && groupName !== name ? `${groupName} › ${name}` : name;
}

/** @param {Element} form @param {Element | null} submitter */
function formFacts(form, submitter) {
  const fields = fieldsIn(form);
  const setting = (/** @type {string} */ name) =>
    submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const action = setting("action") ?? "";
  return {
    method: (setting("method") || "get").toLowerCase(),
    action: URL.canParse(action, form.baseURI) ? clip(new URL(action, form.baseURI).href, 300) : "",
    is_search: closestWhere(form, (each) => each.matches("search, [role=search]")) !== null,
    field_types: fields.map((field) =>
      field instanceof HTMLInputElement ? field.type : field.localName,
    ),
    field_names: fields.map(fieldName),
  };
}

/** @type {WeakMap<Element, [caption: string, chosen: string]>} */
const choices = new WeakMap();

/** A list that shows only its caption does not tell what was chosen. @param {number} id @param {string} caption @param {string} chosen */
export function noteChoice(id, caption, chosen) {
  const list = elementOf(id);
  const [firstCaption = caption, earlier] = choices.get(list) ?? [];
  choices.set(list, [firstCaption, earlier ? `${earlier}, then ${chosen}` : chosen]);
}

/** @param {Element} field */
function isNamelessList(field) {
  return field.matches("[role=combobox]:not(input, select, textarea)") && !nameOf(field);
}

/** @param {Element} control */
function fieldsAround(control) {
  const dialog = closestWhere(control, (each) => each.matches(DIALOGS));
  const row = rowOf(control);
  const scope = formOf(control) ?? dialog ?? (row?.matches("tr, [role=row]") ? row : document);
  return fieldsIn(scope, scope instanceof HTMLFormElement);
}

/** @param {Element} field @returns {[string, string | false]} */
function shownAs(field) {
  if (isNamelessList(field)) return choices.get(field) ?? ["", false];
  const checked = checkedOf(field);
  return [fieldLabel(field), checked === null ? fieldValue(field) : checked && "checked"];
}

/** What an approval shows, and is bound to. @param {Element[]} fields */
function shownValues(fields) {
  /** @type {Record<string, string>} */
  const values = Object.create(null);
  for (let [name, value] of fields.map(shownAs)) {
    while (name in values) name += "′";
    if (value) values[name] = clip(value, 2000);
  }
  return values;
}

/**
 * All that a form would send. It binds an approval to what is not shown: hidden and secret values,
 * the end of a long text, and the fields past the first few.
 * @param {Element | null} form @param {boolean} hidden its hidden fields, or all the others
 */
function unseenValues(form, hidden) {
  if (!(form instanceof HTMLFormElement)) return "";
  // Not FormData, which runs the page's handlers, nor form.elements, which a field's name can hide.
  const fields = Reflect.get(HTMLFormElement.prototype, "elements", form);
  const wanted = [...fields].filter(
    (field) => (Reflect.get(field, "type") === "hidden") === hidden,
  );
  const values = wanted.slice(0, MAX_BOUND_FIELDS).map((field) => {
    const { name, type, value = "", checked } = /** @type {HTMLInputElement} */ (field);
    return [name, checked, type === "hidden" ? value.slice(0, MAX_BOUND_HIDDEN) : value];
  });
  return JSON.stringify(values);
}

/** @param {Element} control */
function linkMethodOf(control) {
  const verb = VERB_ATTRIBUTES.find((each) => control.matches(`[hx-${each}], [data-hx-${each}]`));
  return (
    verb ?? control.getAttribute("data-method") ?? control.getAttribute("data-turbo-method") ?? ""
  );
}

/**
 * @param {Element} control
 * @param {Element | null} [sentForm] the form that a key would send with no button
 */
export function factsOf(control, sentForm = null) {
  const form = sentForm ?? (control.matches(SUBMITTERS) ? formOf(control) : null);
  const name = nameOf(control);
  const shown = isField(control) ? "" : textOf(control, 200);
  const extra = [shown, control.getAttribute("title") ?? ""].filter(
    (text) => text && text !== name,
  );
  const dialog = closestWhere(control, (each) => each.matches(DIALOGS));
  const link = closestWhere(control, (each) => each instanceof HTMLAnchorElement);
  const fields = fieldsAround(control);
  return {
    operated: refOf(control),
    values: shownValues(fields),
    unseen:
      unseenValues(form ?? formOf(control), false) +
      fields.filter(isNamelessList).map(fieldValue).join("\n"),
    hidden: unseenValues(form ?? formOf(control), true),
    label: isField(control) ? fieldLabel(control) : "",
    downloads: link?.hasAttribute("download") ?? false,
    control: {
      role: roleOf(control),
      name,
      text: extra.join(" "),
      hints: hintsOf(control),
      href: clip(link instanceof HTMLAnchorElement ? link.href : "", 8000),
      link_method: linkMethodOf(control).toLowerCase(),
      submits: form && formFacts(form, sentForm ? null : control),
      has_popup: control.matches("[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded]"),
      landmark: landmarkOf(control),
      context: contextOf(control),
      dialog_text: dialog ? textOf(dialog, 300) : "",
    },
  };
}

/**
 * The facts of what a key would operate: the focused control, the option that it points to, the
 * element with that access key, or the form's default button.
 * @param {string} key @param {boolean} withAlt
 */
export function keyFacts(key, withAlt) {
  const focused = focusedElement() ?? document.documentElement;
  const byAccessKey = withAlt && document.querySelector(`[accesskey="${CSS.escape(key)}" i]`);
  if (byAccessKey)
    return { activates: true, ...factsOf(operatedControl(byAccessKey, byAccessKey)) };
  const pointedAt = referencedBy(focused, "aria-activedescendant")[0];
  const typedIn = focused.matches(":read-write");
  if (key === "Enter" && !pointedAt && focused.matches("input, select") && isField(focused)) {
    const form = formOf(focused);
    const root = /** @type {Document | ShadowRoot} */ ((form ?? focused).getRootNode());
    const button = [...root.querySelectorAll(SUBMITTERS)].find(
      (each) => form && formOf(each) === form,
    );
    return { activates: true, ...(button ? factsOf(button) : factsOf(focused, form)) };
  }
  const activates = key === "Enter" || (!typedIn && [" ", "Delete", "Backspace"].includes(key));
  return { activates, ...factsOf((activates && pointedAt) || focused) };
}
