"""Carries out one step on the live page. Each target is grounded when its turn comes."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from itertools import pairwise

from otus.agent.plain import (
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
from otus.agent.plain.grounding import (
    Match,
    anything,
    checkable,
    locate,
    not_found,
    pressable,
    typable,
)
from otus.agent.plain.page import Node, Page
from otus.agent.plain.pressing import press
from otus.agent.plain.reveal import reach, toggle
from otus.agent.plain.scene import QUIET_SECONDS, Scene
from otus.agent.plain.scoring import POSSIBLE, SURE, similarity
from otus.agent.plain.targets import placed
from otus.agent.plan import Answer, Driver, Plan, Step, StepResult, Target, Verb
from otus.errors import Covered, Denied, Disabled, NotFound, StaleRef, TimedOut, ValueMismatch
from otus.policy.redaction import MASK

WAIT_SECONDS = 30.0  # for "wait for …"
_STALE_RETRIES = 2
_LIKELY = 0.8

Handler = Callable[[Scene, Step], Awaitable[Answer | str | None]]
_HANDLERS: dict[Verb, Handler] = {}


async def perform(step: Step, plan: Plan, driver: Driver) -> StepResult:
    scene = Scene(driver, plan, step)
    if step == next((it for it in plan.steps if it.verb is not Verb.GO), None):
        await _understand_the_rest(scene)
    try:
        texts, answers = await _carry_out(scene, step)
    except NotFound:
        if not step.optional or scene.has_acted:
            raise
        return StepResult(text=f"{step.describe()}: it was not there")
    answer = answers[0] if answers else None
    if answer and len(answers) > 1:
        answer = Answer(text="\n".join(it.text for it in answers), source=answer.source)
    return StepResult(text="; ".join(texts), answer=answer, notes=tuple(scene.notes))


async def _understand_the_rest(scene: Scene) -> None:
    """Nothing is done unless the first page explains every clause that the grammar could not."""
    for step in scene.plan.steps:
        if step.verb is Verb.WISH:
            await wishes.understand(scene, step.value)
        elif step.verb is Verb.ASK:
            await questions.understand(scene, step.value)


async def _carry_out(scene: Scene, step: Step) -> tuple[list[str], list[Answer]]:
    step = await _meant(scene, step)
    outcome = await _handle(scene, step)
    text = step.model_copy(update={"then": ()}).describe()
    texts = [f"{text}: {outcome}" if isinstance(outcome, str) else text]
    answers = [outcome] if isinstance(outcome, Answer) else []
    for sequel in step.then:
        more_texts, more_answers = await _carry_out(scene, sequel)
        texts += more_texts
        answers += more_answers
    return texts, answers


async def _handle(scene: Scene, step: Step) -> Answer | str | None:
    if await _answered_dialog(scene, step):
        return None
    for _ in range(_STALE_RETRIES):
        scene.has_acted = False
        try:
            return await _HANDLERS[step.verb](scene, step)
        except StaleRef:
            if scene.has_acted:  # starting over could do something twice
                raise
            await scene.changed(0.05)
        except (Covered, Disabled):
            if scene.has_acted or not _is_uninvited(scene) or not await items.clear_the_way(scene):
                raise
    return await _HANDLERS[step.verb](scene, step)


def _is_uninvited(scene: Scene) -> bool:
    """Whether a dialog cannot be the page's question about the step before."""
    earlier = (it for it, after in pairwise(scene.plan.steps) if after == scene.step)
    verbs = {it.verb for step in earlier for it in step.family()}
    return verbs <= {Verb.GO, Verb.TYPE, Verb.SEARCH, Verb.SCROLL, Verb.WAIT, Verb.LOG_IN}


