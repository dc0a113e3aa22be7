"""Brings a target into sight: through the menu, tab or section that hides it, or page by page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from otus.errors import ValueMismatch
from otus.planners.english.grounding import PAGER_HINTS, Match, Want, locate, pressable
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.scene import PATIENCE_SECONDS, Scene
from otus.planners.english.scoring import SURE, name_score
from otus.planners.english.targets import changed

MAX_OPENINGS = 40  # tabs, sections, menus and pages opened in search of one target

_OPENER_HINTS = frozenset(
    "more menu toggle toggler expand expander expandable caret chevron arrow dropdown select "
    "accordion collapse collapsible ellipsis kebab".split()
)


async def reach(scene: Scene, target: Target, want: Want, *, seek: bool = False) -> Sequence[Node]:
    """The target's nodes, in sight."""
    opened: set[tuple[str, int]] = set()
    pages: set[str] = set()
    asked = target
    for _ in range(MAX_OPENINGS):
        match, opener = await _look(scene, target, want, opened, seek)
        if opener:
            opened.add(opener.identity)
            await _open(scene, opener)
        elif match or not (seek or match.counted) or not await _turn_page(scene, pages):
            break
        elif match.counted and (ordinal := _ordinal_of(target)) > 0:
            target = _with_ordinal(target, ordinal - match.counted)
    return match.settled(asked, scene.page)


async def uncover(scene: Scene, node: Node) -> Node:
    """This very node, in sight."""
    page = await scene.look()
    node = page.again(node) or node
    if not node.is_visible and (opener := next(_openers(node, page), None)):
        await _open(scene, opener)
    return (await scene.look()).again(node) or node


async def _look(
    scene: Scene, target: Target, want: Want, opened: set[tuple[str, int]], seek: bool
) -> tuple[Match, Node | None]:
    def read(page: Page) -> tuple[Match, Node | None] | None:
        match = locate(target, page, want)
        if match.score >= SURE:
            return match, None
        hidden = locate(target, page, want, page.nodes) if _is_named(target) else Match()
        if hidden.score > match.score + 0.012 and not hidden.nodes[0].is_visible:
            if hidden.is_tie and not seek:
                return hidden, None
            if ways := [it for it in _openers(hidden.nodes[0], page) if it.identity not in opened]:
                return match, ways[0]
        if seek and not match and not match.counted:
            opened.update(it.identity for it in page.visible if it.has("selected"))
            closed = (it for it in page.visible if _is_closed(it) and it.identity not in opened)
            if (way := next(closed, None)) or next_page(page):
                return match, way
        return (match, None) if match or match.counted else None

    def is_sure(found: tuple[Match, Node | None] | None) -> bool:
        return found is not None and (found[0].is_sure or (found[1] is not None and not seek))

    patience = 1 if scene.step.optional else PATIENCE_SECONDS
    return await scene.watch(read, is_sure, patience) or (Match(), None)


def _is_named(target: Target) -> bool:
    return all(it.ordinal is None and it.count is None for it in target.readings) and any(
        it.label for it in (target, *target.readings)
    )


def _is_closed(node: Node) -> bool:
    is_other_tab = node.role == "tab" and not node.has("selected")
    is_section = node.is_disclosure and node.has("collapsed") and not node.has("popup")
    return (is_other_tab or is_section) and not node.has("disabled") and not node.is_field


