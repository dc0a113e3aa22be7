"""Schedules on disk: a JSON file for each, and beside it a journal of its results."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, Field, ValidationError

from otus.errors import StorageFailed
from otus.store.files import damaged, read_json, write_json
from otus.store.lines import Lines
from otus.store.session import Record, Status

VERSION = 1


class Result(Record):
    at: AwareDatetime
    status: Status
    session: str | None = None  # none where the run could not begin
    answer: str | None = None
    has_table: bool = False  # its session holds it
    downloads: list[str] = Field(default_factory=list)
    error: str | None = None
    changed: bool = False  # its answer differs from the last one


class Notice(Record):
    """News that the owner has not seen yet."""

    key: str  # a new one is announced anew
    kind: Literal["failed", "waits", "changed", "unwritten"]
    message: str
    session: str | None = None


class Schedule(Record):
    format: Literal["otus-schedule"] = "otus-schedule"
    version: int = VERSION
    id: str
    recipe: str
    cron: str
    params: dict[str, str] = Field(default_factory=dict)  # never a secret
    url: str | None = None
    profile: str | None = None
    append_to: str | None = None
    tells_changes: bool = True
    paused: bool = False
    handled_until: AwareDatetime  # no time up to this one is still to be run
    tries: int = 0  # at a run that is still owed
    running: str | None = None  # its session
    last: Result | None = None
    answer_digest: str | None = None
    # Sessions whose results the file has not taken yet.
    unappended: list[str] = Field(default_factory=list)
    notice: Notice | None = None


class ScheduleStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def all(self) -> tuple[list[Schedule], list[dict[str, str]]]:
        """The schedules, and the files that cannot be read."""
        schedules, unread = [], []
        for path in sorted(self._folder.glob("*.json")):
            try:
                schedules.append(self._load(path))
            except StorageFailed as error:
                unread.append({"file": str(path), "message": error.message})
        return schedules, unread

    def has(self, schedule_id: str) -> bool:
        return (self._folder / f"{schedule_id}.json").exists()

    def save(self, schedule: Schedule) -> None:
        write_json(self._folder / f"{schedule.id}.json", schedule.model_dump(mode="json"))

    def add_result(self, schedule: Schedule, result: Result) -> None:
        journal = self._journal(schedule.id)
        journal.mend()
        if not journal.path.exists() or not journal.path.stat().st_size:
            journal.append({"format": "otus-schedule-results", "version": VERSION})
        journal.append(result.model_dump(mode="json"))

    def results(self, schedule_id: str) -> list[dict[str, Any]]:
        """The newest first."""
        return self._journal(schedule_id).read()[:0:-1]

    def remove(self, schedule_id: str) -> None:
        for path in (self._folder / f"{schedule_id}.json", self._journal(schedule_id).path):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise StorageFailed(f"Could not remove {path}: {error.strerror}.") from error

    def _journal(self, schedule_id: str) -> Lines:
        return Lines(self._folder / f"{schedule_id}.journal")

    def _load(self, path: Path) -> Schedule:
        document = read_json(path, "schedule", VERSION) or {}
        try:
            return Schedule.model_validate({**document, "id": path.stem})
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise damaged(path, "schedule", f"its {field} is missing or wrong") from error
