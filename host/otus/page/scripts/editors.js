// Editors whose text lives in a model, of which the page shows a part at most.
// The clipboard in these events is Otus's own. The person's is neither read nor written.
import { focusedElement } from "./tree.js";
import { nextTask, noteChange } from "./watch.js";

/** @param {"copy" | "paste"} type @param {DataTransfer} clipboardData */
function sendClipboardEvent(type, clipboardData) {
  const options = { clipboardData, bubbles: true, cancelable: true, composed: true };
  focusedElement()?.dispatchEvent(new ClipboardEvent(type, options));
}

/** What the focused editor says its selection holds. */
export async function copiedText() {
  await nextTask();
  const clipboard = new DataTransfer();
  sendClipboardEvent("copy", clipboard);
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
