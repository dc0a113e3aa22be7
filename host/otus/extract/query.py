"""Reads a query as a route, and words or a number that pick among what the route finds."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum

from otus.errors import NotFound, Unsupported
from otus.extract.group import Group


class Route(StrEnum):
    TABLE = "table"
    CARDS = "cards"
    LINK_COLLECTIONS = "link collections"
    LINKS = "links"
    IMAGES = "images"
    FORM_FIELDS = "form fields"
    KEY_VALUES = "key-value pairs"
    LISTS = "lists"
    TEXT = "text"


# In each tier the first route named wins: "links in the table" are links. The words of the second
# tier count only when no other names a route: "pricing table details" is a table.
_TIERS = [
    {
        Route.TABLE: r"tables?|(?:data ?)?grids?|spreadsheets?|tabular",
        Route.LINK_COLLECTIONS: r"link (?:collection|group|list)s?|(?:pagination|results?) links",
        Route.LINKS: r"(?:hyper)?links?|urls?|hrefs?|anchors?",
        Route.IMAGES: r"images?|pictures?|photos?|logos?|figures?|thumbnails?",
        Route.FORM_FIELDS: r"(?:form )?(?:fields?|inputs?|controls)|forms?",
        Route.KEY_VALUES: r"keys? (?:and )?values?(?: pairs?| blocks?)?|definition lists?|pairs",
        Route.LISTS: r"lists?|bullets?(?: points?)?|(?=checklists?\b)",
    },
    {
        Route.TABLE: r"rows?|columns?|cells?",
        Route.LINK_COLLECTIONS: r"(?=(?:navigation|nav|menus?|pagination|breadcrumbs?|results)\b)",
        Route.KEY_VALUES: r"properties|details|definitions|specs|specifications|metadata|panels?",
        Route.CARDS: r"cards?|tiles|records|listings",
        Route.LISTS: r"items|(?=steps\b)",
    },
    {Route.TEXT: r"text|markdown|article|contents?|body|prose|^(?:the )?(?:\w+ )?page$|everything"},
]
_COMMAND = re.compile(
    r"^(?:please )?(?:what are|what is|list(?= (?:all|the|every|each)\b)|extract|get|\w+ me)\b"
)
_JUDGEMENT = re.compile(
    r"^(?:what|which|who|whom|why|how|when|where|is|are|does|do|did|should|can|summari[sz]e|explain"
    r"|describe|translate|compare|count|sum|rank|sort|rewrite|analy[sz]e|classify|calculate)\b"
    r"|\b(?:summary of|sentiment|mood|tone of|cheapest|largest|smallest|highest|lowest|most"
    r"|more than|less than|greater than|whose|where|that (?:are|is|have|has))\b"
)
_FILLER = (
    "a all an and any as at block by cell column content csv current data each entire entry "
    "every extract fetch find for from full get in inside it item its json link list markdown "
    "me of on page please read return row s section show site table text that the their this "
    "to under url value visible whole with within"
)
_ORDINALS = str.split("first second third fourth fifth sixth seventh eighth ninth tenth")
_WHOLE_PAGE = re.compile(r"\b(?:all|whole|full|entire|everything)\b")


@dataclass(frozen=True)
class Query:
    route: Route
    words: frozenset[str] = frozenset()
    position: int = 0  # from 1; -1 is the last, and 0 is any
    whole_page: bool = False


def read_query(text: str) -> Query:
    plain = _COMMAND.sub("", " ".join(re.findall(r"[^\W_]+", text.casefold()))).strip()
    for tier in () if _JUDGEMENT.search(plain) else _TIERS:
        found = [
            (match, route)
            for route, pattern in tier.items()
            if (match := re.search(rf"\b(?:{pattern})\b", plain))
        ]
        if len(found) > 1 and re.match(r"(?:\w+ )?list\b", plain):  # "a list of links"
            found = [each for each in found if each[1] is not Route.LISTS or each[0].start() > 4]
        if found:
            match, route = min(found, key=lambda each: each[0].start())
            return _narrowed(route, plain[: match.start()], plain[match.end() :])
    raise Unsupported(
        f"No route answers {text[:80]!r}: extraction uses no model. Ask for one of: "
        f"{', '.join(Route)}. A name or a number may follow, as in 'pricing table' or 'table 2'.",
        routes=list(Route),
    )


def _narrowed(route: Route, before: str, after: str) -> Query:
    position = 0
    *others, last = before.split() or [""]
    if number := re.match(r" (?:number |no )?([1-9]\d{0,2})\b", after):
        position, after = int(number[1]), after[number.end() :]
    elif last in (*_ORDINALS, "last") or re.fullmatch(r"[1-9]\d?(?:st|nd|rd|th)", last):
        named = {"last": -1} | {word: index for index, word in enumerate(_ORDINALS, 1)}
        position, before = named.get(last) or int(last[:-2]), " ".join(others)
    rest = f"{before} {after}"
    words = stems(rest) - stems(_FILLER)
    return Query(route, words, position, bool(_WHOLE_PAGE.search(rest)))


def stems(text: str) -> frozenset[str]:
    """Words with their endings cut off, so that "prices" finds "Pricing"."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return frozenset(re.sub(r"(?<=\w{3})(?:ing|ies|es|s|e|y)$", "", word) for word in words)


def choose(query: Query, groups: list[Group]) -> tuple[list[Group], bool]:
    """The groups that the query names, and whether its words named any. If not, all are given."""
    major = [group for group in groups if not group.is_minor] or groups
    for number, group in enumerate(major, 1):
        group.number = number
    scores = [
        (len(query.words & stems(f"{g.title} {g.place}")), len(query.words & stems(g.title)))
        for g in (groups if query.words else ())
    ]
    best = max(scores, default=(0, 0))
    chosen = [g for g, s in zip(groups, scores, strict=True) if s == best] if best[0] else major
    if query.position and query.route in (Route.LINKS, Route.IMAGES) and chosen:
        rows = [row for group in chosen for row in group.rows]
        chosen = [Group("", "", chosen[0].columns, [row]) for row in rows]
    if query.position > len(chosen):
        raise NotFound(f"There is no number {query.position}: the page has {len(chosen)}.")
    if query.position and chosen:
        chosen = [chosen[query.position - 1 if query.position > 0 else -1]]
    return chosen, bool(best[0]) or not query.words
