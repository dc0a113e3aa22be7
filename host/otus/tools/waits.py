"""Waiting."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress

from pydantic import Field

from otus import remedies
from otus.errors import InvalidInput, StaleRef, TimedOut, TooLarge, Unsupported
from otus.page.locator import NotYet, keep_trying, require_readable
from otus.page.outcome import Outcome, Watch
from otus.page.pdfs import pdf_of, shows_pdf
from otus.page.reading import frame_shares, from_each, readable_frames
from otus.page.rest import has_had_its_data
from otus.page.tab import Tab
from otus.steps.target import quote
from otus.text.names import fold
from otus.tools.acting import conclude
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.targets import Ref, Words

MAX_WAIT_SECONDS = 300
DATA_SECONDS = 4


class Wait(Arguments):
    seconds: float = Field(2, ge=0, le=MAX_WAIT_SECONDS)


class WaitForElement(Arguments):
    text: Words | None = None
    ref: Ref | None = None
    appear: bool = Field(True, description="False waits for it to go")
    timeout_seconds: float = Field(10, ge=0, le=MAX_WAIT_SECONDS)


class WaitForNetworkIdle(Arguments):
    timeout_seconds: float = Field(10, ge=0, le=MAX_WAIT_SECONDS)
    idle_duration_ms: int = Field(500, ge=0, le=60_000)


@tool("browser_wait", Wait, Effect.READ)
async def wait(call: Call, args: Wait) -> Reply:
    """Wait a number of seconds, and answer with what changed. Actions wait by themselves."""
    tab = await call.client.attached_tab()
    if tab is None:
        await call.browser()
        await asyncio.sleep(args.seconds)
        return Reply(text=f"Waited {args.seconds:g} s.")
    watch = Watch(tab, only_waits=True)
    await tab.wait_until(lambda: False, args.seconds)
    headline = "Stopped waiting." if tab.dialog else f"Waited {args.seconds:g} s."
    return await conclude(call, tab, headline, await watch.settle(None))


@tool("browser_wait_for_element", WaitForElement, Effect.READ, core=True)
async def wait_for_element(call: Call, args: WaitForElement) -> Reply:
    """Wait until a text or a ref shows, or is gone."""
    if not (args.ref or (args.text or "").strip()):
        raise InvalidInput("Give the text or the ref to wait for.", fields=["text", "ref"])
    subject = args.ref or quote(args.text or "")
    state = "shows" if args.appear else "is gone"
    failure = (
        f"{subject} did not {'appear' if args.appear else 'go'} in {args.timeout_seconds:g} s."
    )
    tab = await call.tab()

    async def attempt() -> None:
        if await _shows(await call.readable_tab(), args) != args.appear:
            raise NotYet(
                TimedOut(failure, remedy=remedies.tool("browser_get_state", to="see the page"))
            )

    await keep_trying(tab, args.timeout_seconds, attempt)
    outcome = Outcome(downloads=tab.downloads.take_finished())
    return await conclude(call, tab, f"{subject} {state}.", outcome)


async def _shows(tab: Tab, args: WaitForElement) -> bool:
    if args.ref:
        try:
            frame, local_id = tab.refs.resolve(args.ref)
            require_readable(frame)
            return bool(await frame.run("isShown", local_id))
        except StaleRef:
            if args.appear:
                raise
            return False
    frames = readable_frames(tab)
    # A frame's first call is costly, since it brings the page script.
    if not all(it.has_script for it in frames) and await tab.main.run("showsText", args.text):
        return True
    answers = await from_each(frames, "showsText", args.text)
    having = [frame for frame, has in answers.items() if has]
    for frame in (each for each in answers if not having and shows_pdf(each)):
        with suppress(TooLarge, Unsupported):
            words = " ".join(words for *_, words in (await pdf_of(frame)).lines())
            having += [frame] if fold(args.text or "") in fold(words) else []
    return tab.main in having or (bool(having) and any(map((await frame_shares(tab)).get, having)))


@tool("browser_wait_for_network_idle", WaitForNetworkIdle, Effect.READ)
async def wait_for_network_idle(call: Call, args: WaitForNetworkIdle) -> Reply:
    """Wait until the tab has had no request in flight for a while."""
    tab = await call.readable_tab()

    def idle() -> bool:
        quiet = time.monotonic() - tab.tape.last_traffic >= args.idle_duration_ms / 1000
        return quiet and not tab.tape.in_flight()

    if await tab.wait_until(idle, args.timeout_seconds):
        return Reply(text="The network is idle.")
    await call.readable_tab()  # names a dialog or a closed tab, if that ended the wait
    raise TimedOut(
        f"The network was not idle within {args.timeout_seconds:g} s. Many pages never are.",
        remedy=remedies.tool("browser_wait_for_element", to="wait for what you need"),
    )


@tool("browser_wait_for_data", Arguments, Effect.READ, public=False)
async def wait_for_data(call: Call, _: Arguments) -> Reply:
    """Give the page a few seconds to fetch what it will show. Polls and images do not count."""
    tab = await call.readable_tab()
    await tab.wait_until(lambda: has_had_its_data(tab), DATA_SECONDS)
    return Reply(text="")
