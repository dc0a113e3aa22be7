"""The owner's settings, kept on disk."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from otus import remedies
from otus.errors import InvalidInput
from otus.policy.modes import Mode
from otus.signals import Signal
from otus.store.files import damaged, read_json, write_json

VERSION = 1
MAX_HOOK_SECONDS = 300


class Hook(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    when: Literal["before", "after"]
    command: list[str] = Field(min_length=1)  # a program and its arguments; no shell reads it
    tools: list[str] = ["*"]  # names, with * as a wildcard
    timeout_seconds: float = Field(10, gt=0, le=MAX_HOOK_SECONDS)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    mode: Mode = Mode.AUTO  # the loosest mode that any caller gets
    default_profile: str | None = None
    profile_names: dict[str, str] = {}
    hooks: list[Hook] = []
    sensitive_added: list[str] = []
    sensitive_removed: list[str] = []
    retention_days: int = Field(30, ge=1, le=36_500)
    model: dict[str, Any] | None = None


class SettingsStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.changed: Signal[None] = Signal()

    @cached_property
    def current(self) -> Settings:
        stored = read_json(self._path, "settings", VERSION) or {}
        stored.pop("version", None)
        try:
            return Settings.model_validate(stored)
        except ValidationError as error:
            raise damaged(self._path, "settings", _first_fault(error)) from error

    def update(self, **changes: object) -> Settings:
        try:
            settings = Settings.model_validate(self.current.model_dump() | changes)
        except ValidationError as error:
            raise InvalidInput(
                f"{_first_fault(error)}.",
                remedy=remedies.command("otus settings", to="list the settings"),
            ) from error
        stored = settings.model_dump(mode="json", exclude_defaults=True)
        write_json(self._path, {"version": VERSION, **stored})
        self.current = settings
        self.changed.emit(None)
        return settings


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    cause = "no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
    return f"{'.'.join(map(str, fault['loc']))}: {cause}"
