"""Finds the `key: value` notes in a goal. Their values are text, whatever they say."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from otus.planners.english.clauses import BULLET, starts_clause
from otus.planners.english.lexicon import COMMON_KEY, COURTESY, INPUT_VERB
from otus.planners.english.plan import Note

NOTES_MARK = "\ue000"  # a line of its own, where the first note stood

_KEY = r"[^\W\d][\w '’/()#?.&*-]{0,60}?"
_LINE = re.compile(
    rf"\**(?P<key>{_KEY})\**\s*(?:[:：](?!//|(?<=\d.)\d\d)\**|=|\t|(?<= )[-–](?= ))\s*(?P<value>.*)"
)
_PAIR = re.compile(
    r"(?:^|[,;] *(?:and )?|\.? and |\. )(?P<key>[^\W\d][\w '’/-]{0,40}?) ?(?::(?!//)|=) *"
)
_FILL = (
    rf"(?:{COURTESY},? )*(?:do the rest|fill|complete|populate|enter|use|register|sign up|log ?in"
    r"|sign in)\b"
)
_INTRODUCTION = re.compile(
    rf"(?P<lead>(?:^|.*?[.,] |.*? (?:and|then) ){_FILL}(?:[^:=\"“]*?: +(?=[^:=,;]+[:=])"
    r"|[^:=\"“]*?\b(?:with|using|from) (?=[^:=,;]+[:=])"
    r"| (?:in |out )?(?=[^:=,;]+[:=])))(?P<rest>.+)",
    re.I,
)
_SEQUEL = re.compile(
    rf"[.;]\s+(?=[A-Z])|[,;]? (?:and )?then |[,;]? (?:and|but) (?={INPUT_VERB}|submit|save|stop|do)"
    rf"|[,;] (?={INPUT_VERB}|submit|stop|do)"
)
_HEADING = re.compile(
    r"(?:my |the |here are (?:the |my )?)?(?:notes|details|data|values|steps|task|goal|to ?do)",
    re.I,
)
_WARNING = re.compile(
    r"\W*(?:important|warning|caution|remember|notes?|n\.?b|p\.?s)\W+(?:please )?"
    r"(?:stop before|(?:do not|don['’]?t|never) (?:click|press|submit|send|pay|save|delete))\b",
    re.I,
)
_INSTRUCTION = re.compile(
    rf"(?:{COURTESY},? )*(?:{INPUT_VERB} (?!of\b)|"
    r"(?:go to|open|search for|complete|use|tell me|update my|change my|(?:add|create) an?) )"
    r"|(?:step \d+|then|finally|next|first)$|fill (?:in |out )?(?:the|this) ",
    re.I,
)


def take_notes(goal: str) -> tuple[str, tuple[Note, ...]]:
    """The goal without its notes, and the notes."""
    goal, notes = _take_json(goal)
    prose: list[str] = []
    indent: int | None = None  # of the last line, if it was a note
    for raw in goal.splitlines():
        line, depth = BULLET.sub("", raw).strip(), len(raw) - len(raw.lstrip())
        pair = _LINE.fullmatch(line)
        if pair and (_is_heading(pair, notes) or _WARNING.match(line)):
            raw = line = pair["value"]
            pair = None
        if pair and not _is_instruction(pair) and _is_row_of_notes(line, line == goal.strip()):
            raw, pair = f"Fill in the form with {line}", None
        if pair and not _is_instruction(pair):
            if pair["value"]:
                prose += [] if notes else ["", NOTES_MARK]
                notes.append(Note(key=pair["key"].strip(), value=_unquoted(pair["value"])))
            elif starts_clause(line) and " " in line:
                prose.append(raw)
            indent = depth if pair["value"] else None
        elif indent is not None and line and depth > indent:
            notes[-1] = Note(key=notes[-1].key, value=f"{notes[-1].value}\n{line}")
        else:
            rest, inline = _take_inline(raw)
            prose.append(rest)
            notes += inline
            indent = None
    return "\n".join(prose), tuple(notes)


def _is_instruction(pair: re.Match[str]) -> bool:
    is_dashed = not re.match(r"[^:：=\t]*?[^ ]\**\s*[:：=\t]", pair[0][: pair.start("value")])
    if is_dashed and (starts_clause(pair["key"]) or starts_clause(pair["value"])):
        return True
    key = pair["key"]
    is_sentence = re.search(rf"(?:[.?]|\b(?:and|then)) (?:{INPUT_VERB}|do the rest)", key, re.I)
    return bool(is_sentence or _INSTRUCTION.match(key) or _INTRODUCTION.match(pair[0]))


def _is_row_of_notes(line: str, is_alone: bool) -> bool:
    """As in "name: Ada, city: Oslo". In a list of notes, a value may well hold such a pair."""
    key = r"\w+(?: \w+)?" if is_alone else COMMON_KEY
    return re.match(rf"{key} ?[:=].+[,;] *{key} ?[:=]", line, re.I) is not None


def _is_heading(pair: re.Match[str], notes: list[Note]) -> bool:
    """ "Notes: call first" is one more note in a list of them. "Steps: 1. Click…" is a heading."""
    text = pair["value"]
    is_no_value = not text or (not notes and starts_clause(BULLET.sub("", text)))
    return is_no_value and _HEADING.fullmatch(pair["key"]) is not None


def _take_json(goal: str) -> tuple[str, list[Note]]:
    if start := re.search(r'\{\s*"', goal):
        with suppress(ValueError, RecursionError):
            data, end = json.JSONDecoder().raw_decode(goal, start.start())
            if all(isinstance(value, str | int | float) for value in data.values()):
                notes = [Note(key=key, value=str(value)) for key, value in data.items()]
                return f"{goal[: start.start()]} these notes{goal[end:]}", notes
    return goal, []


def _take_inline(line: str) -> tuple[str, list[Note]]:
    """Notes on the instruction's own line: "Fill in the form with name: Ada, city: Oslo"."""
    found = _INTRODUCTION.match(line.strip())
    if not found:
        return line, []
    rest = found["rest"]
    hidden = re.sub(r'"[^"]*"|“[^”]*”', lambda quote: "\0" * len(quote[0]), rest)
    ends = (at for at in _SEQUEL.finditer(hidden) if starts_clause(hidden[at.end() :]))
    end = next((at.start() for at in ends if not _PAIR.match(hidden[at.end() :])), len(rest))
    pairs = list(_PAIR.finditer(hidden[:end]))
    if (
        not pairs
        or pairs[0].start()
        or pairs[0]["key"].endswith(" form")
        or not rest[pairs[0].end() : end].strip()
    ):
        return line, []
    stops = [*(pair.start() for pair in pairs[1:]), len(rest[:end].rstrip("."))]
    notes = [
        Note(key=pair["key"], value=_unquoted(rest[pair.end() : stop]))
        for pair, stop in zip(pairs, stops, strict=True)
    ]
    lead = found["lead"].rstrip(": ")
    is_open = re.search(r"\b(?:with|using|from|enter|use)$", lead, re.I)
    return lead + (" these notes" if is_open else "") + rest[end:], notes


def _unquoted(value: str) -> str:
    value = value.strip()
    quoted = re.fullmatch(r'"([^"]*)"[,;]?|“([^”]*)”[,;]?|\'([^\']*)\'', value)
    return quoted[quoted.lastindex or 0] if quoted else value
