"""From a caller's target to one element: found, usable, and clear at every level."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from otus import remedies
from otus.cdp.session import Json
from otus.errors import (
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
from otus.page.misses import ambiguous, describe, not_found
from otus.page.reading import child_with_owner, frame_shares, from_each, readable_frames
from otus.page.rest import RESTING_SECONDS, is_at_rest, is_loading
from otus.page.tab import SLOW_LOAD_SECONDS, Tab
from otus.policy.intent import ControlFacts, Deed, FormFacts, Intent
from otus.steps.target import Target

TARGET_SECONDS = 5.0
_LOADING_SECONDS = 15.0
_WEAK_RANK = 4  # only part of a name matched, so a better match may still be loading
_PANE_SECONDS = 2.0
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
    hidden: bool = False  # also what is in the document but does not show
    wants_field: bool = False  # anything else of that name is waited out
    in_opened_menu: bool = False  # only what the last step of a path opened
    dropping: Json | None = None  # for a drop: the `source` in its frame, and the `place`
    counts_twins: bool = False  # in the same call, where that can be

    @property
    def asked(self) -> Json:
        scope = {"hidden": self.hidden, "inOpenedMenu": self.in_opened_menu}
        return {**self.target.arguments(), "purpose": self.purpose, **scope}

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


class Missing(NotYet):
    """The target is not there. Only a page that is still at work can bring it."""


class HoverFirst(NotFound):
    """The target may show once the pointer is over its row. Whoever may give input sees to that."""

    def __init__(self, target: str, frame: Frame, host_id: int) -> None:
        super().__init__(f"No {target} shows, even on hover. Open what holds it first.")
        self.host = Query.by_ref(frame.ref(host_id))


async def keep_trying(tab: Tab, seconds: float, attempt: Callable[[], Awaitable[T]]) -> T:
    """Try again whenever the tab changes. Time spent loading a document does not count.

    What is `Missing` is given up on at once in a page at rest, and later in one that is loading.
    """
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
        if isinstance(obstacle, Missing) and seconds:
            with suppress(PageChanged):
                if now >= deadline:
                    may_wait = seconds >= TARGET_SECONDS and now < began + _LOADING_SECONDS
                    deadline = now + 1 if may_wait and await is_loading(tab) else deadline
                elif now > began + RESTING_SECONDS and seconds <= TARGET_SECONDS:
                    deadline = now if await is_at_rest(tab) else deadline
        if now >= deadline:
            cause = obstacle.explain
            raise cause if isinstance(cause, OtusError) else await cause()
        tab.presence.check_escape()
        await tab.changed(deadline - now)


async def locate(tab: Tab, query: Query, action: Action, *, keep_scroll: bool = False) -> Aimed:
    keep_scroll = keep_scroll or query.point is not None
    aiming: Json = {"action": action, "keepScroll": keep_scroll, "dropping": query.dropping}
    aiming["countsTwins"] = query.counts_twins
    if not query.seconds or action == "look":
        return await _locate(tab, query, aiming)
    deadline = time.monotonic() + _PANE_SECONDS
    while True:  # a pane may begin to load while the target is looked for
        await tab.wait_until(lambda: not _pane_is_loading(tab), deadline - time.monotonic())
        aimed = await _locate(tab, query, aiming)
        if time.monotonic() >= deadline or not _pane_is_loading(tab):
            return aimed


async def _locate(tab: Tab, query: Query, aiming: Json) -> Aimed:
    if query.purpose == "field" and query.seconds:
        # A heading or a caption may show before the field of that name does.
        strict = replace(query, wants_field=True)
        with suppress(NotEditable):
            return await keep_trying(tab, query.seconds, lambda: _attempt(tab, strict, aiming))
        query = replace(query, seconds=0)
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
            f"That lies in a frame of {frame.origin or frame.url[:60]}, which is not granted.",
            remedy=remedies.allow(frame.origin) if frame.origin else None,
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
        frame, facts = await _by_description(tab, query, aiming)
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
    if facts.get("hover"):
        raise HoverFirst(str(aimed), level, facts["hover"])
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
            raise Missing(NotFound(f"{aimed} is not visible. Open what holds it first."))


async def _at_point(frame: Frame, point: Point, aiming: Json) -> tuple[Frame, Json]:
    require_readable(frame)
    facts = await frame.run("aimAt", point._asdict(), aiming)
    if facts is None:
        raise InvalidInput("That point is outside the viewport. Scroll, or use ref or label.")
    if "frame" in facts:
        child = await child_with_owner(frame, facts["frame"])
        return await _at_point(child, Point(**facts["point"]), aiming)
    return frame, facts


async def find_all(tab: Tab, query: Query) -> dict[Frame, Json]:
    """Each frame's share of all that fits best. It waits for one, but none is no error."""

    async def attempt() -> dict[Frame, Json]:
        if best := await _best_answers(tab, query, await _search(tab, query, None, every=True)):
            return best
        raise Missing(NotFound(""))

    try:
        return await keep_trying(tab, query.seconds, attempt)
    except NotFound:
        return {}


