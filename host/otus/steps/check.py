"""What a step holds against the page: a check, or an answer with its quotations."""

from __future__ import annotations

from otus.steps.base import Part
from otus.steps.target import quote


class Check(Part):
    """In `text` and `url`, `*` stands for whatever differs from run to run."""

    text: str = ""  # the page shows it, or else the step's target does: a row, say
    absent: str = ""  # likewise, it does not
    value: str | None = None  # the step's target is a field that holds it
    order: tuple[str, ...] = ()  # the page shows these, in this order
    url: str = ""
    download: bool = False

    def describe(self, place: str = "the page") -> str:
        parts = [
            self.text and f"{place} shows {quote(self.text)}",
            self.absent and f"{place} does not show {quote(self.absent)}",
            "" if self.value is None else f"{place} holds {quote(self.value)}",
            " comes before ".join(map(quote, self.order)),
            self.url and f"the address is {self.url}",
            "a file was downloaded" if self.download else "",
        ]
        return " and ".join(filter(None, parts))


class Quotation(Part):
    text: str
    source: str = ""  # the address of the document that holds it


class Table(Part):
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Answer(Part):
    text: str
    quotations: tuple[Quotation, ...] = ()
    worked_out: bool = False  # counted, compared or summarised, and so not the page's own words
    table: Table | None = None
