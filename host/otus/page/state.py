"""A tab as text: the documents' outlines, joined within one budget."""

from __future__ import annotations

import asyncio
import hashlib
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

from otus.cdp.session import Json
from otus.errors import NoBrowser, TooLarge, Unsupported
from otus.page.frame import Frame
from otus.page.locator import require_readable
from otus.page.pdfs import pdf_of, shows_pdf
from otus.page.readiness import loading_notes
from otus.page.reading import survey_frames, surviving
from otus.page.tab import Tab
from otus.page.tab_session import TabSession
from otus.steps.target import quote

DEFAULT_CHARACTERS = 12_000
MAX_URL_CHARACTERS = 500
MAX_TITLE_CHARACTERS = 200
MAX_UNREAD_LISTED = 8
KEPT_SNAPSHOTS = 4
REATTACHES = 3  # while Chrome's PDF viewer loads, it counts as another extension's frame
KEPT_MENUS = 40
GLANCED_FRAMES = 9  # more would not fit, and each must first be given the page script
INNER_REF = "\x01"  # as in lines.js
_NOTE_ROOM = 330  # for one frame's heading and what is said of its remainder
_MIN_FRAME_BUDGET = 200


@dataclass(frozen=True)
class State:
    title: str
    head: list[str]
    lines: list[str]

    @property
    def hash(self) -> str:
        text = "\n".join([self.head[0], *self.lines])
        return hashlib.blake2s(text.encode(errors="replace"), digest_size=5).hexdigest()


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def shown_url(tab: TabSession, url: str) -> str:
    return cut(tab.policy.redact(url), MAX_URL_CHARACTERS)


def render_lines(frame: Frame, lines: list[Any]) -> list[str]:
    """A row or a menu has a list of ids: its own, and one for each INNER_REF in its text."""
    rendered = []
    for ids, depth, text in lines:
        refs = map(frame.ref, ids if isinstance(ids, list) else [ids])
        pieces = zip(refs, f" {text}".split(INNER_REF), strict=True)
        rendered.append(" " * depth + "".join(ref + piece for ref, piece in pieces))
    return rendered


def without_refs(text: str) -> str:
    """A line's text, for one that is no longer on the page."""
    return text.replace(f"{INNER_REF} ", "")


async def read_state(
    tab: Tab,
    mode: str = "auto",
    budget: int = DEFAULT_CHARACTERS,
    *,
    focus_ref: str | None = None,
    from_ref: str | None = None,
    links: bool = False,
    glance: bool = False,
) -> State:
    """A glance does not wait for the page, and leaves out the items of menus that were sent."""
    request: Json = {"mode": mode, "links": links, "knownMenus": tab.menus_sent if glance else []}
    attempts_left = REATTACHES if glance else 0  # any other reading is tried again whole
    while True:
        try:
            return await _read(tab, dict(request), budget, focus_ref, from_ref, wait=not glance)
        except NoBrowser:
            if tab.session.close_reason != "foreign_frame" or not attempts_left:
                raise
        attempts_left -= 1
        await tab.attach()
        tab.fence.put_up()


async def _read(
    tab: Tab, request: Json, budget: int, focus_ref: str | None, from_ref: str | None, *, wait: bool
) -> State:
    weights, unread = await survey_frames(tab, wait=wait, most=None if wait else GLANCED_FRAMES)
    frames = list(weights)
    for name, ref in (("focus", focus_ref), ("start", from_ref)):
        if ref:
            frame, request[name] = tab.refs.resolve(ref)
            require_readable(frame)
            frames, unread = [frame], []
    notes = [_unread_note(frame) for frame in unread]
    notes = list(dict.fromkeys(notes))[:MAX_UNREAD_LISTED] + loading_notes(frames)
    if not wait and len(frames) == GLANCED_FRAMES:
        notes.append("… Smaller frames may be left out; see browser_get_state.")
    url = f"URL: {shown_url(tab, tab.url)}"
    room = budget - len(url) - MAX_TITLE_CHARACTERS - 100 - sum(len(note) + 1 for note in notes)
    request["budget"] = max(room - _NOTE_ROOM, _MIN_FRAME_BUDGET)
    asked = (frame.run("snapshot", request) for frame in frames)
    views = surviving(frames, await asyncio.gather(*asked, return_exceptions=True))
    title = views[tab.main]["title"] if tab.main in views else await tab.main.run("documentTitle")
    title = cut(tab.policy.redact(title), MAX_TITLE_CHARACTERS)
    for frame in (each for each in views if shows_pdf(each)):
        views[frame]["pdf"] = await _pdf_lines(tab, frame)
    views = {
        frame: view
        for frame, view in views.items()
        if view["lines"]
        or view["menus"]
        or "pdf" in view
        or (frame.parent and not weights.get(frame))
    }
    sent = [*tab.menus_sent, *(key for view in views.values() for key in view["menuKeys"])]
    tab.menus_sent = list(dict.fromkeys(sent))[-KEPT_MENUS:]
    lines = _join(views, room, request["mode"], several=any(frame.parent for frame in views))
    return State(title, [url, f"Title: {quote(title)}"], lines + notes)


