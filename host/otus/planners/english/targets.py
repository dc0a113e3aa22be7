"""Reads the words that point at something: "the second Edit button next to Eggs"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from otus.errors import NeedsModel
from otus.planners.english.colours import COLOUR
from otus.planners.english.kinds import NOUN, kind_named
from otus.planners.english.lexicon import JUDGEMENT, NUMBER, ORDINAL, VERB, any_of, number_of
from otus.planners.english.plan import Target
from otus.planners.english.quoting import QUOTE, Quotes, has_quote, is_quote

MAX_PHRASE_WORDS = 24  # of one unquoted target
_MAX_NESTING = 3

PLACE = any_of(
    "next_to beside near alongside in inside inside_of within under underneath beneath below above "
    "that_i_got_from i_got_from that_i_received_from i_received_from "
    "you_got_from you_received_from "
    "for of on from by at with belonging_to sent_by posted_by written_by after before about "
    "to_the_left_of to_the_right_of left_of right_of"
)
_SIDES = {
    "above": "above",
    "before": "above",
    "below": "below",
    "beneath": "below",
    "after": "below",
}
_HERE = re.compile(
    r",? (?:(?:shown |listed )?(?:below|above)$|(?:on|in|from) (?:the|this) (?:page|screen|site)$"
    r"|(?:at|in|on) the (?:top|bottom)(?:[ -](?:left|right))?(?: corner| of the (?:page|form))?$"
    r"|again$|(?:that|which) (?:appears|opens|pops up|shows up|comes up)$|below"
    r"(?= (?:in|to|into)\b))"
)
_NAMED = any_of(
    "named called labell?ed titled entitled marked saying reading that_says which_says that_reads "
    "with_the_text with_the_label with_the_name with_the_title with_text with_label with_name"
)
_TEXT_TEST = re.compile(
    r"(?:,? (?:that|which|and))? (?P<how>start|begin|end|contain|mention|includ)\w*(?: with| in)?"
    rf" (?P<text>{QUOTE}|\S+)$"
)
_TESTS = {"start": "starts", "begin": "starts", "end": "ends"}
_QUANTITY = re.compile(
    r"(?:(?P<all>all(?: of)?|every|each(?: of)?)|(?P<both>both(?: of)?)|(?P<any>an?|any(?: of)?)) "
)
_POSITION = re.compile(
    rf"(?:(?P<back>{ORDINAL})[ -](?:to[ -]|from[ -])?last|(?P<nth>{ORDINAL})(?![ -]name)"
    rf"(?: (?P<run>{NUMBER})(?= ))?|(?P<top>top(?:most)?)|(?P<bottom>bottom(?:most)?)) "
)
_LOOKS = re.compile(
    rf"(?:(?P<size>small|little|big|large)(?:e?r|ger)? )?(?:shades? of )?"
    rf"(?:(?P<colour>{COLOUR})(?:[ -]colou?red)?(?: |$))?"
)
_RECENT = re.compile(
    rf"\b(?:most recent|latest|newest) (?={NOUN} (?:from|by) )"
    r"|(?<='s )(?:latest|newest|most recent) "
)
_ANOTHER_CLAUSE = re.compile(
    rf"(?:,|\band|\bor|\bso) (?:[a-z]+ (?:it|them|me|us)\b|(?!{NOUN}|{PLACE}|all |both )[a-z]+ "
    r"(?:the|an?|my) )"
)
_NUMBERED_BY_THE_PAGE = any_of("order invoice ticket task request user product page file document")
_PURPOSE = re.compile(rf",? (?:in order )?to (?:{VERB}|see|show|store|reveal|display|begin).*$")


class Unclear(Exception):
    """These words ask for more than the grammar can be sure of."""


def not_understood(words: str, *, acted: bool = False) -> NeedsModel:
    shown = words if len(words) <= 120 else words[:119] + "…"
    return NeedsModel(
        f"The built-in planner does not understand “{shown}”, so "
        f"{'it stopped there' if acted else 'nothing was done'}. Give plain steps with labels and "
        "values in quotation marks, or choose a model with `otus model use`."
    )


def read_target(phrase: str, quotes: Quotes) -> Target:
    """Every way to read the phrase. The page will show which one was meant."""
    phrase = phrase.strip(" ,:")
    plain = _RECENT.sub("", phrase)  # harmless where only one fits, and a tie is refused anyway
    if (
        not phrase
        or len(phrase.split()) > MAX_PHRASE_WORDS
        or re.search(
            rf"\b{JUDGEMENT}", _HERE.sub("", _TEXT_TEST.sub("", plain)).replace(" which says", "")
        )
        or _ANOTHER_CLAUSE.search(plain)
        or re.search(r"^you$|\b(?:before|after) (?:you\b|(?:click|press|tick|typ|sav)ing )", plain)
    ):
        raise Unclear(phrase)
    return _target(plain, quotes, _MAX_NESTING) or _refuse(phrase)


def _refuse(phrase: str) -> Target:
    raise Unclear(phrase)


def placed(target: Target, *places: Target) -> Target:
    """The target, in each of its readings, narrowed to these places."""
    readings = tuple(placed(reading, *places) for reading in target.readings)
    named = "".join(f" ({place.said})" for place in places if place.said and not place.loose)
    said = target.said and target.said + named
    within = (*target.within, *places)
    return target.model_copy(update={"within": within, "readings": readings, "said": said})


def changed(target: Target, **changes: object) -> Target:
    readings = tuple(changed(reading, **changes) for reading in target.readings)
    return target.model_copy(update={**changes, "readings": readings})


def _target(phrase: str, quotes: Quotes, depth: int) -> Target | None:
    wordings = [phrase, _HERE.sub("", phrase), _HERE.sub("", _PURPOSE.sub("", phrase))]
    readings: list[Target] = []
    for wording in dict.fromkeys(wordings):
        readings += (it for it in _readings(wording, quotes, depth) if it not in readings)
    if not readings:
        return None
    said = quotes.shown(phrase)
    return readings[0].model_copy(update={"said": said, "readings": tuple(readings[1:])})


def _readings(phrase: str, quotes: Quotes, depth: int) -> Iterator[Target]:
    if but := re.search(r",? (?:except(?: for)?|but not|but|apart from|other than) ", phrase):
        left_out = tuple(quotes.text(item) for item in split_list(phrase[but.end() :]))
        for reading in _readings(phrase[: but.start()], quotes, depth):
            if reading.count == 0:
                yield reading.model_copy(update={"but": left_out})
        return
    yield from _noun_phrases(phrase, quotes)
    if not depth:
        return
    for head, word, tail in _divisions(phrase):
        place = _target(tail, quotes, depth - 1)
        if place is None:
            continue
        side = next((it for it in ("left", "right") if it in word), _SIDES.get(word, ""))
        place = place.model_copy(update={"side": side})
        for reading in _noun_phrases(head, quotes):
            yield reading.model_copy(update={"within": (place,)})
        # "Edit for Eggs in the dialog": the dialog may be where the button is, not only Eggs.
        for reading in _readings(head, quotes, 1) if depth == _MAX_NESTING else ():
            if reading.within:
                yield reading.model_copy(update={"within": (*reading.within, place)})


def _divisions(phrase: str) -> Iterator[tuple[str, str, str]]:
    """Each way to part the phrase into a thing, a preposition and a place."""
    for word in re.finditer(rf" (?:(?:that|which) is )?({PLACE}) ", phrase):
        yield phrase[: word.start()], word[1], phrase[word.end() :]
    if owned := re.fullmatch(r"((?:all|any|each) (?:of )?)?(.+?)(?:'s|(?<=s)') (.+)", phrase):
        yield (owned[1] or "") + owned[3], "of", owned[2]
    if sent := re.fullmatch(rf"(.*{NOUN}) (?:that )?(.+) (?:sent|wrote|posted)(?: me)?", phrase):
        yield sent[1], "from", sent[2]


def _noun_phrases(phrase: str, quotes: Quotes) -> Iterator[Target]:
    """From the most literal reading to the most parsed."""
    facts: dict[str, Any] = {}
    yield from _labels(phrase, quotes, facts)
    is_definite = re.match(r"both|(?:the|my|these) ", phrase, re.I) is not None
    phrase = re.sub(r"^(?:[Tt]he|THE|my|our|your|this|that|its|their) ", "", phrase)
    yield from _labels(phrase, quotes, facts)
    while test := _TEXT_TEST.search(phrase):
        facts[_TESTS.get(test["how"], "contains")] = quotes.text(test["text"])
        phrase = phrase[: test.start()]
    if quantity := _QUANTITY.match(phrase):
        facts["count"] = 0 if quantity["all"] else 2 if quantity["both"] else 1
        phrase = re.sub(r"^(?:the|my) ", "", phrase[quantity.end() :])
    if phrase in ("all", "everything", "both", "all of them", "them all"):
        yield Target(count=2 if phrase == "both" else 0, definite=True)
    if several := re.match(rf"({NUMBER}) (?=.*s$|{NOUN}$)", phrase):
        facts["count"], phrase = number_of(several[1]), phrase[several.end() :]
    if facts.get("count") and is_definite:
        facts["definite"] = True
    yield from _labels(phrase, quotes, facts) if facts else ()
    if position := _POSITION.match(phrase):
        facts |= _position_of(position)
        phrase = phrase[position.end() :]
        yield from _labels(phrase, quotes, facts)
        if re.fullmatch(rf"(?!{NOUN})[a-z]+", phrase):  # the page's own word for its rows
            yield Target(kind="item", noun=phrase, **facts)
    if (looks := _LOOKS.match(phrase)) and (looks["size"] or looks["colour"]):
        size = {None: "", "small": "small", "little": "small"}.get(looks["size"], "large")
        facts |= {"size": size, "colour": looks["colour"] or ""}
        rest = phrase[looks.end() :]
        yield from _labels(rest, quotes, facts) if rest else ()
        yield from [Target(**facts)] if rest in ("", "item", "items") else ()


def _position_of(found: re.Match[str]) -> dict[str, int]:
    if found["back"]:
        return {"ordinal": -number_of(found["back"])}
    ordinal = number_of(found["nth"]) if found["nth"] else 1 if found["top"] else -1
    return {"ordinal": ordinal, **({"count": number_of(found["run"])} if found["run"] else {})}


def _labels(phrase: str, quotes: Quotes, facts: dict[str, Any]) -> Iterator[Target]:
    """The phrase as a label, a kind, or one of each in either order."""

    def target(label: str, noun: str = "") -> Iterator[Target]:
        if is_quote(label) or not has_quote(label):
            kind, text = kind_named(noun)[0], quotes.text(label)
            yield Target(label=text, quoted=is_quote(label), kind=kind, noun=noun.lower(), **facts)

    is_noun = re.fullmatch(NOUN, phrase, re.I)
    # "The button" is any button, but "Order" and "the email" may well be labels.
    if not (is_noun and phrase.islower() and kind_named(phrase)[0] in ("button", "link", "box")):
        yield from target(phrase)
    if is_noun and (phrase.islower() or facts):
        yield from target("", phrase)
    elif named := re.fullmatch(rf"((?:[a-z-]+ ){{1,3}}?){_NAMED}:? (.+)", phrase):
        yield from target(named[2], "item" if " or " in named[1] else named[1].strip())
    elif not is_noun:
        if last := re.fullmatch(rf"(.+?) ({NOUN})", phrase, re.I):
            yield from target(last[1], last[2]) if _names_one(last[1], last[2]) else ()
            yield from _typed_controls(quotes.text(last[1]), last[2], facts)
        if first := re.fullmatch(rf"({NOUN}):? (?!{PLACE} )(.+)", phrase, re.I):
            yield from target(first[2], first[1])
            nth = re.fullmatch(rf"(?:#|number |no\. ?)?({NUMBER})", first[2])
            if nth and not re.fullmatch(_NUMBERED_BY_THE_PAGE, first[1], re.I):
                yield from _labels(
                    first[1].lower(), quotes, {**facts, "ordinal": number_of(nth[1])}
                )
        # A word for what a named thing is adds nothing to its name: invoice INV-8.
        common = rf"(?!{NOUN}|{VERB}|{PLACE}|{ORDINAL}|{COLOUR}|the |an? |not? |other )[a-z]+"
        proper = rf"{QUOTE}|[A-Z\d@#]\S*(?: [A-Z\d]\S*)*"
        if before := re.fullmatch(rf"({common}) ({proper})", phrase):
            yield from target(before[2], before[1])
        after = re.fullmatch(rf"({proper}) ({common})", phrase)
        if after and (is_quote(after[1]) or not re.match(VERB, after[1], re.I)):
            yield from target(after[1], after[2])


def _names_one(word: str, noun: str) -> bool:
    """As in "Save button", and not in "2 posts" or "first row"."""
    is_count = re.fullmatch(NUMBER, word) and kind_named(noun)[1]
    return not (is_count or word == "the" or _POSITION.fullmatch(word + " "))


def _typed_controls(type_name: str, noun: str, facts: dict[str, Any]) -> Iterator[Target]:
    """ "A checkbox control" names a kind twice, and no label."""
    kind = kind_named(type_name)[0]
    if noun.lower() in ("control", "widget", "element", "input") and kind:
        yield Target(**facts, kind="line" if type_name == "text" else kind)


def read_list(phrase: str) -> list[str]:
    """The items of a list in a goal, none of which may be a clause with an unknown verb."""
    if _ANOTHER_CLAUSE.search(phrase):
        raise Unclear(phrase)
    return split_list(phrase)


def split_list(phrase: str) -> list[str]:
    return [item.strip() for item in re.split(r",? (?:and|&) |, ", phrase) if item.strip()]
