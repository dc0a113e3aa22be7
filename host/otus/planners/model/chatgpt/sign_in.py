"""One sign-in: the page that the person visits, and the loopback address that they come back to."""

from __future__ import annotations

import asyncio
import html
import secrets
from collections.abc import Awaitable, Callable, Mapping

from aiohttp import web

from otus.errors import OtusError
from otus.planners.model.chatgpt import oauth
from otus.planners.model.chatgpt.account import USAGE_PAGE, editing, must_sign_in

WAIT_SECONDS = 600
CALLBACK = "/auth/callback"  # OpenAI lets only the port vary

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Otus</title>
<meta name="color-scheme" content="light dark">
<main style="max-width: 30em; margin: 20vh auto; font: 16px/1.5 system-ui">
<h1>{heading}</h1><p>{text}</p><p>You can close this tab, and go back to Otus.</p></main>"""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class SignIn:
    """It outlasts whoever began it: the popup closes as soon as the page opens."""

    def __init__(self, then: Callable[[], Awaitable[object]], *, another_account: bool) -> None:
        """`then` runs once the tokens are saved, and the last page waits for it."""
        self._then = then
        self._another_account = another_account
        self._answer: asyncio.Future[Mapping[str, str]] = asyncio.Future()
        self._attempt: oauth.Attempt | None = None
        self._client_id = ""

    async def start(self) -> str:
        """Listen, and return the address of OpenAI's page."""
        app = web.Application()
        app.router.add_get(CALLBACK, self._called_back, allow_head=False)
        self._server = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await self._server.setup()
        try:
            await web.TCPSite(self._server, "127.0.0.1", 0).start()
            address = f"http://127.0.0.1:{self._server.addresses[0][1]}{CALLBACK}"
            self._attempt = await asyncio.to_thread(self._begin, address)
        except BaseException:
            await self._server.cleanup()
            raise
        self._work = asyncio.create_task(self._finish(self._attempt))
        self._closing = asyncio.create_task(self._close())
        return self._attempt.url

    async def wait(self) -> None:
        await asyncio.wait([self._work])
        if self._work.cancelled():
            raise must_sign_in("The sign-in was cancelled.")
        self._work.result()

    def cancel(self) -> None:
        self._work.cancel()

    def _begin(self, address: str) -> oauth.Attempt:
        with editing() as account:  # saves the host's id, and fails now if there is no keychain
            hints = {"ext_agent_host_id": account.host_id}
        if not self._another_account:
            self._client_id = account.client_id
            hints |= {"login_hint": account.email} if account.email else {}
            hints |= {"prompt": "consent"} if account.declined_plan else {}
        return oauth.Attempt(address, self._client_id, **hints)

    async def _finish(self, attempt: oauth.Attempt) -> None:
        try:
            answer = await asyncio.wait_for(self._answer, WAIT_SECONDS)
        except TimeoutError:
            raise must_sign_in(f"The sign-in took over {WAIT_SECONDS // 60} minutes.") from None
        await asyncio.to_thread(self._redeem, attempt, answer)
        await self._then()

    async def _close(self) -> None:
        try:
            await asyncio.gather(self._work, return_exceptions=True)
        finally:
            await self._server.cleanup()

    def _redeem(self, attempt: oauth.Attempt, answer: Mapping[str, str]) -> None:
        if "error" in answer or not answer.get("code"):
            error = answer.get("error", "no code")[:80]
            why = "declined" if error == "access_denied" else f"refused ({error})"
            raise must_sign_in(f"The sign-in was {why}.")
        client_id = answer.get("client_id", self._client_id)
        if client_id in ("", oauth.REGISTERING) or self._client_id not in ("", client_id):
            raise must_sign_in("OpenAI's answer was not for this copy of Otus.")
        with editing() as account:
            if not account.client_id:  # kept even if the rest fails, or each try would register
                account.client_id = client_id
        try:
            grant, claims = attempt.exchange(answer["code"], client_id)
        except oauth.GrantRefused:
            raise must_sign_in(
                "OpenAI refused the sign-in. It takes a ChatGPT Plus or Pro plan."
            ) from None
        with editing() as account:
            if self._client_id and account.subject not in ("", claims["sub"]):
                raise must_sign_in("That is not the account of last time. Choose another account.")
            account.client_id, account.subject = client_id, claims["sub"]
            account.email = str(claims.get("email", ""))
            account.declined_plan = oauth.PLAN_SCOPE not in grant.scope.split()
            kept = oauth.Tokens.model_validate(grant.model_dump())
            account.tokens = None if account.declined_plan else kept
        if account.declined_plan:
            raise must_sign_in("You signed in, but did not let Otus use your ChatGPT plan.")

    async def _called_back(self, request: web.Request) -> web.Response:
        state = request.query.get("state", "").encode(errors="replace")
        if not (self._attempt and secrets.compare_digest(state, self._attempt.state.encode())):
            return _page("This link is out of date", "Begin the sign-in again in Otus.", 400)
        if not self._answer.done():
            self._answer.set_result(dict(request.query))
        try:
            await self.wait()
        except OtusError as error:
            return _page("ChatGPT is not connected", html.escape(error.message))
        return _page(
            "You’re using your ChatGPT plan",
            "What Otus asks of a model now counts against your plan. "
            f'<a href="{USAGE_PAGE}">Manage usage</a> in ChatGPT’s settings.',
        )


def _page(heading: str, markup: str, status: int = 200) -> web.Response:
    text = _PAGE.format(heading=heading, text=markup)
    return web.Response(text=text, status=status, content_type="text/html", headers=_HEADERS)
