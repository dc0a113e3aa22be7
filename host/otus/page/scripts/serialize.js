// The flat tree as HTML, with live values, and without secrets or scripts.
import { Problem } from "./dispatch.js";
import { isStruck } from "./marks.js";
import { refOf } from "./refs.js";
import { assignsASecret, isSecretName } from "./secret-words.js";
import { isSecretField, MASK } from "./secrets.js";
import { isTransparent } from "./sight.js";
import { isLongRun, Slicer } from "./slices.js";
import { childrenOf, flowsInline, parentOf, UNREAD_TAGS } from "./tree.js";

const CHILDLESS_TAGS = new Set(
  "area base br col embed hr img input link meta source track wbr".split(" "),
);
const EMPTIED_TAGS = new Set(
  "script style noscript template iframe noembed noframes object".split(" "),
);
const EXTRACTED_ATTRIBUTE =
  /^(id|class|role|aria-.+|href|src|srcset|data-src|alt|title|width|height|type|name|for|form|label|placeholder|required|disabled|multiple|contenteditable|colspan|rowspan|scope|start|itemprop|data-label)$/;
const WITHHELD_ATTRIBUTE = /^(on.+|srcdoc|nonce|otus-.+)$/;
const MAX_SERIALIZED_DEPTH = 500;

/** The elements of the last numbered serialization. @type {WeakRef<Element>[]} */
let numberedElements = [];

/** @typedef {"visible" | "anchored" | "sliced" | "resliced" | "markup" | "numbered"} SerialForm */

/**
 * `visible` is what extraction reads: only what is shown, with every tag prefixed so that an HTML
 * parser cannot rearrange it. `anchored` also numbers what may be a list, and `sliced` then holds
 * long lists back. `markup` is the whole document; `numbered` also marks each element.
 * @param {SerialForm} form @param {number} maxCharacters
 * @param {number} maxElements
 */
export function serializeDocument(form, maxCharacters, maxElements) {
  refusePastElements(maxElements);
  const serializer = new Serializer(form, maxCharacters);
  numberedElements = [];
  const root = (serializer.onlyVisible && document.body) || document.documentElement;
  if (root) serializer.write(root, true, 0);
  const html = serializer.html.length > maxCharacters ? null : serializer.html.toWellFormed();
  const runs = serializer.slicer?.runs ?? [];
  return { html, runs, url: document.baseURI, title: document.title.toWellFormed() };
}

/** Walking such a page would keep it from answering. @param {number} limit */
export function refusePastElements(limit) {
  if (!document.getElementsByTagName("*")[limit]) return;
  const size = `The page has more than ${limit.toLocaleString("en")} elements.`;
  throw new Problem("too_large", `${size} Narrow it with its own filters.`, {
    name: "browser_get_state",
    to: "read it in parts",
  });
}

/** Refs for elements of the last numbered serialization. @param {number[]} numbers */
export function refsOfNumbered(numbers) {
  const elements = numbers.map((number) => numberedElements[number]?.deref());
  numberedElements = [];
  return elements.map((element) => (element?.isConnected ? refOf(element) : null));
}

/** A list of the last anchored serialization. @param {number} number */
export function listNumbered(number) {
  const list = numberedElements[number]?.deref();
  if (!list?.isConnected) throw new Problem("stale_ref", "The list was drawn anew.");
  return list;
}

class Serializer {
  html = "<!doctype html>";
  /** @type {Map<Node, number>} */
  #scopes = new Map();
  #inSlice = false;

  /** @param {SerialForm} form @param {number} maxCharacters */
  constructor(form, maxCharacters) {
    this.form = form;
    this.maxCharacters = maxCharacters;
    this.onlyVisible = form !== "markup" && form !== "numbered";
    this.slicer = form.endsWith("sliced") ? new Slicer(form === "resliced") : null;
  }

  /** @param {Node} node @param {boolean} shown whether the parent's text is @param {number} depth */
  write(node, shown, depth) {
    if (this.html.length > this.maxCharacters || depth > MAX_SERIALIZED_DEPTH) return;
    if (node instanceof Element) {
      if (this.onlyVisible) this.#writeVisible(node, depth);
      else this.#writeMarkup(node, depth);
    } else if (node instanceof Text && shown) {
      this.html += escapeMarkup(node.data);
    }
  }

