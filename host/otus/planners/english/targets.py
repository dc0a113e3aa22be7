"""The ways to read a phrase as a control, a field or a record, likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from otus.planners.english.quoting import QUOTE, is_quote
from otus.planners.english.reader import Reader, Unclear, cuts, items_of
from otus.planners.english.words import (
    ANYWHERE,
    ORDINAL,
    PRONOUN,
    RECORD_NOUN,
    any_of,
    field_names,
    place_of,
    singular,
)
from otus.steps.target import Target

MAX_TARGETS = 8

_ROLES = {
    noun: role
    for role, nouns in {
        "button": "button",
        "link": "link",
        "tab": "tab",
        "checkbox": "checkbox, check box, tick box, tickbox",
        "radio": "radio, radio button",
        "switch": "switch",
        "textbox": "textbox, text box, text field, text area, textarea",
        "searchbox": "search box, search field, search bar",
        "combobox": "dropdown, drop-down, list",
        "slider": "slider",
        "menuitem": "menu item",
        "heading": "heading",
        "field": "field, box, input",
        "": "icon, option, menu, section, toggle",
    }.items()
    for noun in nouns.split(", ")
}
_ROLE = any_of(" ".join(noun.replace(" ", "_") for noun in _ROLES))
_ARTICLE = re.compile(r"(?:the|my|our|its|their|his|her) ", re.I)
_DIALOG = re.compile(r"(?:the |this )?(?:dialog|dialog box|popup|pop-up|modal)", re.I)
# With one of these, words pick out records by what they hold. That takes a model.
_SELECTS = re.compile(
    r"^(?:an?|some|any|all|both|two|three|one|and|to|him|her|me|them|it|this|from|for|with|by) "
    r"|['’]s |: |\b"
    + any_of("about that where but so is are was were be should has have our their they're one")
    + r"\b"
)


def without_article(phrase: str) -> str:
    article = _ARTICLE.match(phrase)
    return phrase[article.end() :] if article else phrase


def controls(phrase: str, reader: Reader) -> list[Target]:
    """As in "Save", "the second link" and "Edit next to Eggs"."""
    found = list(_unplaced(phrase, reader))
    for own, place in cuts(phrase, "next to|beside|for|of|on|in|inside|within|under|from"):
        joint = phrase[len(own) : -len(place)].strip().lower()
        with suppress(Unclear):
            places = places_of(joint, place, reader)
            found += (placed(it, where) for where in places for it in _unplaced(own, reader))
    if not found:
        raise Unclear
    return list(dict.fromkeys(found))[:MAX_TARGETS]


def fields(phrase: str, reader: Reader) -> list[Target]:
    """As `controls`, and then under the other names that forms give to the same detail."""
    found = controls(phrase, reader)
    others = (
        target.model_copy(update={"name": name})
        for target in found
        if target.name[:1].islower() and not re.search(QUOTE, phrase)
        for name in field_names(target.name)[1:]
    )
    return list(dict.fromkeys([*found, *others]))


def places_of(joint: str, phrase: str, reader: Reader) -> list[Target]:
    if joint in ("in", "inside", "within", "on", "from"):
        if re.fullmatch(rf"(?:the|this) {ANYWHERE}", phrase, re.I):
            return [Target()]
        if _DIALOG.fullmatch(phrase):
            return [Target(landmark="dialog")]
    if row := re.fullmatch(r"the row (?:of|for|with) (.+)|the (.+) row", phrase, re.I):
        return records(row[1] or row[2], reader)
    if joint in ("next to", "beside", "for", "of", "on") or re.fullmatch(PRONOUN, phrase):
        return records(phrase, reader)
    region = re.sub(r" (?:section|panel|area|menu|form|group|card|dialog|list)$", "", phrase)
    names = dict.fromkeys(reader.name(without_article(it)) for it in (region, phrase))
    with_noun = [it for it in _records_or_none(phrase, reader) if it.column]
    return [*(Target(within=name) for name in names), *with_noun]


def placed(target: Target, place: Target) -> Target:
    return target.model_copy(update=place.model_dump(exclude_defaults=True))


def records(phrase: str, reader: Reader) -> list[Target]:
    """As in "Eggs", "ticket 42" and "the archive folder". A noun is its column's heading."""
    if re.fullmatch(PRONOUN, phrase) and reader.subject:
        return list(reader.subject)
    bare = without_article(phrase)
    if re.fullmatch(PRONOUN, phrase) or _SELECTS.search(bare) or re.match(rf"{ORDINAL} ", bare):
        raise Unclear
    found: list[Target] = []
    with suppress(Unclear):
        wholes = (bare,) if phrase[:1].islower() else (phrase, bare)
        found += (Target(record=reader.name(whole)) for whole in wholes)
    for pattern in (
        rf"(?P<noun>[^\W\d]+(?: [a-z]+)?)(?: called| named| titled| number)? (?P<name>{QUOTE})",
        r"(?P<noun>[^\W\d]+(?: [a-z]+)??)(?: number| no\.)? (?P<name>\S*[\d@]\S*|\{\{\w+\}\})",
        rf"(?P<noun>{RECORD_NOUN}s?)(?: called| named| titled)? (?P<name>.+)",
        r"(?P<noun>[a-z]+) (?:called|named|titled) (?P<name>.+)",
        rf"(?P<name>.+) (?P<noun>{RECORD_NOUN})",
        rf"(?P<name>{QUOTE}) (?P<noun>[a-z]+)",
        *([r"(?P<noun>[a-z]+) (?P<name>[A-Z].*)"] if bare != phrase else []),
    ):
        if parts := re.fullmatch(pattern, bare):
            if _SELECTS.search(parts["name"]):  # "the mail from Ada"
                raise Unclear
            with suppress(Unclear):
                name, noun = reader.name(parts["name"]), reader.name(parts["noun"])
                found.append(Target(record=name, column=noun))
                break
    if not found:
        raise Unclear
    return list(dict.fromkeys(found))


