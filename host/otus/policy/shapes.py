"""Secrets that can be told by their shape, without having been seen before."""

from __future__ import annotations

import re
from collections.abc import Iterator

from otus.policy.tokens import looks_like_token

Span = tuple[int, int]

_KEY = re.compile(
    r"(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?"  # a JSON Web Token
    r"|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}"
    r"|[sr]k_(?:live|test)_\w{16,}|sk-(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[A-Z])[\w-]{20,}"
    r"|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{35}|ya29\.[\w-]{20,}|npm_\w{36})",
    re.ASCII,
)
_USERINFO = re.compile(r"://[^/:@\s]{0,256}:([^/@\s]{1,256})@")
_PARAMETER = re.compile(
    r"[?&#;](?:(?P<sure>[\w.-]{0,30}(?:password|passwd|secret|api[_-]?key)"
    r"|(?:access|refresh|id|auth|session)[_-]?token|token|pwd|otp|jwt|cvv|cvc|[a-z]{0,3}sess(?:ion)?_?id)"
    r"|[\w.-]{0,30}(?:token|signature|credential)|code|key|sig|sid|auth|session|ticket|samlresponse)"
    r"=(?P<value>[^&#;\s\"'<>)\]\[]+)",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(
    r"(?:token|secret|password|api[_-]?key)\\?[\"']?\s?[:=]\s?\\?[\"']?([\w.~+/=-]{12,})"
    r"|(?:bearer|basic) ([\w.~+/=-]{12,})",
    re.IGNORECASE,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----([\w\s+/=\\]+)")
_ONE_TIME_CODE = re.compile(
    r"(?:(?:verification|security|authentication|confirmation|login|sign-in|one-time|2fa) "
    r"(?:code|password|passcode)(?: is|:)|\botp(?: is|:))[: ]{1,3}(\d{3}[ -]\d{3}|\d{4,8})\b"
    r"|\b(\d{4,8}) is your (?:\w+ ){0,3}code",
    re.IGNORECASE,
)
_FOUR_DIGITS = re.compile(r"[0-9]{4}")
_CARD = re.compile(
    r"(?<![\w.-])(?:[2-6]\d{13,18}|[2-6]\d{3}([ \u00a0-])\d{4}\1\d{4}\1\d{4}"
    r"|3\d{3}[ \u00a0-]\d{6}[ \u00a0-]\d{4,5})(?![\w-]|\.\d)",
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


def shapes_in_run(run: str) -> Iterator[Span]:
    """Secrets within a long stretch of text that has no spaces: an address or a key."""
    for match in _KEY.finditer(run):
        yield match.span()
    if "@" in run:
        for match in _USERINFO.finditer(run):
            yield match.span(1)
    if "=" in run:
        for match in _PARAMETER.finditer(run):
            if match["sure"] or looks_like_token(match["value"]):
                yield match.span("value")


def shapes_in_text(text: str) -> Iterator[Span]:
    """Secrets that span words. Substring tests come first: they cost far less than a pattern."""
    lower = text.lower()
    if any(map(lower.__contains__, ("token", "secret", "password", "key", "bearer ", "basic "))):
        for match in _ASSIGNMENT.finditer(text):
            if looks_like_token(match[1] or match[2]):
                yield match.span(1 if match[1] else 2)
        for match in _PRIVATE_KEY.finditer(text):
            yield match.span(1)
    if _FOUR_DIGITS.search(text):
        yield from _card_numbers(text)
        if any(map(lower.__contains__, ("code", "otp", "one-time"))):
            for match in _ONE_TIME_CODE.finditer(text):
                yield match.span(1 if match[1] else 2)


def _card_numbers(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        digits = "".join(filter(str.isdigit, match[0]))
        labelled_otherwise = _OTHER_NUMBER.search(text, max(0, match.start() - 24), match.start())
        if _ISSUER.fullmatch(digits) and _passes_luhn(digits) and not labelled_otherwise:
            yield match.span()


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0
