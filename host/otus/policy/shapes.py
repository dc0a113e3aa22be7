"""Secrets that can be told by their shape, without having been seen before."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from otus.policy.tokens import looks_like_token

Span = tuple[int, int]

MIN_SHAPE_CHARS = 8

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
_CODE = r"[: ]{1,3}(\d{3}[ -]\d{3}|\d{4,8})\b"
_CODE_KINDS = ("verification", "security", "authentication", "login", "sign-in", "one-time", "2fa")
_ONE_TIME_CODES = {
    " code": re.compile(
        rf" code(?:{'|'.join(f'(?<={k} code)' for k in _CODE_KINDS)})(?: is|:){_CODE}"
    ),
    "one-time pass": re.compile(rf"one-time pass(?:word|code)(?: is|:){_CODE}"),
    "otp": re.compile(rf"otp(?<!\wotp)(?: is|:){_CODE}"),
    " is your ": re.compile(r"\b(\d{4,8}) is your (?:\w+ ){0,3}code"),
}
_TOKEN = r"([\w.~+/=-]{12,})"
_ASSIGNMENTS = {
    word: re.compile(rf"{word}\\?[\"']?\s?[:=]\s?\\?[\"']?{_TOKEN}")
    for word in ("token", "secret", "password", "apikey", "api_key", "api-key")
} | {scheme: re.compile(scheme + _TOKEN) for scheme in ("bearer ", "basic ")}
_PARAMETER = re.compile(r"[?&#;]([\w.-]{1,50})=([^?&#;\s\"'<>)\]\[]+)")
_SECRET_PARAMETER = re.compile(
    r".*(?:password|passwd|secret|api[_-]?key)|(?:access|refresh|id|auth|session)[_-]?token"
    r"|token|pwd|otp|jwt|cvv|cvc|[a-z]{0,3}sess(?:ion)?_?id"
)
_SECRET_IF_RANDOM = re.compile(
    r".*(?:token|signature|credential)|code|key|sig|sid|auth|session|ticket|samlresponse"
)
_CARD = re.compile(
    r"[2-6](?<![\w.-].)\d{3}(?:\d{10,15}|([ \u00a0-])\d{4}\1\d{4}\1\d{4}"
    r"|[ \u00a0-]\d{6}[ \u00a0-]\d{4,5})(?![\w-]|\.\d)",
    re.ASCII,
)
_ISSUER = re.compile(
    r"(?:4\d|5[1-5]|2[2-7]|35|6[045])\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{14}(?:\d{3})?"
)
_OTHER_NUMBER = re.compile(
    r"(?:invoice|order|tracking|reference|ref|serial|imei|ticket|shipment)\W{0,3}"
    r"(?:(?:number|no|id)\W{0,4})?$",
    re.IGNORECASE,
)


def shapes_in(text: str) -> Iterator[Span]:
    lower = text.replace("İ", "i").lower()  # that letter alone would change the length
    yield from _spans(_CASED, text)
    yield from _spans(_ONE_TIME_CODES, lower)
    for start, end in _spans(_ASSIGNMENTS, lower):
        if looks_like_token(text[start:end]):
            yield start, end
    if "=" in text:
        for match in _PARAMETER.finditer(text):
            if (is_secret := _test_for(match[1])) and is_secret(match[2]):
                yield match.span(2)
    yield from _card_numbers(text)


def _spans(patterns: dict[str, re.Pattern[str]], text: str) -> list[Span]:
    present = filter(text.__contains__, patterns)
    return [match.span(1) for word in present for match in patterns[word].finditer(text)]


@lru_cache(maxsize=1024)
def _test_for(parameter: str) -> Callable[[str], bool] | None:
    if _SECRET_PARAMETER.fullmatch(parameter.lower()):
        return bool
    return looks_like_token if _SECRET_IF_RANDOM.fullmatch(parameter.lower()) else None


def _card_numbers(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        digits = "".join(filter(str.isdigit, match[0]))
        labelled_otherwise = _OTHER_NUMBER.search(text, max(0, match.start() - 24), match.start())
        if _ISSUER.fullmatch(digits) and _passes_luhn(digits) and not labelled_otherwise:
            yield match.span()


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0
