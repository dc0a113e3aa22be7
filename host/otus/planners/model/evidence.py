"""What the pages of a run have said, against which a model's quotations are checked."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass

from otus.planners.model.reply import Refused, Turn
from otus.steps.check import Answer, Quotation, Table
from otus.text.names import fold, has_whole_name

MAX_READINGS = 60  # the latest are kept

# What Otus adds to a page's words: a ref with its role, and the marks of a JSON string.
_MARKUP = re.compile(r'\be\d+\b(?: [a-z]+(?= "|:))?|\\[nt]|\\|(?<!\\)"')
_CELL_BREAK = re.compile(r"\||…|\.\.\.")


@dataclass(frozen=True)
class _Reading:
    lines: list[str]
    url: str


class Evidence:
    def __init__(self) -> None:
        self._readings: deque[_Reading] = deque(maxlen=MAX_READINGS)
        self._current = 0  # how many of the latest tell of the page since the last input

    def add(self, text: str, url: str) -> None:
        lines = [_words(line) for line in text.splitlines()]
        self._readings.appendleft(_Reading([*lines, " ".join(lines)], url))
        self._current += 1

    def note_input(self) -> None:
        self._current = 0

    def answer_of(self, turn: Turn) -> Answer:
        """Raises `Refused` unless the pages bear it out."""
        table = None
        if turn.table:
            table = Table(columns=tuple(turn.table[0]), rows=tuple(map(tuple, turn.table[1:])))
        text = turn.answer.strip()
        quotations = [self._quotation(quote) for quote in turn.quotes if quote.strip()]
        if not turn.worked_out:
            own = [self._copied(line) for line in text.splitlines() if line.strip()]
            cells = [cell for row in turn.table[1:] for cell in row if cell.strip()]
            own += [self._copied(cell) for cell in cells][:1]
            quotations = quotations or own
        if not quotations:
            raise Refused("an answer that is worked out needs the quotes that it rests on")
        return Answer(
            text=text or f"A table of {len(turn.table) - 1} rows",
            quotations=tuple(dict.fromkeys(quotations)),
            worked_out=turn.worked_out,
            table=table,
        )

    def require_proof(self, turn: Turn) -> None:
        """A goal with no answer is done if the page, as it is now, can be quoted for that."""
        quotes = [quote for quote in turn.quotes if quote.strip()]
        if not quotes:
            raise Refused("done needs proof: quote the page as it is now, or add a check")
        for quote in quotes:
            if self._source(quote, self._current) is None:
                raise Refused(f"the page does not say {quote[:200]!r} now, so that is no proof")

    def _copied(self, text: str) -> Quotation:
        try:
            return self._quotation(text)
        except Refused as refusal:
            raise Refused(f"{refusal}, or set worked_out if you worked it out") from None

    def _quotation(self, quote: str) -> Quotation:
        if (source := self._source(quote, MAX_READINGS)) is None:
            raise Refused(f"no page that you saw says {quote[:200]!r}. Copy it exactly")
        return Quotation(text=_words(quote), source=source)

    def _source(self, quote: str, latest: int) -> str | None:
        """Whole words only: "20" is not quoted from "120" or "20.5". Cells must share one row."""
        cells = [cell for cell in map(str.strip, _CELL_BREAK.split(_words(quote))) if cell]
        for reading in list(self._readings)[:latest] if cells else ():
            lines = reading.lines[:-1] if len(cells) > 1 else reading.lines
            for line in lines:
                folded = fold(line)
                if all(fold(cell) in folded and has_whole_name(line, cell) for cell in cells):
                    return reading.url
        return None


def _words(line: str) -> str:
    return " ".join(_MARKUP.sub(" ", line).split())
