// The hidden field to which an editor copies its model for the form, often a moment late.
import { elementOf } from "./refs.js";
import { isEditor, surfaceOf } from "./semantics.js";
import { lineageOf } from "./tree.js";
import { nextFrame } from "./watch.js";

const EDITOR_DEPTH = 9;

/** Each with its value before the typing. @type {Map<HTMLInputElement, string>} */
let backingFields = new Map();

/** Call it before typing in an editor. Gives how many there are. @param {number} id */
export function noteBackingFields(id) {
  const editor = elementOf(id);
  backingFields = new Map();
  for (const box of [...lineageOf(editor)].slice(1, EDITOR_DEPTH)) {
    if (box.matches("form, body") || backingFields.size) break;
    const editors = [...box.querySelectorAll("[contenteditable]")].filter(isEditor);
    if (editors.some((other) => !editor.contains(other) && surfaceOf(other) === other)) break;
    for (const each of box.querySelectorAll("input[type=hidden][name], textarea[name]")) {
      const field = /** @type {HTMLInputElement} */ (each);
      if (field !== editor && surfaceOf(field) !== field) backingFields.set(field, field.value);
    }
  }
  return backingFields.size;
}

/** Some editors fill theirs only as the form is sent, so this may run out. @param {string} text @param {number} ms */
export async function awaitBackingField(text, ms) {
  const lastWord = text.match(/[a-z\d]+/gi)?.at(-1) ?? "";
  const hasFollowed = () =>
    [...backingFields].some(([{ value }, before]) => value !== before && value.includes(lastWord));
  const until = performance.now() + ms;
  // Setting a value sends no event.
  while (!hasFollowed() && performance.now() < until) await nextFrame();
}
