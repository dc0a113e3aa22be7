// The cards for what waits for the owner. They stand above every view.

import { factsOf, questionOf, scopeOf } from "./approval-text.js";
import { actions, button, byId, h, meta, showAll } from "./dom.js";
import { consenting, letSettle } from "./settling.js";

/** @type {Record<string, string>} */
const PARTS = { site: "Site", frame: "Frame inside the page", sign_in: "Sign-in provider" };

/**
 * @param {import("./link.js").Link} link @param {import("./run.js").RunView} run
 * @returns {import("./main.js").View}
 */
export function attentionView(link, run) {
  const cards = byId("attention");
  // Opening a part of one card moves the rest.
  new ResizeObserver(() => letSettle(cards)).observe(cards);

  /** @param {string} method @param {object} params @param {string} clientId */
  const consent = (method, params, clientId) => async () => {
    await link.ask(method, params);
    await run.continueFor(clientId);
  };

  /** @param {any} approval */
  function approvalCard(approval) {
    const { id, answers, scope, client, client_id } = approval;
    /** @param {string} answer @param {string} label @param {"primary"} [kind] */
    const answerButton = (answer, label, kind) =>
      answers.includes(answer) &&
      consenting(button(label, consent("approvals.approve", { id, answer }, client_id), { kind }));
    return card(
      "Approval needed",
      questionOf(approval),
      ...factsOf(approval),
      meta(`Otus asks because ${approval.reason}`, askedBy(client)),
      actions(
        answerButton("once", "Approve once", "primary"),
        button("Deny", () => link.ask("approvals.deny", { id })),
      ),
      scope && scopeOf(scope),
      answers.length > 1 &&
        actions(
          answerButton("run", "Approve for this run"),
          answerButton("reads", "This only reads"),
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
        ? actions(
            button("I’m done", ask("panel.hand_back")),
            button("Show the tab", ask("panel.show_tab"), { kind: "quiet" }),
          )
        : actions(button("Not now", ask("panel.dismiss"))),
    );
  }

  /** A schedule or a batch has news. @param {any} matter */
  function noticeCard({ title, message, notice: { schedule, batch, session } }) {
    const seen = () =>
      schedule ? link.ask("schedules.seen", { schedule }) : link.ask("batches.seen", { batch });
    const open = () =>
      seen().then(() => (session ? run.follow(session) : byId("recipes-tab").click()));
    const buttons = actions(
      button("Open", open, { about: title }),
      button("Dismiss", seen, { kind: "quiet", about: title }),
    );
    return card(
      schedule ? "Schedule" : "Batch",
      title,
      h("p", { class: "goal plain" }, message),
      buttons,
    );
  }

  /** @param {any} request */
  function questionCard({ title, question, client_id }) {
    const open = () => run.follow(client_id.slice("run-".length));
    const dismiss = () => link.ask("panel.dismiss", { client_id });
    return card(
      title,
      question,
      actions(button("Answer", open, { kind: "primary" }), button("Not now", dismiss)),
    );
  }

  /** @param {any} matter */
  function draw(matter) {
    if (matter.approval) return approvalCard(matter.approval);
    if (matter.notice) return noticeCard(matter);
    return matter.id.startsWith("question:") ? questionCard(matter) : requestCard(matter);
  }

  return {
    events: ["approval", "grant_request", "grants", "needs_user", "session", "schedule", "batch"],
    async refresh() {
      /** @type {any[]} */
      const all = await link.ask("panel.attention");
      // The thread itself asks the question of the run that is in view.
      const matters = all.filter(({ id }) => id !== `question:run-${run.sessionInView}`);
      const before = cards.children.length;
      // A retry only moves an approval's expiry, which is not shown.
      for (const { approval } of matters) if (approval) approval.expires_at = null;
      if (!showAll(cards, matters, draw)) return;
      letSettle(cards);
      const newest = matters.at(-1);
      if (matters.length <= before) return;
      byId("announcer").textContent = `${newest.title}: ${newest.message}`;
      scrollTo(0, 0);
    },
  };
}

/** @param {string} client */
const askedBy = (client) => !["", "panel"].includes(client) && `Asked by ${client}`;

/** @param {string} kind @param {string} title @param {...import("./dom.js").Child} body */
function card(kind, title, ...body) {
  const heading = [h("p", { class: "eyebrow" }, kind), h("h2", { class: "question" }, title)];
  return h("article", { class: "card waiting" }, ...heading, ...body);
}
