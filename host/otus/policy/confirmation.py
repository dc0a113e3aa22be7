"""Whether an input only confirms the deed that the owner has just approved."""

from __future__ import annotations

import re
from collections.abc import Mapping

from otus.policy.commit_words import normalise, phrases
from otus.policy.intent import ControlFacts, Deed, Intent
from otus.policy.risk import leads_to_page

MAX_QUESTION_CHARACTERS = 290  # only so much of a dialog is known, and the rest may name anything
_QUOTED = re.compile(r'["“„«「‘]([^"”“»」’]+)["”“»」’]')
_MARKED = re.compile(r"\S*(?:\d|\w[@._]\w)\S*")  # a number, an address or a file's name
_CAPITALISED = re.compile(r"(?<=[\w,] )[^\W\d_]+")
_SENTENCE = re.compile(r"[^.?!？]*[.?!？]")
# A title has no full stop, so the question after it seems to start in mid-sentence.
_OPENERS = frozenset({"Are", "Do", "This", "You"})
_FURTHER = frozenset({"all", "also", "every", "everything", "other", "others", "too"})


def confirms(first: Intent, second: Intent, revealed: Mapping[str, str]) -> bool:
    """`first` was approved and sent nothing. `revealed` has the lines that it made appear."""
    if first.control is None or first.origin != second.origin or first.element == second.element:
        return False
    if second.deed is Deed.ACCEPT_DIALOG:
        return not second.values and _asks_the_same(first, first.control, second.detail)
    control = second.control
    if control is None or second.deed is not Deed.ACTIVATE:
        return False
    if control.dialog_text and control.dialog_text not in first.around.dialogs:
        question = control.dialog_text
    elif second.around.in_row:
        return False
    elif leads_to_page(first.control) and _document(first) != _document(second):
        question = second.around.records
        if not (_asks(question) or phrases("assents").starts(normalise(control.name))):
            return False
    else:
        return _is_asked_once_more(first, first.control, second, revealed)
    return _is_yes(control.name, first.control, question) and _asks_the_same(
        first, first.control, question
    )


def _is_asked_once_more(
    first: Intent, opener: ControlFacts, second: Intent, revealed: Mapping[str, str]
) -> bool:
    """By a panel that is no dialog, under the same button's name."""
    name = second.control.name if second.control else ""
    if normalise(name) != normalise(opener.name):
        return False
    texts = (line.partition('"')[2].rpartition('"')[0] for line in revealed.values())
    about_deed = (text for text in texts if _asks(text) or _gravity(text))
    is_opened = second.element in revealed or (opener.has_popup and bool(revealed))
    return is_opened and not _marked_beyond(first, " ".join(about_deed))


def _document(intent: Intent) -> str:
    return intent.element.rpartition("/")[0]


def _asks(text: str) -> bool:
    return any(mark in text for mark in "?？؟")


def _gravity(text: str) -> set[str]:
    return {kind for kind in ("destroys", "spends") if phrases(kind).within(normalise(text))}


def _is_yes(answer: str, first: ControlFacts, question: str) -> bool:
    """As "OK", "Yes, delete" and "Delete file" are after "Delete"."""
    words = set(" ".join(phrases("assents").split(normalise(answer))).split())
    asked = set(normalise(first.name).split())
    offered = set(normalise(" ".join(_SENTENCE.findall(question))).split())
    is_same_deed = not words or bool(words & asked)
    return bool(answer) and is_same_deed and words <= asked | offered and not words & _FURTHER


def _asks_the_same(first: Intent, control: ControlFacts, question: str) -> bool:
    is_graver = _gravity(question) - _gravity(f"{control.name} {control.text}")
    if is_graver or len(question) > MAX_QUESTION_CHARACTERS:
        return False
    # What follows the last sentence is the dialog's buttons.
    sentences = " ".join(_SENTENCE.findall(question))
    names = [word for word in _CAPITALISED.findall(sentences) if word[0].isupper()]
    names = [word for word in names if word not in _OPENERS]
    known = _known(first)
    return not (
        _marked_beyond(first, question)
        or any(f" {normalise(name)} " not in known for name in names)
        or _FURTHER.intersection(normalise(sentences).split()) - set(known.split())
    )


def _marked_beyond(first: Intent, text: str) -> bool:
    known = _known(first)
    named = map(normalise, [*_QUOTED.findall(text), *_MARKED.findall(text)])
    return any(f" {each} " not in known for each in named if each)


def _known(first: Intent) -> str:
    """The words of what the owner approved."""
    control, around = first.control or ControlFacts(), first.around
    texts = (control.name, control.text, control.context, around.records, *first.values.values())
    return f" {normalise(' '.join(texts))} {max(around.selected, 1)} "
