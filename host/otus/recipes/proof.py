"""Makes a recipe's check: whether the page shows that the job was done."""

from __future__ import annotations

import re

from otus.errors import NotFound, OtusError, TimedOut, ValueMismatch
from otus.runs.binding import PATIENCE_SECONDS
from otus.runs.driver import RunDriver
from otus.store.recipe import Check
from otus.store.record import Session

_NEGATION = r"(\b(not|never)\b( be| been)? |n['’]t( be| been)? |\bun)"


async def prove(check: Check, driver: RunDriver) -> None:
    session = driver.ledger.session
    for piece in filter(None, map(str.strip, check.text.split("*"))):
        try:
            await driver.call(
                "browser_wait_for_element", {"text": piece, "timeout_seconds": PATIENCE_SECONDS}
            )
        except (TimedOut, NotFound) as error:
            raise _unproved(session, f'the page does not show "{piece}"') from error
        if _is_denied(piece, session):
            raise _unproved(session, f'the page shows the opposite of "{piece}"')
    if check.download and not session.downloads:
        await driver.until(lambda tab: tab.downloads.any, PATIENCE_SECONDS)
        await driver.call("browser_wait", {"seconds": 0})  # it sees a download to its end
        if not session.downloads:
            raise _unproved(session, "no file was downloaded")
    if check.url:
        pattern = ".*".join(map(re.escape, check.url.split("*"))) + r"([?#].*)?"
        if not await driver.until(lambda tab: re.fullmatch(pattern, tab.url), PATIENCE_SECONDS):
            raise _unproved(session, f"the address is {session.last_url}")


def _is_denied(piece: str, session: Session) -> bool:
    """The words "Not saved" hold "saved" too."""
    lines = [line for line in _last_words(session) if piece.casefold() in line.casefold()]
    denial = re.compile(_NEGATION + re.escape(piece), re.IGNORECASE)
    return bool(lines) and all(map(denial.search, lines))


def _last_words(session: Session) -> list[str]:
    return session.actions[-1].changes if session.actions else []


def _unproved(session: Session, because: str) -> OtusError:
    said = " ".join(_last_words(session))[:200]
    message = f"The steps were done, but {because}." + (f' It says: "{said}"' if said else "")
    if not any(action.commit for action in session.actions):
        return ValueMismatch(f"{message} Look at the tab.")
    return ValueMismatch(
        f"{message} Look at the site, and then run `otus resume {session.id} --assume sent` or "
        "`--assume not-sent`."
    )
