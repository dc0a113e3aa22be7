"""The one exit: hides the browser's real secrets, and whatever has the shape of one."""

from __future__ import annotations

import base64
import html
import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, TypeVar, cast
from urllib.parse import quote, quote_plus

from otus.policy.labelled import Mention, secrets_at
from otus.policy.secret_words import PHRASES, names_an_identifier
from otus.policy.shapes import MIN_SHAPE_CHARS, Span, shapes_in
from otus.policy.tokens import MIN_TOKEN_CHARS, looks_like_token, tokens_in

T = TypeVar("T")

MASK = "[redacted]"
MIN_SECRET_CHARS = 4  # hiding anything shorter by value would shred ordinary text
MAX_SECRET_CHARS = 16_384
MAX_SECRETS = 20_000  # past this, the half that was learned first is forgotten
MAX_VALUE_CHARS = 262_144  # a larger stored value is a cache, and is not searched for secrets

_MAX_REPEATS = 16
_CROWD = 4  # secrets under one anchor; further ones are filed a step nearer to where they differ
_STEP = 4
_ANCHOR = MIN_TOKEN_CHARS
_WHOLE_WORD_BELOW = 8  # a shorter secret is hidden only where it stands alone
_RUN = re.compile(rf"\S{{{_ANCHOR},}}")
_ESCAPE = re.compile(r"(?:%[0-9A-Fa-f]{2}|\\[nrt])$")  # ends in a letter, and stands for none
_SURROGATE = re.compile("[\ud800-\udfff]")
_PLAIN_KEY = re.compile("[a-z_]{1,24}")
_ELLIPSES = ("…", "...")


