"""From a caller's target to one element: found, usable, and clear at every level."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from otus.cdp.session import Json
from otus.errors import (
    Ambiguous,
    Covered,
    Disabled,
    InvalidInput,
    NotEditable,
    NotFound,
    NotGranted,
    OtusError,
)
from otus.page.frame import Frame, PageChanged
from otus.page.input import Point
from otus.page.reading import child_with_owner, frame_shares, from_each, readable_frames
from otus.page.tab import SLOW_LOAD_SECONDS, Tab
from otus.policy.intent import ControlFacts, Deed, FormFacts, Intent
from otus.steps.target import Target, quote

TARGET_SECONDS = 5.0
_WEAK_RANK = 4  # only part of a name matched, so a better match may still be loading
_DIGEST_KEY = os.urandom(16)  # so that a digest says nothing of a short secret
_NOWHERE = Point(0, 0)
T = TypeVar("T")
Action = Literal["click", "hover", "drag", "drop", "wheel", "type", "look"]


@dataclass(frozen=True)
class Query:
    """A request to the finder."""

    target: Target
    point: Point | None = None  # in place of the target
    purpose: str | None = None
    seconds: float = TARGET_SECONDS

    @classmethod
    def by_ref(cls, ref: str) -> Query:
        return cls(Target(ref=ref))

    def __str__(self) -> str:
        return f"the point {tuple(self.point)}" if self.point else str(self.target)


@dataclass(frozen=True)
class Aimed:
    """An element, and what the page said of it."""

    tab: Tab
    frame: Frame
    facts: Json
    element: str  # unique among all documents
    point: Point = _NOWHERE  # in the coordinates of the frame's session
    top_point: Point = _NOWHERE  # in those of the tab
    origin: str = ""

    def __str__(self) -> str:
        return describe(self.facts["target"])

    @property
    def id(self) -> int:
        return int(self.facts["id"])

    @property
    def field(self) -> Json:
        return dict(self.facts["field"])

    @property
    def target(self) -> Json:
        return {**self.facts["target"], "origin": self.origin}

    def intent(self, deed: Deed, *, key: str = "", detail: str = "") -> Intent:
        control: Json = {**self.facts["control"], "key": key}
        if form := control["submits"]:
            lists = {name: tuple(form[name]) for name in ("field_types", "field_names")}
            control["submits"] = FormFacts(**{**form, **lists})
        values = self.facts["values"]
        unseen = hashlib.blake2s(self.facts["unseen"].encode(), key=_DIGEST_KEY).hexdigest()
        facts = ControlFacts(**control)
        return Intent(deed, self.origin, facts, self.element, values, detail, unseen=unseen)


class NotYet(Exception):
    """What stands in the way now, and may pass. `explain` is asked only if it does not."""

    def __init__(self, explain: OtusError | Callable[[], Awaitable[OtusError]]) -> None:
        self.explain = explain


def describe(identity: Json, *, placed: bool = False) -> str:
    words = [identity["role"] or "text", quote(identity["name"]) if identity["name"] else ""]
    if placed:
        words.append(f"within {quote(identity['context'])}" if identity["context"] else "")
        words.append(f"in {identity['landmark']}" if identity["landmark"] else "")
    return " ".join(filter(None, words))


async def keep_trying(tab: Tab, seconds: float, attempt: Callable[[], Awaitable[T]]) -> T:
    """Try again whenever the tab changes. Time spent loading a document does not count."""
    began = time.monotonic()
    deadline = began + seconds
    while True:
        try:
            return await attempt()
        except PageChanged as changed:
            obstacle = NotYet(changed)
        except NotYet as not_yet:
            obstacle = not_yet
        now = time.monotonic()
        if seconds and tab.main.navigating and now < began + SLOW_LOAD_SECONDS:
            deadline = max(deadline, now + seconds / 2)
        if now >= deadline:
            cause = obstacle.explain
            raise cause if isinstance(cause, OtusError) else await cause()
        tab.presence.check_escape()
        await tab.changed(deadline - now)


async def locate(tab: Tab, query: Query, action: Action, *, keep_scroll: bool = False) -> Aimed:
    keep_scroll = keep_scroll or query.point is not None
    aiming = {"action": action, "keepScroll": keep_scroll}
    return await keep_trying(tab, query.seconds, lambda: _attempt(tab, query, aiming))


async def aim_again(aimed: Aimed, action: Action, *, keep_scroll: bool = False) -> Aimed:
    ref = aimed.frame.ref(aimed.id)
    return await locate(aimed.tab, Query.by_ref(ref), action, keep_scroll=keep_scroll)


def as_aimed(tab: Tab, frame: Frame, facts: Json) -> Aimed:
    if frame.document is None:
        raise PageChanged
    frame.receipt = ""
    element = f"{frame.document.unique_id}/{facts.get('operated')}"
    return Aimed(tab, frame, facts, element, origin=frame.origin)


def require_readable(frame: Frame) -> None:
    if not frame.readable:
        raise NotGranted(
            f"That lies in a frame of {frame.origin or frame.url[:60]}, which is not granted. "
            f"The owner can allow it in the Otus popup, or with `otus allow {frame.origin}`.",
            origin=frame.origin,
        )


async def _attempt(tab: Tab, query: Query, aiming: Json) -> Aimed:
    if query.target.ref:
        frame, local_id = tab.refs.resolve(query.target.ref)
        require_readable(frame)
        facts = await frame.act("aim", local_id, aiming)
    elif query.point:
        frame, facts = await _at_point(tab.main, query.point, aiming)
    else:
        frame, facts = await _by_label(tab, query, aiming)
    if "frame" in facts:
        frame, facts = await _editor_in(await child_with_owner(frame, facts["frame"]), aiming)
    aimed = as_aimed(tab, frame, facts)
    _refuse_obstacle(aimed, facts, frame)
    if "point" not in facts:
        return aimed
    point = own = Point(**facts["point"])
    while frame.parent:
        owner = await frame.owner_id()
        passed = await frame.parent.measure(
            "passPoint", owner, point._asdict(), aiming["keepScroll"]
        )
        frame = frame.parent
        _refuse_obstacle(aimed, passed, frame)
        point = Point(**passed["point"])
        own = point if frame.session is aimed.frame.session else own
    return replace(aimed, point=own, top_point=point)


async def _editor_in(frame: Frame, aiming: Json) -> tuple[Frame, Json]:
    require_readable(frame)
    if not (editor := await frame.run("soleEditor")):
        raise NotYet(NotEditable("That frame is no editor. Name a field inside it."))
    return frame, await frame.act("aim", editor, aiming)


def _refuse_obstacle(aimed: Aimed, facts: Json, level: Frame) -> None:
    match facts.get("obstacle"):
        case "disabled":
            raise NotYet(Disabled(f"{aimed} is disabled. Do what the page asks for first."))
        case "covered":
            cover = facts["cover"] if level.readable else f"something of {level.origin}"
            raise NotYet(
                Covered(f"{aimed} is covered by {cover}. Deal with that first.", cover=cover)
            )
        case "moving":
            raise NotYet(Covered(f"{aimed} keeps moving. Try again when it is still."))
        case "hidden":
            raise NotYet(NotFound(f"{aimed} is not visible. Open what holds it first."))


async def _at_point(frame: Frame, point: Point, aiming: Json) -> tuple[Frame, Json]:
    require_readable(frame)
    facts = await frame.run("aimAt", point._asdict(), aiming)
    if facts is None:
        raise InvalidInput("That point is outside the viewport. Scroll, or use ref or label.")
    if "frame" in facts:
        child = await child_with_owner(frame, facts["frame"])
        return await _at_point(child, Point(**facts["point"]), aiming)
    return frame, facts


async def _by_label(tab: Tab, query: Query, aiming: Json) -> tuple[Frame, Json]:
    frames = [f for f in readable_frames(tab) if query.target.origin in ("", f.origin)]
    asked = {**query.target.arguments(), "purpose": query.purpose}
    answers = await from_each(frames, "find", asked, aiming if len(frames) == 1 else None)
    found = {frame: answer for frame, answer in answers.items() if answer["count"]}
    if len(found) > 1:
        shares = await frame_shares(tab)
        found = {frame: answer for frame, answer in found.items() if shares.get(frame)}
    if not found:
        raise NotYet(lambda: _not_found(tab, frames, query))
    rank = min(answer["rank"] for answer in found.values())
    early = rank >= _WEAK_RANK and query.seconds and _loading(tab)
    if early and await tab.wait_until(lambda: not _loading(tab), 1):
        raise PageChanged
    best = {frame: answer for frame, answer in found.items() if answer["rank"] == rank}
    if (count := sum(answer["count"] for answer in best.values())) > 1:
        listed = _listed({frame: answer["candidates"] for frame, answer in best.items()})
        lines = "".join(f"\n  {each['ref']} {describe(each, placed=True)}" for each in listed)
        raise Ambiguous(
            f"{count} match {query}. Add within, or use a ref:{lines}", candidates=listed
        )
    [(frame, answer)] = best.items()
    return frame, answer["aimed"] or await frame.act("aim", answer["candidates"][0]["id"], aiming)


def _loading(tab: Tab) -> bool:
    return any(frame.navigating for frame in tab.frames if frame.readable)


def _listed(candidates: dict[Frame, list[Json]]) -> list[Json]:
    return [
        {"ref": frame.ref(each.pop("id")), **each, "origin": frame.origin}
        for frame, some in candidates.items()
        for each in some
    ]


async def _not_found(tab: Tab, frames: list[Frame], query: Query) -> NotFound:
    near: dict[Frame, Any] = await from_each(frames, "nearest", {"label": query.target.name})
    listed = sorted(_listed(near), key=lambda each: -each["likeness"])[:5]
    text = f"No {query} is on the page."
    if listed:
        names = (f"{e['ref']} {describe(e)}{' (hidden)' if e['hidden'] else ''}" for e in listed)
        text += f" Nearest: {', '.join(names)}."
    shares = await frame_shares(tab)
    unread = sorted(
        {f.origin for f, share in shares.items() if share and f.origin and not f.readable}
    )
    if unread:
        text += (
            f" Not searched, since the owner has not granted them: frames of {', '.join(unread)}."
        )
    return NotFound(
        f"{text} Call browser_get_state to see the page.", candidates=listed, unread=unread
    )
