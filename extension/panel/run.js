// The Run view: the thread of the session that it follows, and the box under it.

import { canLeavePopup } from "./current-tab.js";
import { attempt, byId, onSubmit } from "./dom.js";
import { recall, remember } from "./memory.js";
import { resumeChooser } from "./model-chooser.js";
import { withModel, withRemedy } from "./remedies.js";
import { standingName } from "./standing.js";
import { showThread, standingOf } from "./thread.js";
import { showWelcome } from "./welcome.js";
import { Where } from "./where.js";

/** How long a run started here waits for an approval or a sign-in. It can be resumed after that. */
const WAIT_SECONDS = 900;

const BOXES = {
  goal: {
    label: "What should Otus do?",
    hint: "Type “Ada Lovelace” into Name, choose Pro for Plan, then stop before Submit.",
    send: "Run",
  },
  again: { label: "Change the goal and try again", hint: "", send: "Run" },
  follow_up: { label: "Follow up", hint: "What next, on the same page?", send: "Run" },
  reply: { label: "Your answer", hint: "", send: "Send" },
};

export class RunView {
  events = [
    "session",
    "step",
    "thinking",
    "grants",
    "settings",
    "tab",
    "approval",
    "grant_request",
    "needs_user",
  ];
  #link;
  #here;
  #reveal;
  #where;
  #recalled;
  #sessionId = "";
  /** Set from the start of a run in this panel until its end has been seen. */
  #isAwaited = false;
  /** @type {any} */
  #thread = null;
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
    this.#where = new Where(link, here, () => {
      const isBlocked = this.#thread && standingOf(this.#thread) === "needs_access";
      return isBlocked && this.resume(this.#sessionId);
    });
    this.#recalled = this.#recall();
    const form = onSubmit(byId("goal-form"), () => withRemedy(link, () => this.#submit()));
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

  get sessionInView() {
    return byId("run").hidden ? "" : this.#sessionId;
  }

  /** Show a session, or with "" the empty goal box. @param {string} sessionId */
  follow(sessionId) {
    this.#sessionId = sessionId;
    remember("session", sessionId);
    if (!sessionId) this.#show(null);
    this.#reveal();
  }

  /** @param {string} method one that answers with a run @param {Record<string, unknown>} params */
  async start(method, params) {
    const waiting = { wait: false, approval_timeout: WAIT_SECONDS };
    const { session } = await this.#link.ask(method, { ...params, ...waiting });
    if (params.tab_id) remember(`tab.${session}`, String(params.tab_id));
    this.#isAwaited = true;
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
    const { last_url, turns } = await this.#link.ask("panel.thread", { session });
    const tab_id = (!last_url && (await recall(`tab.${session}`))) || undefined;
    await this.start("resume", { session, tab_id, ...more });
    if (this.#goal.value === turns.at(-1).goal) this.#setGoal("");
  }

  /** The owner has consented: the run that asked goes on if it had halted. @param {string} clientId */
  async continueFor(clientId) {
    if (!clientId.startsWith("run-")) return;
    const session = clientId.slice("run-".length);
    const { status, caller } = await this.#link.ask("panel.thread", { session });
    // An agent resumes its own run, and would lose sight of one that went on without it.
    const isOwn = session === this.#sessionId || ["panel", "schedule"].includes(caller);
    if (isOwn && ["needs_approval", "needs_user", "failed"].includes(status)) {
      await this.resume(session);
    }
  }

  /** The popup may have closed over the chooser. */
  async returnToChooser() {
    const session = await resumeChooser(this.#link);
    if (session) await this.resume(session);
  }

  /** Follow a run from another panel, or any run when idle. @param {any} event */
  notice({ type, session }) {
    if (type !== "session" || session.status !== "running") return;
    const isIdle = !this.#sessionId && !this.#goal.value;
    const isOwnersNext = session.caller === "panel" && this.#thread?.status !== "running";
    if (isIdle || isOwnersNext) this.#sessionId = session.id;
    // The side panel takes over from a popup that has closed.
    if (session.caller === "panel" && session.id === this.#sessionId) this.#isAwaited = true;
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
    try {
      const thread = session ? await this.#link.ask("panel.thread", { session }) : null;
      if (session === this.#sessionId) this.#show(thread);
    } catch (error) {
      if (this.#link.state.status === "connected") this.forget(session);
      if (/** @type {import("./link.js").Refusal} */ (error).code !== "not_found") throw error;
    }
    if (["goal", "again"].includes(this.#boxKind())) await this.#where.refresh();
    if (!this.#sessionId) await showWelcome(this.#link, this.#here);
  }

  async #recall() {
    const [goal, session] = await Promise.all([recall("goal"), recall("session")]);
    this.#goal.value ||= goal;
    this.#sessionId ||= session;
  }

  /** @returns {keyof typeof BOXES} */
  #boxKind() {
    if (!this.#thread) return "goal";
    const { has_begun, status, turns } = this.#thread;
    if (turns.at(-1).error?.details?.question) return "reply";
    return has_begun || status !== "failed" ? "follow_up" : "again";
  }

  async #submit() {
    const [text, kind, thread] = [this.#goal.value, this.#boxKind(), this.#thread];
    if (thread?.status === "running") {
      throw new Error("Otus is still at work. Wait for it, or choose Stop.");
    }
    this.#setGoal("");
    try {
      if (kind === "reply") await this.resume(thread.session, { reply: text });
      else if (kind === "follow_up") await this.resume(thread.session, { goal: text });
      else await this.start("run", { goal: text, ...(await this.#where.chosen()) });
    } catch (error) {
      this.#setGoal(text);
      throw error;
    }
  }

  /** @param {string} text */
  #setGoal(text) {
    this.#goal.value = text;
    remember("goal", text);
  }

  /** @param {any} thread */
  #show(thread) {
    const earlier = this.#thread;
    this.#thread = thread;
    const kind = this.#boxKind();
    byId("session").hidden = byId("new-goal").hidden = !thread;
    byId("goal-label").textContent = BOXES[kind].label;
    byId("start").textContent = BOXES[kind].send;
    this.#goal.placeholder = BOXES[kind].hint;
    this.#where.hidden = !["goal", "again"].includes(kind);
    if (!thread) return;

    byId("welcome").hidden = true;
    showThread(thread, this.#link, this);
    const standing = standingOf(thread);
    const isNews = !earlier || standingOf(earlier) !== standing;
    if (isNews) byId("announcer").textContent = standingName(standing);
    const isWaiting = byId("attention").children.length > 0;
    if (isNews && !isWaiting) byId("goal-form").scrollIntoView({ block: "nearest" });
    if (thread.status !== "running") this.#noteEnd(thread, standing);
  }

  /** @param {any} thread @param {string} standing */
  #noteEnd({ session, turns, recipe }, standing) {
    // Its end has been seen, so the next popup opens on an empty goal box.
    if (standing === "done") remember("session", "");
    if (!this.#isAwaited) return;
    this.#isAwaited = false;
    const comesBack = ["failed", "needs_model"].includes(standing) || this.#boxKind() === "again";
    if (comesBack && !recipe && !this.#goal.value) this.#setGoal(turns.at(-1).goal);
    if (standing !== "needs_model") return;
    const means = { link: this.#link, resume: () => this.resume(session), ticket: session };
    attempt(this.#goal, () => withModel(means));
  }
}
