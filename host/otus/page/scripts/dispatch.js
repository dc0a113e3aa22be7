// The one entry into the isolated world, and the one way to speak unasked.
import { forgetNames } from "./names.js";
import { takeNotices } from "./notices.js";
import { listenForInput, signalPersonAs, stopListening } from "./presence.js";
import { keepSampling, stopSampling } from "./sampling.js";
import { newSecrets } from "./secrets.js";
import { hasSuspects } from "./shadow.js";
import { siteDataDigest } from "./site-data.js";
import { reportNextChange, startWatching, stopWatching } from "./watch.js";

/** A failure that the caller should hear of, under one of Otus's error codes. */
export class Problem extends Error {
  /** @param {string} code @param {string} message @param {{name: string, to: string}} [tool] to try */
  constructor(code, message, tool) {
    super(message);
    this.code = code;
    this.tool = tool;
  }
}

/** Tell the host. The binding exists in this world alone. @param {string} news */
export function report(news) {
  Reflect.get(globalThis, "otusReport")?.(news);
}

/** Leave the page as it was: nothing of Otus runs in it until the next call. */
export function release() {
  stopWatching();
  stopSampling();
  stopListening();
}

/** @param {string} _key @param {unknown} value */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** @param {Record<string, Function>} functions @param {string} personSignal */
export function serve(functions, personSignal) {
  Reflect.get(globalThis, "otus")?.("release", "");
  Reflect.get(globalThis, "otusDirect")?.signalPersonAs?.("");
  signalPersonAs(personSignal);
  listenForInput();
  /**
   * @param {string} name @param {string} readable the origin that was found granted, or ""
   * @param {unknown[]} values
   */
  const otus = async (name, readable, ...values) => {
    if (readable && ![readable, "null"].includes(location.origin)) {
      return JSON.stringify({ elsewhere: location.href });
    }
    const began = performance.now();
    forgetNames();
    listenForInput(); // document.open() removes every listener
    if (readable) {
      startWatching();
      keepSampling();
    }
    const envelope = {};
    try {
      envelope.value = await functions[name](...values);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      envelope.problem = { code: error.code, message: error.message, tool: error.tool };
    }
    if (readable) {
      envelope.secrets = newSecrets();
      envelope.suspects = hasSuspects();
      envelope.notices = takeNotices();
      envelope.site_data = siteDataDigest();
      reportNextChange(performance.now() - began);
    }
    return JSON.stringify(envelope, wellFormed);
  };
  Reflect.set(globalThis, "otus", otus);
  // These trade in nodes, which cannot pass as JSON.
  Reflect.set(globalThis, "otusDirect", functions);
}