async def _meant(scene: Scene, step: Step) -> Step:
    """The reading that the page bears out."""
    if not (step.readings or step.wish) or (await scene.look(despite_dialog=True)).dialog:
        return step

    def best(page: Page) -> tuple[float, Step] | None:
        scored = [(_likelihood(it, page), it) for it in (step, *step.readings)]
        found = next((it for it in scored if it[0] >= SURE), max(scored, key=lambda it: it[0]))
        is_lacking = not found[0] or _lacks_an_option(found[1], page)
        if step.wish and is_lacking and wishes.reading_of(step.wish, page):
            return POSSIBLE, Step(verb=Verb.WISH, values=(step.wish,))
        return found if found[0] else None

    patience = 3 if step.readings else QUIET_SECONDS  # the step itself waits for its target
    found = await scene.watch(best, lambda it: it and it[0] >= _LIKELY, patience)
    return found[1] if found else step


def _likelihood(step: Step, page: Page) -> float:
    if step.verb in (Verb.CHOOSE, Verb.SET):
        return choosing.way_to_choose(
            _options(step)[0], step.target, page
        ).match.score * _is_offered(step, page)
    if step.target is None:
        return 0.6
    if step.verb is Verb.TELL:
        return max((fact.score for fact in facts.facts_for(step.target, page)), default=0)
    want = {Verb.TYPE: typable, Verb.CLEAR: typable, Verb.TICK: checkable, Verb.UNTICK: checkable}
    if step.verb is Verb.COPY and step.other:
        return locate(step.other, page, typable).score
    return locate(step.target, page, want.get(step.verb, pressable), page.nodes).score


def _lacks_an_option(step: Step, page: Page) -> bool:
    options = _options(step) if step.verb is Verb.CHOOSE else []
    return not all(choosing.way_to_choose(it, step.target, page) for it in options)


def _is_offered(step: Step, page: Page) -> float:
    """Less, where the list is there and the option is not: "Tea, Milk" may be two options."""
    way = choosing.way_to_choose(_options(step)[0], step.target, page)
    if not way or not way.is_field or not (field := way.match.nodes[0]).options:
        return (
            0.8
            if way.is_field and way and not way.match.nodes[0].is_text_field and ", " in step.value
            else 1
        )
    return 1 if all(fields.best_options(it, field.options)[1] for it in _options(step)) else 0.6


async def _answered_dialog(scene: Scene, step: Step) -> bool:
    """The browser's own alert, confirm or prompt, where this step is the answer to it."""
    if step.verb not in (Verb.CLICK, Verb.ACT, Verb.CLOSE, Verb.TYPE):
        return False
    dialog = (await scene.look(despite_dialog=True)).dialog
    if not dialog:
        return False
    target = step.target or Target()
    said = (
        [step.value] if step.verb is Verb.ACT else [it.label for it in (target, *target.readings)]
    )
    words = {word.lower() for word in said}
    if step.verb is Verb.TYPE and dialog["type"] == "prompt":
        await scene.call("handle_dialog", accept=True, prompt_text=step.value)
    elif words & {"ok", "okay", "yes", "accept", "confirm", "agree", "allow"}:
        await scene.call("handle_dialog", accept=True)
    elif step.verb is Verb.CLOSE or words & {"cancel", "no", "decline", "reject", "deny"}:
        await scene.call("handle_dialog", accept=False)
    else:
        return False
    return True


def _handles(*verbs: Verb) -> Callable[[Handler], Handler]:
    def add(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(verbs, handler))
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


def _options(step: Step) -> list[Target]:
    return [step.other] if step.other else [fields.named(value) for value in step.values]


@_handles(Verb.CHOOSE, Verb.SET)
async def _choose(scene: Scene, step: Step) -> None:
    await choosing.choose(scene, _options(step), step.target)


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
        return 1 if node.record else 0.8 if is_passing_mention else 0.9

    await reach(scene, _target(step), want, seek=True)


@_handles(Verb.TELL)
async def _tell(scene: Scene, step: Step) -> Answer:
    return await facts.answer(scene, _target(step))
