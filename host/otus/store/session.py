"""A prompt session: the whole record of a run, as it is stored. It holds no refs and no secrets."""

from __future__ import annotations

from bisect import bisect_left
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_serializer

from otus.steps.candidate import Candidate
from otus.steps.check import Quotation, Table
from otus.steps.step import Step

VERSION = 2
PlannerName = Literal["plain", "model", "recipe"]
Status = Literal["running", "done", "needs_approval", "needs_user", "paused", "failed"]
# `skipped`: ruled out by the goal, left to the person, or replaced by a new plan.
StepState = Literal["pending", "running", "done", "waiting", "failed", "skipped"]
# `sending`: input that left, with no outcome yet. `lost`: input that a reopened page dropped.
# `held`: its write waits in the page for the owner. `refused`: the site plainly said no.
ActionState = Literal["sending", "held", "done", "refused", "lost"]

_UNREPORTED = (
    "format",
    "version",
    "revision",
    "next_step",
    "actions",
    "secrets",
    "held_form",
    "tab",
    "cut_short",
    "restored_at",
    "kept_to",
    "plan_accepted",
)
_REPORTED_OF_A_STEP = {"text", "goal", "state", "result", "notes", "ms"}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Usage(Record):
    turns: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    model_ms: int = 0
    browser_ms: int = 0
    total_ms: int = 0


class StepRecord(Record):
    text: str
    step: Step
    planner: PlannerName = "plain"
    compound: bool = False  # it may go on after a commit, as a wizard does
    decisive: bool = False  # it finishes the job, so its click is sent once even if it is no commit
    reads_only: bool = False
    ends_goal: bool = False  # once the page proves it, the goal is done
    goal: int = 0  # 0 for the session's goal, and from 1 for its follow-ups
    memo: str = ""  # what the planner wants to remember
    state: StepState = "pending"
    origin: str = ""  # of the page that `result` tells of
    result: str = ""  # what happened, or why it did not
    acted: bool = False  # the page got input
    committed: bool = False
    proved: bool | None = None  # whether the page bore out its check, once that was tried
    meant: list[Candidate] = []  # what the person chose, where it fitted several things
    notes: list[str] = []
    ms: int = 0

    @classmethod
    def of(cls, step: Step, planner: PlannerName) -> StepRecord:
        facts = {"compound": step.is_compound, "reads_only": step.reads_only}
        return cls(text=step.without_refs().describe(), step=step, planner=planner, **facts)

    @field_serializer("step")
    def _without_defaults(self, step: Step) -> dict[str, Any]:
        return step.document()


class WriteRecord(Record):
    method: str
    url: str
    operation: str = ""
    state: str
    status: int | None = None


class ActionRecord(Record):
    """One call that gave the page input. Resuming and recipes are built on these."""

    step: int
    did: Step  # with its targets as the finder described them
    by_place: bool = False  # its target was chosen by its `nth`, and not by what stands beside it
    url: str = ""  # where the tab was before it
    state: ActionState = "done"
    commit: bool = False  # by the gate's judgement, or because it wrote
    writes: list[WriteRecord] = []
    changed_site_data: bool = False  # what the site keeps in the browser
    outlasted_a_write: bool = False  # its text stayed in its field when a later input wrote
    form: dict[str, str] = {}  # what a commit sent, secrets masked
    changes: list[str] = []  # the prose that it brought onto the page
    controls: list[str] = []  # and the names of the controls
    navigated: bool = False  # to a new document
    downloaded: bool = False
    opened_dialog: bool = False
    at: float = 0  # seconds since the epoch
    ms: int = 0

    @property
    def saved(self) -> bool:
        """Whether the site accepted a write of its own."""
        return self.state == "done" and any(it.state in ("accepted", "sent") for it in self.writes)

    @field_serializer("did")
    def _without_defaults(self, did: Step) -> dict[str, Any]:
        return did.document()


class Outcome(Record):
    """How one goal stood when the next was given. The fields are those of `Session`."""

    goal: int
    status: Status = "done"
    mode: str = "auto"
    error: dict[str, Any] | None = None
    stopped_before: str | None = None
    answer: str | None = None
    answer_source: str | None = None
    worked_out: bool = False
    quotations: list[Quotation] = []
    table: Table | None = None
    downloads: list[str] = []


