"""Naming the connected browsers, and choosing among them."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from pydantic import Field

from otus.cdp.browser import Browser
from otus.daemon.declaration import Context, Params, method
from otus.errors import InvalidInput, OtusError
from otus.kernel.kernel import Kernel


def connected_profiles(kernel: Kernel) -> list[dict[str, Any]]:
    default = kernel.settings.current.default_profile
    return [
        {
            "id": browser.id,
            "name": kernel.browsers.name_of(browser),
            "kind": browser.kind,
            "product": browser.product,
            "default": default in (browser.id, kernel.browsers.name_of(browser)),
        }
        for browser in kernel.browsers.all()
    ]


def _changed(kernel: Kernel, **settings: Any) -> list[dict[str, Any]]:
    kernel.settings.update(**settings)
    kernel.events.emit({"type": "browsers"})
    return connected_profiles(kernel)


@method("profiles.list", Params, offline=True)
async def list_profiles(context: Context, _: Params) -> list[dict[str, Any]]:
    """The connected browsers."""
    await context.service.await_arrivals()
    return connected_profiles(context.kernel)


@method("profiles.try", Params, owner=True, offline=True)
async def try_profiles(context: Context, _: Params) -> list[dict[str, Any]]:
    """The connected browsers, each with the `error`, or null, of attaching to a blank tab."""
    kernel = context.kernel
    pairs = list(zip(connected_profiles(kernel), kernel.browsers.all(), strict=True))
    return [{**profile, "error": await _refusal(browser)} for profile, browser in pairs]


async def _refusal(browser: Browser) -> dict[str, object] | None:
    try:
        tab = await browser.open_tab()
        try:
            await browser.attach(tab.id)
        finally:
            with suppress(OtusError):
                await browser.close_tab(tab.id)
    except OtusError as error:
        return error.to_json()
    return None


class Naming(Params):
    profile: str = Field(description="its id, or its name so far")
    name: str = Field(pattern=r"^\S(.*\S)?$", max_length=40)


@method("profiles.name", Naming, owner=True, offline=True)
async def name_profile(context: Context, params: Naming) -> list[dict[str, Any]]:
    """Give a connected browser a lasting name."""
    kernel = context.kernel
    browser = await kernel.browsers.pick(params.profile)
    others = (each for each in kernel.browsers.all() if each is not browser)
    if any(params.name in (each.id, kernel.browsers.name_of(each)) for each in others):
        raise InvalidInput(f"Another browser is called {params.name!r}. Choose another name.")
    # The name moves here from a browser that is no longer connected.
    names = {
        id: name
        for id, name in kernel.settings.current.profile_names.items()
        if name != params.name
    }
    return _changed(kernel, profile_names={**names, browser.id: params.name})


class Choice(Params):
    profile: str | None = Field(None, description="an id or a name; leave out for no default")


@method("profiles.default", Choice, owner=True, offline=True)
async def choose_default(context: Context, params: Choice) -> list[dict[str, Any]]:
    """Choose the browser for callers that name none."""
    kernel = context.kernel
    chosen = (await kernel.browsers.pick(params.profile)).id if params.profile else None
    return _changed(kernel, default_profile=chosen)


class Launched(Params):
    profile: str
    cdp_url: str


@method("profiles.attach", Launched, owner=True, offline=True)
async def attach(context: Context, params: Launched) -> list[dict[str, Any]]:
    """Offer a browser that `otus browser` started to all callers, for as long as it runs."""
    await context.service.direct.adopt(params.cdp_url, params.profile)
    return connected_profiles(context.kernel)
