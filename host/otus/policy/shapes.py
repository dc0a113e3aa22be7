"""Secrets that can be told by their shape, without having been seen before."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from functools import lru_cache

from otus.policy.secret_values import could_be
from otus.policy.secret_words import (
    IDENTIFIERS,
    LINK_WORDS,
    PHRASES,
    is_secret_name,
    kind_ending,
    names_an_identifier,
    words_of,
)
from otus.policy.tokens import looks_like_token

Span = tuple[int, int]

MIN_SHAPE_CHARS = 8

# Extraction asks about each label and attribute of a page, and most of them end here.
_SHORT_CHARS = 200
_ANY_SHAPE = re.compile(r"[:=：]|\d{4}| [iI][sS]\b|\S{12}")

# `re` scans for a literal start many times faster than it tries a pattern at each position, so each
# shape is a pattern of its own that starts with one.
_KEYS = {
    "eyJ": r"[\w-]{8,}+\.[\w-]{8,}(?:\.[\w-]*)?",  # a JSON Web Token
    "gh": r"[pousr]_\w{30,}",
    "github_pat_": r"\w{30,}",
    "glpat-": r"[\w-]{20,}",
    "xox": r"[abeprs]-[\w-]{10,}",
    "sk_": r"(?:live|test)_\w{16,}",
    "sk-": r"(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[A-Z])[\w-]{20,}",
    "AKIA": r"[A-Z0-9]{16}",
    "AIza": r"[\w-]{35}",
    "ya29.": r"[\w-]{20,}",
    "npm_": r"\w{36}",
}
_CASED = {
    start: re.compile(rf"({re.escape(start)}(?<![\w-].{{{len(start)}}}){rest})", re.ASCII)
    for start, rest in _KEYS.items()
} | {
    "://": re.compile(r"://[^/:@\s]{0,256}:([^/@\s]{1,256})@"),
    "PRIVATE KEY-----": re.compile(r"PRIVATE KEY-----([\w\s+/=\\]{40,})"),
}
_SCHEMES = {scheme: re.compile(scheme + r"([\w.~+/=-]{12,})") for scheme in ("bearer ", "basic ")}
_CODE_FIRST = {" is your ": re.compile(r"\b(\d{4,8}) is your (?:\w+ ){0,3}code")}
# How the last word of each secret's name starts. "number" is left to the test of card numbers.
_STEMS = {
    phrase.split()[-1][:4] for kind, each in PHRASES.items() if kind != "card" for phrase in each
}
_STATEMENT = (
    r"(\w{0,18}+)(?: (?:for|of) [^:=\n]{1,50}?)?\\?[\"']?\s?(?:[:=：]| is\b:?)\s{0,3}\\?[\"'“]?"
    r"(\d{3,4}[ -]\d{3,4}\b|[^\s\"”\\]{3,512})"
)
_STATEMENTS = {stem: re.compile(re.escape(stem) + _STATEMENT) for stem in sorted(_STEMS)}
# A quick first look, since few of a text's colons have anything but a plain word after them.
_BEFORE_ODD_VALUE = {
    link: re.compile(
        rf"{link}:?+\s{{0,3}}+\\?[\"'“]?+(?!//)(?=\S{{3}})[A-Z]?+[a-z]{{0,11}}+[.,]?+[^\s\"]"
    )
    for link in (":", "=", " is", "：")
}
_LABEL_CHARS = 80
_VALUE_END = re.compile(r"(?:&\w+=|</|<br|'[,;})]).*|[.,;:)'}]+$")
_PARAMETER = re.compile(r"[?&#;]([\w.-]{1,50})=([^?&#;\s\"'<>)\]\[]+)")
_SESSION_PARAMETER = re.compile(
    r"(?:(?:access|refresh|id|auth|session)[_-]?)?token|jwt|[a-z]{0,3}sess(?:ion)?_?id"
)
_SECRET_IF_RANDOM = frozenset({"code", "key", "sig", "ticket", "samlresponse"})
_LINK_FILLERS = frozenset(
    str.split("password email mail account user your my the this accept link set address now here")
)
_LINK_STEMS = {
    stem: re.compile(
        rf"{stem}[\w-]{{0,24}}+(?:\.\w{{2,4}}\b)?((?:/[\w.~%=:-]+){{0,4}}/?(?:[?#][\w.~%=&-]+)?)"
    )
    for stem in sorted({word[:5] for word in LINK_WORDS})
}
_SEGMENT_START = re.compile(r"/[\w-]{0,24}$")
_LINK_PART = re.compile(r"[^/?#&=]+")
_CARD = re.compile(
    r"[2-6](?<![\w.-].)\d{3}(?:\d{10,15}|([ \u00a0-])\d{4}\1\d{4}\1\d{4}"
    r"|[ \u00a0-]\d{6}[ \u00a0-]\d{4,5})(?![\w-]|\.\d)",
    re.ASCII,
)
_ISSUER = re.compile(
    r"(?:4\d|5[1-5]|2[2-7]|35|6[045])\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{14}(?:\d{3})?"
)
_LABEL_BEFORE = re.compile(r"(?:[^\W\d]+[ _-]?){1,3}(?=\W{0,5}$)")


def shapes_in(text: str, ordinary_numbers: Container[str]) -> Iterator[Span]:
    if len(text) <= _SHORT_CHARS and not _ANY_SHAPE.search(text):
        return
    lower = _lower(text)
    yield from _spans(_CASED, text)
    yield from _spans(_CODE_FIRST, lower)
    for start, end in _spans(_SCHEMES, lower):
        if looks_like_token(text[start:end]):
            yield start, end
    if labels := _before_odd_values(text, lower):
        yield from _stated(text, lower, labels, any_word=False)
    if "/" in text:
        yield from _link_tokens(text, lower)
    if "=" in text:
        for match in _PARAMETER.finditer(text):
            if (is_secret := _test_for(match[1])) and is_secret(match[2]):
                yield match.span(2)
    yield from _card_numbers(text, ordinary_numbers)


def stated_secrets(text: str, *, any_word: bool) -> Iterator[Span]:
    """The values in "Password: X", "the key for Ada is X" and `"apiKey": "X"`."""
    lower = _lower(text)
    return _stated(text, lower, lower, any_word=any_word)


def is_sign_in_wording(text: str) -> bool:
    """Such as "Reset your password", but not "Confirm" or "Fix the password reset"."""
    words = words_of(text)
    return len(words) > 1 and _names_a_link(words) and set(words) <= LINK_WORDS | _LINK_FILLERS


def has_card_shape(text: str) -> bool:
    return any(_card_numbers(text, ()))


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # that letter alone would change the length


def _before_odd_values(text: str, lower: str) -> str:
    links = filter(text.__contains__, _BEFORE_ODD_VALUE)
    ends = [match.start() for link in links for match in _BEFORE_ODD_VALUE[link].finditer(text)]
    if len(ends) * _LABEL_CHARS > len(text):
        return lower
    return " ".join(lower[max(0, end - _LABEL_CHARS) : end] for end in ends)


def _stated(text: str, lower: str, labels: str, *, any_word: bool) -> Iterator[Span]:
    for stem in filter(labels.__contains__, _STATEMENTS):
        for match in _STATEMENTS[stem].finditer(lower):
            if kind := kind_ending(text[max(0, match.start() - 20) : match.end(1)]):
                start, end = match.span(2)
                value = _VALUE_END.sub("", text[start:end])
                # After "is", or with more words to come, a plain word is the sentence going on.
                stands_apart = any_word and value.islower() and ":" in match[0]
                if could_be(kind, value, any_word=stands_apart and not text[end:].strip()):
                    yield start, start + len(value)


def _names_a_link(words: list[str]) -> bool:
    """Not /confirm-order, whose random part is the order's id."""
    return len(words) <= 4 and not LINK_WORDS.isdisjoint(words) and IDENTIFIERS.isdisjoint(words)


