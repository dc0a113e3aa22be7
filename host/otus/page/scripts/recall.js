// What a resumed run asks of a page, to learn whether its earlier work is still there.
import { showsText } from "./find.js";
import { elementOf } from "./refs.js";
import { fieldValue, isField } from "./semantics.js";

/** @param {number} id */
export function holdsNothing(id) {
  const element = elementOf(id);
  return isField(element) && !fieldValue(element);
}

/** @param {string[]} texts */
export function recallDocument(texts) {
  return { loaded_at: performance.timeOrigin / 1000, shows: texts.every(showsText) };
}
