// The native messaging connection to the host, which mends itself.

import { Outbox } from "./outbox.js";

/**
 * @typedef {{id?: number, method: string, params?: any, tabId?: number, sessionId?: string}} Message
 * @typedef {"connecting" | "connected" | "missing" | "mismatch" | "stopped"} Status
 * @typedef {{status: Status, detail?: string}} State
 * @typedef {object} Handlers
 * @property {(message: Message, outbox: Outbox) => unknown} receive
 * @property {() => Promise<unknown>} reset undoes all that a host has set up
 */

const HOST_NAME = "org.otus.host";
const PROTOCOLS = [1]; // a store may update this ahead of the host, so older ones must stay
const RETRY_MS = [0, 250, 500, 1000, 2000, 4000, 8000]; // after these, the alarm retries
const STEADY_MS = 1000; // a connection that lasted this long starts the retries afresh

export class Link {
  /** @type {State} */
  state = { status: "connecting" };
  /** @type {Set<(state: State) => void>} */
  stateListeners = new Set();

  #handlers;
  #ready;
  /** @type {{port: chrome.runtime.Port, outbox: Outbox, parts: string[], since: number} | null} */
  #current = null;
  #failures = 0;
  #asked = false;

  /** @param {Handlers} handlers */
  constructor(handlers) {
    this.#handlers = handlers;
    // An earlier worker may have been stopped with tabs still attached.
    this.#ready = Promise.resolve().then(handlers.reset);
  }

  async connect() {
    const [hello] = await Promise.all([introduction(), this.#ready]);
    if (this.#current) return;
    const port = chrome.runtime.connectNative(HOST_NAME);
    // Each connection has its own outbox, so a late reply can never reach a later host.
    const outbox = new Outbox(port, () => this.#drop("The host stopped reading."));
    const connection = { port, outbox, parts: [], since: Number.POSITIVE_INFINITY };
    this.#current = connection;
    port.onMessage.addListener((/** @type {Message[]} */ messages) => {
      for (const message of messages) if (this.#current === connection) this.#receive(message);
    });
    port.onDisconnect.addListener(() => {
      const why = chrome.runtime.lastError?.message;
      if (this.#current === connection) this.#drop(why);
    });
    outbox.send({ method: "Otus.hello", params: { ...hello, wake: this.#asked } });
    this.#asked = false;
  }

  /** The person is using the panel: connect now, even after `otus stop`. */
  wake() {
    if (this.state.status === "connected") return;
    if (this.state.status === "stopped") this.#close();
    this.#asked = !this.#current;
    this.#failures = 0;
    this.connect();
  }

  /** The outbox of the host that is connected, if one is. */
  get outbox() {
    return this.state.status === "connected" ? this.#current?.outbox : undefined;
  }

  /** @param {string} method @param {unknown} params */
  notify(method, params) {
    this.outbox?.send({ method, params });
  }

  /** @param {Message} message */
  #receive(message) {
    const connection = this.#current;
    if (!connection) return;
    const { method, params } = message;
    if (method === "Otus.part") {
      connection.parts.push(params.text);
      if (params.last) this.#receive(JSON.parse(connection.parts.splice(0).join("")));
    } else if (method === "Otus.seen") {
      connection.outbox.markSeen();
    } else if (method === "Otus.welcome") {
      connection.since = performance.now();
      this.#enter("connected");
      reloadIfUpgraded(params.version);
    } else if (method === "Otus.dormant") {
      this.#enter("stopped", "Otus was stopped.");
    } else if (method === "Otus.failed") {
      this.#close();
      this.#enter("missing", params.message);
    } else if (method === "Otus.mismatch") {
      this.#close();
      this.#enter("mismatch", params.message);
      reloadIfUpgraded(params.version);
    } else {
      this.#handlers.receive(message, connection.outbox);
    }
  }

  #close() {
    this.#current?.outbox.close();
    this.#current?.port.disconnect();
    this.#current = null;
    if (this.state.status === "connected") this.#ready = this.#handlers.reset();
  }

  /** @param {string | undefined} why */
  #drop(why) {
    if (this.#current && performance.now() - this.#current.since > STEADY_MS) this.#failures = 0;
    this.#close();
    const delay = RETRY_MS[this.#failures++];
    const isMissing = delay === undefined || /not found|forbidden/.test(why ?? "");
    this.#enter(isMissing ? "missing" : "connecting", why);
    if (delay !== undefined) setTimeout(() => this.connect(), delay);
  }

  /** @param {Status} status @param {string} [detail] */
  #enter(status, detail) {
    this.state = { status, detail };
    for (const listener of this.stateListeners) listener(this.state);
  }
}

/** @type {Promise<string[]> | undefined} */
let ids;

async function introduction() {
  // Session storage outlasts this worker, but not the browser, whose tab ids end with it.
  ids ??= Promise.all([keptId("local", "profile"), keptId("session", "life")]);
  const [profile, life] = await ids;
  const { version } = chrome.runtime.getManifest();
  return { version, protocols: PROTOCOLS, profile, life, product: product() };
}

/** @param {"local" | "session"} area @param {string} name */
async function keptId(area, name) {
  const { [name]: id = crypto.randomUUID().slice(0, 8) } = await chrome.storage[area].get(name);
  await chrome.storage[area].set({ [name]: id });
  return String(id);
}

function product() {
  /** @type {{brand: string, version: string}[]} */
  const brands = /** @type {any} */ (navigator).userAgentData.brands;
  const real = brands.filter(({ brand }) => !/^\W*Not.A.Brand/i.test(brand));
  const chosen = real.find(({ brand }) => brand !== "Chromium") ?? real[0];
  return chosen ? `${chosen.brand}/${chosen.version}` : "Chromium";
}

/**
 * `otus install` replaces the files of an unpacked extension, but the browser runs the old ones.
 * @param {string} hostVersion
 */
async function reloadIfUpgraded(hostVersion) {
  if (chrome.runtime.getManifest().version === hostVersion) return;
  const onDisk = await (await fetch(chrome.runtime.getURL("manifest.json"))).json();
  if (onDisk.version === hostVersion) chrome.runtime.reload();
}
