// Chrome may stop this worker, and starts it again only for an event. These are the events.

const RETRY_MINUTES = 0.5; // the shortest period that Chrome allows

/** @param {import("./link.js").Link} link */
export function stayReachable(link) {
  chrome.runtime.onStartup.addListener(() => link.connect());
  chrome.alarms.onAlarm.addListener(() => link.connect());
  chrome.alarms.create("reconnect", { periodInMinutes: RETRY_MINUTES });
  link.stateListeners.add(({ status }) => status === "connected" && postSentinel());
}

/** The alarm can take 30 s. A hidden page sees the worker stop, and restarts it at once. */
function postSentinel() {
  chrome.offscreen
    .createDocument({
      url: "worker/sentinel.html",
      reasons: ["WORKERS"],
      justification: "Restarts the service worker if it stops while a task is running.",
    })
    .catch(() => {}); // it exists already
}
