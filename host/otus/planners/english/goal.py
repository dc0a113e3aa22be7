"""Reads a whole goal into steps, or declines it before anything is done."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from otus.errors import InvalidInput, TooLarge
from otus.planners.declining import declined
from otus.planners.english import rules_fields, rules_page, rules_questions, rules_records
from otus.planners.english.clauses import (
    JOINT,
    MAX_CLAUSE_CHARACTERS,
    clauses_of,
    starts_with_verb,
    without_opening,
)
from otus.planners.english.notes import NOTES_MARK, take_notes
from otus.planners.english.quoting import has_quote
from otus.planners.english.reader import Reader, Reading, attempt, either
from otus.planners.english.targets import placed, places_of
from otus.planners.english.words import (
    CLICK,
    GO,
    OWN_VERB,
    THANKS,
    TICK,
    TYPE,
    UNTICK,
)
from otus.planners.limits import limit_spans
from otus.steps.action import ENTERING, Action
from otus.steps.step import Step
from otus.steps.target import Target, quote

MAX_GOAL_CHARACTERS = 20_000
MAX_STEPS = 200
MAX_PIECES = 30  # of one clause, between its commas

_RULES = (rules_page.rule, rules_fields.rule, rules_questions.rule)
_SAVE_IF_ASKED = rules_records.sending("save", "update", "submit", by_any_name=False).model_copy(
    update={"optional": True, "said": "Save, if the page has a button for it"}
)
_TAKE_NOTES = (Action.FILL, Action.SIGN_IN)
_SENDING = re.compile(r"(?:add|create|save|submit|send|post|publish|ok|next|continue)\b", re.I)
_IF_THERE = re.compile(
    r"(.+?),? if (?:there is one|there's one|any|present|it is there|it's there|it appears)", re.I
)
_IN_PLACE = re.compile(rf"(in|on|under) (.+?),? ({OWN_VERB} .+)", re.I)
_FILL_WITH = re.compile(r"fill (?:in |out )?(?:the|this) form(?: with|:) (?!these |the )(.+)", re.I)
_PATH_THEN = re.compile(r"(.+ [>›→] [^:]+): (.+)")
# A verb that the next words may share: "tick Eggs and Milk", "set A to 1 and B to 2".
_SHARED_VERB = re.compile(rf"(?:{CLICK}|{TYPE}|{TICK}|{UNTICK}|{GO}|set|change|turn|expand) ", re.I)
# Verbs of the grammar's own, which a page may also have as a control on a record.
_ALSO_THE_PAGES = re.compile(
    r"(?:add|create|close|dismiss|move|save|submit|enable|disable|clear|refresh)\b", re.I
)


def read_goal(goal: str, *, exact_only: bool = False) -> tuple[Step, ...]:
    """With `exact_only`, what a model would do better is declined: loose words, and records."""
    if len(goal) > MAX_GOAL_CHARACTERS:
        raise TooLarge(f"A goal holds at most {MAX_GOAL_CHARACTERS:,} characters. Split it.")
    if not goal.strip():
        raise InvalidInput("The goal is empty. Say what to do.")
    prose, notes = take_notes(goal.lstrip("\ufeff"))
    reader = Reader(exact_only=exact_only)
    steps: list[Step] = []
    verb = ""
    for clause in clauses_of(reader.quotes.lift(prose)):
        if clause == NOTES_MARK:
            if exact_only:
                raise declined("fills in no form from notes while a model is chosen")
            steps += (rules_fields.note(*note) for note in notes)
        else:
            steps += _read_clause(clause.removesuffix("?"), verb, reader)
            verb = _verb_of(clause) or (verb if _is_bare_name(clause) else "")
        if len(steps) > MAX_STEPS:
            raise TooLarge(f"A goal holds at most {MAX_STEPS} steps. Split it.")
    if not steps:
        raise declined("finds nothing to do in this goal")
    return tuple(_with_sending(_with_forms(steps)))


def _read_clause(clause: str, verb: str, reader: Reader) -> Reading:
    """As one instruction, or as several that commas and "and" part."""
    said = reader.quotes.shown(clause)
    if len(clause) > MAX_CLAUSE_CHARACTERS or len(JOINT.findall(clause)) >= MAX_PIECES:
        raise declined(
            f"reads no clause of over {MAX_CLAUSE_CHARACTERS} characters or {MAX_PIECES} parts"
        )
    if lead := _FILL_WITH.fullmatch(clause):
        return _read_clause(lead[1], "", reader)
    if path := _PATH_THEN.fullmatch(clause):
        return (*_read_clause(path[1], "", reader), *_read_clause(path[2], "", reader))
    whole = _readings(clause, verb, reader)
    parted = _in_pieces(clause, verb, reader) if JOINT.search(clause) else []
    # Only the page can tell "Pride and Prejudice" from "Pride, and then publish".
    open_ended = [it for it in whole if _ends_in_value(it, clause)]
    swallows = [it for it in open_ended if JOINT.search(str(it[-1].values.text))]
    whole = [it for it in whole if it not in swallows]
    pieces, own_verb = JOINT.split(clause)[2::2], _verb_of(clause)
    if reader.exact_only or (own_verb and any(_by_rules(own_verb + it, reader) for it in pieces)):
        swallows = []
    readings = [*whole, *parted, *swallows]
    if not readings:
        raise declined(f"cannot read {quote(said[:200])}")
    if not parted:
        _note_subject(whole, reader)
    return either(readings, said)


def _in_pieces(clause: str, verb: str, reader: Reader) -> list[Reading]:
    pieces = JOINT.split(clause)
    steps: list[Step] = []
    pending, count, is_open_ended = pieces[0], 0, True
    for joint, following in zip([*pieces[1::2], ""], [*pieces[2::2], ""], strict=True):
        words = without_opening(pending)
        if re.fullmatch(THANKS, words, re.I):
            if is_open_ended:  # as in "set Reply to no, thanks"
                return []
            pending, count = following, count + 1
            continue
        ways, own_verb = _readings(words, verb, reader), _verb_of(words) or verb
        is_open_ended = any(_ends_in_value(it, words) for it in ways)
        # "12 High Street, Leeds" is one value, since no instruction starts as "Leeds" does.
        is_more = following and not following[0].islower() and not has_quote(following)
        if ways and not (is_open_ended and is_more and not _by_rules(own_verb + following, reader)):
            steps += either(ways, reader.quotes.shown(words))
            _note_subject(ways, reader)
            verb, pending, count = own_verb, following, count + 1
        else:
            pending += joint + following
    return [tuple(steps)] if not pending and count > 1 else []


def _readings(clause: str, verb: str, reader: Reader) -> list[Reading]:
    if optional := _IF_THERE.fullmatch(clause):
        ways = _readings(optional[1], verb, reader)
        return [tuple(it.model_copy(update={"optional": True}) for it in way) for way in ways]
    if place := _IN_PLACE.fullmatch(clause):
        return attempt(_in_place, place, reader)
    shared = verb and not starts_with_verb(clause) and _by_rules(verb + clause, reader)
    ways = [*map(_whole_names, shared or []), *_by_rules(clause, reader)]
    if polite := re.fullmatch(rf"(.+?)(?: {THANKS})+", clause, re.I):  # unless it ends a value
        shorter = _readings(polite[1], verb, reader)
        ways += (it for it in shorter if not _ends_in_value(it, polite[1]))
    if limits := limit_spans(clause):  # "Click Next without saving"
        start, end = limits[0]
        if start and end == len(clause) and clause[start:].lower().startswith("without "):
            names = [it for it in ways if it[-1].do is Action.CLICK]
            return [*names, *_readings(clause[:start].strip(), verb, reader)]
    return ways


def _whole_names(reading: Reading) -> Reading:
    """A verb that is only implied clicks nothing but the very words."""
    return tuple(
        _on(step, [it.model_copy(update={"exact": bool(it.name)}) for it in step.targets])
        if step.do in (Action.CLICK, Action.OPEN) and step.target
        else step
        for step in reading
    )


def _on(step: Step, targets: Sequence[Target]) -> Step:
    return step.model_copy(update={"target": targets[0], "alternatives": tuple(targets[1:])})


def _by_rules(clause: str, reader: Reader) -> list[Reading]:
    ways = next(filter(None, (rules.read(clause, reader) for rules in _RULES)), [])
    is_own = re.match(rf"{OWN_VERB}\b", clause, re.I)
    may_be_the_pages = _ALSO_THE_PAGES.match(clause) and not any(
        step.do in (Action.CLOSE, Action.SET, Action.ATTACH, Action.REFRESH, Action.TYPE)
        for way in ways
        for step in way
    )
    if may_be_the_pages or not (ways or is_own):
        ways += rules_records.rule.read(clause, reader)
    return ways


def _in_place(found: re.Match[str], reader: Reader) -> Iterator[Reading]:
    for place in places_of(found[1].lower(), found[2], reader):
        for [step, *more] in _readings(found[3], "", reader):
            if step.do is Action.HANDLE_DIALOG:
                yield (step,)
            elif step.target and not more and not step.records and step.do is not Action.ACT:
                yield (_on(step, [placed(it, place) for it in step.targets]),)


def _verb_of(clause: str) -> str:
    shared = _SHARED_VERB.match(clause)
    return shared[0] if shared else ""


def _is_bare_name(clause: str) -> bool:
    return not starts_with_verb(clause) and len(clause.split()) < 3


def _ends_in_value(reading: Reading, clause: str) -> bool:
    """Whether the clause's last words are an unquoted value."""
    text = reading[-1].values.text
    return isinstance(text, str) and bool(text) and clause.endswith(text)


