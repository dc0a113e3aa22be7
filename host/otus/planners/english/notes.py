"""Finds the `name: value` notes in a goal. Their values are text, whatever they say."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import NamedTuple

from otus.planners.english.words import COURTESY, OWN_VERB

NOTES_MARK = "\ue000"  # a line of its own, where the first note stood
BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)]|step \d{1,3}[.:])\s+", re.I)

_LINE = re.compile(
    r"\**(?P<name>[^\W\d][\w '’/()#?&-]{0,60}?)\** ?"
    r"(?:[:：](?!//|(?<=\d.)\d\d)\**|=|\t|(?<= )[-–](?= ))\s*(?P<value>.*)"
)
# "Type: Book" and "Type of work: Design" are notes. "Type this: hello" is an instruction.
_INSTRUCTION = re.compile(rf"(?:{COURTESY} )*(?:{OWN_VERB} (?!of\b|date\b)|in the )", re.I)
_HEADING = re.compile(r"steps|task|goal|to ?do|important|warning|remember|n\.?b|then|finally", re.I)
_SECOND_NOTE = re.compile(r"[,;] *\w+(?: \w+)? ?[:=]")


class Note(NamedTuple):
    name: str
    value: str


def take_notes(goal: str) -> tuple[str, list[Note]]:
    """The goal with a mark in place of its notes, and the notes."""
    goal, notes = _take_json(goal.replace(NOTES_MARK, " "))
    prose: list[str] = []
    indent: int | None = None  # of the last line, if it was a note
    lines = goal.strip().splitlines()
    for raw in lines:
        line, depth = BULLET.sub("", raw).strip(), len(raw) - len(raw.lstrip())
        pair = _LINE.fullmatch(line)
        if pair and _HEADING.fullmatch(pair["name"]):
            line, pair = pair["value"], None
        # A goal of one line is a sentence, and so its commas part clauses.
        is_sentence = len(lines) == 1 and (_SECOND_NOTE.search(line) or "," in line)
        if pair and not is_sentence and not _INSTRUCTION.match(pair["name"]):
            if pair["value"]:
                prose += [] if notes else [NOTES_MARK]
                notes.append(Note(pair["name"].strip(), _unquoted(pair["value"])))
            indent = depth if pair["value"] else None
        elif indent is not None and line and depth > indent:
            notes[-1] = Note(notes[-1].name, f"{notes[-1].value}\n{line}")
        else:
            prose.append(raw if line and raw.endswith(line) and BULLET.match(raw) else line)
            indent = None
    return "\n".join(prose), notes


def _take_json(goal: str) -> tuple[str, list[Note]]:
    """Numbers are kept as they are written."""
    start = re.search(r'(?:^|\n|\b(?:with|from|using):? )(\{\s*")', goal)
    if start:
        decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
        with suppress(ValueError, RecursionError):
            data, end = decoder.raw_decode(goal, start.start(1))
            if all(isinstance(value, str | bool) for value in data.values()):
                words: dict[str | bool, str] = {True: "yes", False: "no"}
                notes = [Note(name, words.get(value, value)) for name, value in data.items()]
                return f"{goal[: start.start()]}\n{NOTES_MARK}\n{goal[end:]}", notes
    return goal, []


def _unquoted(value: str) -> str:
    quoted = re.fullmatch(r'"([^"]*)"[,;]?|“([^”]*)”[,;]?', value)
    return quoted[quoted.lastindex or 0] if quoted else value