async def _pdf_lines(tab: Tab, frame: Frame) -> list[str]:
    try:
        pdf = await pdf_of(frame)
    except (TooLarge, Unsupported) as error:
        return [error.worded_for("agent")]
    count = f"{len(pdf.pages)} {'page' if len(pdf.pages) == 1 else 'pages'}"
    lines = [f"A PDF of {count}, open in the browser's viewer. browser_download_pdf saves it."]
    for number, on_page in groupby(pdf.lines(), key=lambda line: line[0]):
        lines += [f"Page {number}:"] if len(pdf.pages) > 1 else []
        lines += [f"{kind} {quote(tab.policy.redact(words))}" for _, kind, words in on_page]
    return lines


def _pdf_section(lines: list[str], room: int) -> list[str]:
    ends = accumulate(len(line) + 1 for line in lines)
    fitting = max(1, sum(end <= room - _NOTE_ROOM for end in ends))
    rest = '… The rest is left out. Use browser_search_page, or browser_extract_content for "text".'
    return [*lines[:fitting], rest] if fitting < len(lines) else lines


def _unread_note(frame: Frame) -> str:
    if frame.origin:
        return f"Frame {frame.origin}: not granted, so not read. The owner can allow it."
    cause = (
        "it failed to load" if frame.failed else "it is no web page, so Otus cannot attach to it"
    )
    return f"Frame {cut(frame.url.partition('?')[0], 60)}: not read; {cause}."


def _join(views: dict[Frame, Json], room: int, mode: str, *, several: bool) -> list[str]:
    """The working document comes first, and leaves a share for the others."""
    joined: list[str] = []
    waiting = list(views.items())
    while waiting:
        if room < _NOTE_ROOM + _MIN_FRAME_BUDGET and joined:
            return [*joined, f"… {len(waiting)} more frames left out. Raise max_chars to see them."]
        frame, view = waiting.pop(0)
        wanted = sum(_NOTE_ROOM + _size(other) for _, other in waiting)
        section = _section(frame, view, room - min(wanted, room // 4), mode, several)
        room -= sum(len(line) + 1 for line in section)
        joined += section
    return joined


def _size(view: Json) -> int:
    texts = [text for _, _, text in (*view["lines"], *view["menus"])] + view.get("pdf", [])
    return sum(len(text) + 8 + 4 * text.count(INNER_REF) for text in texts)


def _section(frame: Frame, view: Json, room: int, mode: str, several: bool) -> list[str]:
    tab = frame.tab
    heading = f"Frame {cut(shown_url(tab, frame.url), 100)}" if frame.parent else "Top page"
    if "pdf" in view:
        return ([f"{heading}:"] if several else []) + _pdf_section(view["pdf"], room)
    if not (view["lines"] or view["menus"]):
        return [f"{heading}: an empty shell so far."]
    section = [f"{heading}:"] if several else []
    rest, room = view["rest"], room - _NOTE_ROOM
    menus = []
    for line in map(tab.policy.redact, render_lines(frame, view["menus"])):
        menus.append(line if len(line) < room else line.partition(" folded:")[0] + " folded")
        room -= len(menus[-1]) + 1
    for entry, line in zip(view["lines"], render_lines(frame, view["lines"]), strict=True):
        line = tab.policy.redact(line)  # before counting, since a mask can be the longer
        if (room := room - len(line) - 1) < 0:
            rest = entry[0][0] if isinstance(entry[0], list) else entry[0]
            break
        section.append(line)
    section += menus
    top, height = view["scrolled"], view["viewport"][1]
    if view.get("banded") and (top or view["height"] > height):
        place = f"{top} px down a page of {view['height']} px"
        section.append(
            f'… Only what is near the viewport ({place}). mode="full" reads from the top.'
        )
    elif view.get("banded") and mode != "min":
        section.append('… Only what is in view. mode="full" reads from the top.')
    if rest:
        more = f'from_ref="{frame.ref(rest)}"'
        section.append(f"… The rest is left out. Read on with {more}, or use browser_search_page.")
    return section


def remember(tab: Tab, state: State) -> None:
    tab.snapshots.pop(state.hash, None)
    tab.snapshots[state.hash] = state.lines
    if len(tab.snapshots) > KEPT_SNAPSHOTS:
        del tab.snapshots[next(iter(tab.snapshots))]


def difference(before: list[str], after: list[str]) -> list[str]:
    gone, new = Counter(before) - Counter(after), Counter(after) - Counter(before)
    return [*(f"- {line.strip()}" for line in gone), *(f"+ {line.strip()}" for line in new)]
