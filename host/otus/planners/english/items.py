"""Things that are done to a row, card or dialog by one of its own controls."""

from __future__ import annotations

import re

from otus.errors import NeedsModel, NotFound, ValueMismatch
from otus.planners.english.context import belonging
from otus.planners.english.grounding import Match, anything, locate, not_found, pressable
from otus.planners.english.kinds import fit
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.pressing import press
from otus.planners.english.reveal import reach
from otus.planners.english.scene import Scene
from otus.planners.english.scoring import SURE, name_score, similarity
from otus.planners.english.targets import placed
from otus.planners.english.wording import stem, stems

_OPENING = ("open", "view", "details", "show", "read")
_CLOSING = (
    "close",
    "no thanks",
    "not now",
    "maybe later",
    "got it",
    "cancel",
    "skip",
    "reject all",
)
_CONFIRMING = ("confirm", "yes", "ok")
_JUST_ADD = Target(label="add", starts="add", ends="add")
_MARKS = re.compile(r"star|like|flag|pin|follow|bookmark|favou?rite|mute|mark as .*")


def clickable(node: Node) -> float:
    return pressable(node) if (node.is_clickable or node.is_icon) and not node.is_text_field else 0


def _opens_reply(node: Node) -> float:
    """ "Post reply" would send it before it is written."""
    return 0 if node.has("submits") or node.is_field else clickable(node)


def value_link(node: Node) -> Node:
    """For a label such as "Phone:", the one link that follows it. Any other node stands."""
    inner = [it for it in node.subtree() if it.is_control and it.text == node.text]
    if not node.is_clickable and len(inner) == 1:  # a header's button fills only part of its cell
        return inner[0]
    if node.is_clickable or not node.text.endswith(":") or not node.parent:
        return node
    links = [it for it in node.parent.subtree() if it.is_clickable and it.own_text]
    return links[0] if len(links) == 1 and links[0].index > node.index else node


def _starts_with(verb: str, control: Node) -> bool:
    """ "Read more" opens a thing, and "Add to reading list" does not."""
    return len(stems(control.label)) < 3 or stems(control.label)[0] == stem(verb)


def entrance(node: Node) -> Node:
    """What to click to open a thing that is named by its text."""
    if node.is_control or (node.is_clickable and not node.is_record):
        return node
    row = node.record
    if row is None:
        return node
    controls = [it for it in row.subtree() if it.is_visible and it.is_control and not it.is_field]
    for name in _OPENING:
        named = [it for it in controls if name_score(name, it) > 0.7 and _starts_with(name, it)]
        if len(named) == 1:
            return named[0]
    links = [it for it in controls if it.role == "link"]
    titles = [it for it in links if any(up.role == "heading" for up in it.lineage())]
    if titles or (links and (node is row or len({it.href for it in links}) == 1)):
        return (titles or links)[0]
    # The middle of a row may be one of its buttons, so its first text is the safer place.
    return next((it for it in node.subtree() if it.own_text and it.is_visible), node)


async def act_on(scene: Scene, verb: str, item: Target | None, is_last: bool) -> None:
    scene.mind(verb, "more", *_OPENING)
    control = Target(
        label=verb,
        said=f"a control to {verb}" + (f" {item.describe()}" if item else ""),
        readings=(_JUST_ADD,) if similarity("add to cart", verb) >= SURE else (),
    )
    if item is None and verb == "confirm":
        match = await scene.watch(lambda page: _confirmer(verb, page, page.visible))
        buttons = list(match.settled(control, scene.page))
    elif item is None:
        buttons = list(await reach(scene, control, _opens_reply if verb == "reply" else clickable))
    elif similarity("done", verb) >= SURE and (boxes := await _boxes_of(scene, control, item)):
        for box in boxes:
            await scene.act("click", box, checked=True)
        return
    else:
        buttons = await _controls_of(scene, control, item)
    for button in buttons:
        before = scene.page
        if _MARKS.fullmatch(verb) and _is_on(button):
            continue
        await press(scene, button)
        if is_last:
            await see_through(scene, verb, before)


