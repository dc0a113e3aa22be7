"""A click that is held to have done something."""

from __future__ import annotations

from otus.errors import NotFound, ValueMismatch
from otus.planners.english.page import Node
from otus.planners.english.scene import Scene


async def press(scene: Scene, node: Node) -> None:
    """Fails where the browser refuses to send the form, or where mere text took no notice."""
    before = scene.page
    reply = await scene.act("click", node)
    scene.notes += [f"Downloaded {path}." for path in reply.data.get("downloads", ())]
    if node.has("blocked") and not reply.data.get("navigated"):
        page = await scene.look(despite_dialog=True)
        field = page.focused
        if field and field.has("invalid") and page.again(node):
            raise ValueMismatch(f"The form was not sent: {field.describe()} is empty or not valid.")
    is_text = node.text and not node.is_clickable and not node.colour
    had_effect = any(reply.data.get(it) for it in ("changes", "navigated", "downloads"))
    if is_text and not had_effect and not await scene.shows_more_than(before):
        raise NotFound(f"{node.describe()} is only text: it was clicked, and nothing happened.")
