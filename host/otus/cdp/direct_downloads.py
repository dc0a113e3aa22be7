"""Downloads over a direct connection."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from otus.cdp.browser import Browser, Download
from otus.cdp.session import Json, Session


class Downloads:
    def __init__(
        self, browser: Browser, folder: Path | None, attached: Mapping[str, Session]
    ) -> None:
        self._changed = browser.download_changed
        self._folder = folder
        self._attached = attached
        self._running: dict[str, Json] = {}
        self.behavior: Json = {"behavior": "default", "eventsEnabled": True}
        if folder:
            # Chrome's plain "allow" overwrites a file of the same name, so Otus picks the name.
            self.behavior |= {"behavior": "allowAndName", "downloadPath": str(folder.absolute())}
        browser.connection.root.on("Browser.downloadWillBegin", self._begin)
        browser.connection.root.on("Browser.downloadProgress", self._progress)

    def _begin(self, event: Json) -> None:
        self._running[event["guid"]] = event
        self._report(Download(event["guid"], event["url"], "started"))

    def _progress(self, event: Json) -> None:
        guid = event["guid"]
        if event["state"] == "inProgress" or not (begun := self._running.pop(guid, None)):
            return
        if event["state"] != "completed":
            self._report(Download(guid, begun["url"], "failed"))
            return
        path = event.get("filePath")
        if self._folder:
            path = str(_rename(self._folder.absolute() / guid, begun["suggestedFilename"]))
        self._report(Download(guid, begun["url"], "complete", path))

    def _report(self, download: Download) -> None:
        if self._attached:
            self._changed.emit(download)


def _rename(file: Path, suggested: str) -> Path:
    wanted = file.with_name(Path(suggested).name or "download")
    numbered = (wanted.with_stem(f"{wanted.stem} ({n})") if n else wanted for n in count())
    try:
        return file.rename(next(path for path in numbered if not path.exists()))
    except OSError:  # a name too long for this disk: the file keeps the one that Chrome gave it
        return file