def _openers(hidden: Node, page: Page) -> Iterator[Node]:
    """The controls that would show this node. Only such as plainly do nothing but open."""
    part = [node for node in hidden.lineage() if not node.is_visible][-1]
    for node in page.visible:
        shown = page.controlled_by(node) if node.controls and node.tag != "label" else None
        if shown and shown.holds(hidden) and not shown.is_visible and node.is_clickable:
            yield node
    if not part.parent:
        return
    before = [it for it in part.parent.children if it.index < part.index and it.is_visible][-2:]
    nearby = [node for sibling in reversed(before) for node in sibling.subtree() if node.is_visible]
    yield from (
        it for it in nearby if it.has("collapsed") or (it.has("popup") and not it.has("expanded"))
    )
    if part.parent.role == "treeitem" or part.parent.has("collapsed"):
        yield from (it for it in nearby if it.hint_words & _OPENER_HINTS)
        yield part.parent
    is_list = any(
        it.tag in ("ul", "ol") or it.role in ("menu", "listbox") for it in part.subtree()[:3]
    )
    yield from (
        it
        for it in nearby
        if it.hint_words & _OPENER_HINTS and (it.is_clickable or it.is_icon or is_list)
    )
    yield from (it for it in nearby if it.role == "heading" and it.is_clickable)
    if is_list and before:
        is_branch = part.parent.tag == "li" or part.role == "menu"
        yield from (
            it for it in before[-1:] if is_branch and name_score("menu", it) < SURE and not it.href
        )
        yield from (
            it for it in nearby if name_score("menu", it) >= SURE or name_score("more", it) >= SURE
        )
        yield from (it for it in before[-1:] if part.parent.tag == "li" and it.href)


async def _open(scene: Scene, opener: Node) -> None:
    """A branch of a menu often opens under the pointer, and a click on it would go somewhere."""
    is_branch = (
        opener.role.startswith("menuitem")
        or opener.href
        or (
            opener.parent and opener.parent.tag == "li" and opener.text and not opener.is_disclosure
        )
    )
    if is_branch:
        before = scene.page
        await scene.act("hover", opener)
        if await scene.shows_more_than(before, 0.6) or opener.href:
            return
    before = scene.page
    if opener.role == "treeitem":
        await scene.act("press_key", opener, key="ArrowRight")
    else:
        await scene.act("click", opener)
    await scene.shows_more_than(before)


async def toggle(scene: Scene, node: Node, *, opening: bool) -> None:
    """Open or shut a section, a menu or a branch of a tree, by its own handle if it has one."""
    row = node.record
    parts = (
        [it for it in row.children if it.tag in ("ul", "ol")]
        if row and not node.is_disclosure
        else []
    )
    if parts and parts[0].is_visible == opening:
        return
    handles = (
        [it for it in row.children if it.hint_words & _OPENER_HINTS and it.is_visible]
        if row and parts
        else []
    )
    before = scene.page
    if opening:
        await _open(scene, next(iter(handles), node))
    elif node.role == "treeitem":
        await scene.act("press_key", node, key="ArrowLeft")
    else:
        await scene.act("click", next(iter(handles), node))
    now = (await scene.look()).again(node)
    is_inert = opening and not node.is_clickable and not scene.page.new_since(before)
    if is_inert or (now and now.has("collapsed" if opening else "expanded")):
        raise ValueMismatch(f"{node.describe()} did not {'open' if opening else 'close'}.")


def next_page(page: Page) -> Node | None:
    """The pager's Next, which differs from a wizard's by the page numbers or its name."""
    match = locate(Target(label="next"), page, pressable)
    for node in match.nodes:
        around = list(node.lineage())[:4]
        is_pager = "page" in node.label.lower() or any(
            it.hint_words & PAGER_HINTS or "pagina" in it.name.lower() for it in around
        )
        is_pager = is_pager or (node.role == "link" and not node.form)
        if is_pager and not any(
            it.has("disabled") or "disabled" in it.hint_words for it in around[:2]
        ):
            return node
    return None


async def _turn_page(scene: Scene, seen: set[str]) -> bool:
    before = scene.page
    text = " ".join(node.own_text for node in before.visible)
    onward = next_page(before)
    if text in seen or onward is None:
        return False
    seen.add(text)
    await scene.act("click", onward)
    return await scene.shows_more_than(before, PATIENCE_SECONDS)


def _ordinal_of(target: Target) -> int:
    return next((it.ordinal for it in (target, *target.readings) if it.ordinal), 0)


def _with_ordinal(target: Target, ordinal: int) -> Target:
    first, *others = (it for it in (target, *target.readings) if it.ordinal)
    return changed(first.model_copy(update={"readings": tuple(others)}), ordinal=ordinal)
