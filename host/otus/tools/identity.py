"""Cookies and saved sign-ins. A caller never sees a value."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field

from otus import remedies
from otus.cdp.session import Json, Session
from otus.errors import InvalidInput, NotFound, ValueMismatch
from otus.page import identity
from otus.policy.intent import Deed, Intent
from otus.policy.origins import host_and_port, origin_of, origin_pattern, web_url
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool

MAX_COOKIES = 200
MAX_COOKIE_CHARS = 4096  # the browser's own limit


async def _current(call: Call, deed: Deed, detail: str = "") -> tuple[Session, str]:
    tab = await call.tab()
    origin = tab.main.origin
    await call.require(Intent(deed, origin, detail=detail))
    return tab.session, origin


async def _current_origin(call: Call) -> str:
    """Empty where the caller has no page yet, as when it signs in before its first navigation."""
    try:
        return (await call.tab()).main.origin
    except NotFound:
        return ""


@asynccontextmanager
async def _session_on(call: Call, origin: str) -> AsyncIterator[Session]:
    if await _current_origin(call) == origin:
        yield (await call.tab()).session
    else:
        async with identity.empty_tab_on(await call.browser(), origin) as session:
            yield session


@tool("browser_get_cookies", Arguments, Effect.READ, returns_data=True)
async def get_cookies(call: Call, _: Arguments) -> Reply:
    """List the current origin's cookies, never their values."""
    session, origin = await _current(call, Deed.READ)
    cookies = [_without_value(each) for each in await identity.cookies_of(session, origin)]
    text = "\n".join(map(_line, cookies)) or f"{origin} has no cookies."
    return Reply(text=text, data={"cookies": cookies})


def _without_value(cookie: Json) -> dict[str, Any]:
    shown = ("name", "domain", "path", "secure", "httpOnly", "sameSite")
    expires = None if cookie["session"] else cookie["expires"]
    return {key: cookie.get(key) for key in shown} | {"expires": expires}


def _line(cookie: dict[str, Any]) -> str:
    end = cookie["expires"] and datetime.fromtimestamp(cookie["expires"], UTC)
    flags = [flag for flag in ("secure", "httpOnly") if cookie[flag]]
    flags += [f"sameSite={cookie['sameSite']}"] if cookie["sameSite"] else []
    life = f"expires {end:%Y-%m-%d %H:%M}Z" if end else "session"
    return " ".join([cookie["name"], cookie["domain"] + cookie["path"], life, *flags])


class Cookie(Arguments):
    model_config = ConfigDict(extra="ignore")  # exported cookies carry size, session and the like

    name: str = Field(max_length=MAX_COOKIE_CHARS)
    value: str = Field(max_length=MAX_COOKIE_CHARS)
    url: str | None = None
    domain: str | None = None
    path: str = "/"
    secure: bool = False
    httpOnly: bool = False
    sameSite: Literal["Strict", "Lax", "None"] | None = None
    expires: float | None = None


class Cookies(Arguments):
    cookies: list[Cookie] = Field(min_length=1, max_length=MAX_COOKIES)


@tool("browser_set_cookies", Cookies, Effect.ACT)
async def set_cookies(call: Call, args: Cookies) -> Reply:
    """Set cookies, on the current origin unless they name a granted url or domain."""
    current = await _current_origin(call)
    by_origin: dict[str, list[Cookie]] = {}
    for cookie in args.cookies:
        call.redactor.learn(cookie.value, name=cookie.name)
        by_origin.setdefault(_origin_for(cookie, current), []).append(cookie)
    for origin, cookies in by_origin.items():
        detail = f"set {', '.join(cookie.name for cookie in cookies)}"
        binding = str(hash(repr(cookies)))
        await call.require(Intent(Deed.CHANGE_IDENTITY, origin, detail=detail, unseen=binding))
    for origin, cookies in by_origin.items():
        async with _session_on(call, origin) as session:
            await _set_and_check(session, origin, cookies)
    return Reply(text=f"Set {', '.join(cookie.name for cookie in args.cookies)}.")


