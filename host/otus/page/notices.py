"""What a tab's pages have said back, and whether they changed what they keep in the browser."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from otus.cdp.session import Json
from otus.signals import Latest, moment

MAX_NOTICES = 100


@dataclass(frozen=True)
class Notice:
    """See notices.js."""

    kind: Literal["announced", "styled", "invalid", "sign_in"]
    text: str
    tone: Literal["error", "red", "success", ""] = ""
    in_dialog: bool = False
    is_blank: bool = False
    is_spoken: bool = False
    at_load: bool = False
    came: int = field(default_factory=moment)


class Notices:
    def __init__(self) -> None:
        self.site_data_changed = Latest[bool]()
        self._log: deque[Notice] = deque(maxlen=MAX_NOTICES)
        self._digests: dict[str, int] = {}  # by origin
        self._told = 0

    def take_in(self, origin: str, envelope: Json) -> None:
        for found in envelope.get("notices", ()):
            notice = Notice(**found)
            is_banner = notice.at_load and notice.kind in ("announced", "styled")
            # A banner that each page repeats was there before.
            if not (is_banner and any(it.at_load and it.text == notice.text for it in self._log)):
                self._log.append(notice)
        if "site_data" in envelope:
            if self._digests.get(origin, envelope["site_data"]) != envelope["site_data"]:
                self.site_data_changed.note(True)
            self._digests[origin] = envelope["site_data"]

    def since(self, began: int) -> list[Notice]:
        return [notice for notice in self._log if notice.came > began]

    def take_untold(self) -> list[str]:
        """The announcements since the last reply."""
        untold, self._told = self.since(self._told), moment()
        said = (it.text for it in untold if it.kind == "announced" and not it.at_load)
        return list(dict.fromkeys(said))
