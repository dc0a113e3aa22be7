"""One input of a run, from the goal's limits and the checks on a commit to its record."""

from __future__ import annotations

import json
import re
import time
from typing import TYPE_CHECKING, Any

from otus.errors import Denied, NeedsUser, OtusError, Stopped
from otus.planners.limits import Limit
from otus.policy.intent import Deed, Intent
from otus.policy.redaction import MASK
from otus.store.record import ActionRecord, TargetRecord
from otus.tools.declaration import Reply

if TYPE_CHECKING:
    from otus.runs.driver import RunDriver

MAX_CHANGES = 12  # kept of each action
_TARGET_ARGUMENTS = {
    *("ref", "index", "label", "role", "within", "frame_origin", "landmark", "exact", "nth"),
    *("source_ref", "target_ref", "source_label", "target_label", "wait_seconds"),
}
# After these the page has had no input, although the gate allowed it.
_NOT_SENT = {"stale_ref", "covered", "disabled", "not_found"}
# After these a click that is no commit did nothing that a second one would repeat.
_LED_NOWHERE = {"not_granted", "needs_approval", "needs_user", "denied", "load_failed"}
_NEW_LINE = re.compile(r'[+ ]*(?:e\d+ )?(?P<role>[a-z]+) (?P<words>"(?:[^"\\]|\\.)+")')
_PROSE_ROLES = {"text", "heading", "alert", "status", "row", "listitem"}


class LimitReached(Exception):  # no OtusError, so that no planner takes it for a failure
    def __init__(self, limit: Limit) -> None:
        super().__init__(limit.text)
        self.limit = limit


class SentBefore(Exception):
    pass


class Attempt:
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
        # A recipe names its field itself. A planner could be talked into choosing another.
        is_chosen = self._ledger.session.planner != "recipe"
        if (
            intent.deed is Deed.INPUT
            and is_chosen
            and self._ledger.placeholders.used_in(self._text)
        ):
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
        prose, controls = _new_words(data.get("changes", []), action.target)
        action.changes, action.controls = ledger.clean(prose), ledger.clean(controls)
        action.navigated, action.opened_dialog = navigated, opened_dialog
        action.downloaded = bool(data.get("downloads"))
        if self._sending:
            ledger.save_last_action()
        else:
            ledger.add_action(action)
        if action.commit:
            ledger.journal.set(held_form={})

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
                self._object(SentBefore())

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


def _new_words(changes: list[str], target: TargetRecord | None) -> tuple[list[str], list[str]]:
    """The prose and the names of controls that an action's reply says are new on the page."""
    prose: list[str] = []
    controls: list[str] = []
    for found in filter(None, map(_NEW_LINE.match, changes)):
        words = json.loads(found["words"])
        if not target or words != target.name:
            (prose if found["role"] in _PROSE_ROLES else controls).append(words)
    return prose[:MAX_CHANGES], controls[:MAX_CHANGES]


def _name(intent: Intent) -> str:
    return intent.control.name if intent.control else ""


def since(started: float) -> int:
    """Milliseconds since a reading of the monotonic clock."""
    return round((time.monotonic() - started) * 1000)
