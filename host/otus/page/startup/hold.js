// Holds what a page sends, in the page's own world, until the host says to send or to drop it.
// What waits here has not reached the network, so any fault loses it.
//
// It runs in documents and in workers. It only answers the host's calls: it has no way to call
// the host, and the page has no name by which to reach it.

/**
 * @typedef {object} Described
 * @property {string} method
 * @property {string} url
 * @property {"form" | "script" | "beacon" | "socket"} via
 * @property {unknown} body
 * @property {Record<string, string>} [headers]
 * @property {boolean} [forwarded] a service worker passes it on for some page
 *
 * @typedef {object} Waiting
 * @property {() => unknown} send gives false if it can no longer be sent
 * @property {() => unknown} drop
 * @property {string} fingerprint
 * @property {boolean} [heard] by the host
 */

/**
 * @param {string} personSignal the event by which Otus's isolated world tells of a person's input
 * @param {boolean} atOnce wrap the page's functions now, before its scripts take their own copies
 */
export function holdWrites(personSignal, atOnce) {
  const MAX_BODY = 1_000_000;
  const MAX_FAMILIAR = 200;
  const SILENCE_MS = 2000; // a host that says nothing for this long has gone
  const MAYBE_SIGNED = /[?&][^=]*(csrf|xsrf|nonce|sesskey|token)[^=]*=/i;
  const LEAVING = ["pagehide", "unload", "beforeunload"];
  const { apply } = Reflect;
  // A worker that has yet to start has no timers, and touching its `location` crashes it.
  const ownTimer = globalThis.setTimeout;
  /** @param {() => unknown} work @param {number} [ms] */
  const later = (work, ms) => apply(ownTimer ?? setTimeout, globalThis, [work, ms]);
  const stringify = JSON.stringify;

  /** @type {Map<number, Waiting>} */
  const waiting = new Map();
  /** @type {Set<string>} requests that may still go when the host has gone */
  const familiar = new Set();
  /** @type {{news?: object}[]} in the order of sending; a body may take a moment to read */
  const untold = [];
  /** @type {((news: string) => void) | undefined} */
  let tell;
  /** @type {BroadcastChannel | undefined} */
  let neighbours;
  let [isWrapped, isHolding, hadInput, isLeft] = [false, false, false, false];
  let [lastId, hostCalls] = [0, 0];

  function flush() {
    const ready = untold.findIndex((each) => !each.news);
    if (!tell || !untold.length || ready === 0) return;
    tell(stringify(untold.splice(0, ready < 0 ? untold.length : ready).map((each) => each.news)));
    tell = undefined;
  }

  /** @param {object} news */
  function report(news) {
    untold.push({ news });
    flush();
  }

  /** @param {unknown} body @returns {string | null | Promise<string | null>} null if unknown */
  function textOf(body) {
    if (body instanceof FormData) {
      const fields = [...body].map(([name, it]) => [name, typeof it === "string" ? it : it.name]);
      return String(new URLSearchParams(fields));
    }
    if (body instanceof Blob) return body.slice(0, MAX_BODY + 1).text();
    if (body instanceof Request) return body.blob().then(textOf);
    if (body instanceof ArrayBuffer) return textOf(new Uint8Array(body));
    if (ArrayBuffer.isView(body)) {
      const length = Math.min(body.byteLength, MAX_BODY + 1);
      return new TextDecoder().decode(new Uint8Array(body.buffer, body.byteOffset, length).slice());
    }
    return body instanceof ReadableStream ? null : String(body ?? "");
  }

  /** The page may reuse its buffer or its form data once the call returns. @param {any} body */
  function copyOf(body) {
    if (body instanceof ArrayBuffer) return body.slice(0);
    if (ArrayBuffer.isView(body)) {
      return new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice();
    }
    if (body instanceof URLSearchParams) return new URLSearchParams(body);
    if (!(body instanceof FormData)) return body;
    const copy = new FormData();
    for (const [name, value] of body) copy.append(name, value);
    return copy;
  }

  /** @param {string} method @param {string} url @param {unknown} body */
  function fingerprintOf(method, url, body) {
    const isShort = (typeof body === "string" && body.length < 10_000) || !body;
    return isShort ? `${method} ${url} ${body ?? ""}`.replace(/\d{6,}/g, "") : "";
  }

  /** @param {string} fingerprint */
  function remember(fingerprint) {
    if (fingerprint && familiar.size < MAX_FAMILIAR) familiar.add(fingerprint);
  }

  /** @param {unknown} url */
  function absolute(url) {
    const base = globalThis.document?.baseURI ?? location.href;
    return URL.canParse(String(url), base) ? new URL(String(url), base).href : "";
  }

  /** Whether the host must be asked. @param {string} method @param {unknown} url @param {unknown} body */
  function mustAsk(method, url, body) {
    if (!isHolding && hadInput) return false;
    if (/^(GET|HEAD|OPTIONS)$/.test(method) && !MAYBE_SIGNED.test(String(url))) return false;
    const address = absolute(url);
    if (!isHolding) remember(fingerprintOf(method, address, body));
    return isHolding && /^(http|ws)/.test(address);
  }

  /**
   * @param {Described} request @param {Waiting["send"]} send @param {Waiting["drop"]} drop
   * @returns {() => void} withdraws it
   */
  function offer(request, send, drop) {
    if (LEAVING.includes(globalThis.event?.type ?? "") || isLeft) {
      drop(); // nobody could be asked in time
      return () => {};
    }
    hearNeighbours();
    const id = ++lastId;
    const url = absolute(request.url);
    /** @type {Waiting} */
    const entry = { send, drop, fingerprint: fingerprintOf(request.method, url, request.body) };
    waiting.set(id, entry);
    /** @type {{news?: object}} */
    const place = {};
    untold.push(place);
    /** @param {string | null} text */
    const describe = (text) => {
      const whole = text !== null && text.length <= MAX_BODY;
      place.news = { ...request, id, url, whole, body: text?.slice(0, MAX_BODY).toWellFormed() };
      flush();
    };
    const text = textOf(request.body);
    if (text === null || typeof text === "string") describe(text);
    else text.then(describe, () => describe(null));
    if (familiar.has(entry.fingerprint)) later(() => entry.heard || settle(id, "send"), SILENCE_MS);
    return () => waiting.delete(id) && report({ withdrawn: id });
  }

  /** @param {number} id @param {"read" | "send" | "drop" | "wait"} verdict */
  function settle(id, verdict) {
    const entry = waiting.get(id);
    if (!entry) return false;
    entry.heard = true;
    if (verdict === "wait") return true;
    waiting.delete(id);
    if (verdict === "read") remember(entry.fingerprint);
    return (verdict === "drop" ? entry.drop() : entry.send()) !== false;
  }

  /** A live host ends the hold itself. With none, the page must not stay stuck. */
  function personActed() {
    hadInput = true;
    if (!isHolding) return;
    const [calls, agentsLast] = [hostCalls, lastId];
    report({ person: true });
    later(() => {
      if (hostCalls !== calls || !isHolding) return;
      neighbours?.postMessage(0);
      stopHolding();
      untold.length = 0;
      for (const id of [...waiting.keys()]) settle(id, id > agentsLast ? "send" : "drop");
    }, SILENCE_MS / 2);
  }

  /** Workers get no input, so they learn of the person's from a page of their origin. */
  function hearNeighbours() {
    neighbours ??= Object.assign(new BroadcastChannel(personSignal), { onmessage: personActed });
  }

  function stopHolding() {
    isHolding = false;
    neighbours?.close();
    neighbours = undefined;
  }

  /**
   * @param {any} owner @param {string} name
   * @param {(native: Function, self: any, values: any[]) => unknown} call
   */
  function wrap(owner, name, call) {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: call });
  }

  function wrapFetch() {
    wrap(globalThis, "fetch", (native, self, values) => {
      const [input, init] = values;
      const given = input instanceof Request ? input : null;
      const method = String(init?.method ?? given?.method ?? "GET").toUpperCase();
      if (!mustAsk(method, given?.url ?? input, init?.body ?? given)) {
        return apply(native, self, values);
      }
      return new Promise((resolve, reject) => {
        const request = new Request(input, init);
        request.signal.throwIfAborted();
        const withdraw = offer(
          {
            method,
            url: request.url,
            via: request.mode === "no-cors" ? "beacon" : "script",
            body: init?.body ?? (request.body && request.clone()),
            headers: Object.fromEntries(request.headers),
            forwarded: Boolean(given && given.referrer !== "about:client"),
          },
          () => resolve(apply(native, self, [request])),
          () => reject(new TypeError("Failed to fetch")),
        );
        request.signal.addEventListener("abort", () => {
          withdraw();
          reject(request.signal.reason);
        });
      });
    });
    wrap(globalThis.Navigator?.prototype, "sendBeacon", (native, self, values) => {
      if (!mustAsk("POST", values[0], values[1])) return apply(native, self, values);
      const [url, body] = [absolute(values[0]), copyOf(values[1])];
      const send = () => apply(native, self, [url, body]);
      offer({ method: "POST", url, via: "beacon", body }, send, () => {});
      return true;
    });
  }

  function wrapXhr() {
    const prototype = globalThis.XMLHttpRequest?.prototype;
    const open = prototype?.open;
    /** @type {WeakMap<object, Described & {isSync: boolean, withdraw?: () => void}>} */
    const opened = new WeakMap();
    wrap(prototype, "open", (native, self, values) => {
      opened.get(self)?.withdraw?.();
      const [method, url] = [String(values[0]).toUpperCase(), String(values[1])];
      const isSync = values.length > 2 && !values[2];
      opened.set(self, { method, url, via: "script", body: "", headers: {}, isSync });
      return apply(native, self, values);
    });
    wrap(prototype, "setRequestHeader", (native, self, values) => {
      const headers = opened.get(self)?.headers;
      if (headers) headers[String(values[0]).toLowerCase()] = String(values[1]);
      return apply(native, self, values);
    });
    wrap(prototype, "abort", (native, self, values) => {
      opened.get(self)?.withdraw?.();
      return apply(native, self, values);
    });
    wrap(prototype, "send", (native, self, values) => {
      const request = opened.get(self);
      // A synchronous request cannot wait. The host judges it on the network.
      if (!request || request.isSync || !mustAsk(request.method, request.url, values[0])) {
        return apply(native, self, values);
      }
      const body = copyOf(values[0]);
      request.withdraw = offer(
        { ...request, body },
        () => apply(native, self, [body]),
        () => {
          apply(open, self, ["GET", "about:invalid"]); // fails as a lost connection does
          apply(native, self, []);
        },
      );
    });
  }

  function wrapSockets() {
    wrap(globalThis.WebSocket?.prototype, "send", (native, self, values) => {
      const isOpen = () => self.readyState === WebSocket.OPEN;
      if (!isOpen() || !mustAsk("SOCKET", self.url, values[0])) return apply(native, self, values);
      const body = copyOf(values[0]);
      const send = () => isOpen() && apply(native, self, [body]);
      offer({ method: "SOCKET", url: self.url, via: "socket", body }, send, () => {});
    });
  }

  const nativeSubmit = globalThis.HTMLFormElement?.prototype.submit;

  /** Send exactly these fields. @param {Record<string, string>} settings @param {Iterable<[string, any]>} fields */
  function submitCopy(settings, fields) {
    const form = document.createElement("form");
    for (const [name, value] of Object.entries(settings)) form.setAttribute(name, value);
    /** @param {any} event */
    const fill = (event) => {
      event.stopImmediatePropagation();
      for (const [name, value] of fields) event.formData.append(name, value);
    };
    addEventListener("formdata", fill, { capture: true, once: true });
    document.documentElement.append(form);
    apply(nativeSubmit, form, []);
    form.remove();
  }

  /** Whether the form now waits. @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
  function holdForm(form, submitter) {
    /** @param {string} name */
    const setting = (name) =>
      submitter?.getAttribute(`form${name}`) ?? apply(Element.prototype.getAttribute, form, [name]);
    if (!isHolding || setting("method")?.toLowerCase() !== "post") return false;
    const action = absolute(setting("action") || document.URL);
    if (!action.startsWith("http")) return false;
    /** @type {Record<string, string>} */
    const settings = { method: "post", action };
    for (const name of ["enctype", "target", "accept-charset", "rel"]) {
      if (setting(name)) settings[name] = setting(name) ?? "";
    }
    const body = new FormData(form, submitter);
    const send = () => submitCopy(settings, body);
    offer({ method: "POST", url: action, via: "form", body }, send, () => {});
    return true;
  }

  /** The page's own listeners may cancel or change the form, so this one goes last. @param {SubmitEvent} event */
  function followSubmit(event) {
    if (!isHolding || !event.isTrusted) return;
    const followed = new AbortController();
    /** @param {Event} heard */
    const last = (heard) => {
      if (heard !== event || !(event.cancelBubble || event.currentTarget === window)) return;
      const form = /** @type {HTMLFormElement} */ (event.target);
      if (!event.defaultPrevented && holdForm(form, event.submitter)) event.preventDefault();
    };
    for (const node of event.composedPath()) {
      node.addEventListener("submit", last, { signal: followed.signal });
    }
    later(() => followed.abort());
  }

  function wrapAll() {
    if (isWrapped) return;
    isWrapped = true;
    wrapFetch();
    wrapXhr();
    wrapSockets();
    if (!globalThis.document) return;
    wrap(HTMLFormElement.prototype, "submit", (native, self, values) =>
      holdForm(self, null) ? undefined : apply(native, self, values),
    );
    listen();
  }

  function listen() {
    addEventListener("submit", followSubmit, true);
    addEventListener(personSignal, personActed);
    addEventListener("pagehide", left, true);
    addEventListener("pageshow", cameBack, true);
  }

  function left() {
    isLeft = true;
    for (const id of [...waiting.keys()]) settle(id, "drop");
  }

  function cameBack() {
    if (isLeft) stopHolding();
    isLeft = false;
  }

  if (atOnce) wrapAll();
  return {
    hold() {
      hostCalls++;
      wrapAll();
      if (globalThis.document) listen(); // document.open() removes every listener
      isHolding = hadInput = true;
      if ("setTimeout" in globalThis) hearNeighbours();
    },
    /** @param {boolean} [isNewHost] what an earlier host left waiting is then dropped */
    letGo(isNewHost) {
      hostCalls++;
      stopHolding();
      if (!isNewHost) return;
      tell = undefined; // input can overtake this host's first call for news
      untold.length = 0;
      for (const id of [...waiting.keys()]) settle(id, "drop");
    },
    /** Resolves to what has been offered since the last call, as JSON. */
    news() {
      hostCalls++;
      tell?.("null");
      return new Promise((resolve) => {
        tell = resolve;
        flush();
      });
    },
    settle,
    /** Make again a navigation that the host had to refuse. @param {string} action @param {[string, string][] | null} fields */
    navigate(action, fields) {
      if (fields) submitCopy({ method: "post", action, target: "_self" }, fields);
      else location.assign(action);
    },
  };
}
