"""Edge shows a public Office file in Microsoft's viewer, where other browsers download it.

The fence stops the viewer as it does any origin with no grant, and Otus fetches the file itself.
Edge does this only for files that need no sign-in, so the fetch sends no cookie.
"""

from __future__ import annotations

import asyncio
from pathlib import PurePosixPath
from urllib.parse import parse_qs, unquote, urlsplit

from otus.errors import LoadFailed, TimedOut, TooLarge, Unsupported
from otus.page.tab import Tab
from otus.policy.intent import Deed, Intent
from otus.policy.origins import origin_of
from otus.tools.call import Call
from otus.tools.saved_files import file_name, save_file

VIEWER = "https://view.officeapps.live.com"
_OPEN_XML = "application/vnd.openxmlformats-officedocument"
_SUFFIXES = {
    "application/msword": ".doc",
    "application/vnd.ms-excel": ".xls",
    "application/vnd.ms-excel.sheet.macroenabled.12": ".xlsm",
    "application/vnd.ms-powerpoint": ".ppt",
    f"{_OPEN_XML}.wordprocessingml.document": ".docx",
    f"{_OPEN_XML}.spreadsheetml.sheet": ".xlsx",
    f"{_OPEN_XML}.presentationml.presentation": ".pptx",
    f"{_OPEN_XML}.presentationml.slideshow": ".ppsx",
}


def viewed_file(url: str | None) -> str | None:
    """The file's own address, if `url` is where Edge sends a link to it."""
    if not url or origin_of(url) != VIEWER:
        return None
    query = parse_qs(urlsplit(url).query)
    source = query.get("src", [""])[0]
    return source if query.get("wdOrigin") == ["BROWSELINK"] and origin_of(source) else None


async def save_viewed_file(call: Call, tab: Tab, *, is_permitted: bool) -> list[str]:
    """The path of the file that Edge turned the action's download into a view of, if it did."""
    source = viewed_file(tab.fence.blocked_url)
    if source:
        tab.fence.blocked_url = tab.fence.last_stop = None
    popup = call.client.current
    if popup and popup.opener is tab:
        shown = None if call.may_read(VIEWER) else popup.url
        if in_popup := viewed_file(popup.fence.blocked_url or shown):
            source = in_popup
            await call.client.release(popup, close=True)
    return [await _save(call, tab, source, is_permitted)] if source else []


async def _save(call: Call, tab: Tab, url: str, is_permitted: bool) -> str:
    # Late: httpx2 takes 100 ms to import, and most daemons never fetch.
    from otus.extract.fetch import fetch_file

    named = PurePosixPath(unquote(urlsplit(url).path))
    name = file_name(call, named.stem)
    if not is_permitted:
        await call.require(Intent(Deed.DOWNLOAD, tab.origin or origin_of(url) or "", detail=name))
    try:
        file = await fetch_file(url, lambda origin: call.require(Intent(Deed.READ, origin)))
    except (LoadFailed, TimedOut, TooLarge) as error:
        raise _not_saved(f"fetching it failed ({error.code})") from None
    suffixes = (named.suffix.lower(), _SUFFIXES.get(file.media_type))
    suffix = next((each for each in suffixes if each in _SUFFIXES.values()), None)
    if suffix is None or file.media_type == "text/html":
        raise _not_saved("its address gave no Office file")
    return str(await asyncio.to_thread(save_file, name, suffix, file.response.content))


def _not_saved(why: str) -> Unsupported:
    return Unsupported(
        f"Edge tried to show the file in its Office viewer, and {why}. Turn off "
        '"Open Office files in the browser" at edge://settings/downloads, then try again.'
    )
