"""A picture of the page, for canvas and images, with secrets and ungranted frames greyed out."""

from __future__ import annotations

import asyncio
import base64
import struct
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from otus import remedies
from otus.errors import NotReady, TimedOut
from otus.page.masks import MASK_SECONDS, Masks
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Image, Reply, tool

if TYPE_CHECKING:
    from otus.page.tab import Tab

MAX_SIDE = 1_568  # pixels; vision models scale a larger picture down, which shifts coordinates
MAX_FULL_PAGE_HEIGHT = 4_000  # pixels
MAX_FULL_PAGE_REACH = 8_000  # CSS pixels; more would be scaled past reading
MAX_PNG_CHARS = 1_000_000  # of base64; a heavier picture is sent as JPEG

_ATTEMPTS = 3

T = TypeVar("T")


class Screenshot(Arguments):
    full_page: bool = False


@dataclass(frozen=True)
class Shot:
    image: Image
    scale: float  # picture pixels to a CSS pixel
    top: int
    bottom: int
    page_height: int


@tool("browser_screenshot", Screenshot, Effect.READ, core=True, reads_page=True)
async def screenshot(call: Call, arguments: Screenshot) -> Reply:
    """A picture of the viewport or the page, for canvas and images. Secret fields and ungranted
    frames are grey."""
    shot, masked = await under_masks(call, lambda tab: _shoot(tab, arguments.full_page))
    image = shot.image
    sentences = [f"Screenshot, {image.width}×{image.height} pixels."]
    if shot.scale != 1:
        sentences.append(f"Divide by {shot.scale:g} to get the page's coordinates.")
    if arguments.full_page and shot.bottom - shot.top < shot.page_height:
        sentences.append(
            f"It shows y={shot.top} to {shot.bottom} of {shot.page_height}. Scroll for the rest."
        )
    if masked:
        sentences.append(f"Greyed out: {masked} (secrets, or frames that are not granted).")
    data = {
        "width": image.width,
        "height": image.height,
        "format": image.mime_type.removeprefix("image/"),
        "scale": shot.scale,
        "top": shot.top,
        "page_height": shot.page_height,
        "masked": masked,
    }
    return Reply(text=" ".join(sentences), data=data, image=image)


async def under_masks(call: Call, capture: Callable[[Tab], Awaitable[T]]) -> tuple[T, int]:
    """What is captured while secrets are grey, and how many things were."""
    for _ in range(_ATTEMPTS):
        tab = await call.tab()
        masks = Masks(await call.frames(), call.redactor.text)
        await call.learn_cookies()
        try:
            async with asyncio.timeout(MASK_SECONDS - 5):
                await masks.put_on(tab.main)
                shot = await capture(tab)
        except TimeoutError:
            raise TimedOut(
                "The tab did not paint.", remedy=remedies.tool("browser_get_state", to="read it")
            ) from None
        finally:
            held = await masks.take_off()
        if held:
            return shot, masks.count
    raise NotReady("The page kept changing under the masks. Wait, then try again.")


async def _shoot(tab: Tab, full_page: bool) -> Shot:
    metrics = await tab.ask(tab.session, "Page.getLayoutMetrics", {})
    view, content = metrics["cssVisualViewport"], metrics["cssContentSize"]
    left, top = view["pageX"], view["pageY"]
    width, height = view["clientWidth"], view["clientHeight"]
    if full_page:
        left, width = 0, min(content["width"], 2 * MAX_SIDE)
        height = min(content["height"], MAX_FULL_PAGE_REACH)
        top = min(top, content["height"] - height)
    scale = min(1, MAX_SIDE / width, (MAX_FULL_PAGE_HEIGHT if full_page else MAX_SIDE) / height)
    # The clip is measured after the page's zoom, and Chrome multiplies by the screen's density.
    zoom, density = view.get("zoom", 1), await tab.main.run("pixelDensity")
    box = {"x": left, "y": top, "width": width, "height": height}
    request: dict[str, Any] = {
        "clip": {name: side * zoom for name, side in box.items()} | {"scale": scale / density},
        "captureBeyondViewport": full_page,
    }
    data = (await tab.ask(tab.session, "Page.captureScreenshot", request))["data"]
    size = struct.unpack(">II", base64.b64decode(data[:32])[16:24])  # from the PNG's header
    kind = "png" if len(data) <= MAX_PNG_CHARS else "jpeg"
    if kind == "jpeg":
        request |= {"format": "jpeg", "quality": 75}
        data = (await tab.ask(tab.session, "Page.captureScreenshot", request))["data"]
    image = Image(base64=data, mime_type=f"image/{kind}", width=size[0], height=size[1])
    return Shot(image, round(scale, 4), round(top), round(top + height), round(content["height"]))
