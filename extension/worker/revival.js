// Chrome may stop this worker, and starts it again only for an event. These are the events.

const ALARM = "reconnect";
const RETRY_MINUTES = 0.5; // the shortest period that Chrome allows

/** @param {import("./link.js").Link} link */
export function stayReachable(link) {
  chrome.runtime.onStartup.addListener(() => link.connect());
  chrome.alarms.onAlarm.addListener(() => link.connect());
  setAlarm();
  link.stateListeners.add(async () => {
    if (hasRelay(link) && (await postSentinel()) && hasRelay(link)) chrome.alarms.clear(ALARM);
    else setAlarm();
  });
}

/** @param {import("./link.js").Link} link */
function hasRelay({ state }) {
  return state.status === "connected" || state.status === "stopped";
}

/** Only while there is no relay, so that nothing wakes an idle link. */
function setAlarm() {
  chrome.alarms.create(ALARM, { periodInMinutes: RETRY_MINUTES });
}

/** The alarm can take 30 s. A hidden page sees the worker stop, and restarts it at once. */
async function postSentinel() {
  await chrome.offscreen
    .createDocument({
      url: "worker/sentinel.html",
      reasons: ["WORKERS"],
      justification: "Restarts the service worker if it stops while a task is running.",
    })
    .catch(() => {}); // it exists already
  return (await chrome.runtime.getContexts({ contextTypes: ["OFFSCREEN_DOCUMENT"] })).length > 0;
}