def _origin_for(cookie: Cookie, current: str) -> str:
    """A cookie for a parent domain reaches other sites, so it is that domain which is judged."""
    origin = origin_of(web_url(cookie.url) if cookie.url else current)
    if cookie.domain:
        base = origin or "https://"
        host = origin and host_and_port(origin)[0]
        domain = cookie.domain.removeprefix(".")
        return origin_pattern(base.replace(f"//{host or ''}", f"//{domain}", 1))
    if origin is None:
        raise InvalidInput(f"Give cookie {cookie.name!r} a url, or navigate to its site first.")
    return origin


async def _set_and_check(session: Session, origin: str, cookies: list[Cookie]) -> None:
    """The browser silently drops a cookie that breaks a rule, so they are read back."""
    host = host_and_port(origin)[0]
    params = [
        cookie.model_dump(exclude={"url", "domain"}, exclude_none=True)
        | {"url": origin}
        | ({"domain": f".{host}"} if (cookie.domain or "").startswith(".") else {})
        for cookie in cookies
    ]
    await identity.set_cookies(session, params)
    held = {(each["name"], each["value"]) for each in await identity.cookies_of(session, origin)}
    now = datetime.now(UTC).timestamp()
    for cookie in cookies:
        deletes = cookie.expires is not None and 0 <= cookie.expires <= now
        if not deletes and (cookie.name, cookie.value) not in held:
            raise ValueMismatch(
                f"The browser did not keep cookie {cookie.name!r}. Check its characters, and that "
                "it is `secure` if its sameSite is None."
            )


class Clearing(Arguments):
    name: str | None = Field(None, description="omit for all")


@tool("browser_clear_cookies", Clearing, Effect.COMMIT)
async def clear_cookies(call: Call, args: Clearing) -> Reply:
    """Delete the current origin's cookies, which may sign the person out."""
    detail = f"clear {args.name or 'all cookies'}"
    session, origin = await _current(call, Deed.CHANGE_IDENTITY, detail)
    cookies = await identity.cookies_of(session, origin)
    chosen = [each for each in cookies if args.name in (None, "", each["name"])]
    if args.name and not chosen:
        raise NotFound(
            f"{origin} has no cookie {args.name!r}.",
            remedy=remedies.tool("browser_get_cookies", to="list them"),
        )
    await asyncio.gather(*(identity.delete_cookie(session, each) for each in chosen))
    names = [each["name"] for each in chosen]
    return Reply(
        text=f"Cleared on {origin}: {', '.join(names) or 'nothing'}.", data={"cleared": names}
    )


class StateFile(Arguments):
    path: str | None = Field(None, description="omit for the current origin's own file")

    def file(self) -> Path | None:
        if not self.path:
            return None
        path = Path(self.path).expanduser()
        if not path.is_absolute() or not self.path.isprintable():
            raise InvalidInput(f"Give a full path on one line, not {self.path[:100]!r}.")
        return path


@tool("browser_save_state", StateFile, Effect.ACT)
async def save_state(call: Call, args: StateFile) -> Reply:
    """Save the current origin's sign-in (cookies and storage) to an encrypted file."""
    chosen = args.file()
    session, origin = await _current(call, Deed.SAVE_STATE, str(chosen or ""))
    path = chosen or call.vault.state_file(origin)
    sign_in = await identity.read_sign_in(session, origin)
    status = await asyncio.to_thread(call.vault.seal, sign_in, path)
    where = f" to {chosen}" if chosen else ""
    return Reply(text=f"Saved the sign-in of {origin}{where}.", data=status | {"path": args.path})


@tool("browser_load_state", StateFile, Effect.ACT)
async def load_state(call: Call, args: StateFile) -> Reply:
    """Put a sign-in from browser_save_state back into the browser."""
    chosen = args.file()
    origin = call.vault.origin_in(chosen) if chosen else (await call.tab()).main.origin
    await call.require(Intent(Deed.LOAD_STATE, origin, detail=str(chosen or "")))
    sign_in = await asyncio.to_thread(
        call.vault.unseal, chosen or call.vault.state_file(origin), origin
    )
    text = f"Loaded the sign-in of {origin}. It takes effect when the page next loads."
    async with _session_on(call, origin) as session:
        await identity.write_sign_in(session, sign_in)
    if sign_in.session_storage and await _current_origin(call) != origin:
        text += " Its session storage belongs to a tab: to load that, call again from the site."
    return Reply(text=text, data={"origin": origin})
