// A file that Otus has put on this computer.

import { button, h, meta } from "./dom.js";
import { fileName } from "./format.js";
import { inExtension } from "./link.js";

/** @param {string} path */
export function downloadRow(path) {
  const name = fileName(path);
  async function reveal() {
    const [download] = await chrome.downloads.search({ filename: path });
    if (download) chrome.downloads.show(download.id);
    else chrome.downloads.showDefaultFolder();
  }
  return h(
    "div",
    { class: "row" },
    h(
      "div",
      { class: "grow" },
      h("p", { class: "origin" }, name),
      meta(inExtension ? "Downloaded" : path),
    ),
    inExtension && button("Show in folder", reveal, { kind: "quiet", about: name }),
  );
}
