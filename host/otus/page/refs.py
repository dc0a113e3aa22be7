"""Refs such as e12: the caller's names for elements of live documents."""

from __future__ import annotations

import re
from collections.abc import Iterator

from otus import remedies
from otus.errors import InvalidInput, StaleRef
from otus.page.frame import Document, Frame

MAX_REFS = 50_000  # for one tab; past it the oldest go stale


class RefNumbers(Iterator[int]):
    """A count that can be read and moved on, so that no ref is used again after a restart."""

    upcoming = 1

    def __next__(self) -> int:
        self.upcoming += 1
        return self.upcoming - 1


class Refs:
    def __init__(self, numbers: Iterator[int]) -> None:
        self.numbers = numbers  # shared by one caller's tabs, so that no ref means two things
        self._elements: dict[int, tuple[Frame, Document, int]] = {}

    def name(self, frame: Frame, local_id: int) -> str:
        document = frame.document
        if document is None:
            return f"e{next(self.numbers)}"
        if local_id not in document.refs:
            if len(self._elements) >= MAX_REFS:
                _, old_document, old_id = self._elements.pop(next(iter(self._elements)))
                del old_document.refs[old_id]
            document.refs[local_id] = number = next(self.numbers)
            self._elements[number] = (frame, document, local_id)
        return f"e{document.refs[local_id]}"

    def resolve(self, ref: str) -> tuple[Frame, int]:
        if not (written := re.fullmatch(r"@?e?([0-9]{1,12})", ref.strip())):
            raise InvalidInput(
                "A ref looks like e12.",
                remedy=remedies.tool("browser_get_state", to="get one, or use label"),
            )
        if int(written[1]) not in self._elements:
            raise StaleRef(
                f"e{written[1]} belongs to no page that this tab shows now.",
                remedy=remedies.tool("browser_get_state", to="get fresh refs"),
            )
        frame, _, local_id = self._elements[int(written[1])]
        return frame, local_id

    def begin_again(self, numbers: Iterator[int]) -> None:
        for document in {document for _, document, _ in self._elements.values()}:
            self.forget(document)
        self.numbers = numbers

    def forget(self, document: Document) -> None:
        for number in document.refs.values():
            del self._elements[number]
        document.refs.clear()