def _link_tokens(text: str, lower: str) -> Iterator[Span]:
    """What follows a segment such as /reset-password or /invite, if it is random."""
    for stem in filter(lower.__contains__, _LINK_STEMS):
        for match in _LINK_STEMS[stem].finditer(lower):
            segment = _SEGMENT_START.search(text, max(0, match.start() - 25), match.start())
            if not (segment and _names_a_link(words_of(text[segment.start() : match.start(1)]))):
                continue
            for part in _LINK_PART.finditer(text, *match.span(1)):
                if looks_like_token(token := part[0].rstrip(".:")):
                    yield part.start(), part.start() + len(token)
                elif _is_another_route(text, part):
                    break


def _is_another_route(text: str, part: re.Match[str]) -> bool:
    word = part[0]
    is_word = len(word) > 3 and word.isalpha() and word.islower() and text[part.start() - 1] == "/"
    return is_word and word not in LINK_WORDS | _LINK_FILLERS


def _spans(patterns: dict[str, re.Pattern[str]], text: str) -> list[Span]:
    present = filter(text.__contains__, patterns)
    return [match.span(1) for word in present for match in patterns[word].finditer(text)]


@lru_cache(maxsize=1024)
def _test_for(parameter: str) -> Callable[[str], bool] | None:
    name, kind = parameter.lower(), kind_ending(parameter)
    is_always = kind in ("password", "code") or name.endswith(("secret", "apikey", "api_key"))
    if (is_always and name != "pin") or _SESSION_PARAMETER.fullmatch(name):
        return bool
    return looks_like_token if is_secret_name(name) or name in _SECRET_IF_RANDOM else None


def _card_numbers(text: str, ordinary: Container[str]) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        digits = "".join(filter(str.isdigit, match[0]))
        if _ISSUER.fullmatch(digits) and _passes_luhn(digits) and digits not in ordinary:
            label = _LABEL_BEFORE.search(text[max(0, match.start() - 32) : match.start()])
            if not (label and names_an_identifier(label[0])):
                yield match.span()


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0
