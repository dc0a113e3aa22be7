"""What the site's answer to the last input means for a session."""

from __future__ import annotations

from typing import Any

from otus import remedies
from otus.errors import OtusError, Rejected
from otus.runs.session_writer import SessionWriter
from otus.steps.action import Action
from otus.store.session import ActionRecord, Session, WriteRecord

UNSAVED = "What was entered has not been saved: nothing was sent to the site after it."

_ENTERING = (Action.TYPE, Action.SELECT_OPTION, Action.UPLOAD_FILE)


def is_site_answer(error: OtusError) -> bool:
    """Whether the input was given, and this tells what became of its writes."""
    return "in_doubt" in error.details or bool(error.details.get("input_given"))


def take_site_answer(writer: SessionWriter, error: OtusError) -> None:
    session, action = writer.session, writer.session.actions[-1]
    note_writes(action, writer.clean(error.details.get("writes", [])))
    if error.details.get("input_given"):
        action.state = "held"
    elif error.details["in_doubt"]:
        action.state, action.commit = "sending", True
        error.details["remedy"] = remedies.settle(session.id)
    else:
        action.state = "refused"
    writer.save_last_action()
    if error.details.get("signed_out"):  # the form is filled in again once the person is back
        writer.journal.set(cut_short=True, last_url=action.url or session.last_url)


def note_writes(action: ActionRecord, writes: list[dict[str, Any]]) -> None:
    """A field that saves itself is still filled again where it has lost its text."""
    action.writes = [WriteRecord.model_validate(write) for write in writes]
    action.commit |= bool(writes) and action.did.do is not Action.TYPE


def refuse_left_rejection(session: Session) -> None:
    """A goal is not done while the last thing that it sent was refused."""
    for action in reversed(_actions_of_goal(session)):
        if action.state == "refused":
            raise Rejected(
                f"The site refused {action.did.describe()}, and nothing was saved since."
            )
        if action.state == "done" and (action.commit or action.saved):
            return


def ends_unsaved(session: Session) -> bool:
    """Whether the goal's last input entered a value, and sent nothing."""
    last = next((it for it in reversed(_actions_of_goal(session)) if it.state == "done"), None)
    if last is None or last.commit or last.writes or last.navigated or last.changed_site_data:
        return False
    role = last.did.target.role if last.did.target else ""
    enters = last.did.do in _ENTERING or role in ("checkbox", "radio", "switch")
    return enters and role != "searchbox"


def _actions_of_goal(session: Session) -> list[ActionRecord]:
    goal = len(session.follow_ups)
    return [action for action in session.actions if session.steps[action.step].goal == goal]