  /** @param {Element} element @param {number} depth */
  #writeVisible(element, depth) {
    if (UNREAD_TAGS.has(element.localName) || element.matches("svg > :is(title, desc, defs)"))
      return;
    const style = getComputedStyle(element);
    const shown = style.visibility === "visible";
    // Without visibility, a box may still hold something that has it.
    const gone =
      style.display === "none" || (!shown && element.matches("input, select, textarea, img"));
    if (isTransparent(element, style) && !element.matches("input, select, textarea")) return;
    if (gone && !isDrawnByLabel(element)) return;
    const attributes = liveAttributes(element, (name) => EXTRACTED_ATTRIBUTE.test(name));
    if (!flowsInline(style) && !style.display.startsWith("inline-")) {
      attributes.set("otus-display", "block");
    }
    if (isStruck(style)) attributes.set("otus-struck", "");
    if (isRaised(element, style)) attributes.set("otus-raised", "");
    if (isBoldBox(element, style)) attributes.set("otus-bold", "");
    if (style.display === "grid") attributes.set("otus-columns", `${columnCount(style)}`);
    if (this.form !== "visible" && !this.#inSlice && (element.firstElementChild || !depth)) {
      attributes.set("otus-number", `${numberedElements.push(new WeakRef(element)) - 1}`);
    }
    const isCut = this.slicer && !this.#inSlice && isLongRun(element);
    const cut = isCut && style.contentVisibility !== "hidden" && this.#cut(element, shown, depth);
    if (cut) attributes.set("otus-run", `${cut.run}`);
    if (!shown) attributes.delete("href");
    this.#scopeIds(element, attributes);
    // A badge stands apart with no white space. Letters that are animated one by one do not.
    const gap = style.display.startsWith("inline-") && element.textContent.length > 1 ? " " : "";
    this.html += `${gap}<otus-${element.localName}${spellAttributes(attributes)}>`;
    if (cut) {
      for (const child of cut.leading) this.write(child, shown, depth + 1);
      this.html += `<!--otus-run ${cut.run}-->`;
    } else if (style.contentVisibility !== "hidden") this.#writeContent(element, shown, depth);
    this.html += `</otus-${element.localName}>${gap}`;
  }

  /** Give all but the first children to the slicer. @param {Element} element @param {boolean} shown @param {number} depth */
  #cut(element, shown, depth) {
    const children = [...childrenOf(element)];
    const count = Slicer.leading(children);
    if (!this.slicer || count < 0) return null;
    const before = this.html;
    this.#inSlice = true;
    const run = this.slicer.hold(children.slice(count), (nodes) => {
      this.html = "";
      for (const node of nodes) this.write(node, shown, depth + 1);
      if (this.html.length <= this.maxCharacters) return this.html.toWellFormed();
      throw new Problem("too_large", "The rows of the list are too long to read.");
    });
    this.#inSlice = false;
    this.html = before;
    return { run, leading: children.slice(0, count) };
  }

  /** @param {Element} element @param {number} depth */
  #writeMarkup(element, depth) {
    const attributes = liveAttributes(element, (name) => !WITHHELD_ATTRIBUTE.test(name));
    for (const [name, value] of attributes) {
      attributes.set(name, maskedAttribute(element, name, value));
    }
    if (this.form === "numbered") {
      attributes.set("otus-number", `${numberedElements.push(new WeakRef(element)) - 1}`);
    }
    this.html += `<${element.localName}${spellAttributes(attributes)}>`;
    if (CHILDLESS_TAGS.has(element.localName)) return;
    if (isHiddenSecret(element)) this.html += MASK;
    else this.#writeContent(element, true, depth);
    this.html += `</${element.localName}>`;
  }

  /** @param {Element} element @param {boolean} shown @param {number} depth */
  #writeContent(element, shown, depth) {
    if (element instanceof HTMLTextAreaElement) {
      this.html += escapeMarkup(shownValue(element));
    } else if (!EMPTIED_TAGS.has(element.localName)) {
      const whole = !this.onlyVisible && element instanceof HTMLDetailsElement;
      for (const child of whole ? element.childNodes : childrenOf(element)) {
        this.write(child, shown, depth + 1);
      }
    }
  }

  /** Each shadow root has ids of its own. @param {Element} element @param {Map<string, string>} attributes */
  #scopeIds(element, attributes) {
    for (const name of ["id", "for", "aria-labelledby"]) {
      const root = attributes.has(name) ? element.getRootNode() : document;
      if (root === document) continue;
      if (!this.#scopes.has(root)) this.#scopes.set(root, this.#scopes.size);
      attributes.set(
        name,
        `${attributes.get(name)}`.replace(/\S+/g, `$&@${this.#scopes.get(root)}`),
      );
    }
  }
}

