"""The PDFs that a tab shows, in the tab itself or in frames."""

from __future__ import annotations

import base64
from weakref import WeakKeyDictionary

from otus.page.frame import Document, Frame, PageChanged
from otus.pdf.document import PDF_SECONDS, Pdf, read_pdf

_pdfs = WeakKeyDictionary[Document, Pdf | None]()  # with their text, once it has been read


def note_pdf(frame: Frame) -> None:
    if frame.document:
        _pdfs.setdefault(frame.document, None)


def shows_pdf(frame: Frame) -> bool:
    """Known once `survey_frames` has looked."""
    return frame.document is not None and frame.document in _pdfs


async def pdf_of(frame: Frame) -> Pdf:
    if (document := frame.document) is None or not frame.readable:
        raise PageChanged
    if (pdf := _pdfs.get(document)) is None:
        content = base64.b64decode(await frame.act("pdfContent", seconds=PDF_SECONDS))
        pdf = _pdfs[document] = await read_pdf(content)
    return pdf
