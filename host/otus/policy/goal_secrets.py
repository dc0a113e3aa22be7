"""The passwords, codes and keys that a goal gives, so that they are never kept or sent.

A goal need not follow any grammar. Each place that names a secret is searched, in both directions,
for the value that goes with it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from otus.policy.secret_values import could_be, is_state, looks_like_password
from otus.policy.secret_words import Kind, mentions_in

REACH = 300  # characters between a secret's name and its value

_QUOTED = r"""(?:"([^"\n]+)"|“([^”\n]+)”|«([^»\n]+)»|`([^`\n]+)`|‘([^’\n]+)’|'([^\n]+?)'(?!\w))"""
_PART = re.compile(
    rf"{_QUOTED}|(\d{{3,6}}(?:[ -]\d{{3,6}})+(?!\w)|[:=：\n]|[.,;](?=\s|$)|\S+?(?=[.,;:]?(?:\s|$)))"
)
_SIGN_IN = re.compile(
    r"(?:\b(?:log|sign)(?:ged|ed)?[ -]?(?:in|on)(?:to)?\b|\bcredentials\b|\bauthenticate\b)"
    r"[^\n]{0,80}?(?:\b(?:as|with|using|are|is)|:) \S+?"
    rf"(?: ?/ ?|:(?!//)|,? (?:with|using|and) |, )(?={_QUOTED}|\S)",
    re.IGNORECASE,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_EQUALS = _words(": ： = - – — -> → is are was be it's reads ist lautet est es é")
_GIVES = _EQUALS | _words("to with use using it enter type put try as zu auf")
_BREAKS = _words(", ; . \n and then but") | {"\n"}
_NAMES_ANOTHER = _words("for of user username account named called on in at into by ticket issue")
_LEADS_TO_FIELD = _words("as into in for is")
_ENTERS = _words("type enter use put fill paste input write try with")
_POINTS = _words("click press open select choose find search tick check")
_FILLERS = _words(
    "the a an my our your his her their its this that both new old current same now still just"
    " also simply field fields box confirm repeat temporary admin wifi"
)
_PROSE = _FILLERS | _GIVES | _NAMES_ANOTHER | _BREAKS | _POINTS
_PROSE |= _words("not too so i you we me if when what from or there something anything please page")


class _Part(NamedTuple):
    text: str
    is_quoted: bool = False

    @property
    def word(self) -> str:
        return "" if self.is_quoted else self.text.lower()


def secrets_in(goal: str) -> list[str]:
    """Longest first, so that replacing them in order leaves no part of one behind."""
    found = {
        secret for secret in (*values_named_in(goal), *_after_a_user_name(goal)) if secret.strip()
    }
    return sorted(found, key=lambda secret: (-len(secret), secret))


def _parts(text: str) -> list[_Part]:
    parts = []
    for found in _PART.finditer(text):
        value, is_quoted = found[found.lastindex or 0], found.lastindex != _PART.groups
        closes_an_aside = not is_quoted and "(" not in value
        parts.append(_Part(value.removesuffix(")") if closes_an_aside else value, is_quoted))
    return parts


def values_named_in(text: str) -> Iterator[str]:
    for kind, start, end in mentions_in(text):
        head, tail = text[max(0, start - REACH) : start], text[end : end + REACH]
        if re.match(r"[\w@/]|[-.]\w", tail, re.ASCII) or re.search(r"/\S*$", head):
            continue  # part of an address or of a value
        if head.count('"') % 2 and (closing := tail.find('"')) >= 0:
            inside, tail = tail[:closing], tail[closing + 1 :]
            yield from _after(kind, _parts(inside), False)
            head = head[: head.rfind('"')]
            if inside.strip(" :*"):
                continue  # the quotation only speaks of one
        before = _parts(head.rstrip("'“‘"))
        is_offered = any(it.word in ("with", "using", "use", "and", ",") for it in before[-2:])
        yield from _before(kind, before)
        yield from _after(kind, _parts(re.sub(r"^['”’]s?", "", tail)), is_offered)


def _before(kind: Kind, parts: Sequence[_Part]) -> Iterator[str]:
    """As in "type X into the password field", or "X is my password"."""
    for link in range(len(parts) - 1, max(0, len(parts) - 5), -1):
        if parts[link].word in _LEADS_TO_FIELD:
            value, verb = parts[link - 1], parts[link - 2].word if link > 1 else ""
            is_entered = verb in _ENTERS and value.word not in _PROSE
            is_free = verb not in _POINTS | _NAMES_ANOTHER
            if (is_entered and kind != "key") or (is_free and _fits(kind, value)):
                yield value.text
            return
        if parts[link].word in _BREAKS:
            return


def _after(kind: Kind, parts: Sequence[_Part], is_offered: bool) -> Iterator[str]:
    """The first value that is not said to be something else's."""
    said: list[str] = []
    for place, part in enumerate(parts):
        rest = parts[place + 1 :]
        if part.word not in _PROSE and (value := _value(kind, part, said, rest, is_offered)):
            yield value
            if said[-1:] != ["from"]:  # "from the old to the new"
                return
        if part.word not in _FILLERS:
            said.append(part.word)


def _value(
    kind: Kind, part: _Part, said: list[str], rest: Sequence[_Part], is_offered: bool
) -> str | None:
    last = said[-1] if said else ""
    broke_at = max((at for at, word in enumerate(said) if word in _BREAKS), default=-1)
    if broke_at >= 0:
        # In another clause, it must still be the subject: "…, make it X", "…, which Ann set, is X".
        clause = said[broke_at + 1 :]
        goes_on = "it" in clause or (len(clause) == 1 and last in _GIVES) or "one" in clause
        is_for_a_field = bool(rest) and rest[0].word in ("into", "in")
        is_given = (goes_on and last in _GIVES) or (not clause and said[-1] in (",", "\n"))
        is_labelled = bool(rest) and rest[0].word in (":", "=")
        is_value = is_given and not (is_for_a_field or is_labelled) and _fits(kind, part)
        return part.text if is_value else None
    if last in _GIVES or last == "from" or (not said and (is_offered or kind != "token")):
        if _fits(kind, part) or (last in _EQUALS and kind == "token" and not part.text.isalpha()):
            return part.text
        is_declared = last in _EQUALS or last in ("to", "with") or (is_offered and not said)
        return _plain_words(part, rest, last) if kind == "password" and is_declared else None
    is_odd = could_be("password" if kind == "password" else "key", part.text)
    return part.text if is_odd and last not in _NAMES_ANOTHER and not part.text.isdigit() else None


def _plain_words(first: _Part, rest: Sequence[_Part], link: str) -> str | None:
    """A password of ordinary words, which runs to the end of its clause."""
    if link in (":", "="):
        more = list(takewhile(lambda it: it.word.isalpha() and it.word not in _PROSE, rest))
        ends = len(more) == len(rest) or rest[len(more)].word in _BREAKS
        return " ".join(it.text for it in (first, *(more if ends else ())))
    more = list(takewhile(lambda it: it.word not in _PROSE, rest))
    if (
        (is_state(first.text) and len(more) < 2)
        or "@" in first.text
        or (link == "to" and first.text.istitle())
    ):
        return None  # "the password is wrong", "send the password to Ada"
    return " ".join(it.text for it in (first, *(more if link in _EQUALS else ())))


def _fits(kind: Kind, part: _Part) -> bool:
    if kind == "password":
        return part.is_quoted or (looks_like_password(part.text) and not is_state(part.text))
    return could_be(kind, part.text) or (part.is_quoted and kind == "token")


def _after_a_user_name(goal: str) -> Iterator[str]:
    """As in "sign in as ada / X", which names no secret."""
    for found in _SIGN_IN.finditer(goal):
        for part in _parts(goal[found.end() : found.end() + REACH])[:1]:
            is_paired = found[0].rstrip().endswith("/") and part.word not in _PROSE
            if (is_paired or _fits("password", part)) and not _names_its_value(part.text):
                yield part.text


def _names_its_value(text: str) -> bool:
    return any(text[end : end + 1] in ("", ":", "=") for _, _, end in mentions_in(text))
