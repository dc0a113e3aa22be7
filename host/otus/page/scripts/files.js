// Giving files to a page through a DataTransfer, which needs no access to file URLs.
import { markBaseline } from "./changes.js";
import { Problem } from "./dispatch.js";
import { announceChoice } from "./fields.js";
import { elementOf, refOf } from "./refs.js";

/** @typedef {{name: string, type: string, base64: string}} Upload */

/** The file input that a target is, labels, holds or is paired with. @param {number} id */
export function fileInputOf(id) {
  const element = elementOf(id);
  const inside = element.querySelectorAll("input[type=file]");
  const beside =
    element.parentElement?.querySelectorAll("a, button, input, select, textarea") ?? [];
  const others = [...beside].filter((each) => !element.contains(each));
  const candidates = [
    element,
    element.closest("label")?.control,
    inside.length === 1 ? inside[0] : null,
    others.length === 1 &&
    element.parentElement !== document.body &&
    element.parentElement?.childElementCount === 2
      ? others[0]
      : null,
  ];
  const input = candidates.find((each) => each?.matches("input[type=file]"));
  return input ? refOf(input) : null;
}

/** @param {Upload[]} uploads */
function transferOf(uploads) {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of uploads) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    transfer.items.add(new File([bytes], name, { type }));
  }
  return transfer;
}

/** @param {number | HTMLInputElement} target @param {Upload[]} uploads */
export function giveFiles(target, uploads) {
  const input = /** @type {HTMLInputElement} */ (
    typeof target === "number" ? elementOf(target) : target
  );
  if (input.matches(":disabled")) throw new Problem("disabled", "The file field is disabled.");
  if (uploads.length > 1 && !input.multiple) {
    throw new Problem("invalid_input", "This field takes one file. Upload them one at a time.");
  }
  markBaseline();
  input.files = transferOf(uploads).files;
  announceChoice(input);
}