class Redactor:
    """The cost of `text` goes with the length of the text, not with the number of secrets.

    Each spelling of a secret is filed under its first and its last twelve characters, so one that
    was cut at either end is still found. The few that are shorter, or hold spaces, are filed under
    their first four. Tokens of one site often start or end alike, so a crowded place is passed
    over. `text` may run in another thread while `learn` runs in the loop.
    """

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._secrets: dict[str, bool] = {}  # and whether it is sure
        self._anchors: dict[str, list[tuple[str, int]]] = {}
        self._short: dict[str, list[str]] = {}
        self._ordinary_numbers: set[str] = set()

    def learn(
        self, secret: str, *, sure: bool = False, name: str = "", is_stored: bool = False
    ) -> None:
        """Remember a value. Unless `sure`, only what looks like a token, or is named like one."""
        fingerprint = hash((secret, sure, name, is_stored))
        if fingerprint in self._seen or not MIN_SECRET_CHARS <= len(secret) <= MAX_VALUE_CHARS:
            return
        if len(self._secrets) >= MAX_SECRETS or len(self._seen) >= 10 * MAX_SECRETS:
            self._forget_oldest()
        self._seen.add(fingerprint)
        secret = _well_formed(secret)
        for each in [secret.strip()] if sure else tokens_in(secret, name, is_stored):
            if MIN_SECRET_CHARS <= len(each) <= MAX_SECRET_CHARS and each not in MASK:
                self._file(each, sure)
            if not sure and "%" in secret and len(secret) <= min(3 * len(each), MAX_SECRET_CHARS):
                self._file(secret, sure)  # as the site itself encoded it

    def learn_labelled(self, mention: Mention) -> None:
        """Remember what a page shows as a secret, to hide it wherever else it turns up."""
        for secret in secrets_at(mention):
            if len(self._secrets) >= MAX_SECRETS:
                self._forget_oldest()
            if MIN_SECRET_CHARS <= len(secret) <= MAX_SECRET_CHARS and secret not in MASK:
                self._file(_well_formed(secret), False)

    def learn_number(self, number: str, label: str) -> None:
        """One long number in ten passes for a card's. Its label may say that it is not one."""
        if names_an_identifier(label):
            if len(self._ordinary_numbers) >= MAX_SECRETS:
                self._ordinary_numbers = set()
            self._ordinary_numbers.add("".join(filter(str.isdigit, number)))

    def text(self, text: str) -> str:
        text = _well_formed(text)
        if len(text) < MIN_SECRET_CHARS:
            return text
        spans = list(self._short_spans(text)) if self._short else []
        if len(text) >= MIN_SHAPE_CHARS:
            spans += shapes_in(text, self._ordinary_numbers)
        if len(text) >= _ANCHOR and self._anchors:
            spans += self._long_spans(text)
        return _masked(text, spans) if spans else text

    def data(self, data: T) -> T:
        """A copy of JSON data with every string redacted."""
        return cast("T", self._value(data))

    def _value(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {self._key(key): self._value(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self._value(each) for each in value]
        if type(value) is int and value >= 100_000 and self.text(str(value)) != str(value):
            return MASK  # a card number or a code that a script turned into a number
        return value

    def _key(self, key: object) -> object:
        # A password such as "status" must not rename the fields of Otus's own replies.
        return self.text(key) if isinstance(key, str) and not _PLAIN_KEY.fullmatch(key) else key

    def _file(self, secret: str, sure: bool) -> None:
        # A form may come with "password" filled in. Hiding that word would only give it away.
        if secret in self._secrets or secret.lower() in PHRASES["password"]:
            return
        self._secrets[secret] = sure
        for spelling in _spellings(secret):
            if _RUN.fullmatch(spelling):
                last = len(spelling) - _ANCHOR
                inwards = ([*range(0, last, _STEP), last], [*range(last, 0, -_STEP), 0])
                for offset in {self._free_place(spelling, offsets) for offsets in inwards}:
                    anchor = spelling[offset : offset + _ANCHOR]
                    if spelling.count(anchor) > _MAX_REPEATS and offset:
                        continue  # a secret that repeats itself would match at every position
                    self._anchors.setdefault(anchor, []).append((spelling, offset))
            elif len(spelling) >= MIN_SECRET_CHARS:
                self._short.setdefault(spelling[:MIN_SECRET_CHARS], []).append(spelling)

    def _free_place(self, spelling: str, offsets: list[int]) -> int:
        for offset in offsets:
            if len(self._anchors.get(spelling[offset : offset + _ANCHOR], ())) < _CROWD:
                return offset
        return offsets[0]

    def _forget_oldest(self) -> None:
        # A flood of tokens from one page must not push out the passwords.
        kept = Redactor()
        for secret, sure in sorted(self._secrets.items(), key=itemgetter(1))[-MAX_SECRETS // 2 :]:
            kept._file(secret, sure)
        vars(self).update(vars(kept))

    def _long_spans(self, text: str) -> Iterator[Span]:
        anchors = self._anchors
        runs = {run for run in text.split() if len(run) >= _ANCHOR}
        windows = (run[at : at + _ANCHOR] for run in runs for at in range(len(run) - _ANCHOR + 1))
        for anchor in set(filter(anchors.__contains__, windows)):
            for spelling, offset in anchors[anchor]:
                yield from _fragments(text, spelling, offset)

    def _short_spans(self, text: str) -> Iterator[Span]:
        short = self._short
        if len(short) > min(len(text), 200):  # then it is quicker to go through the text
            heads = short.keys() & {text[at : at + MIN_SECRET_CHARS] for at in range(len(text))}
        else:
            heads = {head for head in tuple(short) if head in text}
        for secret in [each for head in heads for each in short[head]]:
            start = text.find(secret)
            while start >= 0:
                end = start + len(secret)
                joined = text[start - 1 : start].isalnum() and not _ESCAPE.search(
                    text, max(0, start - 3), start
                )
                in_word = joined or text[end : end + 1].isalnum()
                if len(secret) >= _WHOLE_WORD_BELOW or not in_word:
                    yield start, end
                start = text.find(secret, start + 1)


def _fragments(text: str, secret: str, offset: int) -> Iterator[Span]:
    """Where the secret stands in the text, whole or cut, around its anchor at `offset`."""
    anchor, head = secret[offset : offset + _ANCHOR], secret[:offset][::-1]
    end = 0
    while (at := text.find(anchor, max(0, end - _ANCHOR + 1))) >= 0:
        start = at - _shared_length(text[max(0, at - offset) : at][::-1], head)
        end = at + _shared_length(text[at : at + len(secret)], secret[offset:])
        was_cut = text.startswith(_ELLIPSES, end) or text.endswith(_ELLIPSES, 0, start)
        if end - start == len(secret) or was_cut or looks_like_token(text[start:end]):
            yield start, end


def _spellings(secret: str) -> set[str]:
    """The secret as it appears in text, an address, HTML, JSON and base64."""
    spellings = {secret}
    if not (secret.isascii() and secret.isalnum()):
        spellings |= {quote(secret, safe=safe) for safe in ("", "/", "!*'()", "!*'();/?:@&=+$,#")}
        spellings |= {quote_plus(secret), quote_plus(secret, safe="*").replace("~", "%7E")}
        spellings |= {html.escape(secret), html.escape(secret, quote=False)}
        spellings |= {html.escape(secret, quote=False).replace('"', "&quot;")}
        spellings |= {json.dumps(secret, ensure_ascii=each)[1:-1] for each in (True, False)}
        if (digits := re.sub("[ -]", "", secret)).isdigit():
            spellings.add(digits)
    raw = secret.encode()
    encoded = {base64.b64encode(raw).decode().rstrip("=")}
    if len(raw) >= _WHOLE_WORD_BELOW:
        # Inside longer base64 it starts at any of three offsets; its edges mix with its neighbours.
        for shift in range(3):
            whole = base64.b64encode(bytes(shift) + raw).decode()
            encoded.add(whole[(shift * 8 + 5) // 6 : (shift + len(raw)) * 8 // 6])
    for each in encoded:
        spellings |= {each, each.replace("+", "-").replace("/", "_"), quote(each, safe="")}
    return spellings


def _shared_length(one: str, other: str) -> int:
    lengths = range(1, min(len(one), len(other)) + 1)
    return bisect_left(lengths, True, key=lambda length: one[:length] != other[:length])


def _well_formed(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _masked(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    shown_from = 0
    for start, end in sorted(spans):
        if start > shown_from or not pieces:
            pieces += (text[shown_from:start], MASK)
        shown_from = max(shown_from, end)
    return "".join(pieces) + text[shown_from:]
