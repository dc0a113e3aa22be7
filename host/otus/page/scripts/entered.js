// Whether the fields that Otus typed in still hold their text.
import { isPersonsField } from "./edits.js";
import { nameOf } from "./names.js";
import { nodeOf, refOf } from "./refs.js";
import { rawValue, roleOf } from "./semantics.js";
import { allRoots } from "./shadow.js";
import { isVisible, lineageOf, textOf } from "./tree.js";

const CHIP_LEVELS = 4; // a field that makes a chip of its text shows that nearby

/**
 * For each entry, the field that has lost its text, or 0. The page may have drawn it anew.
 * @param {{id: number, role: string, name: string, text: string}[]} entries
 */
export function wipedFields(entries) {
  return entries.map(({ id, role, name, text }) => {
    const known = nodeOf(id);
    const field = known instanceof Element && known.isConnected ? known : soleField(role, name);
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return 0;
    if (!isVisible(field) || field.readOnly || field.disabled || isPersonsField(field)) return 0;
    if (rawValue(field).trim()) return 0;
    const around = [...lineageOf(field)].slice(1, CHIP_LEVELS);
    const isChip = around.some(
      (each) => !each.matches("body, main, form") && textOf(each, 500).includes(text),
    );
    return isChip ? 0 : refOf(field);
  });
}

/** @param {string} role @param {string} name */
function soleField(role, name) {
  const fields = allRoots()
    .flatMap((root) => [...root.querySelectorAll("input, textarea")])
    .filter((each) => isVisible(each) && roleOf(each) === role && nameOf(each) === name);
  return name && fields.length === 1 ? fields[0] : null;
}
