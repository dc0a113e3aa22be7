// The service worker. It carries out what the host asks, reports what happens, and decides nothing.

import { Debuggees } from "./debuggees.js";
import { reportDownloads } from "./downloads.js";
import { Fences } from "./fences.js";
import { Link } from "./link.js";
import { servePanel } from "./panel.js";
import { stayReachable } from "./revival.js";
import * as tabs from "./tabs.js";

/** @type {Set<(message: any) => void>} */
const panelListeners = new Set();

const link = new Link({ receive, reset });
const debuggees = new Debuggees(link);
const fences = new Fences(link, debuggees);

/** @type {Record<string, (params: any) => unknown>} */
const METHODS = {
  "Otus.listTabs": tabs.list,
  "Otus.openTab": (params) => debuggees.refuseIfStopped().then(() => tabs.open(params)),
  "Otus.closeTab": tabs.close,
  "Otus.unloadTab": ({ tabId }) => debuggees.detach(tabId).then(() => chrome.tabs.discard(tabId)),
  "Otus.activateTab": tabs.activate,
  "Otus.windowBounds": tabs.windowBounds,
  "Otus.markTab": tabs.mark,
  "Otus.attach": ({ tabId }) => debuggees.attach(tabId),
  "Otus.detach": ({ tabId }) => debuggees.detach(tabId),
  "Otus.liftStop": () => debuggees.liftStop(),
  "Otus.fence": ({ tabId, hosts, allowed }) => fences.set(tabId, hosts, allowed),
  "Otus.listen": ({ event }) => debuggees.listen(event),
  "Otus.counts": () => ({ ...debuggees.counts(), ...fences.counts() }),
  "Otus.panel": (message) => {
    for (const listener of panelListeners) listener(message);
  },
};

/** @param {import("./link.js").Message} message @param {import("./outbox.js").Outbox} outbox */
async function receive(message, outbox) {
  if (message.tabId !== undefined) return debuggees.relay(message, outbox);
  const { id, method, params } = message;
  try {
    if (!Object.hasOwn(METHODS, method)) throw new Error(`${method} is not known`);
    const result = await METHODS[method](params);
    if (id) outbox.send({ id, result });
  } catch (error) {
    const { message, cause } = /** @type {Error} */ (error);
    if (id) outbox.send({ id, error: { message, closed: cause } });
  }
}

/** With no host to answer them, paused requests and fences would stall the person's pages. */
function reset() {
  return Promise.allSettled([debuggees.reset(), fences.reset(), tabs.unmarkAll()]);
}

tabs.report(link);
reportDownloads(link, debuggees);
stayReachable(link);
servePanel({
  state: () => link.state,
  onState: (listener) => link.stateListeners.add(listener),
  wake: () => link.wake(),
  sendPanel: (message) => link.notify("Otus.panel", message),
  onPanel: (listener) => panelListeners.add(listener),
});
link.connect();
