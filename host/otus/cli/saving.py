"""`--output`: a reply, or the table that a run answered with, written to a file."""

from __future__ import annotations

import base64
import json
from pathlib import Path
from typing import Any

from otus.errors import InvalidInput
from otus.extract.export import MAX_REPLY_CHARS, answer_table, export, refuse_nothing

_EXTRACTORS = ("browser_extract_content", "web_extract")
_IMAGE_SUFFIXES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}


def save_table(report: dict[str, Any], file: str) -> Path:
    path = _output_path(file)
    if path.suffix.lower() == ".csv":
        path.write_bytes(answer_table(report, "csv").encode("utf-8-sig"))
    elif path.suffix.lower() == ".json":
        path.write_bytes(answer_table(report, "json").encode())
    else:
        raise InvalidInput(f"A table is saved as .csv or .json. Give {file} one of those endings.")
    return path


def _output_path(file: str) -> Path:
    path = Path(file).expanduser().absolute()
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"--output must name a file in a folder that exists, not {file}.")
    return path


class Saving:
    """Checks the file's name before the tool runs, since a tool may not be safe to repeat."""

    def __init__(self, file: str, tool: dict[str, Any]) -> None:
        self._path = _output_path(file)
        self._suffix = self._path.suffix.lower()
        self._extracts = tool["name"] in _EXTRACTORS
        if self._suffix == ".csv" and not self._extracts:
            raise InvalidInput(f"Only {' and '.join(_EXTRACTORS)} give rows for a .csv file.")

    def widen(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A file has room for all the rows."""
        return {"max_chars": MAX_REPLY_CHARS, **arguments} if self._extracts else arguments

    def save(self, reply: dict[str, Any]) -> dict[str, Any]:
        if self._extracts:
            refuse_nothing(reply["data"])
        self._path.write_bytes(self._content(reply))
        return {"text": f"Saved {self._path}", "data": {"path": str(self._path)}}

    def _content(self, reply: dict[str, Any]) -> bytes:
        if self._suffix in _IMAGE_SUFFIXES:
            kind = reply.get("image", {}).get("mime_type", "no image")
            if kind != _IMAGE_SUFFIXES[self._suffix]:
                raise InvalidInput(f"The reply holds {kind}. Give --output a name that fits.")
            return base64.b64decode(reply["image"]["base64"])
        if self._suffix == ".csv":
            return export(reply["data"], "csv").encode("utf-8-sig")
        if self._suffix == ".json":
            data = reply["data"]
            return (export(data, "json") if self._extracts else json.dumps(data, indent=2)).encode()
        if "image" in reply and self._suffix != ".txt":
            raise InvalidInput(
                f"The reply holds {reply['image']['mime_type']}. Give --output a name that fits."
            )
        return f"{reply['text']}\n".encode()
