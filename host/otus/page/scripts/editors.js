// Editors whose text lives in a model, of which the page shows a part at most.
// The clipboard in these events is Otus's own. The person's is neither read nor written.
import { surfaceOf } from "./semantics.js";
import { focusedElement, textOf } from "./tree.js";
import { fieldTypedIn } from "./typing.js";
import { nextFrame, nextTask, noteChange } from "./watch.js";

/** @param {"copy" | "paste"} type @param {DataTransfer} clipboardData */
function sendClipboardEvent(type, clipboardData) {
  const options = { clipboardData, bubbles: true, cancelable: true, composed: true };
  focusedElement()?.dispatchEvent(new ClipboardEvent(type, options));
}

/** What the focused editor says its selection holds. @param {boolean} [onlyPlain] give none that has formatting */
export async function copiedText(onlyPlain = false) {
  await nextTask();
  const clipboard = new DataTransfer();
  sendClipboardEvent("copy", clipboard);
  if (onlyPlain && clipboard.types.includes("text/html")) return "";
  return clipboard.getData("text/plain").replaceAll("\r\n", "\n");
}

/** A paste is not indented, completed or closed with brackets, as typing is. @param {string} text */
export async function pasteText(text) {
  await nextTask();
  const clipboard = new DataTransfer();
  clipboard.setData("text/plain", text);
  sendClipboardEvent("paste", clipboard);
  noteChange();
}

/** Whether the editor that is being typed in draws this text. @param {string} text */
export async function editorShows(text) {
  await nextFrame();
  const field = fieldTypedIn();
  const drawn = textOf(surfaceOf(field) ?? field, 1_000_000);
  return drawn.replace(/\s/g, "").includes(text.replace(/\s/g, ""));
}

/** All that a rich editor would copy, or null if it leaves copying to the browser. @param {Element} editor */
export async function textOfModel(editor) {
  const selection = getSelection();
  const { anchorNode, anchorOffset } = selection ?? {};
  if (!selection || !anchorNode) return null;
  selection.selectAllChildren(editor);
  await nextTask();
  const clipboard = new DataTransfer();
  sendClipboardEvent("copy", clipboard);
  if (editor.contains(anchorNode)) selection.collapse(anchorNode, anchorOffset);
  else selection.collapseToEnd();
  await nextTask();
  return clipboard.types.includes("text/plain") ? clipboard.getData("text/plain") : null;
}
