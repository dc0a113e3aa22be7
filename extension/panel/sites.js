// The Sites view: the grants, and the sign-ins that the vault holds.

import {
  actions,
  button,
  byId,
  choice,
  confirmingButton,
  field,
  h,
  meta,
  onSubmit,
  showAll,
  tell,
} from "./dom.js";
import { fromNow } from "./format.js";

/** @typedef {import("./link.js").Link} Link */

/** @type {Record<string, string>} */
const POWERS = {
  commit: "Save, submit, pay, send and delete",
  files: "Upload and download",
  credentials: "Type passwords, cards and codes",
  evaluate: "Run scripts",
  sensitive: "Read it though it is a sensitive site",
};

const DURATIONS = {
  "Until I revoke it": "",
  "1 hour": "3600",
  "1 day": "86400",
  "1 week": "604800",
};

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
      tell(covered_by ? `${origin} is still allowed by ${covered_by}.` : `Revoked ${origin}.`);
    }
    const row = originRow(
      origin,
      meta(
        read_only ? "Read only" : "Read and fill in",
        ...powers,
        expires_at && `ends ${fromNow(expires_at)}`,
      ),
      button("Edit", () => editor.edit(grant), { kind: "quiet", about: origin }),
      button("Revoke", revoke, { kind: "danger", about: origin }),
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
    showAll(byId("grant-list"), grants, grantRow);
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

/** @param {Link} link */
function grantEditor(link) {
  const details = byId("grant-adder");
  const origin = h("input", {
    required: true,
    spellcheck: "false",
    placeholder: "https://portal.example.com",
  });
  const readOnly = h("input", { type: "checkbox" });
  const boxes = Object.keys(POWERS).map((value) => h("input", { type: "checkbox", value }));
  const lengths = Object.entries(DURATIONS).map(([label, value]) => h("option", { value }, label));
  const lasts = h("select", {}, ...lengths);
  const form = h(
    "form",
    { class: "card" },
    field("Site", origin),
    choice("Read only", readOnly),
    h(
      "fieldset",
      { class: "tight" },
      h("legend", { class: "field" }, "May also, without asking"),
      ...boxes.map((box) => choice(POWERS[box.value], box)),
    ),
    field("For", lasts),
    actions(h("button", { class: "primary" }, "Allow")),
  );
  const limitPowers = () => {
    for (const box of boxes) box.disabled = readOnly.checked && box.value !== "sensitive";
  };
  readOnly.addEventListener("change", limitPowers);
  onSubmit(form, async () => {
    const grant = await link.ask("grants.allow", {
      origin: origin.value.trim(),
      read_only: readOnly.checked,
      powers: boxes.filter((box) => box.checked && !box.disabled).map((box) => box.value),
      seconds: Number(lasts.value) || null,
    });
    form.reset();
    limitPowers();
    details.open = false;
    details.querySelector("summary").focus();
    tell(`Allowed ${grant.origin}.`);
  });
  details.append(form);

  return {
    /** @param {string} address */
    suggest(address) {
      if (!details.open) origin.value = address;
    },
    /** @param {any} grant */
    edit(grant) {
      origin.value = grant.origin;
      readOnly.checked = grant.read_only;
      for (const box of boxes) box.checked = grant.powers.includes(box.value);
      limitPowers();
      // Editing a timed grant must not make it a lasting one.
      const left = grant.expires_at && Math.ceil(grant.expires_at - Date.now() / 1000);
      const unchanged = h("option", { value: String(left) }, "The time that it has left");
      lasts.replaceChildren(...(left ? [unchanged] : []), ...lengths);
      lasts.selectedIndex = 0;
      details.open = true;
      origin.focus();
      form.scrollIntoView({ block: "nearest" });
    },
  };
}