def _note_subject(readings: Sequence[Reading], reader: Reader) -> None:
    steps = (step for reading in readings for step in reading)
    named = (it for step in steps for it in (*step.targets, *step.records[:1]) if it.record)
    if subject := tuple(dict.fromkeys(Target(record=it.record, column=it.column) for it in named)):
        reader.subject, reader.subject_is_open = subject, readings[0][-1].do is Action.OPEN


def _is_note(step: Step) -> bool:
    return step.do is Action.SET and step.optional and not step.readings


def _with_forms(steps: Sequence[Step]) -> list[Step]:
    """Notes are filled in where the goal says to fill in the form, or else where they stand."""
    marks = [at for at, it in enumerate(steps) if it.do in _TAKE_NOTES and not it.parts]
    if marks:
        notes = tuple(filter(_is_note, steps))
        if marks[1:] or (not notes and steps[marks[0]].do is Action.FILL):
            raise declined("is not told what to fill in")
        filled = steps[marks[0]].model_copy(update={"parts": notes})
        return [filled if at in marks else it for at, it in enumerate(steps) if not _is_note(it)]
    return [
        step
        for are_notes, run in groupby(steps, _is_note)
        for step in ([Step(do=Action.FILL, parts=tuple(run))] if are_notes else run)
    ]


def _sends(step: Step) -> bool:
    name = step.target.name if step.target and not step.records else ""
    return step.do is Action.SUBMIT or bool(_SENDING.match(name))


def _last_of(step: Step) -> list[Step]:
    return [it for reading in step.readings for it in _last_of(reading[-1])] or [step]


def _with_sending(steps: Sequence[Step]) -> Iterator[Step]:
    """A new or changed record is sent after its last field, unless the goal sends it itself."""
    waiting: Step | None = None
    for step in steps:
        family = list(step.family())
        if waiting and not any(it.do in ENTERING for it in family):
            if not _sends(step):
                yield waiting
            waiting = None
        yield step
        if step is steps[-1] and any(it.do is Action.SET and it.records for it in _last_of(step)):
            waiting = _SAVE_IF_ASKED
        if add := next((it for it in family if it.do is Action.ADD), None):
            waiting = add.parts[-1]
    if waiting:
        yield waiting
