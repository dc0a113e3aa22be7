"""Prompt sessions on disk: one JSON document each, and a journal beside it while it runs.

A run appends each change to the journal, so that saving does not slow as the run grows. When it
halts, the document is replaced in one step and the journal is removed.
"""

from __future__ import annotations

import asyncio
import os
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from otus import remedies
from otus.errors import Ambiguous, InvalidInput, NotFound, StorageFailed
from otus.store.files import damaged, read_json, write_json
from otus.store.lines import Lines
from otus.store.session import VERSION, Session, now
from otus.store.session_v1 import upgraded

_ID = re.compile(r"[a-z0-9]{1,32}")
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"


def new_id() -> str:
    """Letters only, so that no spreadsheet or redactor takes it for a number."""
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(10))


class Journal:
    """Changes a session, and saves each change."""

    def __init__(self, session: Session, path: Path) -> None:
        self.session = session
        self._path = path
        self._lines = _journal_of(path)

    def set(self, **fields: Any) -> None:
        for name, value in fields.items():
            setattr(self.session, name, value)
        self._append({"set": self.session.model_dump(include=set(fields))})

    def put(self, items: Literal["steps", "actions"], index: int) -> None:
        """Save an item that was changed, or added at the end."""
        item = getattr(self.session, items)[index]
        self._append({"put": items, "index": index, "item": item.model_dump()})

    async def flush(self) -> None:
        await self._lines.flush()

    async def fold(self) -> None:
        """Save the whole session as its document."""
        await asyncio.to_thread(self._replace, self._document())

    def fold_now(self) -> None:
        self._replace(self._document())

    def _document(self) -> Any:
        self.session.updated = now()
        return self.session.model_dump()

    def _replace(self, document: Any) -> None:
        write_json(self._path, document)
        with suppress(PermissionError):  # Windows, while it is read; its entries are now old
            self._lines.path.unlink(missing_ok=True)

    def _append(self, change: dict[str, Any]) -> None:
        self.session.revision += 1
        self._lines.append({"revision": self.session.revision, **change})


class SessionStore:
    """The methods block, and are meant for a worker thread."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def journal(self, session: Session) -> Journal:
        """Fold it once before the first change."""
        return Journal(session, self._path(session.id))

    def find(self, name: str) -> str:
        """The id that `name` stands for: an id, its start, or `last`."""
        name = name.strip().lower()
        if not _ID.fullmatch(name):
            raise InvalidInput(
                f"{name[:40]!r} is not a session id.",
                remedy=remedies.command("otus sessions", to="list them", view="sessions"),
            )
        if self._path(name).exists():
            return name
        ids = [path.stem for _, path in self._newest_first()]
        found = ids[:1] if name == "last" else [each for each in ids if each.startswith(name)]
        if not found:
            raise NotFound(
                f"There is no session {name}.",
                remedy=remedies.command("otus sessions", to="list them", view="sessions"),
            )
        if len(found) > 1:
            raise Ambiguous(f"{name} starts several sessions: {', '.join(found[:5])}. Type more.")
        return found[0]

    def load(self, session_id: str) -> Session:
        path = self._path(session_id)
        journal = _journal_of(path)
        changes = journal.read()  # first: a run may fold it into the document at any time
        document = read_json(path, "session", VERSION)
        if document is None:
            raise NotFound(
                f"There is no session {session_id}.",
                remedy=remedies.command("otus sessions", to="list them", view="sessions"),
            )
        try:
            for change in changes:
                _apply(change, document)
        except (LookupError, TypeError, ValueError) as error:
            raise damaged(journal.path, "journal", "an entry does not fit") from error
        try:
            session = Session.model_validate(
                upgraded(document) if document["version"] == 1 else document
            )
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise damaged(path, "session", f"its {field} is missing or wrong") from error
        except (LookupError, TypeError, AttributeError) as error:
            raise damaged(path, "session", "a step or an action does not fit") from error
        if session.id != session_id or not session.is_whole():
            raise damaged(path, "session", "its id or its steps do not fit")
        return session

    def newest(self, limit: int) -> tuple[list[Session], list[dict[str, str]], int]:
        """The latest sessions, the files among them that cannot be read, and the count of all."""
        files = self._newest_first()
        sessions: list[Session] = []
        unread = []
        for _, path in files:
            if len(sessions) == limit:
                break
            try:
                sessions.append(self.load(path.stem))
            except StorageFailed as error:
                unread.append({"file": str(path), "message": error.message})
            except NotFound:  # removed meanwhile
                continue
        return sessions, unread, len(files) - len(unread)

    def remove(self, session_id: str) -> None:
        path = self._path(session_id)
        try:
            path.unlink(missing_ok=True)
            _journal_of(path).path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageFailed(f"Could not remove {path}: {error.strerror}.") from error

    def expire(self, days: float, is_held: Callable[[str], bool]) -> None:
        """Remove what is older than `days`, but no damaged file and no commit in doubt."""
        oldest = time.time() - days * 86_400
        for changed, path in self._newest_first():
            if changed < oldest and not is_held(path.stem):
                with suppress(StorageFailed, NotFound):
                    if self.load(path.stem).commit_in_doubt() is None:
                        self.remove(path.stem)

    def _path(self, session_id: str) -> Path:
        return self._folder / f"{session_id}.json"

    def _newest_first(self) -> list[tuple[float, Path]]:
        files = []
        with suppress(FileNotFoundError), os.scandir(self._folder) as entries:
            for entry in entries:
                if entry.name.endswith(".json"):
                    with suppress(FileNotFoundError):
                        files.append((entry.stat().st_mtime, Path(entry.path)))
        return sorted(files, key=lambda file: file[0], reverse=True)


def _journal_of(path: Path) -> Lines:
    return Lines(path.with_suffix(".journal"))


def _apply(change: dict[str, Any], document: dict[str, Any]) -> None:
    if change["revision"] <= document["revision"]:  # folded in already
        return
    document["revision"] = change["revision"]
    if "set" in change:
        document.update(change["set"])
    else:
        index = change["index"]
        document[change["put"]][index : index + 1] = [change["item"]]