def _searched_frames(tab: Tab, query: Query) -> list[Frame]:
    return [frame for frame in readable_frames(tab) if query.target.origin in ("", frame.origin)]


async def _search(
    tab: Tab, query: Query, aiming: Json | None, *, every: bool = False
) -> dict[Frame, Json]:
    frames = _searched_frames(tab, query)
    alone = len(frames) == 1
    return await from_each(frames, "find", query.asked, aiming if alone else None, every)


async def _best_answers(tab: Tab, query: Query, answers: dict[Frame, Json]) -> dict[Frame, Json]:
    found = {frame: answer for frame, answer in answers.items() if answer["count"]}
    if len(found) > 1:
        shares = await frame_shares(tab)
        found = {frame: answer for frame, answer in found.items() if shares.get(frame)}
    rank = min((answer["rank"] for answer in found.values()), default=0)
    early = rank >= _WEAK_RANK and query.seconds and _loading(tab)
    if early and await tab.wait_until(lambda: not _loading(tab), 1):
        raise PageChanged
    return {frame: answer for frame, answer in found.items() if answer["rank"] == rank}


def _at_place(best: dict[Frame, Json], nth: int) -> dict[Frame, Json]:
    places = [(frame, each) for frame, answer in best.items() for each in answer["ids"]]
    if abs(nth) > len(places):
        return {}
    frame, local_id = places[nth - 1 if nth > 0 else nth]
    return {frame: {**best[frame], "ids": [local_id], "count": 1}}


async def _by_description(tab: Tab, query: Query, aiming: Json) -> tuple[Frame, Json]:
    target, frames = query.target, _searched_frames(tab, query)
    # A stored place, which is exact, was counted in one frame. A caller's runs through them all.
    place = target.nth if len(frames) > 1 and not (target.exact or target.context) else None
    answers = await _search(tab, query, aiming, every=place is not None)
    best = await _best_answers(tab, query, answers)
    best = _at_place(best, place) if place else best
    if not best:
        for frame, answer in answers.items():
            if answer["hover"] and aiming["action"] != "look":
                raise HoverFirst(str(target), frame, answer["hover"])
        raise Missing(lambda: not_found(tab, frames, target, query.asked))
    if sum(answer["count"] for answer in best.values()) > 1:
        raise await ambiguous(target, query.asked, best)
    [(frame, answer)] = best.items()
    facts = answer["aimed"] or await frame.act("aim", answer["ids"][0], aiming)
    if (
        query.wants_field
        and answer["is_text"]
        and not facts.get("field", {"kind": "frame"})["kind"]
    ):
        raise NotYet(NotEditable(f"{target} is no field."))
    if "target" in facts and target.name and not facts["target"]["name"]:
        # It was found by a label that is not tied to it, and only that will find it again.
        facts["target"].update(name=target.name, twins=1, nth=1)
    return frame, {**facts, "partial": answer["partial"]}


def _pane_is_loading(tab: Tab) -> bool:
    """Many apps ignore their controls while they fill a frame of their own, such as a preview."""
    recently = time.monotonic() - _PANE_SECONDS
    asked = any(
        each.kind == "Document" and each.in_flight for each in tab.tape.made_since(recently)
    )
    return any(
        (asked and frame.navigating) or (frame.loading and frame.committed_at > recently)
        for frame in tab.frames
        if frame.parent and frame.url.startswith("http") and frame.origin == tab.origin
    )


def _loading(tab: Tab) -> bool:
    return any(frame.navigating for frame in tab.frames if frame.readable)
