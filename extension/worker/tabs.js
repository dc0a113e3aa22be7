// Tabs, windows and tab groups, which chrome.debugger does not reach.

const LOAD_WAIT_MS = 10_000;
const GROUP_COLOR = "orange";

/** @type {Promise<unknown>} */
let grouping = Promise.resolve();

/** @param {chrome.tabs.Tab} tab */
function describe({ id, url, pendingUrl, title, active, openerTabId }) {
  return { id, url: url || pendingUrl, title, active, openerId: openerTabId };
}

/** @param {import("./link.js").Link} link */
export function report(link) {
  chrome.tabs.onRemoved.addListener((tabId) => link.notify("Otus.tabClosed", { tabId }));
  chrome.tabs.onReplaced.addListener((tabId, oldId) => {
    link.notify("Otus.tabReplaced", { oldId, tabId });
  });
}

export async function list() {
  return { tabs: (await chrome.tabs.query({})).map(describe) };
}

/** @param {{activate: boolean, window: boolean, bounds?: object}} options */
export async function open({ activate, window, bounds }) {
  const url = "about:blank";
  const home = await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => null);
  if (home && !window) {
    return describe(await chrome.tabs.create({ url, active: activate, windowId: home.id }));
  }
  const created = await chrome.windows.create({ url, focused: activate, ...bounds });
  if (!created?.tabs) throw new Error("no window could be opened");
  // A browser started with --window-size gives that size to every new window.
  if (bounds) await chrome.windows.update(created.tabs[0].windowId, bounds);
  return describe(created.tabs[0]);
}

/** Chrome may save a group whose last tab closes, and never one that is left empty. */
export async function close(/** @type {{tabId: number}} */ { tabId }) {
  await mark({ tabId, label: null });
  await chrome.tabs.remove(tabId);
}

/** @param {{tabId: number}} params */
export async function activate({ tabId }) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/** @param {{tabId: number}} params */
export async function windowBounds({ tabId }) {
  const { windowId } = await chrome.tabs.get(tabId);
  const { left, top, width, height } = await chrome.windows.get(windowId);
  return { left, top, width, height };
}

/** One at a time, or two tabs would each start a group. @param {{tabId: number, label: string | null}} params */
export function mark({ tabId, label }) {
  // A group is only a hint, and Chrome refuses it in popup windows and while a tab is dragged.
  grouping = grouping.then(() => regroup(tabId, label)).catch(() => {});
  return grouping;
}

/** Known by their looks, since a browser that restarts brings groups back under new ids. */
function ownGroups() {
  return chrome.tabGroups.query({ title: "Otus: *", color: GROUP_COLOR });
}

/** @param {number} tabId @param {string | null} title */
async function regroup(tabId, title) {
  const [tab, groups] = await Promise.all([chrome.tabs.get(tabId), ownGroups()]);
  const { groupId: current, windowId, pinned } = tab;
  const isOurs = groups.some(({ id }) => id === current);
  if (title === null) return isOurs && chrome.tabs.ungroup(tabId);
  if (pinned || (current !== chrome.tabGroups.TAB_GROUP_ID_NONE && !isOurs)) return;
  const group = groups.find((each) => each.windowId === windowId && each.title === title);
  if (group) return chrome.tabs.group({ tabIds: tabId, groupId: group.id });
  const groupId = await chrome.tabs.group({ tabIds: tabId, createProperties: { windowId } });
  return chrome.tabGroups.update(groupId, { title, color: GROUP_COLOR });
}

export async function unmarkAll() {
  await grouping;
  for (const { id: groupId } of await ownGroups()) {
    const marked = await chrome.tabs.query({ groupId });
    await Promise.all(marked.map(({ id = -1 }) => mark({ tabId: id, label: null })));
  }
}

/** A tab that crashed or was discarded has no page to attach to. @param {number} tabId */
export async function loadIfUnloaded(tabId) {
  const { discarded, status, url } = await chrome.tabs.get(tabId);
  if (!discarded && status !== "unloaded") return;
  const { promise, resolve } = Promise.withResolvers();
  /** @param {{tabId: number, frameId: number}} event */
  const onLoaded = (event) => event.tabId === tabId && event.frameId === 0 && resolve(null);
  const ends = [chrome.webNavigation.onCommitted, chrome.webNavigation.onErrorOccurred];
  for (const end of ends) end.addListener(onLoaded);
  const timer = setTimeout(resolve, LOAD_WAIT_MS);
  try {
    await chrome.tabs.update(tabId, { url }); // a reload would ask to post a form again
    await promise;
  } finally {
    clearTimeout(timer);
    for (const end of ends) end.removeListener(onLoaded);
  }
}

/**
 * A tab that was discarded has no size until it is shown, so nothing in it can be clicked. It gets
 * the size of its window for as long as it is attached.
 * @param {number} tabId
 */
export async function lendSize(tabId) {
  const tab = await chrome.tabs.get(tabId);
  if (tab.width) return;
  const [shown] = await chrome.tabs.query({ windowId: tab.windowId, active: true });
  const size = { width: shown.width, height: shown.height, deviceScaleFactor: 0, mobile: false };
  await chrome.debugger.sendCommand({ tabId }, "Emulation.setDeviceMetricsOverride", size);
}
