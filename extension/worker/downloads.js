// Reports the downloads that start while Otus has a tab, and how each of them ends.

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

  chrome.downloads.onCreated.addListener((item) => {
    // Chrome also announces old downloads, when it first loads its history.
    if (debuggees.isEmpty || item.state !== "in_progress") return;
    running.add(item.id);
    link.notify("Otus.download", { id: item.id, url: item.finalUrl, state: "started" });
  });
  chrome.downloads.onChanged.addListener(async ({ id, state }) => {
    if (state && running.has(id)) (await chrome.downloads.search({ id })).forEach(reportEnd);
  });
}
