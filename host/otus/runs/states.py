"""A run's states, and every change between them. Nothing else sets a session's status."""

from __future__ import annotations

from enum import Enum, auto
from typing import Any

from otus.errors import NeedsUser, NotGranted, OtusError, Stopped
from otus.policy.sign_in import is_sign_in_url
from otus.store.session import Session, Status


class Event(Enum):
    FINISH = auto()
    NEEDS_APPROVAL = auto()
    NEEDS_THE_PERSON = auto()  # a sign-in, a lost value, or a commit in doubt
    STOP = auto()  # by the person, or because the daemon ended
    FAIL = auto()
    RESUME = auto()
    FOLLOW_UP = auto()  # or the order to run a plan
    SET_ASIDE = auto()  # a follow-up that came to nothing
    LOSE_STORAGE = auto()  # the outcome itself could not be saved


_FROM_A_HALT: dict[Event, Status] = {
    Event.RESUME: "running",
    Event.FOLLOW_UP: "running",
    Event.NEEDS_THE_PERSON: "needs_user",
    Event.LOSE_STORAGE: "failed",
}
TRANSITIONS: dict[Status, dict[Event, Status]] = {
    "running": {
        Event.FINISH: "done",
        Event.NEEDS_APPROVAL: "needs_approval",
        Event.NEEDS_THE_PERSON: "needs_user",
        Event.STOP: "paused",
        Event.FAIL: "failed",
    },
    "needs_approval": {**_FROM_A_HALT, Event.STOP: "paused", Event.FAIL: "failed"},
    "needs_user": {**_FROM_A_HALT, Event.STOP: "paused"},
    "paused": {**_FROM_A_HALT, Event.STOP: "paused"},
    "failed": {**_FROM_A_HALT, Event.SET_ASIDE: "done"},
    "done": {Event.FOLLOW_UP: "running", Event.LOSE_STORAGE: "failed"},
}
WAITING: tuple[Status, ...] = ("needs_approval", "needs_user", "paused")

_EVENT_OF_CODE = {
    "needs_approval": Event.NEEDS_APPROVAL,
    "outcome_unknown": Event.NEEDS_THE_PERSON,
    "stopped": Event.STOP,
    "user_active": Event.STOP,
}


def move(session: Session, event: Event, error: dict[str, Any] | None = None) -> None:
    session.status = TRANSITIONS[session.status][event]
    session.error = error
    session.approval = error["details"].get("approval") if error else None


def stopped() -> Stopped:
    """Unlike a pause, a stop lets go of the tab."""
    return Stopped("The run was stopped.", at_once=True)


def event_for(error: OtusError) -> Event:
    if is_for_the_person(error):
        return Event.NEEDS_THE_PERSON
    return _EVENT_OF_CODE.get(error.code, Event.FAIL)


def is_for_the_person(error: OtusError) -> bool:
    """True for `needs_user`, and for a sign-in page that policy stopped or leaves unread."""
    if isinstance(error, NotGranted):
        return "sign_in" in error.details or is_sign_in_url(str(error.details.get("url", "")))
    return isinstance(error, NeedsUser)
