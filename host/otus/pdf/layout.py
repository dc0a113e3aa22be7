"""A PDF's text as lines of cells. It runs as a process of its own: see document.py."""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass

import pypdfium2

MAX_PAGES = 2000
COLUMN_GAP = 1.2  # in heights of the line; a word space is far narrower


@dataclass
class Piece:
    left: float
    bottom: float
    right: float
    top: float


def _lines(page: pypdfium2.PdfPage) -> list[list[tuple[float, float, str]]]:
    text = page.get_textpage()
    pieces = [Piece(*text.get_rect(index)) for index in range(text.count_rects())]
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda each: -(each.top + each.bottom)):
        if rows and _is_level(rows[-1], piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    lines = []
    for row in rows:
        boxes = ((box, text.get_text_bounded(**vars(box))) for box in _cells(row))
        if cells := [(box.left, box.right, " ".join(said.split())) for box, said in boxes if said]:
            lines.append(cells)
    return lines


def _is_level(row: list[Piece], piece: Piece) -> bool:
    top, bottom = max(each.top for each in row), min(each.bottom for each in row)
    shared = min(top, piece.top) - max(bottom, piece.bottom)
    return shared > min(top - bottom, piece.top - piece.bottom) / 3


def _cells(row: list[Piece]) -> list[Piece]:
    top, bottom = max(each.top for each in row), min(each.bottom for each in row)
    cells: list[Piece] = []
    for piece in sorted(row, key=lambda each: each.left):
        if cells and piece.left - cells[-1].right < COLUMN_GAP * (top - bottom):
            cells[-1].right = max(cells[-1].right, piece.right)
        else:
            cells.append(Piece(piece.left, bottom, piece.right, top))
    return cells


def _read(content: bytes) -> dict[str, object]:
    try:
        document = pypdfium2.PdfDocument(content)
        if len(document) > MAX_PAGES:
            return {"too_large": f"it has more than {MAX_PAGES:,} pages"}
        return {"pages": [_lines(page) for page in document]}
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        return {"unsupported": "it needs a password" if locked else "it is damaged"}


if __name__ == "__main__":
    json.dump(_read(sys.stdin.buffer.read()), sys.stdout)
