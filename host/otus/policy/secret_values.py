"""Whether a value could be the secret that its label names. "Password: required" holds none."""

from __future__ import annotations

import re

from otus.policy.secret_words import Kind
from otus.policy.tokens import looks_like_token

_ORDINARY = re.compile(
    r"(?:https?://|www\.|/|~/).*|[^@\s]+@[^@\s]+\.[a-z]+|\d{1,4}([-./])\d\d?\1\d{1,4}(?:T[\d:.+Z-]*)?"
    r"|\d\d?:\d\d(?::\d\d)?(?:[ap]m)?|[#$€£v]?\d+(?:[.,]\d+)+|[#$€£]\d+|\d+(?:[-+]\d*)?-?[a-z]+"
    r"|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,4}"
    r"|.*(?:\*{3}|[•●…]|\.{3}|\[redacted\]).*|[<{\[(].*[>}\])]|\$\{?[A-Z_]+\}?|[A-Z]+(?:_[A-Z\d]+)+"
)
_WORD = re.compile(r"[^\W\d_]+(?:['’/-][^\W\d_]+)*[!?:]?")
_GROUPS = re.compile(r"[A-Za-z\d]{4}(?: [A-Za-z\d]{4}){3,7}")
_DIGITS = re.compile(r"\d{3,10}|\d{3,4}[ -]\d{3,4}")
_RECOVERY = re.compile(r"[A-Za-z\d]{8,64}|[A-Za-z\d]{3,8}(?:[ -][A-Za-z\d]{3,8}){1,11}")
_PHRASE = re.compile(r"[a-z]{3,8}(?: [a-z]{3,8}){11,23}")
_STATE = re.compile(
    r".*(?:ed|ing|ble|less|ive)|(?:in)?(?:valid|correct|secure)|strong|weak|medium|wrong|short|long"
    r"|optional|unknown|hidden|default|empty|blank|never|none|null|true|false|string|text|reset"
    r"|(?:un)?set|mandatory|necessary|below|above|forgotten|(?:not|no)-.*|.*-sensitive|password"
)


def is_state(word: str) -> bool:
    """Whether it says how a secret is, rather than what."""
    return bool(_STATE.fullmatch(word.lower()))


def looks_like_password(text: str) -> bool:
    """One run of characters that is no word, date, amount, address or file name."""
    if not 4 <= len(text) <= 256 or re.search(r"\s", text) or not re.search(r"[A-Za-z\d]", text):
        return False
    if looks_like_token(text) and not re.search(r"://|\*{3}|[•…]|\.{3}", text):
        return True
    if _WORD.fullmatch(text):
        return len(re.findall(r"[a-z][A-Z]", text)) >= 2 or text.count("-") >= 2
    return not _ORDINARY.fullmatch(text)


def could_be(kind: Kind, text: str, *, any_word: bool = False) -> bool:
    """`any_word` is for a value that is set apart, so that even a plain word may be a password."""
    has_digit = any(map(str.isdigit, text))
    match kind:
        case "key":
            return len(text) >= 16 and looks_like_token(text) and looks_like_password(text)
        case "card":
            return bool(re.fullmatch(r"\d(?:[ -]?\d){12,18}", text))
        case "code":
            is_mixed = has_digit and re.fullmatch(r"[A-Z\d]{3,5}-?[A-Z\d]{3,5}", text)
            return bool(_DIGITS.fullmatch(text) or is_mixed) or could_be("key", text)
        case "recovery":
            is_even = len(set(map(len, groups := text.split("-")))) == 1 and len(groups) > 1
            is_code = _RECOVERY.fullmatch(text) and (is_even or (has_digit and _is_one_case(text)))
            is_code = is_code and not _ORDINARY.fullmatch(text) and _has_even_gaps(text)
            return bool(is_code or _PHRASE.fullmatch(text)) or could_be("key", text)
        case "token":
            is_long = len(text) >= 8 and has_digit and not text.isdigit()
            return (is_long or looks_like_token(text)) and looks_like_password(text)
        case "password":
            if any_word and len(text) >= 6 and _WORD.fullmatch(text) and text.isascii():
                return not is_state(text)
            is_grouped = _GROUPS.fullmatch(text) and (any_word or has_digit)
            return bool(is_grouped) or (looks_like_password(text) and not is_state(text))


def _is_one_case(text: str) -> bool:
    return not text.istitle() or text.isupper()


def _has_even_gaps(text: str) -> bool:
    """A code's groups are alike, which those of "8 codes left" are not."""
    return len(set(map(len, text.split(" ")))) == 1
