"""A task as it was done once, by a run or by a person, before any value is a parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from otus.errors import InvalidInput, Unsupported
from otus.runs.cookie_notice import answers_a_cookie_notice
from otus.steps.action import AIMED, Action
from otus.steps.step import Step
from otus.steps.target import Target
from otus.store.session import ActionRecord, Session, StepRecord

_MODELS_ANSWER = (
    "The model's answer is not part of the recipe, which runs without a model. To get a value or "
    "a table each time, show the task and point at it."
)


@dataclass(frozen=True)
class Effect:
    """What an input brought about. That of the last one is what proves a replay."""

    prose: tuple[str, ...] = ()  # new on the page
    expected: str = ""  # a text that was foreseen, and came
    address: str = ""  # of the page that it loaded, if it did
    commit: bool = False
    saved: bool = False  # the site accepted a write of it
    downloaded: bool = False


@dataclass(frozen=True)
class DraftStep:
    step: Step  # with its values as they were, and placeholders for its secrets
    effect: Effect = field(default_factory=Effect)
    warning: str = ""
    names_record: bool = False  # its target's name is that of a row, a card or an option
    # By key of `with`: the parameter that gives it, or "" where it is to stay as it is.
    parameters: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Draft:
    steps: tuple[DraftStep, ...]
    url: str | None = None
    description: str = ""
    secrets: tuple[str, ...] = ()  # the names of its placeholders
    notes: tuple[str, ...] = ()


def draft_of(session: Session) -> Draft:
    if session.status != "done" or session.mode == "plan":
        state = "only a plan" if session.status == "done" else session.status
        raise InvalidInput(f"Session {session.id} is {state}. Save a run that is done.")
    steps = tuple(step for index in range(len(session.steps)) for step in _steps(session, index))
    if not steps:
        raise InvalidInput(f"Session {session.id} did nothing on a page, so it makes no recipe.")
    is_models = any(it.planner == "model" and it.step.answer for it in session.steps)
    return Draft(
        steps,
        session.url,
        " Then: ".join([session.goal, *session.follow_ups]),
        tuple(session.secrets),
        (_MODELS_ANSWER,) if is_models and session.answer else (),
    )


def _steps(session: Session, index: int) -> Iterator[DraftStep]:
    record = session.steps[index]
    if record.state == "done" and record.step.do in (Action.SWITCH_TAB, Action.CLOSE_TAB):
        raise _not_replayable(index, record)
    for action in session.actions_of(index):
        did = action.did
        if did.do is Action.GET_DROPDOWN_OPTIONS:
            continue
        if did.do in AIMED and did.target is None:
            raise _not_replayable(index, record)
        is_last = action is session.actions[-1]
        step = Step(
            do=did.do,
            target=_stored(did.target, action.by_place),
            onto=_stored(did.onto, False),
            values=did.values,
            saves=action.saved and bool(action.form),
            optional=not is_last and answers_a_cookie_notice(did),
        )
        is_link = step.target is not None and step.target.role in ("link", "option")
        is_listed = is_link and step.target and not step.target.landmark.startswith("navigation")
        yield DraftStep(step, _effect(session, action), names_record=bool(is_listed))
    if record.state == "done" and _is_read_again(record):
        yield DraftStep(record.step)


def _stored(target: Target | None, by_place: bool) -> Target | None:
    return target and target.model_copy(
        update={"exact": False, "nth": target.nth if by_place else None}
    )


def _effect(session: Session, action: ActionRecord) -> Effect:
    is_last = action is next(it for it in reversed(session.actions) if it.state == "done")
    later = session.steps[action.step :] if is_last else []
    proved = (it.step.check for it in later if it.planner == "model" and it.proved)
    return Effect(
        prose=tuple(action.changes),
        expected=next(reversed([it.text for it in proved if it and it.text]), ""),
        address=(session.last_url or "") if is_last and action.navigated else "",
        commit=action.commit,
        saved=action.saved,
        downloaded=action.downloaded,
    )


def _is_read_again(record: StepRecord) -> bool:
    """A model's reading served its own next turn, and its answer is of that day's page."""
    if record.planner == "model":
        return record.step.do is Action.WAIT_FOR_ELEMENT
    return record.reads_only and not record.ends_goal


def _not_replayable(index: int, record: StepRecord) -> Unsupported:
    return Unsupported(f"Step {index + 1} ({record.text}) cannot be replayed by a recipe.")
