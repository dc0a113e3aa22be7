"""One input of a run, from the goal's limits and the checks on a commit to its record."""

from __future__ import annotations

import time
from typing import Any

from otus.errors import Denied, NeedsUser, OtusError, Stopped
from otus.planners.limits import Limit, Limits
from otus.policy.intent import Deed, Intent
from otus.policy.redaction import MASK
from otus.runs.found_target import stored_target
from otus.runs.page_changes import new_words
from otus.runs.session_writer import SessionWriter
from otus.runs.site_answer import is_site_answer, note_writes, take_site_answer
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.steps.target import Target
from otus.store.session import ActionRecord
from otus.tools.reply import Reply

# After these the page has had no input, although the gate allowed it.
_NOT_SENT = {"stale_ref", "covered", "disabled", "not_found"}
# After these nobody knows what a click has sent.
_LINK_LOST = {"outcome_unknown", "no_browser", "timeout", "internal"}
_LED_NOWHERE = {"not_granted", "needs_approval", "needs_user", "denied", "load_failed"}


class LimitReached(Exception):  # no OtusError, so that no planner takes it for a failure
    def __init__(self, limit: Limit) -> None:
        super().__init__(limit.text)
        self.limit = limit


class SentBefore(Exception):
    def __init__(self, commit: ActionRecord) -> None:
        self.commit = commit


