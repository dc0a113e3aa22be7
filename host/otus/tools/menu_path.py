"""A path through a menu, such as "File > Export > PDF", in one call."""

from __future__ import annotations

import re
from dataclasses import replace

from otus import remedies
from otus.cdp.session import Json
from otus.errors import InvalidInput, NotFound
from otus.page.input import clicks, hovering
from otus.page.locator import Query, find_all, locate
from otus.page.reading import readable_frames
from otus.policy.intent import Deed
from otus.steps.target import Target, quote
from otus.tools.acting import deliver, pass_gate
from otus.tools.call import Call

MAX_STEPS = 8
HOVER_SECONDS = 0.4  # for a menu that opens under the pointer
_SEPARATOR = re.compile(r"\s+[>›→]\s+")


async def open_path(call: Call, query: Query) -> tuple[Query, Json]:
    """Open all but the last step. Gives the query for that one, and what names the whole path.
    A label that is no path, or that some control has as it stands, comes back as it is."""
    target = query.target
    names = _SEPARATOR.split(target.name)
    if target.ref or len(names) < 2:
        return query, {}
    if await find_all(await call.readable_tab(), replace(query, seconds=0)):
        return query, {}
    if len(names) > MAX_STEPS:
        raise InvalidInput(
            f"A path may have {MAX_STEPS} steps. Click the first ones by themselves."
        )
    first = target.model_copy(update={"name": names[0], "role": "", "exact": False})
    step, openers = replace(query, target=first), []
    for name in names[1:]:
        following = Query(Target(name=name), seconds=query.seconds, in_opened_menu=True)
        openers.append(await _open(call, step, following))
        step = following
    last = replace(step, target=Target(name=names[-1], role=target.role))
    return last, {**openers[0], "role": "", "name": " > ".join(names), "twins": 1, "nth": 1}


async def _open(call: Call, step: Query, following: Query) -> Json:
    """A click would shut a menu that is open, or that opens on hover, so it comes last."""
    opener = await pass_gate(call, lambda tab: locate(tab, step, "hover"), lambda _: [])
    tab = opener.tab
    for frame in readable_frames(tab):
        own = opener.id if frame is opener.frame else None
        await frame.act("beginMenuStep", following.target.name, own)
    await opener.send(hovering(opener.point))
    opener.permit.take_back()
    if await find_all(tab, replace(following, seconds=HOVER_SECONDS)):
        return opener.target
    same = Query.by_ref(opener.frame.ref(await opener.frame.act("freshRef", opener.id)))
    await deliver(
        call,
        lambda tab: locate(tab, same, "click"),
        lambda aimed: [aimed.intent(Deed.ACTIVATE)],
        lambda aimed: clicks(aimed.point),
    )
    if not await find_all(await call.readable_tab(), following):
        raise NotFound(
            f"Clicked {opener}, but no {quote(following.target.name)} came up.",
            remedy=remedies.tool("browser_get_state", to="see what it opened"),
        )
    return opener.target
