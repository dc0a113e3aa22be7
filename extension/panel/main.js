// The panel: the popup, the side panel and the daemon's page. It is a view, and keeps no state.

import { agentsView } from "./agents.js";
import { attentionView } from "./attention.js";
import { CurrentTab, canLeavePopup } from "./current-tab.js";
import { attempt, byId, tell } from "./dom.js";
import { Link } from "./link.js";
import { recipesView } from "./recipes.js";
import { RunView } from "./run.js";
import { sessionsView } from "./sessions.js";
import { settingsView } from "./settings.js";
import { showLink } from "./setup.js";
import { sitesView } from "./sites.js";
import { Tabs } from "./tabs.js";

/**
 * @typedef {object} View
 * @property {string[]} events the kinds of event that may change what it shows
 * @property {() => Promise<unknown>} refresh
 */

const link = new Link(onLinkChanged, onEvent);
const tabs = new Tabs(() => {
  refresh(views[tabs.current]);
  refresh(attention);
});
const here = new CurrentTab(() => onEvent({ type: "tab" }));
const run = new RunView(link, here, () => tabs.select("run"));
const attention = attentionView(link, run);

/** @type {Record<string, View>} */
const views = {
  run,
  sessions: sessionsView(link, run),
  recipes: recipesView(link, here, run),
  sites: sitesView(link, here),
  agents: agentsView(link, here),
  settings: settingsView(link),
};

/** @type {Map<View, boolean>} the views being fetched, and whether each is already out of date */
const fetching = new Map();

/** A burst of events costs two fetches, and the last one is never missed. @param {View} view */
async function refresh(view) {
  const isBusy = fetching.has(view);
  fetching.set(view, isBusy);
  if (isBusy) return;
  try {
    if (link.state.status === "connected") await view.refresh();
  } catch (error) {
    if (link.state.status === "connected") tell(/** @type {Error} */ (error).message, "error");
  }
  const isStale = fetching.get(view);
  fetching.delete(view);
  if (isStale) refresh(view);
}

function onLinkChanged() {
  showLink(link);
  if (link.state.status !== "connected") return;
  refresh(attention);
  refresh(views[tabs.current]);
  if (document.activeElement === document.body) byId("goal").focus({ preventScroll: true });
  attempt(document, takeUpWhereItWas);
}

/** A popup closes whenever the person turns to the page. */
async function takeUpWhereItWas() {
  if (await link.ask("recording.show")) tabs.select("recipes");
  await run.returnToChooser();
}

/** @param {any} event */
function onEvent(event) {
  run.notice(event);
  for (const view of [attention, views[tabs.current]]) {
    if (view.events.includes(event.type)) refresh(view);
  }
}

byId("notice-close").addEventListener("click", () => tell(""));

const keepOpen = byId("to-side-panel");
keepOpen.hidden = !canLeavePopup;
keepOpen.addEventListener("click", () => attempt(keepOpen, () => here.leavePopup()));
