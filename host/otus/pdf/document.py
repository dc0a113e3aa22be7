"""A PDF as paragraphs and tables, and as the HTML that extraction reads."""

from __future__ import annotations

import json
from dataclasses import dataclass
from html import escape
from itertools import groupby

from otus import remedies
from otus.apart import run_apart
from otus.errors import TooLarge, Unsupported

PDF_TYPE = "application/pdf"
PDF_SECONDS = 20.0
PROSE_CHARACTERS = 35  # columns whose cells are longer on average are columns of running text

Cell = tuple[float, float, str]  # left, right and words
Table = list[list[str]]


@dataclass(frozen=True)
class Pdf:
    pages: list[list[str | Table]]

    def lines(self) -> list[tuple[int, str, str]]:
        """The page's number, `text` or `row`, and the words."""
        lines = []
        for number, page in enumerate(self.pages, 1):
            for block in page:
                if isinstance(block, str):
                    lines.append((number, "text", block))
                else:
                    lines += [(number, "row", " | ".join(row)) for row in block]
        return lines

    def html(self) -> str:
        numbered = len(self.pages) > 1
        return "<main>{}</main>".format(
            "".join(
                (f"<h2>Page {number}</h2>" if numbered else "") + "".join(map(_html, page))
                for number, page in enumerate(self.pages, 1)
            )
        )


async def read_pdf(content: bytes) -> Pdf:
    """The parser is native code given a stranger's file, so it runs apart from the daemon."""
    try:
        output = await run_apart("otus.pdf.layout", content, PDF_SECONDS)
    except TimeoutError:
        raise TooLarge(f"The PDF took over {PDF_SECONDS:g} s to read. Download it.") from None
    answer = json.loads(output or '{"unsupported": "it is damaged"}')
    for code, error in (("too_large", TooLarge), ("unsupported", Unsupported)):
        if code in answer:
            raise error(f"The PDF cannot be read: {answer[code]}. Download it instead.")
    pdf = Pdf([_blocks(page) for page in answer["pages"]])
    if not any(pdf.pages):
        raise Unsupported(
            "The PDF has no text, only pictures.",
            remedy=remedies.tool("browser_screenshot", to="see it"),
        )
    return pdf


def _blocks(lines: list[list[Cell]]) -> list[str | Table]:
    blocks: list[str | Table] = []
    for has_columns, group in groupby(lines, key=lambda cells: len(cells) > 1):
        run = list(group)
        words = [said for cells in run for _, _, said in cells]
        if not has_columns:
            blocks += words
        elif len(run) > 2 and sum(map(len, words)) > PROSE_CHARACTERS * len(words):
            columns = zip(*_table(run), strict=True)
            blocks += [said for column in columns for said in column if said]
        else:
            blocks.append(_table(run))
    return blocks


def _table(run: list[list[Cell]]) -> Table:
    """The fullest line gives the columns, and each cell goes to the one it overlaps most."""
    columns = max(run, key=len)
    table = []
    for cells in run:
        row = [""] * len(columns)
        for index, (left, right, said) in enumerate(cells):
            overlaps = [min(right, end) - max(left, start) for start, end, _ in columns]
            at = index if len(cells) == len(columns) else overlaps.index(max(overlaps))
            row[at] = f"{row[at]} {said}".strip()
        table.append(row)
    return table


def _html(block: str | Table) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    # A first line with no figure, over lines that have some, names the columns.
    figures = [any(c.isdigit() for c in "".join(row)) for row in block]
    named = not figures[0] and any(figures) and not block[0][0].endswith(":")
    tags = ["th" if named else "td", *["td"] * (len(block) - 1)]
    rows = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(tags, block, strict=True)
    )
    return "<table>{}</table>".format("".join(f"<tr>{row}</tr>" for row in rows))
