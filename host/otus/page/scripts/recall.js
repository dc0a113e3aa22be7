// What a resumed run asks of a page, to learn whether its earlier work is still there.
import { showsText } from "./find.js";

/** @param {string[]} texts */
export function recallDocument(texts) {
  return { loaded_at: performance.timeOrigin / 1000, shows: texts.every(showsText) };
}
