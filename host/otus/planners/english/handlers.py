"""What each verb of a plan does on the live page."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from otus.errors import Denied, TimedOut, ValueMismatch
from otus.planners.english import (
    adding,
    choosing,
    dragging,
    facts,
    fields,
    forms,
    items,
    questions,
    searching,
    wishes,
)
from otus.planners.english.grounding import (
    Match,
    anything,
    checkable,
    locate,
    not_found,
    pressable,
    typable,
)
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Answer, Step, Target, Verb
from otus.planners.english.pressing import press
from otus.planners.english.reveal import reach, toggle
from otus.planners.english.scene import Scene
from otus.planners.english.scoring import SURE, similarity
from otus.planners.english.targets import placed
from otus.policy.redaction import MASK

WAIT_SECONDS = 30.0  # for "wait for …"

Handler = Callable[[Scene, Step], Awaitable[Answer | str | None]]
HANDLERS: dict[Verb, Handler] = {}


def _handles(*verbs: Verb) -> Callable[[Handler], Handler]:
    def add(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(verbs, handler))
        return handler

    return add


def _target(step: Step) -> Target:
    return step.target or Target()


@_handles(Verb.GO, Verb.BACK, Verb.FORWARD, Verb.RELOAD)
async def _go(scene: Scene, step: Step) -> None:
    if step.verb is Verb.GO:
        await scene.call("navigate", url=step.value)
    else:
        await scene.call(
            {Verb.BACK: "go_back", Verb.FORWARD: "go_forward"}.get(step.verb, "refresh")
        )


@_handles(Verb.CLICK, Verb.OPEN)
async def _click(scene: Scene, step: Step) -> None:
    target = _target(step)
    if (verb := _sending_verb(target)) and step.verb is Verb.CLICK:
        # "Press login" may mean the form's button, whatever that says.
        def read(page: Page) -> Match:
            return locate(target, page, items.clickable, page.nodes) or forms.sender(verb, page)

        match = await scene.watch(read, lambda it: it.is_sure)
        if match and not locate(target, scene.page, items.clickable, scene.page.nodes):
            await press(scene, match.settled(target, scene.page)[0])
            return
    want = pressable if step.verb is Verb.CLICK else _openable
    for node in await reach(scene, target, want, seek=step.seek):
        is_item = step.verb is Verb.OPEN or (node.is_record and not node.own_text)
        node = items.entrance(node) if is_item else items.value_link(node)
        if step.verb is Verb.OPEN and node.has("expanded"):
            continue
        await press(scene, node)


def _openable(node: Node) -> float:
    is_deed = node.is_checkable or node.has("submits")  # "my cart" is not "Add to cart"
    return 0.8 if is_deed else max(pressable(node), 0.9 if node.record else 0)


def _sending_verb(target: Target) -> str | None:
    named = (
        verb
        for verb in ("submit", "login", "send", "search")
        if similarity(verb, target.label) >= SURE
    )
    return (
        next(named, None)
        if target.label.islower() and not target.quoted and not target.within
        else None
    )


@_handles(Verb.DOUBLE_CLICK, Verb.RIGHT_CLICK, Verb.HOVER, Verb.FOCUS)
async def _point(scene: Scene, step: Step) -> None:
    tool = "hover" if step.verb is Verb.HOVER else step.verb.value.replace("-", "_")

    def want(node: Node) -> float:
        return (
            (1 if node.is_field else 0.9 * node.is_control)
            if tool == "focus"
            else max(pressable(node), 0.9)
        )

    for node in await reach(scene, _target(step), want, seek=step.seek):
        await scene.act(tool, node)


def _unnamed_field(page: Page) -> Match:
    """Where text goes when the goal names no field: the one in focus, or the only one."""
    boxes = [
        it
        for it in page.visible
        if it.is_text_field and not it.has("disabled") and not it.has("readonly")
    ]
    if page.focused in boxes and not page.focused.value:
        boxes = [page.focused]
    return Match(boxes, 0.9, len(boxes) > 1)


async def _fields(scene: Scene, target: Target | None, seek: bool = False) -> list[Node]:
    if target:
        return list(await reach(scene, target, typable, seek=seek))
    match = await scene.watch(_unnamed_field, lambda it: it.is_sure)
    return list(match.settled(Target(said="a text field"), scene.page))


@_handles(Verb.TYPE, Verb.CLEAR)
async def _type(scene: Scene, step: Step) -> None:
    for field in await _fields(scene, step.target, step.seek):
        await fields.assign(scene, field, step.value, literally=True)


@_handles(Verb.APPEND)
async def _append(scene: Scene, step: Step) -> None:
    for field in await _fields(scene, step.target):
        text = await scene.full_text(field)
        if MASK in text:
            raise Denied(f"{field.describe()} holds a secret, which Otus does not type again.")
        gap = " " if text[-1:].strip() and step.value[:1].isalnum() else ""
        await fields.assign(scene, field, text + gap + step.value, literally=True)


@_handles(Verb.WISH)
async def _wish(scene: Scene, step: Step) -> str:
    return await wishes.grant(scene, step.value)


@_handles(Verb.ASK)
async def _ask(scene: Scene, step: Step) -> Answer:
    return await questions.answer(scene, step.value)


@_handles(Verb.COPY)
async def _copy(scene: Scene, step: Step) -> None:
    text = (await facts.answer(scene, _target(step))).text
    if MASK in text:
        raise Denied(f"{_target(step).describe()} holds a secret, which Otus does not copy.")
    for field in await _fields(scene, step.other):
        await fields.assign(scene, field, text, literally=True)


def options_of(step: Step) -> list[Target]:
    return [step.other] if step.other else [fields.named(value) for value in step.values]


@_handles(Verb.CHOOSE, Verb.SET)
async def _choose(scene: Scene, step: Step) -> None:
    await choosing.choose(scene, options_of(step), step.target)


@_handles(Verb.TICK, Verb.UNTICK)
async def _tick(scene: Scene, step: Step) -> None:
    target, on = _target(step), step.verb is Verb.TICK
    # "Tick Eggs" may name the row, where the box has no label of its own.
    in_row = placed(Target(kind="checkbox", said=target.describe()), target)
    match = await scene.watch(
        lambda page: locate(target, page, checkable, page.nodes) or locate(in_row, page, checkable),
        lambda it: it.is_sure,
        patience=1 if step.optional else 5,
    )
    if match and not locate(target, scene.page, checkable, scene.page.nodes):
        boxes = [
            it
            for it in match.settled(target, scene.page)
            if it.record and (not it.has("labelled") or similarity("select", it.name))
        ]
    else:
        boxes = list(await reach(scene, target, checkable, seek=step.seek)) if match else []
    if not boxes:
        raise not_found(target, scene.page)
    for box in boxes:
        if len(boxes) == 1 or box.has("checked") != on:
            await fields.tick(scene, box, on)


@_handles(Verb.PRESS)
async def _press(scene: Scene, step: Step) -> None:
    if step.target:
        await scene.act("press_key", (await scene.find(step.target, pressable))[0], key=step.value)
    else:
        await scene.call("press_key", key=step.value)


@_handles(Verb.EXPAND, Verb.COLLAPSE)
async def _expand(scene: Scene, step: Step) -> None:
    wanted = "expanded" if step.verb is Verb.EXPAND else "collapsed"

    def want(node: Node) -> float:
        return (
            1
            if node.is_disclosure
            else 0.9 * pressable(node)
            if node.is_clickable or node.record
            else 0
        )

    target = _target(step)
    match = await scene.match(target, want, patience=1)
    # Of several sections, those that have something to show.
    full = [it for it in match.nodes if (part := scene.page.controlled_by(it)) and part.text]
    for node in full if match.is_tie and len(full) == 1 else await reach(scene, target, want):
        if not node.has(wanted):
            await toggle(scene, node, opening=step.verb is Verb.EXPAND)


@_handles(Verb.CLOSE)
async def _close(scene: Scene, step: Step) -> None:
    await items.close(scene, step.target)


@_handles(Verb.ACT)
async def _act(scene: Scene, step: Step) -> None:
    sequel = scene.sequel
    # A next step that clicks or types may be the goal's own answer to what the page asks.
    is_whole = sequel is None or (
        sequel.verb is Verb.ACT and sequel.target is not None and sequel.value == step.value
    )
    await items.act_on(scene, step.value, step.target, is_whole)


@_handles(Verb.SCROLL)
async def _scroll(scene: Scene, step: Step) -> None:
    if not step.values:
        node = (await reach(scene, _target(step), anything, seek=True))[0]
        await (
            scene.call("scroll_to_text", text=node.text[:200])
            if node.text
            else scene.act("hover", node)
        )
        return
    box = None
    if step.target:
        node = (await scene.find(step.target, lambda it: 1 if it.has("scrolls") else 0.9))[0]
        box = next((it for it in (*node.subtree(), *node.lineage()) if it.has("scrolls")), node)
    direction = {"top": "up", "bottom": "down"}.get(step.value, step.value)
    arguments = {"direction": direction, "pages": 1 if direction == step.value else 100}
    await (scene.act("scroll", box, **arguments) if box else scene.call("scroll", **arguments))


@_handles(Verb.DRAG)
async def _drag(scene: Scene, step: Step) -> None:
    await dragging.drag(scene, step, _target(step))


@_handles(Verb.HIGHLIGHT)
async def _highlight(scene: Scene, step: Step) -> None:
    await dragging.highlight(scene, (await scene.find(_target(step), anything))[0])


@_handles(Verb.SEARCH)
async def _search(scene: Scene, step: Step) -> None:
    await searching.search(scene, step.value, step.target)


@_handles(Verb.UPLOAD)
async def _upload(scene: Scene, step: Step) -> None:
    def read(page: Page) -> Match:
        inputs = [node for node in page.nodes if node.type == "file"]
        if step.target is None:
            return Match(inputs, 1, len(inputs) > 1) or locate(
                Target(label="upload"), page, items.clickable
            )
        beside = placed(Target(kind="value"), step.target)
        return (
            locate(step.target, page, anything, inputs)
            or locate(beside, page, anything, inputs)
            or locate(step.target, page, items.clickable)
        )

    match = await scene.watch(read, lambda it: it.is_sure)
    field = match.settled(step.target or Target(said="a file field"), scene.page)[0]
    await scene.act("upload_file", field, path=step.value)


@_handles(Verb.DOWNLOAD)
async def _download(scene: Scene, step: Step) -> str:
    return await items.download(scene, step.target)


@_handles(Verb.WAIT, Verb.EXPECT)
async def _wait(scene: Scene, step: Step) -> None:
    if step.target is None:
        await (
            scene.call("wait", seconds=float(step.value))
            if step.values
            else scene.call("wait_for_network_idle")
        )
        return
    target, is_leaving = step.target, bool(step.values)

    def holds(page: Page) -> bool:
        return bool(locate(target, page, anything)) != is_leaving

    if step.verb is Verb.EXPECT:
        if not await scene.watch(holds):
            raise ValueMismatch(f"The page does not show {target.describe()}.")
    elif not await scene.watch(holds, patience=WAIT_SECONDS):
        state = "is still there" if is_leaving else "did not appear"
        raise TimedOut(f"{target.describe()} {state} after {WAIT_SECONDS:g} s.")


@_handles(Verb.FILL)
async def _fill(scene: Scene, step: Step) -> str:
    return f"{await forms.fill(scene, step.notes, scene.sequel)} placed"


@_handles(Verb.ADD)
async def _add(scene: Scene, step: Step) -> None:
    await adding.add(scene, _target(step), step.value)


@_handles(Verb.SUBMIT)
async def _submit(scene: Scene, step: Step) -> None:
    await forms.submit(scene, step.value, step.target)


@_handles(Verb.LOG_IN)
async def _log_in(scene: Scene, step: Step) -> None:
    await forms.log_in(scene, step.notes)


@_handles(Verb.FIND)
async def _find(scene: Scene, step: Step) -> None:
    def want(node: Node) -> float:
        is_passing_mention = node.is_in_prose or len(node.text.split()) > 8
        return 1 if node.record else 0 if is_passing_mention else 0.9

    await reach(scene, _target(step), want, seek=True)


@_handles(Verb.TELL)
async def _tell(scene: Scene, step: Step) -> Answer:
    return await facts.answer(scene, _target(step))