async def _boxes_of(scene: Scene, control: Target, item: Target) -> list[Node]:
    """The boxes of a checklist's rows, which have no other control to say that they are done."""
    is_all = any(it.count == 0 and not it.label for it in (item, *item.readings))
    rows = Target(kind="item", count=0) if is_all else item
    match = await scene.match(rows, lambda node: 1 if node.record else 0)
    boxes = []
    found = dict.fromkeys(node.record for node in match.nodes if node.record)
    for row in () if match.is_tie and len(found) > 1 else found:
        own = [it for it in row.subtree() if it.is_checkable and not similarity("select", it.name)]
        if len(own) != 1 or locate(control, scene.page, clickable, row.subtree()):
            return []
        boxes += own
    return boxes


def _is_on(button: Node) -> bool:
    return button.has("checked") or bool(button.hint_words & {"active", "on", "starred", "liked"})


def _whole_name(verb: str, item: Target, page: Page) -> Match:
    """A control that names both, as "Delete account" and "Accept all cookies" do."""
    label = f"{verb} {item.said or item.label}".replace('"', "")
    wholesale = (Target(label=f"{verb} all"),) if "cookie" in label.lower() else ()
    return locate(Target(label=label, quoted=True, readings=wholesale), page, clickable)


async def _controls_of(scene: Scene, control: Target, item: Target) -> list[Node]:
    own = placed(control, item.model_copy(update={"loose": False}))

    def read(page: Page) -> Match:
        whole, within = (
            _whole_name(control.label, item, page),
            locate(own, page, clickable, page.nodes),
        )
        things = locate(item, page, anything).nodes
        is_listed = things and all(it.record and it.record.tag in ("tr", "li") for it in things)
        if is_listed and not item.loose and not any(it.record for it in within.nodes):
            within = Match()  # a control beside the list acts on something else
        return max(whole, within, key=lambda it: it.score) or Match(things, 0.5)

    match = await scene.watch(read, lambda it: it.score >= 0.75 and not it.is_tie)
    if match.score > 0.5:
        is_hidden = not any(node.is_visible for node in match.nodes)
        shown = locate(own, scene.page, clickable)
        if not is_hidden and shown.score >= match.score:
            match = shown
        return list(
            await reach(scene, own, clickable) if is_hidden else match.settled(control, scene.page)
        )
    if item.loose:
        return list(await reach(scene, control, clickable))
    # The row has no such control: it is in the row's menu, or on the thing's own page.
    things = await reach(scene, item, lambda node: 1 if node.record else 0.9, seek=scene.step.seek)
    before = scene.page
    if len(things) > 1 or not things[0].record:
        raise not_found(control, before)
    menus = [
        it
        for it in before.visible
        if it.is_clickable and (it.has("popup") or name_score("more", it) > 0.7)
    ]
    door = next(iter(belonging(things[0], menus)), None) or entrance(things[0])
    if not door.is_clickable:
        raise not_found(control, before)
    await scene.act("click", door)
    fresh = await scene.watch(
        lambda page: locate(control, page, clickable, page.new_since(before)),
        lambda it: it.score > 0.75,
    )
    return list(fresh.settled(control, scene.page))


async def see_through(scene: Scene, verb: str, before: Page) -> None:
    """The goal asked for the deed, so "Are you sure?" is answered, by way of the gate."""
    page = await scene.look(despite_dialog=True)
    if page.dialog:
        await scene.call("handle_dialog", accept=True)
        return
    fresh = page.new_since(before)
    dialog = next((it for it in fresh if "dialog" in it.role or it.has("modal")), None)
    if dialog and not any(it.is_field for it in dialog.subtree()):
        match = _confirmer(verb, page, [it for it in dialog.subtree() if it.is_visible])
        if match and not match.is_tie:
            await press(scene, match.nodes[0])
    elif dialog and verb not in ("edit", "preview", "share"):
        raise NeedsModel(f"To {verb}, the page asks for more than the goal says. Add those steps.")


def _confirmer(verb: str, page: Page, pool: list[Node]) -> Match:
    """The button that says yes: by its name, or as the one in a dialog that does not say no."""
    for name in (verb, *_CONFIRMING):
        if match := locate(Target(label=name), page, clickable, pool):
            return match
    buttons = [it for it in pool if it.role == "button" and it.form and "dialog" in it.form.role]
    others = [it for it in buttons if stems(it.label)[:1] == ["yes"]] or [
        it for it in buttons if not any(name_score(name, it) for name in (*_CLOSING, "no", "keep"))
    ]
    return Match(others, SURE) if len(others) == 1 < len(buttons) else Match()


