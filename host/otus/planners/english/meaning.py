"""Which of a step's readings the page bears out."""

from __future__ import annotations

import re

from otus.planners.english import choosing, facts, fields, questions, wishes
from otus.planners.english.grounding import Want, anything, checkable, locate, pressable, typable
from otus.planners.english.handlers import options_of
from otus.planners.english.lexicon import TELL
from otus.planners.english.page import Page
from otus.planners.english.plan import Step, Target, Verb
from otus.planners.english.scene import QUIET_SECONDS, Scene
from otus.planners.english.scoring import POSSIBLE, SURE

_LIKELY = 0.8
_WEAK = 0.7  # a name in part, or on something that is no control
_WANTS: dict[Verb, Want] = {
    **dict.fromkeys((Verb.TYPE, Verb.CLEAR, Verb.SEARCH), typable),
    **dict.fromkeys((Verb.TICK, Verb.UNTICK), checkable),
}
_ASKING = re.compile(rf"(?!show){TELL}|wh|how", re.I)  # such a clause must give no input


async def meant(scene: Scene, step: Step) -> Step:
    """The reading that the page bears out."""
    if not (step.readings or step.wish) or (await scene.look(despite_dialog=True)).dialog:
        return step

    def best(page: Page) -> tuple[float, Step] | None:
        scored = [(_likelihood(it, page), it) for it in (step, *step.readings)]
        found = next((it for it in scored if it[0] >= SURE), max(scored, key=lambda it: it[0]))
        is_weak = found[0] < _WEAK and found[1].verb is not Verb.TELL
        is_lacking = not found[0] or is_weak or _lacks_an_option(found[1], page)
        if step.wish and is_lacking and (loose := _loosely(step, page)):
            return POSSIBLE, loose
        return found if found[0] else None

    patience = 3 if step.readings else QUIET_SECONDS  # the step itself waits for its target
    found = await scene.watch(best, lambda it: it and it[0] >= _LIKELY, patience)
    return found[1] if found else step


def _loosely(step: Step, page: Page) -> Step | None:
    if not _ASKING.match(step.wish) and wishes.reading_of(step.wish, page):
        return Step(verb=Verb.WISH, values=(step.wish,))
    if step.verb is Verb.TELL and questions.answers_to(step.wish, page):
        return Step(verb=Verb.ASK, values=(step.wish,))
    return None


def _likelihood(step: Step, page: Page) -> float:
    if step.verb in (Verb.CHOOSE, Verb.SET):
        return choosing.way_to_choose(
            options_of(step)[0], step.target, page
        ).match.score * _is_offered(step, page)
    if step.target is None or step.verb is Verb.ADD:
        return 0.6
    if step.verb is Verb.ACT and not step.target.loose:
        control = locate(Target(label=step.value), page, pressable, page.nodes)
        return min(control.score, locate(step.target, page, anything).score)
    if step.verb is Verb.TELL:
        return max((fact.score for fact in facts.facts_for(step.target, page)), default=0)
    if step.verb is Verb.COPY and step.other:
        return locate(step.other, page, typable).score
    return locate(step.target, page, _WANTS.get(step.verb, pressable), page.nodes).score


def _lacks_an_option(step: Step, page: Page) -> bool:
    options = options_of(step) if step.verb is Verb.CHOOSE else []
    return not all(choosing.way_to_choose(it, step.target, page) for it in options)


def _is_offered(step: Step, page: Page) -> float:
    """Less, where the list is there and the option is not: "Tea, Milk" may be two options."""
    way = choosing.way_to_choose(options_of(step)[0], step.target, page)
    if not way or not way.is_field or not (field := way.match.nodes[0]).options:
        return (
            0.8
            if way.is_field and way and not way.match.nodes[0].is_text_field and ", " in step.value
            else 1
        )
    return 1 if all(fields.best_options(it, field.options)[1] for it in options_of(step)) else 0.6
