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
from otus.text.names import has_words, same_name

MAX_QUESTIONS = 3
APPEARING_SECONDS = 0.3

_NEGATIONS = ("not", "don't", "never", "undo", "all", "another", "more")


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
    button = None if answer else _way_on(control, names, new)
    return await click(performer, button) if button else None


def _way_on(control: Found, names: Sequence[Target], new: Sequence[Found]) -> Found | None:
    """The button that says yes. Raises if the page asks, and no one button answers it."""
    may_cancel = any(_cancels(it) for it in new)
    offers = [it for it in new if not (_cancels(it) or _is_negated(it) or it.has_popup)]
    offers = [it for it in offers if it.expanded is None and not _is_counted(it)]
    changes = _changes_something(control, names)
    same = [it for it in offers if _repeats(it, control, names)]
    yes = same or [it for it in offers if changes and _assents(it) and not it.has_text_fields]
    yes = [it for it in yes if it.sends] or [it for it in yes if it.name == control.name] or yes

    def is_asked(button: Found) -> bool:
        """A page that only follows the deed may have a button for the same verb."""
        is_opened = button.layer == "dialog" or control.expanded is False
        return is_opened or _asks(button.question) or (may_cancel and button.role == "button")

    if len({it.name for it in yes}) == 1 and is_asked(first := yes[0]):
        if not first.awaits_text and not first.disabled:
            return first
        raise _stopped(first.question)
    unsent = [
        it for it in yes if it.role == "button" and (control.is_link or not it.has_text_fields)
    ]
    others = [it for it in offers if it.layer == "dialog" or (it.role == "button" and may_cancel)]
    if asking := unsent or (changes and others):
        raise _stopped(asking[0].question or asking[0].name)
    return None


def _repeats(button: Found, control: Found, names: Sequence[Target]) -> bool:
    """As "Delete for good" and "Yes, delete" repeat "delete". "Empty trash" does not."""
    said = [control.name, *(it.name for it in names)]
    if button.layer == "dialog" or _assents(button):
        return any(has_words(button.name, it) for it in said[:2]) or any(
            same_name(button.name, it) for it in said
        )
    return any(f"{normalise(button.name)} ".startswith(f"{normalise(it)} ") for it in said[:2])


def _is_counted(button: Found) -> bool:
    return button.role == "link" and any(map(str.isdigit, button.name))


def _asks(text: str) -> bool:
    return any(mark in text for mark in "?？؟") or phrases("warnings").within(normalise(text))


def _cancels(button: Found) -> bool:
    words = normalise(button.name)
    return phrases("dismissals").equals(words) or words.startswith(("no ", "keep ", "don t "))


def _is_negated(button: Found) -> bool:
    return any(has_words(button.name, word) for word in _NEGATIONS)


def _assents(button: Found) -> bool:
    return phrases("assents").starts(normalise(button.name)) or has_words(button.name, "confirm")


def _changes_something(control: Found, names: Sequence[Target]) -> bool:
    """Whether the verb states an outcome, as "archive" does, or only opens, as "edit" does."""
    said = [normalise(it) for it in (control.name, names[0].name)]
    kinds = ("destroys", "spends", "verbs", "light_verbs")
    return any(phrases(kind).starts(words) for kind in kinds for words in said)


def _stopped(question: str) -> NeedsModel:
    return declined(f"stopped before the end, where the page asks {quote(question[:200])}")
