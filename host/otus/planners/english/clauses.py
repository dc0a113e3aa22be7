"""Cuts a goal, its quotations lifted out, into sentences of bare clauses."""

from __future__ import annotations

import re

from otus.planners.english.lexicon import CLICK, COURTESY, INPUT_VERB, SUBMIT, THANKS, TYPE, VERB
from otus.planners.english.mending import mended
from otus.planners.english.quoting import QUOTE

BULLET = re.compile(r"^\s*(?:[-*•–]|\(?\d{1,2}[.)]|step \d{1,2}\s*[:.)-]|\[ ?\])\s+", re.I)
_NUMBERED = re.compile(rf"(?:^|(?<=\s))(?:step )?\(?\d{{1,2}}[.):] (?={VERB})", re.I)
_REMARK = (
    r"(?:i|we)(?:'ll| will|'ve| have|'d like| want| need| already) |we're |whatever you do|"
    r"(?:once|when) (?:the [\w ]+ (?:opens|appears|loads)|it says)"
)
_STARTS = re.compile(rf"(?:{COURTESY},? )*(?:{VERB}(?![@:/=]|[.-]\w)|{_REMARK})", re.I)
_PLACE_FIRST = re.compile(
    rf"(?:in|on|under|for|inside|within|next to|from|if) [^,]+?,? (?:{INPUT_VERB}|(?<=, ){VERB})"
)
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|No|Inc|Ltd|Co|Jr|Sr|vs|[ap]\.m)$")
_STOP = re.compile(rf"[.!?;]+ +|(?<={QUOTE}) (?=[A-Z])| (?:->|→|=>|--|—|–|-) ")
_JOINT = re.compile(
    r",? (?:and |but )?(?:then|after that|afterwards|finally),? |,? (?:and|but|&) |, "
    r"| (?=without \w+ing\b)",
    re.I,
)
_LEADING = re.compile(rf"(?:{COURTESY}[,:!]? )+(?!to\b)", re.I)
_TRAILING = re.compile(rf"(?:, (?i:{THANKS})|(?: please|(?<!\b[A-Z][a-z]{{2}}) (?!now){THANKS}))+$")
# A whole clause, and the next one with nothing between them.
_RUN_ON = re.compile(
    rf"((?:{TYPE} .+ (?:in|into|as)|(?!{TYPE}|do|never|stop|ask|use){VERB}) .*?\S)"
    r"(?<!\bthe)(?<!\bto)(?<!\band)(?<!\bnot)(?<!\byou)(?<!\bdouble)(?<!\bright)(?<!\bone)"
    r" ((?:click|untick|uncheck) (?!here)\S.*|(?:hit|press) (?:submit|enter|save))"
)


def sentences(goal: str) -> list[list[str]]:
    found = []
    for line in _unwrapped(goal):
        for item in _NUMBERED.split(line) if _NUMBERED.match(line) else [BULLET.sub("", line)]:
            for sentence in _split_sentences(mended(item.strip())):
                if parts := [part for part in _split_clauses(sentence) if part]:
                    found.append(parts)
    return found


def starts_clause(text: str) -> bool:
    return _STARTS.match(text) is not None


def _unwrapped(goal: str) -> list[str]:
    """Lines, with those that an editor wrapped mid-sentence joined again."""
    lines: list[str] = []
    for raw in goal.replace("’", "'").splitlines():
        line = " ".join(raw.split())
        last = lines[-1] if lines else ""
        hanging = re.search(r"\b(?:the|into|in|to|as|and|click|on)$", last) and not BULLET.match(
            line
        )
        carried = re.match(r"(?:the|into|to|as|and)\b", line) and not last.endswith(".")
        if last and line and (hanging or carried):
            lines[-1] += " " + line
        else:
            lines.append(line)
    return lines


