// The cards for what waits for the owner. They stand above every view.

import { actions, button, byId, facts, h, meta, showAll } from "./dom.js";

/** A card that has just appeared or moved must not catch a click meant for what was there. */
const SETTLE_MS = 500;

/** @type {Record<string, [string, string]>} by action: the verb, and the name of its detail */
const ACTIONS = {
  read: ["Read this site", "Detail"],
  go: ["Go on", "To"],
  input: ["Fill in", "Input"],
  activate: ["Press", "Detail"],
  enter_secret: ["Type a secret into", "Detail"],
  upload: ["Upload to", "File"],
  download: ["Download", "From"],
  evaluate: ["Run a script", "Script"],
  accept_dialog: ["Accept a dialog", "It says"],
  change_identity: ["Change the sign-in", "Change"],
};

/** @type {Record<string, string>} */
const PARTS = { site: "Site", frame: "Frame inside the page", sign_in: "Sign-in provider" };

/**
 * @param {import("./link.js").Link} link @param {import("./run.js").RunView} run
 * @returns {import("./main.js").View}
 */
export function attentionView(link, run) {
  const cards = byId("attention");
  let settling = 0;

  /** @param {string} method @param {object} params @param {string} clientId */
  const consent = (method, params, clientId) => async () => {
    await link.ask(method, params);
    await run.continueFor(clientId);
  };

  /** @param {any} approval */
  function approvalCard({
    id,
    action,
    control,
    context,
    origin,
    values,
    detail,
    reason,
    client,
    client_id,
  }) {
    const [verb, detailName] = ACTIONS[action] ?? [action, "Detail"];
    const question = `${control ? `${verb} ${control}` : verb.replace(/ (to|into|in)$/, "")}?`;
    const approve = consent("approvals.approve", { id }, client_id);
    return card(
      "Approval needed",
      question,
      h("p", {}, "on ", h("span", { class: "origin" }, origin)),
      context && h("p", { class: "meta goal plain" }, context),
      facts(values),
      detail && facts({ [detailName]: detail }),
      meta(`Otus asks because ${reason}`, askedBy(client)),
      actions(
        consenting(button("Approve once", approve, { kind: "primary" })),
        button("Deny", () => link.ask("approvals.deny", { id })),
      ),
    );
  }

  /** @param {{origin: string, part: string}} wanted @param {string} clientId */
  function originRow({ origin, part }, clientId) {
    const isSignIn = part === "sign_in";
    const grant = consent(isSignIn ? "grants.let_load" : "grants.allow", { origin }, clientId);
    const label = isSignIn ? "Let it load" : "Allow";
    return h(
      "li",
      { class: "row" },
      h(
        "div",
        { class: "grow" },
        h("p", { class: "origin" }, origin),
        meta(PARTS[part], isSignIn && "Otus will not read it"),
      ),
      consenting(button(label, grant, { kind: "primary", about: origin })),
    );
  }

  /** @param {any} request */
  function requestCard({ title, client, client_id, reason, origins }) {
    const rows = origins.map((/** @type {any} */ wanted) => originRow(wanted, client_id));
    const ask = (/** @type {string} */ method) => () => link.ask(method, { client_id });
    return card(
      title,
      reason ?? `Let Otus use ${rows.length > 1 ? "these sites" : "this site"}?`,
      rows.length > 0 && h("ul", { class: "stack" }, ...rows),
      meta(reason && "Otus goes on by itself when the app is back", askedBy(client)),
      reason
        ? actions(button("I’m done", ask("panel.hand_back")))
        : actions(button("Not now", ask("panel.dismiss"))),
    );
  }

  return {
    events: ["approval", "grant_request", "grants", "needs_user", "session"],
    async refresh() {
      /** @type {any[]} */
      const matters = await link.ask("panel.attention");
      const before = cards.children.length;
      const draw = (/** @type {any} */ matter) =>
        matter.approval ? approvalCard(matter.approval) : requestCard(matter);
      // A retry only moves an approval's expiry, which is not shown.
      for (const { approval } of matters) if (approval) approval.expires_at = null;
      if (!showAll(cards, matters, draw)) return;
      const enable = (/** @type {boolean} */ isOn) => {
        for (const control of cards.querySelectorAll(".consent")) control.disabled = !isOn;
      };
      enable(false);
      clearTimeout(settling);
      settling = setTimeout(() => enable(true), SETTLE_MS);
      const newest = matters.at(-1);
      if (matters.length <= before) return;
      byId("announcer").textContent = `${newest.title}: ${newest.message}`;
      scrollTo(0, 0);
    },
  };
}

/** @param {string} client */
const askedBy = (client) => !["", "panel"].includes(client) && `Asked by ${client}`;

/** @param {HTMLButtonElement} control */
function consenting(control) {
  control.classList.add("consent");
  return control;
}

/** @param {string} kind @param {string} title @param {...import("./dom.js").Child} body */
function card(kind, title, ...body) {
  const heading = [h("p", { class: "eyebrow" }, kind), h("h2", { class: "question" }, title)];
  return h("article", { class: "card waiting" }, ...heading, ...body);
}
