// The Sites view: the grants, and the sign-ins that the vault holds.

import { button, byId, confirmingButton, h, meta, showAll, tell } from "./dom.js";
import { fromNow } from "./format.js";
import { grantEditor, POWERS, secondsLeft } from "./grant-editor.js";
import { consenting, letSettle } from "./settling.js";

/** @typedef {import("./link.js").Link} Link */

/**
 * @param {Link} link @param {import("./current-tab.js").CurrentTab} here
 * @returns {import("./main.js").View}
 */
export function sitesView(link, here) {
  const editor = grantEditor(link);

  /** @param {any} grant */
  function grantRow(grant) {
    const { origin, read_only, powers, expires_at } = grant;
    async function revoke() {
      const { covered_by } = await link.ask("grants.revoke", { origin });
      const again = { origin, read_only, powers, reads: grant.reads };
      const undo = () => link.ask("grants.allow", { ...again, seconds: secondsLeft(grant) });
      const said = covered_by
        ? `${origin} is still allowed by ${covered_by}.`
        : `Revoked ${origin}.`;
      tell(said, "info", [button("Undo", undo)]);
    }
    const row = originRow(
      origin,
      meta(
        read_only ? "Read only" : "Read and fill in",
        ...powers.map((/** @type {string} */ power) => POWERS[power].toLowerCase()),
        expires_at && `ends ${fromNow(expires_at)}`,
      ),
      button("Edit", () => editor.edit(grant), { kind: "quiet", about: origin }),
      consenting(button("Revoke", revoke, { kind: "danger", about: origin })),
    );
    if (grant.reads.length > 0) row.append(readsOf(grant));
    return row;
  }

  /** @param {any} grant */
  function readsOf({ origin, reads }) {
    const rows = reads.map((/** @type {any} */ request) => {
      const about = `${request.method} ${request.address} ${request.operation}`.trim();
      const remove = () => link.ask("grants.unmark_reads", { origin, request });
      const text = h("div", { class: "grow" }, meta(about));
      return h("div", { class: "row" }, text, button("Remove", remove, { kind: "quiet", about }));
    });
    return h("details", {}, h("summary", {}, `Marked as only reading (${reads.length})`), ...rows);
  }

  /** @param {any} entry */
  function vaultRow({ origin, status, captured_at }) {
    const forget = () => link.ask("vault.forget", { origin }).then(refresh);
    const saved = captured_at && `saved ${fromNow(captured_at)}`;
    return originRow(origin, meta(status, saved), confirmingButton("Forget", forget, origin));
  }

  async function refresh() {
    const [{ grants }, page] = await Promise.all([link.ask("grants.list"), here.page()]);
    if (showAll(byId("grant-list"), grants, grantRow)) letSettle(byId("grant-list"));
    editor.suggest(page?.origin ?? "");
    showAll(byId("vault-list"), (await link.ask("vault.list")).sign_ins, vaultRow);
  }

  return { events: ["grants"], refresh };
}

/** @param {string} origin @param {HTMLElement} about @param {...HTMLElement} controls */
function originRow(origin, about, ...controls) {
  const text = h("div", { class: "grow" }, h("p", { class: "origin" }, origin), about);
  return h("li", {}, h("div", { class: "row" }, text, ...controls));
}