class PendingInput:
    def __init__(
        self,
        writer: SessionWriter,
        limits: Limits,
        do: Action,
        arguments: dict[str, Any],
        step: int | None,
        *,
        form_was_refilled: bool,
    ) -> None:
        """`step` is None for input that restores a page, which never commits."""
        self.sent_before: list[ActionRecord] = []
        self.objection: Exception | None = None  # raised for the kernel, which knows only its own
        self.in_flight = False
        self.has_ended = False  # a page may still save because of it, and the hooks hear of that
        self._writer = writer
        self._limits = limits
        self._do = do
        self._arguments = arguments
        self._step = step
        self._form_was_refilled = form_was_refilled
        self._url = writer.session.last_url or ""
        self._started = time.monotonic()
        self._sending: ActionRecord | None = None
        text = arguments.get("text") if do is Action.TYPE else None
        self._text = text if isinstance(text, str) else ""

    def revealed(self) -> dict[str, Any]:
        if not self._text:
            return self._arguments
        if MASK in self._text and MASK not in self._writer.session.current_goal:
            raise Denied("That text holds a value that Otus hides, so it cannot be typed.")
        self._writer.placeholders.require(self._text)
        return {**self._arguments, "text": self._writer.placeholders.reveal(self._text)}

    async def before(self, intent: Intent, commits: bool) -> None:
        if intent.deed is Deed.WRITE and (self._step is not None or intent.after is Deed.INPUT):
            if limit := self._limits.broken_by(intent, commits):
                self._object(LimitReached(limit))
            return
        if commits and self._step is None:
            raise NeedsUser(
                f'Restoring the page would take "{_name(intent)}", which may not be undone. '
                "Bring the page back to where the run halted, and resume."
            )
        if limit := self._limits.broken_by(intent, commits):
            self._object(LimitReached(limit))
        # A recipe names its field itself. A planner could be talked into choosing another.
        is_chosen = self._writer.session.planner != "recipe"
        if (
            intent.deed is Deed.INPUT
            and is_chosen
            and self._writer.placeholders.used_in(self._text)
        ):
            raise Denied(f'"{_name(intent)}" is no secret field, so a secret is not typed in it.')
        if intent.deed is Deed.ENTER_SECRET and self._text:
            self._account_for_secret(intent)
        elif self._counts_as_commit(intent, commits):
            form = self._writer.clean(intent.values)
            self._refuse_a_repeat(intent, form)
            self._refuse_lost_values(form)
            self._writer.journal.set(held_form=form)

    async def permitted(self, intent: Intent, commits: bool) -> None:
        if self.has_ended:
            return
        self.in_flight = intent.deed is not Deed.GO
        if self._step is None or not (commits or self._may_write(intent)):
            return
        is_commit = self._counts_as_commit(intent, commits)
        if self._sending and (self._sending.commit or not is_commit):
            return
        role = intent.control.role if intent.control else ""
        name = self._writer.clean(_name(intent))
        did = self._did(Target(role=role, name=name, exact=True, origin=intent.origin))
        is_new = self._sending is None
        action = self._sending = self._sending or self._new_action(self._step, did)
        action.did, action.state, action.commit = did, "sending", is_commit
        action.form = self._writer.clean(intent.values) if is_commit else {}
        try:
            if is_new:
                self._writer.session.actions.append(action)
            self._writer.save_last_action()
            if is_commit:
                await self._writer.journal.flush()
        except BaseException:  # also when cancelled: the input has not left
            action.state = "lost"
            raise

    def _may_write(self, intent: Intent) -> bool:
        """Only a link to a page is known beforehand to send nothing."""
        href = intent.control.href if intent.control else ""
        is_link = href.startswith("http") and "#" not in href
        return intent.deed is Deed.ACTIVATE and (self._is_decisive() or not is_link)

    def _new_action(self, step: int, did: Step) -> ActionRecord:
        return ActionRecord(step=step, did=did, url=self._url)

    def failed(self, error: OtusError, *, wrote: bool) -> None:
        if self._step is None:
            return
        action = self._sending
        if is_site_answer(error):
            if action is None:
                self._writer.add_action(action := self._new_action(self._step, self._did(None)))
            if found := error.details.pop("target", None):
                action.did = self._did(self._found(found)[0])
            take_site_answer(self._writer, error)
        elif action and (error.code in _NOT_SENT or error.code in _LED_NOWHERE) and not wrote:
            has_left = action.commit and error.code in _LED_NOWHERE
            action.state = "sending" if has_left and not self.objection else "lost"
            self._writer.save_last_action()
        elif action and not (action.commit or wrote or error.code in _LINK_LOST):
            action.state = "lost"  # it sent nothing, and its step will be done again
            self._writer.save_last_action()

    def _found(self, found: Any) -> tuple[Target | None, bool]:
        assert self._step is not None
        steps = self._writer.session.steps[self._step].step.family()
        named = [target for step in steps for target in (*step.targets, *step.records)]
        asked = self._arguments.get("source", self._arguments)
        return stored_target(self._writer.clean(found), asked, named)

    def succeeded(self, reply: Reply, navigated: bool, opened_dialog: bool) -> None:
        if self._step is None:
            return
        data, writer = reply.data, self._writer
        target, by_place = self._found(data.get("target"))
        onto, _ = stored_target(writer.clean(data.get("onto")), self._arguments.get("onto", {}), [])
        did = self._did(target, onto)
        action = self._sending or self._new_action(self._step, did)
        action.did, action.by_place = did, by_place
        action.state, action.ms, action.at = "done", since(self._started), time.time()
        prose, controls = new_words(data.get("changes", []), target.name if target else "")
        action.changes, action.controls = writer.clean(prose), writer.clean(controls)
        action.navigated, action.opened_dialog = navigated, opened_dialog
        action.downloaded = bool(data.get("downloads"))
        action.changed_site_data = bool(data.get("changed_site_data"))
        note_writes(action, writer.clean(data.get("own_writes", [])))
        if self._sending:
            writer.save_last_action()
        else:
            writer.add_action(action)
        if action.commit:
            writer.journal.set(held_form={})

    def _did(self, target: Target | None, onto: Target | None = None) -> Step:
        kept = {key: it for key, it in self._arguments.items() if key in Values.model_fields}
        values = Values.model_validate(self._writer.protect(kept))
        return Step(do=self._do, target=target, onto=onto, values=values)

    def _account_for_secret(self, intent: Intent) -> None:
        placeholders, session = self._writer.placeholders, self._writer.session
        if placeholders.used_in(placeholders.hide(self._text)):
            return
        goals = [session.goal, *session.follow_ups]
        if session.planner == "model" and not any(self._text in goal for goal in goals):
            raise NeedsUser(
                f'"{_name(intent)}" takes a secret that the goal does not give. Enter it.'
            )
        self._writer.found_secret(self._text)

    def _is_decisive(self) -> bool:
        return self._step is not None and self._writer.session.steps[self._step].decisive

    def _counts_as_commit(self, intent: Intent, commits: bool) -> bool:
        """A recipe's last click does its job, whatever the gate makes of the button."""
        is_recipe = self._writer.session.planner == "recipe"
        return commits or (is_recipe and intent.deed is Deed.ACTIVATE and self._is_decisive())

    def _refuse_a_repeat(self, intent: Intent, form: dict[str, str]) -> None:
        for commit in self.sent_before:
            is_compound = self._writer.session.steps[commit.step].compound
            other_page = is_compound and set(form) != set(commit.form)
            name = commit.did.target.name if commit.did.target else ""
            if commit.did.do is self._do and name in ("", _name(intent)) and not other_page:
                self._object(SentBefore(commit))

    def _refuse_lost_values(self, form: dict[str, str]) -> None:
        """What the run had entered must be there again before the commit that it halted at."""
        session = self._writer.session
        if not session.held_form:
            return
        entered = {action.did.target.name for action in session.actions if action.did.target}
        lost = [
            name
            for name, value in session.held_form.items()
            if name in entered and value and form.get(name, value) != value
            if self._form_was_refilled or not form[name]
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


def _name(intent: Intent) -> str:
    return intent.control.name if intent.control else ""


def since(started: float) -> int:
    """Milliseconds since a reading of the monotonic clock."""
    return round((time.monotonic() - started) * 1000)