class UnmetGoal(Record):
    """A follow-up that failed before it did anything."""

    goal: str
    after: int  # the number of the goal that it followed
    error: dict[str, Any]


class Question(Record):
    """What a model asked the person."""

    goal: int
    step: int  # how many steps the session had by then
    text: str
    options: list[str] = []
    memo: str = ""
    reply: str | None = None


class Session(Record):
    format: Literal["otus-session"] = "otus-session"
    version: int = VERSION
    revision: int = 0  # how many changes it has had
    id: str
    status: Status = "running"
    goal: str
    follow_ups: list[str] = []
    created: str = Field(default_factory=now)
    updated: str = Field(default_factory=now)
    caller: str = ""
    planner: PlannerName = "plain"
    recipe: str | None = None
    mode: str = "auto"
    plan_accepted: bool = False  # the owner had this goal's plan run, whatever the mode is set to
    profile: str | None = None
    url: str | None = None  # where it began
    last_url: str | None = None
    tab: str | None = None
    restored_at: float = 0  # when its input was last given again, in seconds since the epoch
    cut_short: bool = False  # input may have reached the tab and not the record
    steps: list[StepRecord] = []
    next_step: int = 0
    actions: list[ActionRecord] = []
    secrets: list[str] = []  # the names of its placeholders
    held_form: dict[str, str] = {}  # what the form held at the commit that it halted before
    kept_to: list[str] | None = None  # the origins that its model may use unasked
    approval: dict[str, Any] | None = None
    stopped_before: str | None = None  # the goal's own clause that ended it
    answer: str | None = None
    answer_source: str | None = None
    worked_out: bool = False  # the answer was counted, compared or summarised
    quotations: list[Quotation] = []  # what the answer rests on
    table: Table | None = None
    downloads: list[str] = []
    error: dict[str, Any] | None = None
    earlier: list[Outcome] = []
    unmet: list[UnmetGoal] = []
    questions: list[Question] = []
    usage: Usage = Field(default_factory=Usage)

    @property
    def current_goal(self) -> str:
        return self.follow_ups[-1] if self.follow_ups else self.goal

    def commit_in_doubt(self) -> ActionRecord | None:
        """The commit that left without a known outcome. Nothing follows one, so it is the last."""
        last = self.actions[-1] if self.actions else None
        return last if last and last.state == "sending" else None

    def may_have_changed_a_site(self) -> bool:
        sent = any(it.commit and it.state not in ("lost", "refused") for it in self.actions)
        return sent or self.commit_in_doubt() is not None

    def actions_of(self, step: int) -> list[ActionRecord]:
        """What a step has done. The search is short for the step that is running."""
        start = bisect_left(self.actions, step, key=lambda action: action.step)
        own = takewhile(lambda action: action.step == step, self.actions[start:])
        return [action for action in own if action.state == "done"]

    def outcome(self) -> Outcome:
        """Of the current goal."""
        facts = self.model_dump(include=set(Outcome.model_fields))
        return Outcome.model_validate(facts | {"goal": len(self.follow_ups)})

    def forget_answer(self) -> None:
        self.answer = self.answer_source = self.table = None
        self.worked_out, self.quotations = False, []

    def is_whole(self) -> bool:
        """Whether all that points at a step finds one."""
        count = len(self.steps)
        return 0 <= self.next_step <= count and all(0 <= it.step < count for it in self.actions)

    def summary(self) -> dict[str, Any]:
        """What a list of sessions shows."""
        shown = {"id", "status", "goal", "created", "updated", "recipe", "mode", "last_url"}
        return self.model_dump(include=shown)

    def report(self) -> dict[str, Any]:
        """What `run`, `resume` and `show` answer."""
        data = self.model_dump(mode="json", exclude={*_UNREPORTED, "steps"})
        data["steps"] = [step.model_dump(include=_REPORTED_OF_A_STEP) for step in self.steps]
        if self.error is None:
            del data["error"]
        data["saved"] = [
            {"step": it.step, "text": it.did.describe(), "writes": it.model_dump()["writes"]}
            for it in self.actions
            if it.saved and self.steps[it.step].goal == len(self.follow_ups)
        ]
        data["notes"] = [note for step in self.steps for note in step.notes]
        first: dict[str, Any] = {
            name: data[name] for name in ("status", "error", "answer") if name in data
        }
        return {"session": self.id, **first, **data}
