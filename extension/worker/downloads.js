// Reports the downloads that start while Otus has a tab, and how each of them ends.

const LOOK_MS = 1000;

/** @param {import("./link.js").Link} link @param {import("./debuggees.js").Debuggees} debuggees */
export function reportDownloads(link, debuggees) {
  /** @type {Set<number>} */
  const running = new Set();

  /** @param {chrome.downloads.DownloadItem} item */
  function reportEnd({ id, finalUrl: url, state, filename }) {
    if (state === "in_progress" || !running.delete(id)) return;
    const end = state === "complete" ? { state, path: filename } : { state: "failed" };
    link.notify("Otus.download", { id, url, ...end });
  }

  /**
   * No event tells that the browser waits for the person. The download only stands still.
   * @param {number} id @param {boolean} stoodStill at the last look
   */
  async function lookAt(id, stoodStill) {
    const [item] =
      running.has(id) && !debuggees.isEmpty ? await chrome.downloads.search({ id }) : [];
    if (item?.state !== "in_progress") return;
    const isWhole = item.bytesReceived === item.totalBytes && item.totalBytes > 0;
    const standsStill = isWhole || !item.filename || !["safe", "accepted"].includes(item.danger);
    if (standsStill && stoodStill) {
      link.notify("Otus.download", { id, url: item.finalUrl, state: "withheld" });
    } else {
      setTimeout(lookAt, LOOK_MS, id, standsStill);
    }
  }

  chrome.downloads.onCreated.addListener((item) => {
    // Chrome also announces old downloads, when it first loads its history.
    if (debuggees.isEmpty || item.state !== "in_progress") return;
    running.add(item.id);
    link.notify("Otus.download", { id: item.id, url: item.finalUrl, state: "started" });
    setTimeout(lookAt, LOOK_MS, item.id, false);
  });
  chrome.downloads.onChanged.addListener(async ({ id, state }) => {
    if (state && running.has(id)) (await chrome.downloads.search({ id })).forEach(reportEnd);
  });
}
