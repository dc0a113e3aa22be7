// Building and updating the document. Strings only ever become text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | undefined>} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) element.setAttribute(name, "");
    else if (typeof value === "string") element.setAttribute(name, value);
  }
  element.append(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return element;
}

/** An element that index.html is known to hold. @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** @param {...Child} children */
export const actions = (...children) => h("div", { class: "actions" }, ...children);

/** @param {...Child} parts */
export const meta = (...parts) => h("p", { class: "meta" }, parts.filter(Boolean).join(" · "));

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, label, control);

/** @param {string} label @param {HTMLElement} box */
export const choice = (label, box) => h("label", { class: "choice" }, box, label);

/** @param {Record<string, unknown>} values */
export function facts(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [
    h("dt", {}, name),
    h("dd", {}, value === "" ? h("i", {}, "empty") : String(value)),
  ]);
  return pairs.length > 0 && h("dl", { class: "facts" }, ...pairs);
}

/**
 * Show one line at the foot of the panel.
 * @param {string} text @param {"info" | "error"} [tone] @param {HTMLElement[]} [buttons]
 */
export function tell(text, tone = "info", buttons = []) {
  byId("notice").dataset.tone = tone;
  byId("notice-text").textContent = text;
  byId("notice-actions").replaceChildren(...buttons);
  byId("notice").hidden = !text;
  byId("announcer").textContent = text;
}

/** @type {WeakSet<EventTarget>} */
const working = new WeakSet();

/**
 * Do what a control stands for, once at a time, and show why if it fails.
 * @param {EventTarget} control @param {() => unknown} action
 */
export async function attempt(control, action) {
  if (working.has(control)) return;
  working.add(control);
  tell("");
  try {
    await action();
  } catch (error) {
    tell(/** @type {Error} */ (error).message, "error");
  } finally {
    working.delete(control);
  }
}

/**
 * @param {string} label @param {() => unknown} action
 * @param {{kind?: "primary" | "quiet" | "danger", about?: string}} [options] `about` tells a screen
 *   reader which row the button belongs to
 */
export function button(label, action, { kind, about } = {}) {
  const name = about && `${label}: ${about}`;
  const element = h("button", { type: "button", class: kind, "aria-label": name }, label);
  // The second half of a double click may land on whatever the first has put there.
  element.addEventListener("click", ({ detail }) => detail < 2 && attempt(element, action));
  return element;
}

/**
 * A button for what cannot be undone: the first press only asks.
 * @param {string} label @param {() => unknown} action @param {string} about
 */
export function confirmingButton(label, action, about) {
  const question = `Really ${label.toLowerCase()}?`;
  const show = (/** @type {string} */ text) => {
    element.textContent = text;
    element.ariaLabel = `${text}: ${about}`;
  };
  const press = () => (element.textContent === question ? action() : show(question));
  const element = button(label, press, { kind: "danger", about });
  element.addEventListener("blur", () => show(label));
  return element;
}

/** @param {HTMLFormElement} form @param {() => unknown} action */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, action);
  });
  return form;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Make `parent` show `items`. A child whose item is unchanged is left alone, so that an update
 * costs neither the focus nor half-typed text. Returns whether anything changed.
 * @template Item
 * @param {Element} parent @param {Item[]} items @param {(item: Item) => HTMLElement} draw
 */
export function showAll(parent, items, draw) {
  const before = [...parent.children];
  const unused = new Map(before.map((child) => [drawnFrom.get(child), child]));
  const wanted = items.map((item) => {
    const source = JSON.stringify(item);
    const child = unused.get(source) ?? draw(item);
    unused.delete(source);
    drawnFrom.set(child, source);
    return child;
  });
  const hadFocus = parent.contains(document.activeElement);
  for (const child of before) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, place) => {
    if (parent.children[place] !== child)
      parent.insertBefore(child, parent.children[place] ?? null);
  });
  if (hadFocus && !parent.contains(document.activeElement)) keepFocusNear(parent);
  return before.length !== wanted.length || before.some((child, place) => child !== wanted[place]);
}

/** Never onto a button: a key that is still held would press it. @param {Element} parent */
function keepFocusNear(parent) {
  /** @type {HTMLElement} */ (parent.closest("[tabindex]") ?? byId("main")).focus({
    preventScroll: true,
  });
}