def dialog_of(target: Target | None, page: Page) -> Match:
    match = locate(target or Target(kind="dialog"), page, anything)
    boxes = [
        next((up for up in node.lineage() if fit("dialog", up) == 2), None)
        or next((up for up in node.lineage() if fit("dialog", up) and _closer(up, page)), node)
        for node in match.nodes
    ]
    boxes = list(dict.fromkeys(boxes))
    if len(boxes) > 1:
        boxes = [box for box in boxes if _closer(box, page)] or boxes
    if not boxes and target and any(it.kind == "dialog" and it.label for it in target.readings):
        # "The cookie banner" need not be called so.
        label = next(it.label for it in target.readings if it.kind == "dialog")
        shown = locate(Target(kind="dialog", count=0), page, anything).nodes
        boxes = [it for it in shown if similarity(label, f"{it.text} {it.hints}")]
    return Match(boxes, match.score or 0.7, len(boxes) > 1 and match.is_tie)


def _closer(box: Node, page: Page) -> Node | None:
    inside = [node for node in box.subtree() if node.is_visible]
    for name in _CLOSING:
        match = locate(Target(label=name), page, clickable, inside)
        if match and (name == "close" or match.score >= SURE):
            return match.nodes[0]
    buttons = [node for node in inside if node.role == "button"]
    return buttons[0] if len(buttons) == 1 and name_score("ok", buttons[0]) >= SURE else None


async def close(scene: Scene, target: Target | None) -> None:
    scene.mind(*_CLOSING)
    said = target or Target(said="a dialog")
    button = Target(label="close")

    def read(page: Page) -> Match:
        return dialog_of(target, page) or (Match() if target else locate(button, page, clickable))

    match = await scene.watch(read, lambda it: it.is_sure, 1 if scene.step.optional else 5)
    for box in match.settled(said, scene.page):
        if box.is_disclosure or (box.is_control and name_score("close", box)):
            if not box.has("collapsed"):
                await scene.act("click", box)
            continue
        if closer := _closer(box, scene.page) or (box.record and _closer(box.record, scene.page)):
            await scene.act("click", closer)
            if box.record and not fit("dialog", box):
                box = closer  # a closed ticket keeps its row, and loses its Close
        elif box.has("popup") or box.role == "heading":
            await scene.act("click", box)
            continue
        elif fit("dialog", box) or fit("menu", box) == 2:
            await scene.call("press_key", key="Escape")
        else:
            raise NotFound(f"{box.describe()} has no control that closes it.")

        def is_gone(page: Page, box: Node = box) -> bool:
            now = page.again(box)
            return not now or not now.is_visible or (box.is_control and now.label != box.label)

        if not await scene.watch(is_gone, patience=2):
            raise ValueMismatch(f"{said.describe()} is still open.")


async def clear_the_way(scene: Scene) -> bool:
    """Close the one pop-up that is in the way, if it has a control that only closes it."""
    await scene.changed(0)
    page = await scene.look()
    match = dialog_of(None, page)
    closer = _closer(match.nodes[0], page) if match and not match.is_tie else None
    if closer is None or name_score("ok", closer) >= SURE:
        return False
    await scene.act("click", closer)
    scene.notes.append(f"Closed “{match.nodes[0].text[:80]}”, which was in the way.")
    return True


def _downloader(target: Target | None, page: Page) -> Match:
    word = Target(label="download")
    if target is None:
        files = [node for node in page.visible if node.has("download")]
        return locate(word, page, clickable) or Match(files, 0.8, len(files) > 1)
    ways = [
        _whole_name("download", target, page),
        _whole_name("export", target, page),
        locate(target, page, clickable),
        locate(placed(word, target), page, clickable),
    ]
    own = ways[2]
    if own and not own.nodes[0].has("download") and ways[3] and not target.loose:
        ways.remove(own)  # the name leads to the thing's page, and the button beside it to its file
    return max(ways, key=lambda it: it.score)


async def download(scene: Scene, target: Target | None) -> str:
    scene.mind("download", "export")
    said = target or Target(said="a download")
    match = await scene.watch(
        lambda page: _downloader(target, page), lambda it: it.score > 0.7 and not it.is_tie
    )
    nodes = (
        match.settled(said, scene.page)
        if match or not target
        else await reach(scene, target, clickable)
    )
    paths: list[str] = []
    for node in nodes:
        arrived = (await scene.act("click", node)).data.get("downloads")
        if not arrived:
            raise NotFound(f"{node.describe()} was clicked, but no download came of it.")
        paths += arrived
    return ", ".join(paths)
