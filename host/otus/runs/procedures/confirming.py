"""Going on through the question that a page may ask before it does what was said."""

from __future__ import annotations

from collections.abc import Sequence

from otus.errors import NeedsModel
from otus.planners.declining import declined
from otus.policy.commit_words import normalise, phrases
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.looking import Found, click, give, joined, parts, until
from otus.steps.action import ENTERING, Action
from otus.steps.step import Values
from otus.steps.target import Target, quote
from otus.text.names import has_words

MAX_QUESTIONS = 3
APPEARING_SECONDS = 0.3

_NEGATIONS = ("no", "not", "don't", "never", "undo", "keep", "all", "another", "more")


async def click_and_confirm(
    performer: Performer, control: Found, names: Sequence[Target], answer: str = ""
) -> StepResult:
    """`answer` is for a prompt. The goal's next step may be its own answer, or fill in a form."""
    before = await parts(performer, "confirmers")
    results = [await click(performer, control)]
    if answer or not _is_answered_next(performer):
        for _ in range(MAX_QUESTIONS):
            now = await _state(performer, before, control)
            if not (result := await _answer(performer, control, names, now, answer)):
                break
            results.append(result)
            before = [*before, *now[2]]
        only_opened = control.expanded is False and not results[1:] and not answer
        if only_opened and _changes_something(control, names):
            raise _stopped(f"for more after {control.name}")
    return joined(*results)


def _is_answered_next(performer: Performer) -> bool:
    answers = {*ENTERING, Action.HANDLE_DIALOG, Action.CLOSE}
    for step in performer.later[0].family() if performer.later else ():
        says_yes_or_no = step.target and any(
            phrases(kind).starts(normalise(step.target.name)) for kind in ("assents", "dismissals")
        )
        if step.do in answers or says_yes_or_no or (step.target and step.target.landmark):
            return True
    return False


async def _state(
    performer: Performer, before: Sequence[Found], control: Found
) -> tuple[str, str, list[Found]]:
    """The kind and the message of the browser's dialog, or else the buttons that are new."""

    async def probe() -> tuple[str, str, list[Found]] | None:
        activity = (await performer.call("browser_activity", {})).data
        if activity["dialog"]:
            return activity["dialog"], activity["message"], []
        new = [it for it in await parts(performer, "confirmers") if _is_new(it, before, control)]
        return ("", "", new) if new else None

    return await until(performer, probe, APPEARING_SECONDS) or ("", "", [])


def _is_new(button: Found, before: Sequence[Found], control: Found) -> bool:
    """A list that is drawn again has new elements, but no new buttons."""
    if button.in_record and not button.layer:
        return False
    if control.expanded is False:  # it opened a panel, whose button may have the same name
        return all(it.ref != button.ref for it in before)
    marks = (button.name, button.layer, button.sends, button.has_text_fields)
    return not any(
        it.ref == button.ref
        or (not it.in_record and marks == (it.name, it.layer, it.sends, it.has_text_fields))
        for it in before
    )


async def _answer(
    performer: Performer,
    control: Found,
    names: Sequence[Target],
    state: tuple[str, str, list[Found]],
    answer: str,
) -> StepResult | None:
    dialog, message, new = state
    if dialog == "prompt" and not answer:
        raise _stopped(message)
    if dialog:
        values = Values(accept=True, prompt_text=answer or None)
        result = await give(performer, Action.HANDLE_DIALOG, None, values)
        notes = (f"The page said {quote(message)}.",) if dialog == "alert" else ()
        return StepResult(text=result.text, notes=notes)
    if answer:
        return None
    may_back_out = any(it.layer or _backs_out(it) for it in new)
    offers = [it for it in new if (it.sends or may_back_out) and not _backs_out(it)]
    same = [it for it in offers if any(has_words(it.name, verb.name) for verb in names)]
    changes = _changes_something(control, names)
    assents = [it for it in offers if changes and _assents(it) and not it.has_text_fields]
    yes = [it for it in same or assents if not it.has_popup and it.expanded is None]
    yes = [it for it in yes if it.sends] or [it for it in yes if it.name == control.name] or yes
    # A page that only follows the deed may have a button for the same verb, but it asks nothing.
    is_asked = yes and (may_back_out or control.expanded is False or _asks(yes[0].question))
    is_ready = len({it.name for it in yes}) == 1 and not yes[0].awaits_text and not yes[0].disabled
    if is_asked and is_ready:
        return await click(performer, yes[0])
    yes = [it for it in yes if is_asked or control.is_link or not it.has_text_fields]
    if asking := yes or [
        it for it in offers if changes and (it.layer == "dialog" or (it.sends and may_back_out))
    ]:
        raise _stopped(asking[0].question or asking[0].name)
    return None


def _asks(text: str) -> bool:
    return any(mark in text for mark in "?？؟") or phrases("warnings").within(normalise(text))


def _backs_out(button: Found) -> bool:
    is_negated = any(has_words(button.name, word) for word in _NEGATIONS)
    return is_negated or (
        phrases("dismissals").starts(normalise(button.name)) and len(button.name.split()) == 1
    )


def _assents(button: Found) -> bool:
    return phrases("assents").starts(normalise(button.name)) or has_words(button.name, "confirm")


def _changes_something(control: Found, names: Sequence[Target]) -> bool:
    """Whether the verb states an outcome, as "archive" does, or only opens, as "edit" does."""
    said = [normalise(it) for it in (control.name, names[0].name)]
    kinds = ("destroys", "spends", "verbs", "light_verbs")
    return any(phrases(kind).starts(words) for kind in kinds for words in said)


def _stopped(question: str) -> NeedsModel:
    return declined(f"stopped before the end, where the page asks {quote(question[:200])}")
