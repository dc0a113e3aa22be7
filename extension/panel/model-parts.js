// What the chooser's screens and the model's settings share.

import { h } from "./dom.js";

/**
 * @typedef {{name: string, title: string, remote_host?: string}} Offer
 * @typedef {object} Server
 * @property {string} title
 * @property {string} [provider] none, if the person is yet to say what kind of server it is
 * @property {string} [base_url]
 * @property {Offer[]} [models]
 * @typedef {object} Steps what a screen can have the chooser do
 * @property {import("./link.js").Link} link
 * @property {any} settings the answer of `model.get`
 * @property {(action: () => unknown) => Promise<void>} guard
 * @property {(server: Server) => void} showForm
 * @property {(anotherAccount: boolean) => Promise<void>} signIn
 * @property {(choice: Record<string, unknown>, name: string) => Promise<void>} connect
 */

/** @param {string} text @param {string} url */
export const outLink = (text, url) =>
  h("a", { href: url, target: "_blank", rel: "noreferrer" }, text);
