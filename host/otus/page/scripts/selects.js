// Native selects. The browser draws their lists, so the choice is set here.
import { announceChoice } from "./fields.js";
import { nameOf } from "./names.js";
import { bestOptions } from "./option-fit.js";
import { elementOf, nodeOf } from "./refs.js";
import { rawValue } from "./semantics.js";
import { nextTask } from "./watch.js";

/**
 * @param {number} id @param {(string | number)[]} wanted labels, or positions
 * @param {boolean} [onlyLook] name the options, and choose none
 */
export async function chooseNative(id, wanted, onlyLook = false) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  const options = [...select.options].filter((option) => !option.hidden);
  if (wanted.length > 1 && !select.multiple) return { failure: "single" };
  /** @type {HTMLOptionElement[]} */
  const chosen = [];
  for (const text of wanted) {
    const { best, labels } =
      typeof text === "number"
        ? { best: options.filter((option) => option.index === text), labels: [] }
        : bestOptions(options, text, (option) => option.label);
    if (new Set(best.map((option) => option.value)).size !== 1) {
      return { failure: best.length ? "ambiguous" : "missing", text, labels };
    }
    if (best[0].matches(":disabled")) return { failure: "disabled", text: best[0].label };
    chosen.push(best[0]);
  }
  const labels = chosen.map((option) => option.label);
  const holds = [...select.options].every((option) => option.selected === chosen.includes(option));
  if (!onlyLook && !holds) {
    select.focus({ preventScroll: true });
    for (const option of select.options) option.selected = chosen.includes(option);
    if (!select.multiple) chosen[0].selected = true;
    announceChoice(select);
    await nextTask();
  }
  return { labels };
}

/** What a select shows in place of these labels, or null if it kept them. @param {number} id @param {string[]} labels */
export function insteadOfChoice(id, labels) {
  const select = nodeOf(id);
  if (!(select instanceof HTMLSelectElement)) return null;
  const held = [...select.selectedOptions].map((option) => option.label);
  if (!new Set(held).symmetricDifference(new Set(labels)).size) return null;
  return { shown: rawValue(select), is_prompt: showsPrompt(select) };
}

/** Whether it shows what is no choice, such as "Actions…". @param {HTMLSelectElement} select */
function showsPrompt(select) {
  const [first, second] = select.options;
  if (select.selectedIndex !== 0) return select.selectedIndex < 0;
  if (first.disabled || first.hidden || /^(-1|none)?$/.test(first.value)) return true;
  if (!first.hasAttribute("value") && second?.hasAttribute("value")) return true;
  return first.label === nameOf(select) || /(…|\.\.\.|[-–—:])$/.test(first.label);
}
