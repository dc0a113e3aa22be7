"""Carries out one step on the live page. Each target is grounded when its turn comes."""

from __future__ import annotations

from itertools import pairwise

from otus.errors import Covered, Disabled, NotFound, StaleRef
from otus.planners.english import items, questions, wishes
from otus.planners.english.handlers import HANDLERS
from otus.planners.english.meaning import meant
from otus.planners.english.plan import Answer, Driver, Plan, Step, StepResult, Target, Verb
from otus.planners.english.scene import Scene

_STALE_RETRIES = 2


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
    step = await meant(scene, step)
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
            return await HANDLERS[step.verb](scene, step)
        except StaleRef:
            if scene.has_acted:  # starting over could do something twice
                raise
            await scene.changed(0.05)
        except (Covered, Disabled):
            if scene.has_acted or not _is_uninvited(scene) or not await items.clear_the_way(scene):
                raise
    return await HANDLERS[step.verb](scene, step)


def _is_uninvited(scene: Scene) -> bool:
    """Whether a dialog cannot be the page's question about the step before."""
    earlier = (it for it, after in pairwise(scene.plan.steps) if after == scene.step)
    verbs = {it.verb for step in earlier for it in step.family()}
    return verbs <= {Verb.GO, Verb.TYPE, Verb.SEARCH, Verb.SCROLL, Verb.WAIT, Verb.LOG_IN}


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
