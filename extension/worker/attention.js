// The toolbar badge and the notifications for whatever waits for the owner.

/** @typedef {{id: string, title: string, message: string}} Matter */

/** @type {Set<string>} */
let announced = new Set();

/** @param {Matter[]} matters */
export function showAttention(matters) {
  chrome.action.setBadgeBackgroundColor({ color: "#f2b233" });
  chrome.action.setBadgeText({ text: matters.length ? String(matters.length) : "" });
  chrome.action.setTitle({ title: matters.length ? `Otus: ${matters[0].title}` : "Otus" });

  const current = new Set(matters.map((matter) => matter.id));
  for (const id of announced.difference(current)) chrome.notifications?.clear(id);
  for (const { id, title, message } of matters.filter((matter) => !announced.has(matter.id))) {
    // It has no buttons: the owner decides in the panel, with the values in view.
    chrome.notifications?.create(id, {
      type: "basic",
      iconUrl: chrome.runtime.getURL("icons/owl-128.png"),
      title,
      message,
      requireInteraction: true,
    });
  }
  announced = current;
}

// An earlier worker's notifications may be about what has since been answered.
chrome.notifications?.getAll().then((shown) => {
  for (const id of Object.keys(shown)) if (!announced.has(id)) chrome.notifications.clear(id);
});

chrome.notifications?.onClicked.addListener(() => {
  // A popup needs a focused browser window, and there may be none.
  chrome.action.openPopup().catch(() => chrome.tabs.create({ url: "/panel/index.html" }));
});
