"""Whether an input only confirms the deed that the owner has just approved."""

from __future__ import annotations

import re
from collections.abc import Mapping

from otus.policy.commit_words import normalise, phrases
from otus.policy.intent import ControlFacts, Deed, Intent

MAX_QUESTION_CHARACTERS = 290  # only so much of a dialog is known, and the rest may name anything
_QUOTED = re.compile(r'["“„«「‘]([^"”“»」’]+)["”“»」’]')
_MARKED = re.compile(r"\S*(?:\d|\w[@._]\w)\S*")  # a number, an address or a file's name
_CAPITALISED = re.compile(r"(?<=[\w,] )[^\W\d_]+")
_SENTENCE = re.compile(r"[^.?!？]*[.?!？]")
_FURTHER = frozenset({"all", "also", "every", "everything", "other", "others", "too"})


def confirms(first: Intent, second: Intent, revealed: Mapping[str, str]) -> bool:
    """`first` was approved and sent nothing. `revealed` is what it made appear, by element."""
    if first.control is None or first.origin != second.origin or first.element == second.element:
        return False
    if second.deed is Deed.ACCEPT_DIALOG:
        return not second.values and _asks_the_same(first, first.control, second.detail)
    control = second.control
    if control is None or second.deed is not Deed.ACTIVATE:
        return False
    answer, asked = normalise(control.name), normalise(first.control.name)
    if control.dialog_text and control.dialog_text not in first.around.dialogs:
        is_yes = phrases("assents").equals(answer) or _says_no_more(answer, first, control)
        return is_yes and _asks_the_same(first, first.control, control.dialog_text)
    # A panel that asks once more, under the same button's name.
    is_new = second.element in revealed and not second.around.in_row
    return is_new and answer == asked and not _marked_beyond(first, " ".join(revealed.values()))


def _says_no_more(answer: str, first: Intent, control: ControlFacts) -> bool:
    """As "Yes, delete" and "Delete file" do after "Delete"."""
    words = set(" ".join(phrases("assents").split(answer)).split())
    asked = set(normalise(first.control.name if first.control else "").split())
    question = set(normalise(" ".join(_SENTENCE.findall(control.dialog_text))).split())
    return (not words or bool(words & asked)) and words <= asked | question and not words & _FURTHER


def _asks_the_same(first: Intent, control: ControlFacts, question: str) -> bool:
    if len(question) > MAX_QUESTION_CHARACTERS:
        return False
    said, asked = normalise(question), normalise(f"{control.name} {control.text}")
    if any(
        phrases(it).within(said) and not phrases(it).within(asked) for it in ("destroys", "spends")
    ):
        return False
    # What follows the last sentence is the dialog's buttons.
    sentences = " ".join(_SENTENCE.findall(question))
    names = [word for word in _CAPITALISED.findall(sentences) if word[0].isupper()]
    names = [word for word in names if not _starts_question(word, sentences)]
    known = _known(first)
    return not (
        _marked_beyond(first, question)
        or any(f" {normalise(name)} " not in known for name in names)
        or _FURTHER.intersection(normalise(sentences).split()) - set(known.split())
    )


def _starts_question(word: str, text: str) -> bool:
    """A dialog's title has no full stop, so its question starts in what looks like mid-sentence."""
    return word in ("Are", "Do", "This", "You") and f"{word} " in text


def _marked_beyond(first: Intent, text: str) -> bool:
    known = _known(first)
    named = map(normalise, [*_QUOTED.findall(text), *_MARKED.findall(text)])
    return any(f" {each} " not in known for each in named if each)


def _known(first: Intent) -> str:
    """The words of what the owner approved."""
    control, around = first.control or ControlFacts(), first.around
    texts = (control.name, control.text, control.context, around.records, *first.values.values())
    return f" {normalise(' '.join(texts))} {max(around.selected, 1)} "
