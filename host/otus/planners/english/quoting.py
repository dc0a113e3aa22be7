"""Quoted text is lifted out of a goal before it is read, so that it is never split or obeyed."""

from __future__ import annotations

import re

from otus.errors import InvalidInput

# Each quotation is replaced by one private-use character.
_FIRST_MARK = 0xF0000
QUOTE = "[\U000f0000-\U000ffffd]"

QUOTATION = re.compile(
    rf"""(?<![\d\\])"(?P<straight>(?:\\"(?=[^"]*")|[^"])*)"
    | [“„](?P<curly>[^“”]*?)[”“]
    | [“”](?P<mixed>[^“”"]*)["”]
    | "(?P<reversed>[^“”"]*)”
    | «\s?(?P<angled>[^«»]*?)\s?» | 「(?P<cornered>[^「」]*)」 | `(?P<ticked>[^`]*)`
    | (?<![\w'’])['‘](?P<single>(?:[^'‘’\n]|(?<=\w)['’](?=\w))*)['’](?!\w)
    | (?P<own>{QUOTE})""",
    re.VERBOSE,
)


class Quotes:
    def __init__(self) -> None:
        self._texts: list[str] = []

    def lift(self, text: str) -> str:
        lifted = QUOTATION.sub(self._lift_one, text)
        if re.search(r'(?<!\d)["“”]', lifted):
            raise InvalidInput("A quotation mark in the goal is not closed. Add the missing one.")
        return lifted

    def _lift_one(self, found: re.Match[str]) -> str:
        text = found[found.lastgroup or 0]
        self._texts.append(text.replace('\\"', '"') if found.lastgroup == "straight" else text)
        return chr(_FIRST_MARK + len(self._texts) - 1)

    def text(self, lifted: str) -> str:
        """The words with their quotations put back, without the quotation marks."""
        return re.sub(QUOTE, lambda mark: self._texts[ord(mark[0]) - _FIRST_MARK], lifted.strip())

    def shown(self, lifted: str) -> str:
        return self.text(re.sub(f"({QUOTE})", r'"\1"', lifted))


def is_quote(lifted: str) -> bool:
    return re.fullmatch(QUOTE, lifted.strip()) is not None


def has_quote(lifted: str) -> bool:
    return re.search(QUOTE, lifted) is not None
