"""`--output`: a reply, or the table that a run answered with, written to a file."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from otus.errors import InvalidInput, StorageFailed
from otus.extract.export import (
    FORMS,
    MAX_REPLY_CHARS,
    Form,
    export,
    records,
    refuse_nothing,
    table_file,
)

_EXTRACTORS = ("browser_extract_content", "web_extract")
_IMAGE_SUFFIXES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}

Json = dict[str, Any]


def save_table(report: Json, file: str) -> Path:
    path, form = table_path(file)
    if not (table := report["table"]):
        raise InvalidInput(f"Session {report['session']} answered with no table. Ask for one.")
    _write(path, table_file(records(table["columns"], table["rows"]), (), form))
    return path


def table_path(file: str) -> tuple[Path, Form]:
    path = _output_path(file)
    if path.suffix.lower() not in FORMS:
        raise InvalidInput(f"A table is saved as .csv, .xlsx or .json. End {file} with one.")
    return path, FORMS[path.suffix.lower()]


def _output_path(file: str) -> Path:
    path = Path(file).expanduser().absolute()
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"--output must name a file in a folder that exists, not {file}.")
    return path


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise StorageFailed(
            f"Could not write {path}: {error.strerror}. If it is open, close it."
        ) from error


class Saving:
    """Checks the file's name before the tool runs, since a tool may not be safe to repeat."""

    def __init__(self, file: str, tool: Json) -> None:
        self._path = _output_path(file)
        self._suffix = self._path.suffix.lower()
        self._extracts = tool["name"] in _EXTRACTORS
        if self._suffix in (".csv", ".xlsx") and not self._extracts:
            raise InvalidInput(
                f"Only {' and '.join(_EXTRACTORS)} give rows for a {self._suffix} file."
            )

    def whole_reply(self, ask: Callable[[Json], Json], arguments: Json) -> Json:
        """A file has room for all the rows, however many replies they take."""
        if not self._extracts:
            return ask(arguments)
        arguments = {"max_chars": MAX_REPLY_CHARS, **arguments}
        reply = ask(arguments)
        data = reply["data"]
        while self._suffix in FORMS and "text" not in data and data["metadata"]["truncated"]:
            more = ask({**arguments, "offset": data["metadata"]["next_offset"]})["data"]
            _join(data, more)
        return reply

    def save(self, reply: Json) -> Json:
        if not self._extracts:
            _write(self._path, self._content(reply))
            return {"text": f"Saved {self._path}", "data": {"path": str(self._path)}}
        refuse_nothing(reply["data"])
        _write(self._path, self._content(reply))
        metadata = reply["data"]["metadata"]
        text = "\n".join([f"Saved {self._path}", *metadata.get("notes", ())])
        return {"text": text, "data": {"path": str(self._path), "metadata": metadata}}

    def _content(self, reply: Json) -> bytes:
        if self._suffix in _IMAGE_SUFFIXES:
            kind = reply.get("image", {}).get("mime_type", "no image")
            if kind != _IMAGE_SUFFIXES[self._suffix]:
                raise InvalidInput(f"The reply holds {kind}. Give --output a name that fits.")
            return base64.b64decode(reply["image"]["base64"])
        if self._extracts and self._suffix in FORMS:
            return export(reply["data"], FORMS[self._suffix])
        if self._suffix == ".json":
            return json.dumps(reply["data"], indent=2).encode()
        if "image" in reply and self._suffix != ".txt":
            raise InvalidInput(
                f"The reply holds {reply['image']['mime_type']}. Give --output a name that fits."
            )
        return f"{reply['text']}\n".encode()


def _join(data: Json, more: Json) -> None:
    """Add a later reply's rows to an earlier one's."""
    returned = data["metadata"]["returned"] + more["metadata"]["returned"]
    data["metadata"] = {**more["metadata"], "returned": returned}
    # A schema may put the rows in an object, beside the names of the columns.
    if isinstance(data.get("result"), dict):
        data, more = data["result"], more["result"]
    for key, rows in more.items():
        if isinstance(rows, list) and key.lower() not in ("columns", "headers"):
            data[key] += rows
