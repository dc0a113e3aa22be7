// Words that the person selects in an editor, to format them.
import { aroundPhrase } from "../scripts/caret.js";
import { kindOf } from "../scripts/fields.js";
import { squeeze, textOf } from "../scripts/tree.js";
import { tellOf } from "./news.js";
import { describe } from "./targets.js";
import { finishTyping } from "./typing.js";

const MAX_PHRASE = 1000;

/** @param {Element | null} editor */
export function noteSelection(editor) {
  if (!editor || kindOf(editor) !== "rich") return;
  const text = squeeze(`${getSelection()}`);
  if (!text) return;
  finishTyping();
  const whole = textOf(editor, 1_000_000);
  const isAll = text.replace(/\s/g, "") === whole.replace(/\s/g, "");
  const isClear = text.length <= MAX_PHRASE && aroundPhrase(whole, text).count === 1;
  const description = describe(editor, "field");
  const phrase = isAll
    ? {}
    : { text: text.slice(0, MAX_PHRASE), lost: description.lost || !isClear };
  tellOf("select", editor, { ...description, ...phrase });
}
