"""Words, as compared between a goal and a page."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")
_JOINED = re.compile(r"\b(e)-(mail)|\b(log|sign|check)[ -](in|out|up|on)\b|(\w)['’](s|t)\b")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|(?<![su])s)$")


def fold(text: str) -> str:
    """Without case, accents, typographic quotes or runs of space."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return " ".join(bare.replace("’", "'").replace("–", "-").split())


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    """Folded words, with "e-mail" and "log in" as one each."""
    joined = _JOINED.sub(lambda found: "".join(filter(None, found.groups())), fold(text))
    return tuple(_WORD.findall(joined))


def halves(parts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each way to cut these words in two, in their order and then the other way round."""
    for at in range(1, len(parts)):
        first, second = " ".join(parts[:at]), " ".join(parts[at:])
        yield first, second
        yield second, first


def stem(word: str) -> str:
    """One form for "save", "saves" and "saving"; it need not be a word itself."""
    if not word.isalpha():
        return word
    base = _ENDING.sub("", re.sub(r"(?<=\w\w)ie[sd]$", "y", word))
    return re.sub(r"(?<=\w\w)([b-df-hj-np-tv-z])\1$", r"\1", re.sub(r"(?<=\w{3})e$", "", base))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


def is_typo(typed: str, meant: str, shortest: int = 5) -> bool:
    """One letter dropped, doubled or swapped. A changed letter too often makes another word."""
    if len(meant) < shortest or typed == meant or typed[:1] != meant[:1] or not typed.isalpha():
        return False
    slips = (
        slip
        for at in range(1, len(meant))
        for slip in (
            meant[:at] + meant[at + 1 :],
            meant[:at] + meant[at] + meant[at:],
            meant[:at] + meant[at + 1 : at + 2] + meant[at] + meant[at + 2 :],
        )
    )
    return abs(len(typed) - len(meant)) <= 1 and typed in slips
