"""A prompt session: the whole record of a run, as it is stored. It holds no refs and no secrets."""

from __future__ import annotations

from bisect import bisect_left
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Status = Literal["running", "done", "needs_approval", "needs_user", "paused", "failed"]
# `skipped`: ruled out by the goal, left to the person, or replaced by a new plan.
StepState = Literal["pending", "running", "done", "waiting", "failed", "skipped"]
# `sending`: a commit that left, with no outcome yet. `lost`: input that a reopened page dropped.
ActionState = Literal["sending", "done", "lost"]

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
)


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
    spec: dict[str, Any] = {}  # what its planner needs to perform it
    compound: bool = False  # it may go on after a commit, as a wizard does
    decisive: bool = False  # it finishes the job, so its click is sent once even if it is no commit
    reads_only: bool = False
    goal: int = 0  # 0 for the session's goal, and from 1 for its follow-ups
    state: StepState = "pending"
    result: str = ""  # what happened, or why it did not
    notes: list[str] = []
    ms: int = 0


class TargetRecord(Record):
    """An element, in terms that outlive its document."""

    role: str = ""
    name: str = ""
    context: str = ""
    landmark: str = ""
    origin: str = ""
    nth: int = 1  # its place among the `twins` in its frame that have this role and name
    twins: int = 1


class ActionRecord(Record):
    """One call that gave the page input. Resuming and recipes are built on these."""

    step: int
    tool: str
    arguments: dict[str, Any] = {}  # without the target
    target: TargetRecord | None = None
    onto: TargetRecord | None = None  # where a drag ended
    url: str = ""  # where the tab was before it
    state: ActionState = "done"
    commit: bool = False
    form: dict[str, str] = {}  # what a commit sent, secrets masked
    changes: list[str] = []  # the prose that it brought onto the page
    controls: list[str] = []  # and the names of the controls
    navigated: bool = False  # to a new document
    downloaded: bool = False
    opened_dialog: bool = False
    at: float = 0  # seconds since the epoch
    ms: int = 0


class Session(Record):
    format: Literal["otus-session"] = "otus-session"
    version: int = 1
    revision: int = 0  # how many changes it has had
    id: str
    status: Status = "running"
    goal: str
    follow_ups: list[str] = []
    created: str = Field(default_factory=now)
    updated: str = Field(default_factory=now)
    caller: str = ""
    planner: str = "plain"
    recipe: str | None = None
    mode: str = "auto"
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
    approval: dict[str, Any] | None = None
    stopped_before: str | None = None  # the goal's own clause that ended it
    answer: str | None = None
    answer_source: str | None = None
    downloads: list[str] = []
    error: dict[str, Any] | None = None
    usage: Usage = Field(default_factory=Usage)

    @property
    def current_goal(self) -> str:
        return self.follow_ups[-1] if self.follow_ups else self.goal

    def commit_in_doubt(self) -> ActionRecord | None:
        """The commit that left without a known outcome. Nothing follows one, so it is the last."""
        last = self.actions[-1] if self.actions else None
        return last if last and last.state == "sending" else None

    def actions_of(self, step: int) -> list[ActionRecord]:
        """What a step has done. The search is short for the step that is running."""
        start = bisect_left(self.actions, step, key=lambda action: action.step)
        own = takewhile(lambda action: action.step == step, self.actions[start:])
        return [action for action in own if action.state == "done"]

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
        data = self.model_dump(
            exclude={
                **dict.fromkeys(_UNREPORTED, True),
                "steps": {"__all__": {"spec", "compound", "decisive", "reads_only"}},
            }
        )
        if self.error is None:
            del data["error"]
        data["notes"] = [note for step in self.steps for note in step.notes]
        first: dict[str, Any] = {
            name: data[name] for name in ("status", "error", "answer") if name in data
        }
        return {"session": self.id, **first, **data}
