"""Turns a goal into a plan. The whole goal is understood, or none of it is done."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from otus.errors import InvalidInput, TooLarge
from otus.planners.english import rules_fields, rules_forms, rules_items, rules_page
from otus.planners.english.clauses import sentences, starts_clause
from otus.planners.english.kinds import NOUN
from otus.planners.english.lexicon import CLICK, COMMON_KEY, INPUT_VERB, VERB
from otus.planners.english.notes import NOTES_MARK, take_notes
from otus.planners.english.paraphrases import plainly
from otus.planners.english.plan import Plan, Step, Target, Verb
from otus.planners.english.quoting import QUOTE, Quotes
from otus.planners.english.reader import Reader
from otus.planners.english.rules_loose import loose_step, loose_words
from otus.planners.english.statements import stated
from otus.planners.english.targets import PLACE, Unclear, changed, not_understood, placed
from otus.planners.limits import Limit

MAX_GOAL_CHARACTERS = 20_000
MAX_CLAUSE_CHARACTERS = 600  # outside quotation marks and notes
MAX_STEPS = 200

_STOP = re.compile(
    r"(?:(?:stop|pause|halt|wait)(?: (?:right|just|short))? "
    r"(?:before|at|of|when you (?:reach|get to|see))"
    r"|(?:ask|check with) me before) (?P<subject>.+)",
    re.I,
)
_NEVER = re.compile(
    r"(?:do not|don't|dont|never|avoid|without|no need to|make sure not to|be careful not to|not) "
    r"(?P<subject>.+)|leave (?P<left>.+) (?:alone|as it is|unchanged|untouched)",
    re.I,
)
_THERE = r"(?:appears|shows up|pops up|comes up|opens|is (?:there|shown|present|visible|open))"
_IF_THERE = re.compile(rf"if (?:there is|there's|you see) (?P<a>.+)|if (?P<b>.+) {_THERE}", re.I)
_IF_ANY = re.compile(
    rf",? \(?if (?:any|present|needed|necessary|there is one|there's one|(?:it|one) {_THERE}"
    r"|it's there|asked|prompted)\)?$"
)
_UNLESS_SO = re.compile(r",? (?:if|unless) it(?:'s| is)(?:n't| not)? already(?: \w+)?$")
_ENTERING = rf"(?:{INPUT_VERB}|put|write|paste|enable|disable|turn (?:on|off))"
_FRONTED = re.compile(
    rf"(?:use (?P<tool>.+?) to|(?:using|{PLACE}) (?P<place>.+?),?)(?: (?P<rest>{_ENTERING} .+))?"
    rf"|use (?P<means>.+?) to (?P<deed>{VERB}.*)",
    re.I,
)
_SENDER = re.compile(r"(?:the )?(?:submit|send|post|register|subscribe|sign ?up)\b", re.I)
_SUBJECT_VERBS = (Verb.FIND, Verb.OPEN, Verb.CLICK, Verb.FOCUS, Verb.CLEAR, Verb.WAIT, Verb.SCROLL)
_FIELD_VERBS = (Verb.TYPE, Verb.CHOOSE, Verb.SEARCH, Verb.UPLOAD)
_FILLING = (Verb.FILL, Verb.TYPE, Verb.SET, Verb.CHOOSE, Verb.TICK, Verb.WISH)
# Where the page bears out no reading of such a step, it is asked to explain the clause's words.
_VAGUE = (Verb.CHOOSE, Verb.CLEAR, Verb.EXPAND, Verb.OPEN, Verb.TICK, Verb.FIND, Verb.TELL)


def parse_goal(goal: str, *, loosely: bool = False) -> Plan:
    """`loosely` keeps a clause that no rule reads, for the page to explain."""
    if not re.search(r"\w", goal):
        raise InvalidInput('The goal is empty. Say what to do, such as: Click "Sign out".')
    if len(goal) > MAX_GOAL_CHARACTERS:
        raise TooLarge(f"A goal may have {MAX_GOAL_CHARACTERS:,} characters. Split this one.")
    prose, notes = take_notes(goal.lstrip("\ufeff"))
    reader = Reader(Quotes(), notes, loosely=loosely)
    limits: list[Limit] = []
    for clauses in _plain_sentences(reader.quotes.lift(prose)):
        limits += filter(None, (_limit(clause, reader.quotes) for clause in clauses))
        _read_sentence([it for it in clauses if not _limit(it, reader.quotes)], reader)
    steps = reader.steps
    if reader.notes and not reader.notes_used:
        steps.insert(_place_of_notes(reader), Step(verb=Verb.FILL, notes=reader.notes))
    is_unfilled = reader.asks_to_fill and not any(step.verb in _FILLING for step in steps)
    if reader.copied or reader.seeking or is_unfilled or not steps:
        raise not_understood(" ".join(prose.replace(NOTES_MARK, "").split()))
    if len(steps) > MAX_STEPS:
        raise TooLarge(f"A goal may have {MAX_STEPS} steps. Split this one.")
    if steps[-1].verb is Verb.FIND:  # "Find the wingspan" asks for it
        steps[-1] = steps[-1].model_copy(update={"verb": Verb.TELL})
    return Plan(steps=tuple(steps), limits=tuple(limits))


def _plain_sentences(lifted: str) -> list[list[str]]:
    def plain(clause: str) -> list[str]:
        return plainly(clause) if len(clause) <= MAX_CLAUSE_CHARACTERS else [clause]

    return [[it for clause in clauses for it in plain(clause)] for clauses in sentences(lifted)]


def _place_of_notes(reader: Reader) -> int:
    """Notes that no clause refers to ask for a form to be filled, where they stand in the goal."""
    first, earlier = reader.notes[0], reader.steps[: reader.notes_at]
    # One note alone is more likely a sentence with a colon.
    if len(reader.notes) > 1 or first.required or re.fullmatch(COMMON_KEY, first.key, re.I):
        if all(step.verb in (Verb.GO, Verb.SUBMIT) for step in earlier):
            return sum(step.verb is Verb.GO for step in earlier)
        is_followed = len(earlier) < len(reader.steps)
        if is_followed or all(step.verb in (Verb.GO, Verb.OPEN) for step in earlier):
            return len(earlier)
    raise not_understood(f"{first.key}: …")


def limits_in(goal: str) -> tuple[Limit, ...]:
    """The "stop before" and "do not" clauses of any goal, also of one that needs a model."""
    quotes = Quotes()
    prose = take_notes(goal[:MAX_GOAL_CHARACTERS])[0]
    try:
        prose = quotes.lift(prose)
    except InvalidInput:
        prose = re.sub('["“”]', "", prose)
    clauses = (clause for sentence in _plain_sentences(prose) for clause in sentence)
    starts = r"\b(?:stop before|do not|don't|never)\b"
    tails = (
        it[found.start() :] if (found := re.search(starts, it, re.I)) else it for it in clauses
    )
    return tuple(filter(None, (_limit(tail, quotes) for tail in tails)))


def _limit(clause: str, quotes: Quotes) -> Limit | None:
    found = _STOP.fullmatch(clause) or _NEVER.fullmatch(clause)
    if not found:
        return None
    subject = quotes.text(found["subject"] or found["left"])
    return Limit(text=quotes.shown(clause), subject=subject, stops=found.re is _STOP)


def _read_sentence(clauses: list[str], reader: Reader) -> None:
    place: Target | None = None  # from "In the dialog, …"; it holds for the sentence
    is_placed = True
    optional = False
    for at, whole in enumerate(clauses):
        reader.is_mid_sentence = at > 0
        try:
            if len(whole) > MAX_CLAUSE_CHARACTERS:
                raise Unclear(whole)
            if condition := _IF_THERE.fullmatch(whole):
                thing = re.sub(r"^an? ", "the ", condition["a"] or condition["b"])
                reader.subject = place = reader.target(thing)
                optional, is_placed = True, False
                continue
            clause = _UNLESS_SO.sub("", _IF_ANY.sub("", whole))
            if fronted := _FRONTED.fullmatch(clause):
                place, clause = _fronted(fronted, reader)
                is_placed = place is None
            if not clause:
                continue
            steps = _read_clause(clause, reader)
            is_alone = len(steps) == 1 and clause == whole and not (place or reader.seeking)
            if is_alone and reader.loosely and _is_vague(steps[0], whole):
                steps = [steps[0].model_copy(update={"wish": loose_words(whole, reader)})]
        except Unclear:
            is_free = reader.loosely and not (place or optional or reader.seeking)
            if not (loose := loose_step(whole, reader) if is_free else None):
                raise not_understood(reader.quotes.shown(whole)) from None
            steps = [loose]
        if steps:
            _send_once(steps, reader)
        for step in steps:
            step = _in_context(
                step, place and changed(place, loose=place.loose or is_placed), reader
            )
            _add(step, optional or bool(_IF_ANY.search(whole)), reader)
            is_placed = True
    if not is_placed:
        raise not_understood(reader.quotes.shown(clauses[-1]))


def _send_once(steps: Sequence[Step], reader: Reader) -> None:
    """ "Leave a comment … and click Post" names the sending that its first clause implies."""
    first = steps[0]
    label = first.target.label if first.verb is Verb.CLICK and first.target else ""
    is_sending = first.value in ("submit", "send") if first.verb is Verb.SUBMIT else False
    if reader.implied_sending and (is_sending or _SENDER.match(label)):
        reader.steps.pop()
    reader.implied_sending = len(steps) > 1 and steps[-1].verb is Verb.SUBMIT


def _is_vague(step: Step, clause: str) -> bool:
    return step.verb in _VAGUE or (step.verb is Verb.CLICK and not re.match(CLICK, clause, re.I))


def _fronted(found: re.Match[str], reader: Reader) -> tuple[Target | None, str]:
    """The place that opens a clause, and the rest of the clause."""
    words = found["tool"] or found["place"] or found["means"]
    rest = found["rest"] or found["deed"] or ""
    if ", " in words:  # it has run on into a clause with an unknown verb
        raise Unclear(words)
    if rules_page.ADDRESS.fullmatch(words):
        reader.steps.append(Step(verb=Verb.GO, values=(words,)))
        return None, rest
    if re.fullmatch(r"(?:the|this) (?:current )?(?:page|site|screen)|these notes", words):
        return None, rest
    return changed(reader.target(words), loose=words.startswith(("my ", "this "))), rest


def _read_clause(clause: str, reader: Reader) -> Sequence[Step]:
    if clause == NOTES_MARK:
        reader.notes_at = len(reader.steps)
        return []
    if re.fullmatch(r"stop(?: there| here)?|done", clause, re.I) and reader.steps:
        return []
    unclear = Unclear(clause)
    for rules in (rules_forms.rule, rules_fields.rule, rules_items.page_rules):
        try:
            if (steps := rules.read(clause, reader)) is not None:
                return steps
        except Unclear as error:
            unclear = error
            if not re.match("put|add", clause, re.I):
                raise
    if starts_clause(clause) and not re.match(COMMON_KEY, clause, re.I):
        raise unclear
    return _verbless(clause, reader)


def _verbless(clause: str, reader: Reader) -> Sequence[Step]:
    """Stated values, or one more thing for the last verb: "click Save, then Close"."""
    with suppress(Unclear):
        notes = stated(clause, reader)
        if reader.notes_used:
            return [Step(verb=Verb.FILL, notes=notes)]
        reader.notes_at = reader.notes_at if reader.notes else len(reader.steps)
        reader.notes += notes
        return []
    last = reader.steps[-1].verb if reader.steps else None
    is_name = re.fullmatch(rf"(?:on )?(?:the )?({QUOTE}|[\w-]+(?: [A-Z]\w*)*)(?: {NOUN})?", clause)
    if is_name and reader.is_mid_sentence and last in (Verb.CLICK, Verb.OPEN, Verb.TICK):
        return [Step(verb=last, target=reader.target(clause.removeprefix("on ")))]
    raise Unclear(clause)


def _throughout(step: Step, change: Callable[[Step], Step]) -> Step:
    parts = {
        "then": tuple(_throughout(it, change) for it in step.then),
        "readings": tuple(_throughout(it, change) for it in step.readings),
    }
    return change(step).model_copy(update=parts)


def _in_context(step: Step, place: Target | None, reader: Reader) -> Step:
    """The step, narrowed by the place that its sentence began with or by what was just found."""
    last = reader.steps[-1] if reader.steps else None
    if place is None and last and last.verb is Verb.FIND and last.target:
        place = changed(last.target, loose=True)
    if place is None:
        return step

    def narrow(it: Step) -> Step:
        if it.target is None and (it.verb in (Verb.ACT, Verb.SUBMIT, Verb.CLOSE, *_FIELD_VERBS)):
            is_spent = place.loose and it.verb in _FIELD_VERBS
            return it if is_spent else it.model_copy(update={"target": place})
        if it.target is None or it.target.said == place.said:
            return it
        return it.model_copy(update={"target": placed(it.target, place)})

    return _throughout(step, narrow)


def _add(step: Step, optional: bool, reader: Reader) -> None:
    flags = {"optional": optional or step.optional, "seek": reader.seeking or step.seek}
    reader.steps.append(_throughout(step, lambda it: it.model_copy(update=flags)))
    reader.seeking = False
    if step.target and step.verb in (*_SUBJECT_VERBS, Verb.HOVER, Verb.ACT):
        reader.subject = step.target
