"""A run's way to the browser. It holds the goal's limits, and records each input that is given."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from otus.agent.ledger import Ledger
from otus.agent.limits import Limit
from otus.agent.plan import Plan
from otus.errors import Denied, InvalidInput, NeedsUser, OtusError, Stopped, TooLarge
from otus.policy.intent import Deed, Intent
from otus.policy.redaction import MASK
from otus.store.record import ActionRecord, TargetRecord
from otus.tools.declaration import Effect, Reply
from otus.tools.registry import all_tools

if TYPE_CHECKING:
    from otus.kernel.clients import Client
    from otus.kernel.kernel import Kernel
    from otus.page.tab import Tab

MAX_ACTIONS = 5_000
MAX_CHANGES = 12  # kept of each action

Hook = Callable[[Intent, bool], Awaitable[None]]

_TARGET_ARGUMENTS = {
    *("ref", "index", "label", "role", "within", "frame_origin", "landmark", "exact", "nth"),
    *("source_ref", "target_ref", "source_label", "target_label", "wait_seconds"),
}
_NEW_LINE = re.compile(
    r'[+ ]*(?:e\d+ )?(?:text (?P<prose>.+)|[a-z]+ (?P<name>"(?:[^"\\]|\\.)+").*)'
)
_UNRECORDED = {"browser_ask_user", "browser_switch_tab", "browser_close_tab"}
# Each would hide its inputs from the record, or from the goal's limits.
_COMPOSITE = {
    *("browser_batch", "browser_fill_form"),
    *("browser_run_goal", "browser_run_recipe", "browser_resume"),
}
# After these the page has had no input, although the gate allowed it.
_NOT_SENT = {"stale_ref", "covered", "disabled", "not_found"}
# After these a click that is no commit did nothing that a second one would repeat.
_LED_NOWHERE = {"not_granted", "needs_approval", "needs_user", "denied", "load_failed"}


class LimitReached(Exception):  # no OtusError, so that no planner takes it for a failure
    def __init__(self, limit: Limit) -> None:
        super().__init__(limit.text)
        self.limit = limit


class _SentBefore(Exception):
    pass


class RunDriver:
    def __init__(self, kernel: Kernel, client: Client, ledger: Ledger, plan: Plan) -> None:
        self.ledger = ledger
        self.plan = plan
        self.pausing = False
        self.input_in_flight = False
        self.redid_input = False  # the page was reopened, and its form filled again
        self.reopened_after_commit = False  # and no input has been given since
        self._kernel = kernel
        self._client = client
        self._step: int | None = None
        self._earlier_commits: list[ActionRecord] = []

    @property
    def url(self) -> str:
        return self._tab.url if self._tab else ""

    @property
    def _tab(self) -> Tab | None:
        return self._client.current

    def _document(self) -> object:
        return self._tab and self._tab.attached and (self._tab.id, self._tab.main.commits)

    @contextmanager
    def performing(self, index: int) -> Iterator[None]:
        """Record the calls of one attempt at a step. Calls outside one never commit."""
        self._step = index
        self._earlier_commits = [it for it in self.ledger.session.actions_of(index) if it.commit]
        try:
            yield
        finally:
            self._step, self._earlier_commits = None, []

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        if self.pausing:
            raise Stopped("The run was paused.")
        declared = all_tools().get(tool)
        if declared is None or declared.effect is Effect.READ or tool in _UNRECORDED:
            return await self._send(tool, arguments)
        if tool in _COMPOSITE:
            raise InvalidInput(f"A run cannot use {tool}. Give each action a step of its own.")
        if len(self.ledger.session.actions) >= MAX_ACTIONS:
            raise TooLarge(f"A session holds at most {MAX_ACTIONS:,} actions. Start a new run.")
        attempt = _Input(self, tool, arguments, self._step)
        document = self._document()
        if self._earlier_commits:
            attempt.sent_before = await self._commits_on(arguments)
        try:
            reply = await self._send(tool, attempt.revealed(), attempt.before, attempt.permitted)
        except OtusError as error:
            attempt.failed(error)
            if isinstance(attempt.objection, _SentBefore):
                return Reply(text="This was sent before, and is not sent again.", data=attempt.echo)
            raise attempt.objection or error from None
        finally:
            self.input_in_flight = False
        if self._step is not None:
            self.reopened_after_commit = False
        attempt.succeeded(reply, self._document() != document, bool(self._tab and self._tab.dialog))
        return reply

    async def _commits_on(self, arguments: dict[str, Any]) -> list[ActionRecord]:
        """The commits of earlier attempts at this step that the call may be about to repeat."""
        step = self.ledger.session.steps[self._earlier_commits[0].step]
        if not step.compound or "ref" not in arguments:
            return self._earlier_commits
        seen = await self._send("browser_look", {"ref": arguments["ref"]})
        now = TargetRecord.model_validate(self.ledger.clean(seen.data["target"]))
        return [
            commit
            for commit in self._earlier_commits
            if (was := commit.target) is None or was.context in ("", now.context)
        ]

    async def _send(
        self,
        tool: str,
        arguments: dict[str, Any],
        before_input: Hook | None = None,
        on_permitted: Hook | None = None,
    ) -> Reply:
        started = time.monotonic()
        try:
            return await self._kernel.call(
                self._client,
                tool,
                arguments,
                on_progress=self.ledger.progress,
                before_input=before_input,
                on_permitted=on_permitted,
            )
        finally:
            self.ledger.session.usage.browser_ms += since(started)
            self.note_place()

    def note_place(self) -> None:
        tab, session = self._tab, self.ledger.session
        if tab and tab.url.startswith("http") and self._client.may_read(tab.origin):
            url = self.ledger.clean(tab.url)
            if (url, tab.id) != (session.last_url, session.tab):
                self.ledger.journal.set(last_url=url, tab=tab.id, profile=tab.browser.id)


class _Input:
    """One acting call, from the goal's limits to its record."""

    def __init__(
        self, driver: RunDriver, tool: str, arguments: dict[str, Any], step: int | None
    ) -> None:
        self.sent_before: list[ActionRecord] = []
        self.objection: Exception | None = None  # raised for the kernel, which knows only its own
        self.echo: dict[str, Any] = {}
        self._driver = driver
        self._ledger = driver.ledger
        self._tool = tool
        self._arguments = arguments
        self._step = step
        self._url = driver.ledger.session.last_url or ""
        self._started = time.monotonic()
        self._sending: ActionRecord | None = None
        text = arguments.get("text") if tool == "browser_type" else None
        self._text = text if isinstance(text, str) else ""

    def revealed(self) -> dict[str, Any]:
        if not self._text:
            return self._arguments
        if MASK in self._text and MASK not in self._ledger.session.current_goal:
            raise Denied("That text holds a value that Otus hides, so it cannot be typed.")
        self._ledger.placeholders.require(self._text)
        return {**self._arguments, "text": self._ledger.placeholders.reveal(self._text)}

    async def before(self, intent: Intent, commits: bool) -> None:
        if commits and self._step is None:
            raise NeedsUser(
                f'Restoring the page would take "{_name(intent)}", which may not be undone. '
                "Bring the page back to where the run halted, and resume."
            )
        if limit := self._driver.plan.forbids(intent, commits):
            self._object(LimitReached(limit))
        placeholders = self._ledger.placeholders
        if intent.deed is Deed.INPUT and placeholders.used_in(self._text):
            raise Denied(f'"{_name(intent)}" is no secret field, so a secret is not typed in it.')
        if intent.deed is Deed.ENTER_SECRET and self._text:
            self._account_for_secret(intent)
        elif self._counts_as_commit(intent, commits):
            form = self._ledger.clean(intent.values)
            self._refuse_a_repeat(intent, form)
            self._refuse_lost_values(form)
            self._ledger.journal.set(held_form=form)

    async def permitted(self, intent: Intent, commits: bool) -> None:
        self._driver.input_in_flight = intent.deed is not Deed.GO
        if self._step is None or self._sending:
            return
        if commits or (intent.deed is Deed.ACTIVATE and self._is_decisive()):
            role = intent.control.role if intent.control else ""
            action = self._record(self._step)
            action.state, action.commit = "sending", self._counts_as_commit(intent, commits)
            action.form = self._ledger.clean(intent.values)
            name = self._ledger.clean(_name(intent))
            action.target = TargetRecord(role=role, name=name, origin=intent.origin)
            self._sending = action
            try:
                self._ledger.add_action(action)
                if action.commit:
                    await self._ledger.journal.flush()
            except BaseException:  # also when cancelled: the input has not left
                action.state = "lost"
                raise

    def failed(self, error: OtusError) -> None:
        action = self._sending
        if action and (
            error.code in _NOT_SENT or (error.code in _LED_NOWHERE and not action.commit)
        ):
            action.state = "lost"
            self._ledger.save_last_action()

    def succeeded(self, reply: Reply, navigated: bool, opened_dialog: bool) -> None:
        if self._step is None:
            return
        data, ledger = reply.data, self._ledger
        action = self._sending or self._record(self._step)
        action.state, action.ms, action.at = "done", since(self._started), time.time()
        action.target, action.onto = self._target(data, "target"), self._target(data, "onto")
        action.changes = ledger.clean(_new_texts(data.get("changes", [])))
        action.navigated, action.opened_dialog = navigated, opened_dialog
        action.downloaded = bool(data.get("downloads"))
        if self._sending:
            ledger.save_last_action()
        else:
            ledger.add_action(action)
        if action.commit:
            ledger.journal.set(held_form={})
        if action.downloaded:
            ledger.journal.set(downloads=[*ledger.session.downloads, *data["downloads"]])

    def _record(self, step: int) -> ActionRecord:
        kept = {key: it for key, it in self._arguments.items() if key not in _TARGET_ARGUMENTS}
        arguments = self._ledger.protect(kept)
        return ActionRecord(step=step, tool=self._tool, arguments=arguments, url=self._url)

    def _target(self, data: dict[str, Any], key: str) -> TargetRecord | None:
        return TargetRecord.model_validate(self._ledger.clean(data[key])) if data.get(key) else None

    def _account_for_secret(self, intent: Intent) -> None:
        placeholders, session = self._ledger.placeholders, self._ledger.session
        if placeholders.used_in(placeholders.hide(self._text)):
            return
        goals = [session.goal, *session.follow_ups]
        if session.planner == "model" and not any(self._text in goal for goal in goals):
            raise NeedsUser(
                f'"{_name(intent)}" takes a secret that the goal does not give. Enter it.'
            )
        self._ledger.found_secret(self._text)

    def _is_decisive(self) -> bool:
        return self._step is not None and self._ledger.session.steps[self._step].decisive

    def _counts_as_commit(self, intent: Intent, commits: bool) -> bool:
        """A recipe's last click does its job, whatever the gate makes of the button."""
        is_recipe = self._ledger.session.planner == "recipe"
        return commits or (is_recipe and intent.deed is Deed.ACTIVATE and self._is_decisive())

    def _refuse_a_repeat(self, intent: Intent, form: dict[str, str]) -> None:
        for commit in self.sent_before:
            other_page = self._ledger.session.steps[commit.step].compound and set(form) != set(
                commit.form
            )
            name = commit.target.name if commit.target else ""
            if commit.tool == self._tool and name in ("", _name(intent)) and not other_page:
                target = commit.target.model_dump() if commit.target else None
                self.echo = {"target": target, "committed": True, "changes": [], "downloads": []}
                self.echo |= {"url": self._driver.url, "navigated": False, "secret": False}
                self._object(_SentBefore())

    def _refuse_lost_values(self, form: dict[str, str]) -> None:
        """What the run had entered must be there again before the commit that it halted at."""
        session = self._ledger.session
        if not session.held_form:
            return
        entered = {action.target.name for action in session.actions if action.target}
        lost = [
            name
            for name, value in session.held_form.items()
            if name in entered and value and form.get(name, value) != value
            if self._driver.redid_input or not form[name]
        ]
        if lost:
            raise NeedsUser(
                f"The form no longer holds what the run entered in {', '.join(lost)}, so nothing "
                "was sent. Enter it in the tab, and resume.",
                fields=lost,
            )

    def _object(self, objection: Exception) -> None:
        self.objection = objection
        raise Stopped("The run held this input back.")


def _new_texts(changes: list[str]) -> list[str]:
    """The words that an action's reply says are new on the page, prose before controls."""
    lines = [found for line in changes if (found := _NEW_LINE.fullmatch(line))]
    prose = [it["prose"] for it in lines if it["prose"]]
    return [*prose, *(json.loads(it["name"]) for it in lines if it["name"])][:MAX_CHANGES]


def _name(intent: Intent) -> str:
    return intent.control.name if intent.control else ""


def since(started: float) -> int:
    """Milliseconds since a reading of the monotonic clock."""
    return round((time.monotonic() - started) * 1000)
