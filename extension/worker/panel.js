// Carries JSON-RPC between the open panels and the daemon, which gives it the owner's authority.

import { showAttention } from "./attention.js";

/**
 * @typedef {{status: string, detail?: any}} LinkState
 * @typedef {object} Host
 * @property {() => LinkState} state
 * @property {(listener: (state: LinkState) => void) => unknown} onState
 * @property {() => unknown} wake
 * @property {(message: any) => unknown} sendPanel
 * @property {(listener: (message: any) => void) => unknown} onPanel
 */

const ATTENTION_EVENTS = new Set([
  "approval",
  "grant_request",
  "grants",
  "needs_user",
  "session",
  "schedule",
  "batch",
]);
const LINK_LOST = { code: -32000, message: "Otus is not connected.", data: { code: "no_browser" } };

/** @param {Host} host */
export function servePanel(host) {
  /** @type {Set<chrome.runtime.Port>} */
  const panels = new Set();
  /** @type {Map<number, (reply: any) => void>} */
  const waiting = new Map();
  let lastId = 0;

  /**
   * Panels number their requests alike, so each gets an id of the worker's own.
   * @param {string} method @param {unknown} params @param {(reply: any) => void} onReply
   */
  function request(method, params, onReply) {
    if (host.state().status !== "connected") return onReply({ error: LINK_LOST });
    waiting.set(++lastId, onReply);
    host.sendPanel({ jsonrpc: "2.0", id: lastId, method, params });
  }

  /** @param {chrome.runtime.Port} panel @param {unknown} message */
  function deliver(panel, message) {
    if (panels.has(panel)) panel.postMessage(message);
  }

  function refreshAttention() {
    request("panel.attention", {}, (reply) => showAttention(reply.result ?? []));
  }

  function onLinkChanged() {
    const link = host.state();
    for (const onReply of waiting.values()) onReply({ error: LINK_LOST });
    waiting.clear();
    request("client.open", { options: { label: "panel" } }, () => {});
    request("events.subscribe", {}, () => {});
    refreshAttention();
    for (const panel of panels) deliver(panel, { method: "link", params: link });
  }

  host.onState(onLinkChanged);
  host.onPanel((message) => {
    if (message.method) {
      for (const panel of panels) deliver(panel, message);
      if (ATTENTION_EVENTS.has(message.params?.type)) refreshAttention();
      return;
    }
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });

  chrome.runtime.onConnect.addListener((panel) => {
    if (panel.name !== "panel") return;
    if (!isOwnPanel(panel.sender)) return panel.disconnect();
    panels.add(panel);
    panel.onDisconnect.addListener(() => panels.delete(panel));
    panel.onMessage.addListener(({ id, method, params }) => {
      if (method === "wake") host.wake();
      else request(method, params, (reply) => deliver(panel, { ...reply, id }));
    });
    if (host.state().status !== "connected") host.wake();
    deliver(panel, { method: "link", params: host.state() });
  });
}

/** @param {chrome.runtime.MessageSender | undefined} sender */
function isOwnPanel(sender) {
  return (
    sender?.id === chrome.runtime.id &&
    sender.origin === location.origin &&
    Boolean(sender.url?.startsWith(chrome.runtime.getURL("panel/")))
  );
}