/** A grid of plain boxes marks its header this way. @param {Element} element @param {CSSStyleDeclaration} style */
function isBoldBox(element, style) {
  return /^(div|span)$/.test(element.localName) && Number(style.fontWeight) >= 600;
}

/** @param {CSSStyleDeclaration} style */
function columnCount(style) {
  return style.gridTemplateColumns.match(/px/g)?.length ?? 0;
}

/** A few digits that are styled as a superscript. @param {Element} element @param {CSSStyleDeclaration} style */
function isRaised(element, style) {
  if (element.firstElementChild || !style.display.startsWith("inline")) return false;
  if (!/^\s*\d{1,3}\s*$/.test(element.textContent)) return false;
  if (style.verticalAlign === "super") return true;
  const parent = parentOf(element);
  const isLifted =
    /top/.test(style.verticalAlign) ||
    Number.parseFloat(style.verticalAlign) > 0 ||
    (style.position === "relative" && Number.parseFloat(style.top) < 0);
  if (!isLifted || !parent) return false;
  // A count in a badge is small and lifted too, but follows no number.
  const followsNumber = /\d[.,]?\s*$/.test(element.previousSibling?.textContent ?? "");
  const before = element.previousSibling instanceof Element ? element.previousSibling : parent;
  const size = Number.parseFloat(getComputedStyle(before).fontSize);
  return followsNumber && Number.parseFloat(style.fontSize) < size;
}

/** With what a field holds now in place of what it began with. @param {Element} element @param {(name: string) => boolean} wanted */
function liveAttributes(element, wanted) {
  /** @type {Map<string, string>} */
  const attributes = new Map();
  for (const name of element.getAttributeNames()) {
    if (wanted(name)) attributes.set(name, element.getAttribute(name) ?? "");
  }
  /** @param {string} name @param {boolean} on */
  const flag = (name, on) => (on ? attributes.set(name, "") : attributes.delete(name));
  if (element instanceof HTMLOptionElement) flag("selected", element.selected);
  if (element instanceof HTMLImageElement && element.currentSrc) {
    attributes.set("src", element.currentSrc);
  }
  if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio") flag("checked", element.checked);
    else if (element.value) attributes.set("value", shownValue(element));
    else attributes.delete("value");
  }
  for (const [name, value] of attributes) {
    if (/^\s*(data|javascript):/i.test(value) && /href|src|action|poster/.test(name)) {
      attributes.set(name, `${value.trim().split(":", 1)}:…`);
    }
  }
  return attributes;
}

/** A text field that is not shown carries tokens, as a hidden input does. @param {HTMLInputElement | HTMLTextAreaElement} field */
function shownValue(field) {
  if (!field.value) return "";
  if (!field.checkVisibility() || isSecretField(field)) return MASK;
  if (!(field instanceof HTMLInputElement && field.files)) return field.value;
  return [...field.files].map((file) => file.name).join(", ");
}

/** @param {Element} element @param {string} name @param {string} value */
function maskedAttribute(element, name, value) {
  if (!value || /^(href|src|action)$/.test(name)) return value; // the host redacts addresses
  const named =
    isSecretName(name) ||
    (name === "content" && isSecretName(element.getAttribute("name") ?? "")) ||
    (/^(data|ng)-.*val|^aria-value/.test(name) && isSecretField(element));
  return named || (name !== "value" && assignsASecret(value)) ? MASK : value;
}

/** Pages keep their state, tokens included, as the text of unseen elements. @param {Element} element */
function isHiddenSecret(element) {
  if (element.firstElementChild || EMPTIED_TAGS.has(element.localName)) return false;
  const text = element.textContent;
  const telling = text && (isSecretName(element.id) || assignsASecret(text));
  return Boolean(telling) && !element.checkVisibility();
}

/** A styled checkbox or file chooser hides its real input. @param {Element} element */
function isDrawnByLabel(element) {
  if (!element.matches("input:is([type=checkbox], [type=radio], [type=file])")) return false;
  const neighbours = [
    parentOf(element),
    element.nextElementSibling,
    element.previousElementSibling,
  ];
  return neighbours.some((each) => each?.localName === "label");
}

/** @param {Map<string, string>} attributes */
function spellAttributes(attributes) {
  let text = "";
  for (const [name, value] of attributes) {
    text += ` ${name}="${escapeMarkup(value).replaceAll('"', "&quot;")}"`;
  }
  return text;
}

/** @param {string} text */
function escapeMarkup(text) {
  return /[&<]/.test(text) ? text.replaceAll("&", "&amp;").replaceAll("<", "&lt;") : text;
}
