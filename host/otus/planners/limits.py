"""What a goal rules out: its "stop before" and "do not" clauses, held against each input.

They are read from the goal as it was given, so they bind whichever planner takes it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from otus.planners.english.quoting import QUOTATION
from otus.planners.limit_languages import KINDS, english_verbs, foreign_limits
from otus.policy.commit_words import Phrases, normalise, phrases
from otus.policy.intent import Deed, Intent
from otus.policy.operations import words_of
from otus.policy.writes import kind_of

_DO_NOT = r"(?:do not|don['’]?t|dont|never|must not|mustn['’]t|should not|shouldn['’]t|not to)"
_MYSELF = r"(?:myself|ourselves|later|by hand|manually)"
_END = (
    r"(?=[.!?;)](?:\s|$)|\n|$|,? (?:then|but|because|so|just|until)\b| - | [–—] "
    r"|,(?![\w ,]{0,60}\bn?or )| and (?!\w+ ?(?:[.,!;]|$)))"
)
_SUBJECT = rf"(?P<subject>[^\n]{{1,200}}?{_END}|[^\n]{{200}})"
_LIMITS = [
    (re.compile(rf"(?<!\w)(?:(?:because|since) [^.,;\n]{{1,200}}?,? )?{pattern}", re.I), stops)
    for pattern, stops in (
        (
            r"(?:stop|pause|halt|wait|wait for me|ask me|check with me)(?: right| just)? "
            rf"(?:before|short of|at(?! least| most)|when you (?:get to|reach)) {_SUBJECT}",
            True,
        ),
        (rf"(?:i|we)(?:['’]ll| will| want to) (?P<subject>[^\n.,;]{{1,80}}?) {_MYSELF}\b", True),
        (r"leave (?P<subject>[^\n.,;]{1,80}?) (?:to|for) me\b", True),
        (
            rf"(?:whatever you do,? |make sure (?:you |to )?|you |i )?{_DO_NOT} "
            r"(?!(?:forget|worry|know|have|think|care|mind|like)\b|(?:need|want) (?!to |you to ))"
            rf"(?:(?:need|want) (?:you )?to )?{_SUBJECT}",
            False,
        ),
        (rf"(?:without(?= \w+ing\b)|avoid|but not|no need to) {_SUBJECT}", False),
    )
]
_FILLER = Phrases(
    [
        "the, a, an, any, anything, it, them, this, that, my, yet, actually, button, link, form, "
        "click, clicking, press, pressing, hit, hitting, tap, tick, select, choose, open, type, "
        "fill, on, in, into, to, of, for, you, final, last, step, page, screen, else, field, box"
    ]
)
# These name the last step of a task, whatever its button is called.
_FINAL = Phrases(
    [
        "submit, submission, send, finish, finalize, finalise, complete, confirm, confirmation, "
        "commit, checkout, order, place, book, post, save, apply, file, payment, rest, change, "
        "edit, modify, touch, alter"
    ]
)
_ANY_CHANGE = Phrases(["save, saving, change, changing, edit, editing, modify, touch, alter"])
_CLICKS = ("click", "click on", "click the", "press", "hit", "tap")
_DEEDS = {"download": Deed.DOWNLOAD, "upload": Deed.UPLOAD}


@dataclass(frozen=True)
class Limit:
    text: str  # the clause, as the goal has it
    stops: bool = False  # "stop before": reaching it ends the goal as done
    subjects: tuple[str, ...] = ()  # what it rules out, normalised: "save", "send"
    is_foreign: bool = False  # so its one subject is the whole clause
    any_commit: bool = False
    any_removal: bool = False

    def __str__(self) -> str:
        return self.text

    def names(self, label: str) -> bool:
        if self.is_foreign:
            return any(Phrases([label]).within(subject) for subject in self.subjects)
        return any(
            all(_forms(word) & _all_forms(label) for word in subject.split())
            for subject in self.subjects
        )

    def covers(self, label: str, deed: Deed, commits: bool) -> bool:
        verbs = {form for subject in self.subjects for form in _forms(subject.split()[0])}
        if any(_DEEDS.get(verb) is deed for verb in verbs):
            return True
        if deed not in (Deed.ACTIVATE, Deed.ACCEPT_DIALOG):
            return commits and self.any_commit
        removes = phrases("destroys").within(label) or "trash" in label.split()
        if self.any_removal and (removes or (commits and not label)):
            return True
        # A button in another language cannot be told from the verb that is ruled out.
        is_foreign = _is_foreign_verb(label) and any(map(phrases("verbs").equals, verbs))
        return commits and (self.any_commit or is_foreign or bool(verbs & _all_forms(label)))

    def forbids_write(self, write: Intent, *, is_asked: bool) -> bool:
        """By what the requests say that they do. A draft that saves itself is no submission."""
        for request in write.requests:
            names = f"{request.method} {request.path} {kind_of(request).operation}"
            said = normalise(" ".join(words_of(names.removeprefix("POST"))))
            if self.any_removal and (phrases("destroys").within(said) or "trash" in said.split()):
                return True
            if not (is_asked or self.is_foreign) and self.names(said):
                return True
        is_about_any_change = not self.subjects or any(map(_ANY_CHANGE.starts, self.subjects))
        is_deed = write.after is not Deed.INPUT or is_about_any_change
        return self.any_commit and is_deed and not is_asked


@dataclass(frozen=True)
class Limits:
    limits: tuple[Limit, ...] = ()
    rest: str = ""  # of the goal, normalised

    def broken_by(self, intent: Intent, commits: bool) -> Limit | None:
        if intent.deed is Deed.READ or not self.limits:
            return None
        control = intent.control
        said = (control.name or control.text) if control else intent.detail
        label = normalise(said[:200])
        # A button that the goal says to click is not ruled out by its kind, only by its name.
        is_asked = label and any(f" {verb} {label} " in f" {self.rest} " for verb in _CLICKS)
        for limit in self.limits:
            if intent.deed is Deed.WRITE:
                if limit.forbids_write(intent, is_asked=bool(is_asked)):
                    return limit
                continue
            if control and normalise(limit.text) in label:  # the button "Don't save"
                continue
            if control and limit.names(label):
                return limit
            if not is_asked and limit.covers(label, intent.deed, commits):
                return limit
        return None


def read_limits(goal: str) -> Limits:
    masked = _masked(goal)
    english = list(_english_limits(masked))
    limits = [
        _limit(goal[found.start() : found.end()], goal[slice(*found.span("subject"))], stops)
        for found, stops in english
    ]
    rest = goal
    for found, _ in reversed(english):
        rest, masked = (
            it[: found.start()] + "." * len(found[0]) + it[found.end() :] for it in (rest, masked)
        )
    for start, end, stops, kinds in foreign_limits(masked):
        text = goal[start:end].strip()
        is_any = bool(kinds - {"destroys"}) or (stops and not kinds)
        limits.append(Limit(text, stops, (normalise(text),), True, is_any, "destroys" in kinds))
    return Limits(tuple(limits), normalise(rest))


def limit_spans(text: str) -> list[tuple[int, int]]:
    """Where the English limits stand, for a planner that reads the rest."""
    return [found.span() for found, _ in _english_limits(_masked(text))]


def _masked(goal: str) -> str:
    """Quoted text is a value or a name, and never a limit."""
    return QUOTATION.sub(lambda quoted: "_" * len(quoted[0]), goal)


def _english_limits(masked: str) -> Iterator[tuple[re.Match[str], bool]]:
    every = ((found, stops) for pattern, stops in _LIMITS for found in pattern.finditer(masked))
    reached = 0
    for found, stops in sorted(every, key=lambda it: it[0].start()):
        if found.start() >= reached:
            reached = found.end()
            yield found, stops


def _limit(text: str, subject: str, stops: bool) -> Limit:
    parts = re.split(r",|\b(?:or|nor|and)\b", subject, flags=re.I)
    cores = [
        " ".join(filter(None, _FILLER.split(normalise(part)))) for part in parts if part.strip()
    ]
    subjects = tuple(filter(None, cores))
    verbs = {form for core in subjects for form in _forms(core.split()[0])}
    said = [*subjects, *verbs]
    any_commit = (
        not subjects or any(map(_FINAL.equals, verbs)) or any(map(phrases("spends").starts, said))
    )
    any_removal = "trash" in verbs or any(map(phrases("destroys").starts, said))
    # "Stop at the review page" names no button, and so it stops at whatever would commit.
    is_a_place = stops and not any_removal and not any(map(phrases("verbs").starts, said))
    return Limit(text, stops, subjects, False, any_commit or is_a_place, any_removal)


def _forms(word: str) -> set[str]:
    """The verbs that it may be a form of. A limit errs toward holding back."""
    stem = re.sub(r"(?<=\w{3})(?:ing|s)$", "", word)
    return {word} if stem == word else {word, stem, f"{stem}e", re.sub(r"(.)\1$", r"\1", stem)}


def _all_forms(label: str) -> set[str]:
    return {form for word in label.split() for form in _forms(word)}


def _is_foreign_verb(label: str) -> bool:
    return any(phrases(kind).within(label) for kind in KINDS) and not english_verbs().within(label)
