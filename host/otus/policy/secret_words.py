"""The one vocabulary of secrets. The words are in secret_words.json, which the page script shares.

`kinds` name a secret. `keys` may: only a random value counts. `inNames` are patterns that mark one
in a cookie's, header's or attribute's name. `about` and `public` take a mention back ("Token name",
"public key"). `identifiers` name ordinary data, and `links` the addresses that sign someone in.
"""

from __future__ import annotations

import json
import re
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Literal, cast

Kind = Literal["password", "code", "recovery", "card", "token", "key"]

_WORDS = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
PHRASES: dict[Kind, list[str]] = {
    kind: phrases.split(", ")
    for kind, phrases in (_WORDS["kinds"] | {"key": _WORDS["keys"]}).items()
}
LINK_WORDS = frozenset(_WORDS["links"].split(", "))
IDENTIFIERS = frozenset(_WORDS["identifiers"].split(", "))


def _any_of(phrases: list[str]) -> str:
    longest_first = sorted(phrases, key=len, reverse=True)
    return "|".join(phrase.replace(" ", "[ _-]?") for phrase in longest_first)


# Not \b, since Chinese and Japanese have no spaces, and "_" parts words.
_MENTION = re.compile(
    rf"(?<![a-z])(?:(?P<public>{_any_of(_WORDS['public'].split(', '))})|"
    + "|".join(
        f"(?P<{kind}>{_any_of(phrases)})"
        for kind, phrases in sorted(PHRASES.items(), key=lambda it: it[0] != "recovery")
    )
    + r")s?(?![a-z])",
    re.IGNORECASE,
)
_ABOUT = re.compile(rf"(?:'s)?[ _-](?:{_any_of(_WORDS['about'].split(', '))})s?\b", re.IGNORECASE)
_SECRET_NAME = re.compile(
    "|".join(
        [
            _any_of([it for it in PHRASES["password"] + PHRASES["token"] if len(it) > 2]),
            *_WORDS["inNames"].split(", "),
        ]
    ),
    re.IGNORECASE,
)
_ANY_WORD = re.compile(
    rf"(?:{_any_of([*chain(*PHRASES.values()), *LINK_WORDS])})s?(?![a-z])", re.IGNORECASE
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words_of(name: str) -> list[str]:
    """The words of a label, or of a name such as `lastOrderId`."""
    return re.findall(r"[^\W_]+", _CAMEL.sub(" ", name).lower())


def mentions_in(text: str) -> list[tuple[Kind, int, int]]:
    """Where a secret is named, and not just something about one."""
    return [
        (cast("Kind", found.lastgroup), *found.span())
        for found in _MENTION.finditer(text)
        if found.lastgroup != "public" and not _ABOUT.match(text, found.end())
    ]


@lru_cache(maxsize=4096)
def kind_ending(label: str) -> Kind | None:
    """The secret that the label's last words name, as in "Your API key" or `dbPassword`."""
    text = " ".join(words_of(label))
    return next((kind for kind, _, end in mentions_in(text) if end == len(text)), None)


def names_a_secret(label: str) -> bool:
    return any(kind != "key" for kind, _, _ in mentions_in(" ".join(words_of(label))))


def may_name_a_secret(text: str) -> bool:
    """A generous first look, which also takes the wording of a sign-in link."""
    return bool(_ANY_WORD.search(text))


def is_secret_name(name: str) -> bool:
    """For names that programs make, whose words may run together: `PHPSESSID`, `csrftoken`."""
    return bool(_SECRET_NAME.search(name))


def names_an_identifier(label: str) -> bool:
    """Such as "Order number" or `lastInvoice`. "Number" alone may well be a card's."""
    words = words_of(label)
    if names_a_secret(label) or {"card", "account", "payment"} & set(words[-2:-1]):
        return False
    is_numbered = len(words) > 1 and words[-1] in ("number", "no", "nr")
    return is_numbered or not IDENTIFIERS.isdisjoint(words[-2:])
