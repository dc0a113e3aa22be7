"""Keeping a PDF that the browser shows, and making one of a page."""

from __future__ import annotations

import asyncio
import base64

from otus import remedies
from otus.cdp.session import CdpError
from otus.errors import Ambiguous, NotFound, Unsupported
from otus.page.pdfs import shows_pdf
from otus.page.tab import Tab
from otus.pdf.document import PDF_SECONDS
from otus.policy.intent import Deed, Intent
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.saved_files import file_name, save_file
from otus.tools.screenshot import under_masks


@tool("browser_download_pdf", Arguments, Effect.ACT, only_adds=True)
async def download_pdf(call: Call, _: Arguments) -> Reply:
    """Download the PDF that the tab or one of its frames shows."""
    frames = await call.frames()
    shown = {frame.url: frame for frame in frames if shows_pdf(frame)}
    if not shown:
        raise NotFound(
            "The tab shows no PDF. Open it first.",
            remedy=remedies.tool("browser_save_as_pdf", to="print the page as one"),
        )
    if len(shown) > 1:
        raise Ambiguous(f"The tab shows several PDFs. Navigate to one: {', '.join(shown)}")
    [frame] = shown.values()
    name = file_name(call, await frame.act("pdfName", seconds=PDF_SECONDS))
    await call.require(Intent(Deed.DOWNLOAD, frame.origin, detail=f"{name}.pdf"))
    content = base64.b64decode(await frame.act("pdfContent", seconds=PDF_SECONDS))
    path = await asyncio.to_thread(save_file, name, ".pdf", content)
    return Reply(text=f"Downloaded {path}", data={"downloads": [str(path)]})


@tool("browser_save_as_pdf", Arguments, Effect.ACT, only_adds=True)
async def save_as_pdf(call: Call, arguments: Arguments) -> Reply:
    """Print the page to a PDF file. Secrets and ungranted frames are grey."""
    await call.frames()
    tab = await call.tab()
    if shows_pdf(tab.main):
        return await download_pdf.handler(call, arguments)
    name = file_name(call, await tab.main.run("documentTitle"))
    await call.require(Intent(Deed.DOWNLOAD, tab.origin, detail=f"{name}.pdf"))
    content, _ = await under_masks(call, _print)
    path = await asyncio.to_thread(save_file, name, ".pdf", content)
    return Reply(text=f"Saved {path}", data={"downloads": [str(path)]})


async def _print(tab: Tab) -> bytes:
    try:
        printed = await tab.ask(tab.session, "Page.printToPDF", {"printBackground": True})
    except CdpError as error:
        raise Unsupported(f"The browser could not print this page ({error}).") from None
    return base64.b64decode(printed["data"])
