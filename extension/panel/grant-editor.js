// The form that allows a site, or changes what it may do.

import { actions, button, byId, choice, field, h, onSubmit, tell } from "./dom.js";

/** @type {Record<string, string>} */
export const POWERS = {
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

/** Null for a grant with no end. @param {{expires_at: number | null}} grant */
export const secondsLeft = ({ expires_at }) =>
  expires_at && Math.max(1, Math.ceil(expires_at - Date.now() / 1000));

/** @param {import("./link.js").Link} link */
export function grantEditor(link) {
  const details = byId("grant-adder");
  const summary = details.querySelector("summary");
  /** @type {any} the grant that is being changed */
  let edited = null;
  let suggested = "";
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
    actions(h("button", { class: "primary" }, "Allow"), button("Cancel", close)),
  );
  const limitPowers = () => {
    for (const box of boxes) box.disabled = readOnly.checked && box.value !== "sensitive";
  };
  readOnly.addEventListener("change", limitPowers);
  /** Nothing of one site's form is left for the next. */
  function clear() {
    edited = null;
    lasts.replaceChildren(...lengths);
    form.reset();
    origin.value = suggested;
    summary.textContent = "Allow a site";
    limitPowers();
  }
  function close() {
    details.open = false;
    clear();
    summary.focus();
  }
  details.addEventListener("toggle", () => details.open || clear());
  onSubmit(form, async () => {
    const grant = await link.ask("grants.allow", {
      origin: origin.value.trim(),
      read_only: readOnly.checked,
      powers: boxes.filter((box) => box.checked && !box.disabled).map((box) => box.value),
      seconds: Number(lasts.value) || null,
      replaces: edited?.origin,
      reads: edited?.origin === origin.value.trim() ? edited.reads : [],
    });
    close();
    tell(`Allowed ${grant.origin}.`);
  });
  details.append(form);

  return {
    /** @param {string} address */
    suggest(address) {
      suggested = address;
      if (!details.open) origin.value = address;
    },
    /** @param {any} grant */
    edit(grant) {
      edited = grant;
      summary.textContent = `Change ${grant.origin}`;
      origin.value = grant.origin;
      readOnly.checked = grant.read_only;
      for (const box of boxes) box.checked = grant.powers.includes(box.value);
      limitPowers();
      // Editing a timed grant must not make it a lasting one.
      const left = secondsLeft(grant);
      const unchanged = h("option", { value: String(left) }, "The time that it has left");
      lasts.replaceChildren(...(left ? [unchanged] : []), ...lengths);
      lasts.selectedIndex = 0;
      details.open = true;
      origin.focus();
      form.scrollIntoView({ block: "nearest" });
    },
  };
}
