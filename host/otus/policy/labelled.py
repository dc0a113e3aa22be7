"""Secrets that a page labels as such: in a column, after a term, or in and under a sentence.

Whoever reads the page finds where a secret is named. What is secret there is judged here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from otus.policy.goal_secrets import values_named_in
from otus.policy.secret_values import could_be
from otus.policy.secret_words import Kind, kind_ending, mentions_in, words_of
from otus.policy.shapes import is_sign_in_wording, stated_secrets

MAX_TERM_WORDS = 5

Role = Literal["text", "code", "item", "control", "field", "heading"]


class Piece(NamedTuple):
    """A run of text. `code` is also a read-only field's value; a `field` is one to type in."""

    text: str
    role: Role
    starts_line: bool


class Mention(NamedTuple):
    label: Piece
    following: Sequence[Piece] = ()  # in reading order
    column: Sequence[Piece] = ()  # if the label heads one
    address: str = ""  # if it is a link


# "Forgot password" is a subject or an action, and what stands beside it is not the password.
_DEED = re.compile(
    r"forgot\w*|lost|reset\w*|chang\w+|updat\w+|fix\w*|add|remove|delete|revoke|rotate|wrong|invalid"
    r"|expired|missing|max|total|used|no|about|with|without"
)
_PRESENTING = re.compile(r"\b(?:your|new|copy|save|store|generated|created|here|below)\b|:$", re.I)
_UNMISTAKABLE = re.compile(r"(?<!\S)(?=\S*\d)(?=\S*[a-z])\S{8,}")
_AFTER_TERM = re.compile(r"\s*\(.*\)\W*$|\s+(?:for|of)\s.*|\s+(?:is|value)\W*$", re.I)


def secrets_at(mention: Mention) -> Iterator[str]:
    label, following = mention.label, mention.following
    if is_sign_in_wording(label.text):
        beside = [piece.text for piece in following[:1] if piece.text.startswith("http")]
        yield from _tokens_in_address(mention.address or "".join(beside))
    term = _kind_of_term(label.text)
    if mention.column:
        for piece in mention.column if term else ():
            yield from _values(term or "key", piece)
        return
    rest = list(takewhile(lambda piece: not piece.starts_line, following))
    line = " ".join(piece.text for piece in (label, *rest) if piece.role != "field")
    yield from (line[start:end] for start, end in stated_secrets(line, any_word=True))
    named = [kind for kind, _, _ in mentions_in(line)]
    prose = " ".join(it.text for it in (label, *rest) if it.role not in ("field", "control"))
    yield from _in_prose(prose, "recovery" in named)
    if term and label.role != "control":
        yield from _under_term(term, following, label.role == "heading")
    elif named and (term or _PRESENTING.search(line)):
        yield from _presented(named[-1], line, rest, following[len(rest) :])


def _in_prose(prose: str, has_codes: bool) -> Iterator[str]:
    """As in a goal, but a page says much about passwords, so only an unmistakable value counts."""
    if _UNMISTAKABLE.search(prose):
        for value in values_named_in(prose):
            if _UNMISTAKABLE.fullmatch(value) and could_be("password", value):
                yield value
    if has_codes:
        yield from _values("recovery", Piece(prose.partition(":")[2], "text", True))


def _kind_of_term(label: str) -> Kind | None:
    term = _AFTER_TERM.sub("", label)
    words = words_of(term)
    if len(words) > MAX_TERM_WORDS or (words and _DEED.fullmatch(words[0])):
        return None
    return kind_ending(term)


def _under_term(kind: Kind, following: Sequence[Piece], is_heading: bool) -> Iterator[str]:
    section = list(takewhile(lambda piece: piece.role not in ("heading", "field"), following))
    shown = [piece for piece in section if piece.role != "control" and piece.text not in ":*="]
    for piece in () if shown else following[len(section) :][:1]:
        if piece.role == "field" and could_be("key", piece.text):
            yield piece.text
    for piece in shown[:1]:
        yield from _values(kind, piece)
    for piece in shown[1:]:
        if kind == "recovery":
            yield from _values(kind, piece)
        elif is_heading and piece.role == "code":
            yield from _values("key", piece)


def _presented(
    kind: Kind, line: str, rest: Sequence[Piece], below: Sequence[Piece]
) -> Iterator[str]:
    """As in "Copy your new key now", with the key in that line or on the next."""
    if kind == "recovery":
        yield from _under_term(kind, [*rest, *below], False)
        return
    shown = [piece for piece in below if piece.role != "control"]
    # One more sentence, such as a warning, may come first.
    is_prose = bool(shown) and shown[0].role == "text" and shown[0].text.endswith((".", "!"))
    for piece in [*rest, *shown[: 2 if is_prose else 1]]:
        is_shown_as_one = piece.role == "code" or (line.endswith(":") and piece.role == "text")
        if piece.role in ("text", "code", "item") and (
            could_be("key", piece.text) or (is_shown_as_one and could_be(kind, piece.text))
        ):
            yield piece.text


def _values(kind: Kind, piece: Piece) -> Iterator[str]:
    if piece.role in ("control", "field", "heading"):
        return
    # A page writes a state with a capital: "Managed", "External".
    if could_be(kind, piece.text, any_word=piece.role == "code" or piece.text.islower()):
        yield piece.text
    elif kind == "recovery":
        for line in piece.text.splitlines():
            line = re.sub(r"^\s*\d\d?[.)]\s", "", line).strip()
            yield from filter(lambda it: could_be(kind, it), [line, *re.split(r"[\s,]+", line)])
    else:
        first, _, note = piece.text.partition(" ")
        if could_be(kind if note.startswith("(") else "key", first):
            yield first


def _tokens_in_address(address: str) -> Iterator[str]:
    path, _, query = address.partition("?")
    last = path.rstrip("/").rpartition("/")[2]
    values = [last, *(pair.partition("=")[2] for pair in query.split("&"))]
    return filter(lambda value: could_be("key", value), values)
