// The Run view: the goal box, and the session that it follows.

import { canLeavePopup } from "./current-tab.js";
import { byId, onSubmit } from "./dom.js";
import { recall, remember } from "./memory.js";
import { showReport, statusName } from "./report.js";
import { Where } from "./where.js";

/** How long a run started here waits for an approval or a sign-in. It can be resumed after that. */
const WAIT_SECONDS = 900;

const EXAMPLE = "Type “Ada Lovelace” into Name, choose Pro for Plan, then stop before Submit.";

export class RunView {
  events = ["session", "step", "grants", "tab"];
  #link;
  #here;
  #reveal;
  #where;
  #recalled;
  #sessionId = "";
  /** @type {any} */
  #report = null;
  /** @type {HTMLTextAreaElement} */
  #goal = byId("goal");

  /**
   * @param {import("./link.js").Link} link @param {import("./current-tab.js").CurrentTab} here
   * @param {() => void} reveal brings this view to the front, and refreshes it
   */
  constructor(link, here, reveal) {
    this.#link = link;
    this.#here = here;
    this.#reveal = reveal;
    this.#where = new Where(link, here);
    this.#recalled = this.#recall();
    const form = onSubmit(byId("goal-form"), () => this.#submit());
    this.#goal.addEventListener("input", () => remember("goal", this.#goal.value));
    this.#goal.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
    byId("new-goal").addEventListener("click", () => {
      this.follow("");
      this.#goal.focus();
    });
    this.#show(null);
  }

  /** Show a session, or with "" the empty goal box. @param {string} sessionId */
  follow(sessionId) {
    this.#sessionId = sessionId;
    remember("session", sessionId);
    if (!sessionId) this.#show(null);
    this.#reveal();
  }

  /** @param {"run" | "resume" | "recipes.run"} method @param {Record<string, unknown>} params */
  async start(method, params) {
    const waiting = { wait: false, approval_timeout: WAIT_SECONDS };
    const { session } = await this.#link.ask(method, { ...params, ...waiting });
    if (params.tab_id) remember(`tab.${session}`, String(params.tab_id));
    if (params.goal) remember("goal", "");
    this.follow(session);
    if (canLeavePopup) this.#stayInView(session);
  }

  /** Chrome closes a popup at Otus's first click in the page under it. @param {string} session */
  async #stayInView(session) {
    const [tabId, page] = await Promise.all([recall(`tab.${session}`), this.#here.page()]);
    // Chrome refuses once the person's click is some seconds old. The badge still calls them back.
    if (tabId === page?.id) await this.#here.leavePopup().catch(() => {});
  }

  /** @param {string} session @param {object} [more] further parameters of `resume` */
  async resume(session, more = {}) {
    // A session records no tab until it may read one, so the panel keeps the one that was chosen.
    const { last_url } = await this.#link.ask("sessions.show", { session });
    const tab_id = (!last_url && (await recall(`tab.${session}`))) || undefined;
    await this.start("resume", { session, tab_id, ...more });
  }

  /** The owner has consented: the session in view goes on if it had halted. @param {string} clientId */
  async continueFor(clientId) {
    const session = this.#sessionId;
    if (clientId !== `run-${session}`) return;
    const { status } = await this.#link.ask("sessions.show", { session });
    if (["needs_approval", "needs_user", "failed"].includes(status)) {
      await this.resume(session);
    }
  }

  /** Follow a run from another panel, or any run when idle. @param {any} event */
  notice({ type, session }) {
    if (type !== "session" || session.status !== "running") return;
    const isIdle = !this.#sessionId && !this.#goal.value;
    const isOwnersNext = session.caller === "panel" && this.#report?.status !== "running";
    if (isIdle || isOwnersNext) this.#sessionId = session.id;
  }

  /** @param {string} sessionId */
  forget(sessionId) {
    if (sessionId !== this.#sessionId) return;
    this.#sessionId = "";
    remember("session", "");
    this.#show(null);
  }

  async refresh() {
    await this.#recalled;
    const session = this.#sessionId;
    if (!session) return this.#where.refresh();
    try {
      const report = await this.#link.ask("sessions.show", { session });
      if (session === this.#sessionId) this.#show(report);
    } catch (error) {
      if (this.#link.state.status === "connected") this.forget(session);
      throw error;
    }
  }

  async #recall() {
    const [goal, session] = await Promise.all([recall("goal"), recall("session")]);
    this.#goal.value ||= goal;
    this.#sessionId ||= session;
  }

  async #submit() {
    const goal = this.#goal.value;
    if (this.#report) await this.resume(this.#report.session, { goal });
    else await this.start("run", { goal, ...(await this.#where.chosen()) });
    this.#goal.value = "";
  }

  /** @param {any} report */
  #show(report) {
    const earlier = this.#report;
    this.#report = report;
    const isDone = report?.status === "done";
    const wasTyping = byId("goal-form").contains(document.activeElement);
    byId("session").hidden = !report;
    byId("goal-form").hidden = Boolean(report) && !isDone;
    byId("goal-label").textContent = report ? "Follow up" : "What should Otus do?";
    this.#goal.placeholder = report ? "What next, on the same page?" : EXAMPLE;
    this.#where.hidden = Boolean(report);
    if (!report) return;

    showReport(report, this.#link, this);
    if (wasTyping && !isDone) byId("session").focus({ preventScroll: true });
    if (earlier?.status !== report.status)
      byId("announcer").textContent = statusName(report.status);
    // Its end has been seen, so the next popup opens on an empty goal box.
    if (isDone) remember("session", "");
  }
}
