"""The lock that lets one kernel run in a home."""

from __future__ import annotations

from pathlib import Path

from filelock import BaseFileLock, FileLock

from otus.daemon.endpoint import run_dir


def instance_lock(home: Path) -> BaseFileLock:
    return FileLock(run_dir(home) / "daemon.lock", mode=0o600)