def record_lists(phrase: str, reader: Reader) -> Iterator[tuple[Target, ...]]:
    """As `records`, and then as several: "orders 7 and 8"."""
    yield from ((record,) for record in _records_or_none(phrase, reader))
    first, *others = items_of(phrase)
    if not others:
        return
    rest = [records(other, reader) for other in others]
    for head in records(first, reader):
        noun = singular(head.column)
        tail = [ways[-1 if noun else 0] for ways in rest]
        yield tuple(
            it.model_copy(update={"column": noun}) if it is head or not it.column else it
            for it in (head, *tail)
        )


def _records_or_none(phrase: str, reader: Reader) -> list[Target]:
    try:
        return records(phrase, reader)
    except Unclear:
        return []


def _unplaced(phrase: str, reader: Reader) -> Iterator[Target]:
    bare = without_article(phrase)
    if re.fullmatch(PRONOUN, phrase) or re.match(r"(?:an?|all|both|some|any) ", bare):
        if len(phrase.split()) > 1 and phrase.startswith("all"):
            yield Target(name=phrase, exact=True)
        return
    readings: list[Target] = []
    counted = re.fullmatch(rf"({ORDINAL}) (.+)", bare, re.I)
    for words, nth in [(bare, None), *([(counted[2], place_of(counted[1]))] if counted else [])]:
        with suppress(Unclear):
            if target := _with_role(words, reader):
                readings.append(target.model_copy(update={"nth": nth}))
            elif nth or not counted or bare == phrase:
                readings.append(Target(name=reader.name(words), nth=nth))
    # The very words come first, since a page may have a "Tab 2" or a "My account".
    literal = phrase if phrase[:1].isupper() or phrase.startswith("my ") else ""
    if (not literal and bare == phrase) or (
        not literal and counted and not _with_role(bare, reader)
    ):
        literal = bare
    with suppress(Unclear):
        if literal and not is_quote(literal) and Target(name=reader.name(literal)) not in readings:
            yield Target(name=reader.name(literal), exact=True)
    yield from sorted(readings, key=lambda it: it.nth is None) if bare != phrase else readings


def _with_role(words: str, reader: Reader) -> Target | None:
    for pattern in (
        rf"(?P<role>{_ROLE})(?P<name>)",
        rf"(?P<name>.+?) (?P<role>{_ROLE})",
        rf"(?P<role>{_ROLE})(?: called| named| labell?ed)? (?P<name>(?-i:[^a-z]).*)",
    ):
        parts = re.fullmatch(pattern, words, re.I)
        # A capital letter marks a name: "List" is no list.
        if parts and parts["role"].islower() and (parts["name"] or _ROLES[parts["role"]]):
            with suppress(Unclear):
                name = parts["name"] and reader.name(parts["name"])
                return Target(role=_ROLES[parts["role"]], name=name)
    return None