def _split_sentences(line: str) -> list[str]:
    parts, start = [], 0
    for stop in _STOP.finditer(line):
        before, after = line[start : stop.start()], line[stop.end() :]
        if stop[0].startswith("."):
            ends = starts_clause(after) or not _ABBREVIATION.search(before)
        elif stop[0].startswith(" "):
            ends = starts_clause(after) and " " in after and not _is_label(after)
        else:
            ends = starts_clause(after) or not _bare(after) or not _bare(before)
        if ends:
            parts.append(before + stop[0].strip(".; ") if stop[0][0] in "!?" else before)
            start = stop.end()
    return [*parts, line[start:]]


def _is_label(text: str) -> bool:
    """Whether a verb here is more likely the page's word, as in "Tick Read and Delete"."""
    is_instruction = re.match(
        rf"(?:{INPUT_VERB}|{COURTESY}|do not|don't|stop before) |{_REMARK}", text, re.I
    )
    return text[0].isupper() and not is_instruction


def _split_clauses(sentence: str) -> list[str]:
    parts, start = [], 0
    for joint in _JOINT.finditer(sentence):
        before, after = sentence[start : joint.start()], sentence[joint.end() :]
        if after and _bare(before) and _is_joint(_bare(before), joint[0], after):
            parts.append(before)
            start = joint.end()
    parts.append(sentence[start:])
    return [piece for part in parts for piece in _split_run_on(_bare(part))]


def _split_run_on(clause: str) -> list[str]:
    if waits := re.fullmatch(rf"((?:once|when) it says .+?) ({INPUT_VERB} .+)", clause, re.I):
        return list(waits.groups())
    found = _RUN_ON.fullmatch(clause[:1].lower() + clause[1:])
    return [clause[: found.end(1)], *_split_run_on(found[2])] if found else [clause]


def _is_joint(before: str, joint: str, after: str) -> bool:
    if re.search("then|after|finally|^ $", joint, re.I):
        return True
    if re.fullmatch("save and (?:continue|close|exit)\\W*", before + joint + after, re.I):
        return False  # most likely one button
    if re.search(r"\b(?:find|locate|copy|drag)$", before, re.I):
        return False  # "find and click", "drag and drop"
    if re.match(r"do not|don't|dont|never", before, re.I) and re.match(
        rf"{VERB}(?:,| or |\W*$)", after
    ):
        return False  # "do not save, send or delete"
    if re.match(TYPE, before, re.I) and re.fullmatch(r"[\w ]+ (?:fields|boxes)\W*", after):
        return re.match(INPUT_VERB, after) is not None  # "the password and confirm password fields"
    if _PLACE_FIRST.match(after) or re.match(r"(?:do|finish) the rest|my [\w ]+ is ", after):
        return True
    if not starts_clause(after) or (_is_label(after) and not before.isupper()):
        return False
    # "Click save and close" may be one button: the page will tell.
    lone_verb = re.match(r"\w+(?:,| and | then |\W*$)", after) and joint.strip() in ("and", "&")
    return not (lone_verb and re.fullmatch(rf"{CLICK} (?:on )?(?:the )?\w+", before, re.I))


def _bare(clause: str) -> str:
    """Without courtesies and closing punctuation. A value such as `hunter2!` keeps its mark."""
    if re.match(r"(?:wh[oa]|when|how|can you|could you)", clause, re.I):
        clause = clause.rstrip("? ")
    clause = re.sub(r"(?:[.,;: ]+|(?<![^\s\d]\d)(?<!\d)[!?]+)$", "", clause.strip())
    if re.fullmatch(rf"(?:(?:{COURTESY}|{THANKS}|steps|there)[,!]? ?)*", clause, re.I):
        return ""
    leading = _LEADING.match(clause)
    clause = clause[leading.end() :] if leading else clause
    trimmed = _TRAILING.sub("", clause)
    is_clause = re.fullmatch(SUBMIT, trimmed, re.I) or (starts_clause(trimmed) and "," in clause)
    return trimmed if " " in trimmed or is_clause else clause
