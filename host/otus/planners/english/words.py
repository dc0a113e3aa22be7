"""The few closed classes of English that the grammar needs. The page supplies all other words."""

from __future__ import annotations

import re

from otus.policy.commit_words import normalise, phrases


def any_of(words: str) -> str:
    """A pattern for one of these words. An underscore stands for a space."""
    listed = sorted(words.split(), key=len, reverse=True)
    return f"(?:{'|'.join(word.replace('_', ' ') for word in listed)})"


CLICK = any_of("click press hit tap push")
TYPE = any_of("type enter write put input")
CHOOSE = any_of("choose select pick")
TICK = any_of("tick check enable")
UNTICK = any_of("untick uncheck deselect unselect disable")
GO = any_of("go_to navigate_to visit open view switch_to")
ASK = any_of("tell_me let_me_know what what's whats who who's when where which how")
# The verbs that the grammar itself gives a meaning to. Any other is a control on the page.
OWN_VERB = (
    f"(?:{CLICK}|{TYPE}|{CHOOSE}|{TICK}|{UNTICK}|{GO}|{ASK}|"
    + any_of(
        "go double-click double_click right-click right_click hover focus clear set change turn "
        "switch expand collapse close dismiss search find upload attach download wait scroll drag "
        "move refresh reload fill add create submit save log_in login sign_in"
    )
    + ")"
)
COURTESY = any_of(
    "please pls kindly hi hello hey can_you could_you would_you will_you i_want_you_to "
    "i'd_like_you_to i_need_you_to"
)
SEQUENCE = any_of("and then first next now also finally lastly after_that afterwards")
THANKS = r"(?:please|thanks|thank you|cheers)(?: (?:so much|very much|a lot))?"
PRONOUN = any_of("it them him her that this")
# With one of these, words describe a thing and do not name it. That takes a model.
JUDGEMENT = re.compile(
    r"\b"
    + any_of(
        "if unless until whether whichever whatever whoever which who whose because than otherwise "
        "while except each every most least best worst cheapest oldest newest latest earliest "
        "largest biggest smallest highest lowest longest shortest something anything "
        "everything everyone"
    )
    + r"\b"
)
# A clause that starts with one of these is no instruction.
NOT_A_VERB = any_of(
    "i i'm i've i'd i'll we we're we've we'd you he she it it's they they're there the a an my our "
    "your his her their its this that these those is are was were do does did can will should "
    "so but or not no in on at to for of with from by as when once after before keep repeat"
)
# What people call a record, whatever the page calls it.
RECORD_NOUN = any_of(
    "row item entry record card file folder document page post message mail email ticket issue "
    "task order invoice user contact customer account project product comment repo repository"
)
# A place that is every place: it narrows nothing.
ANYWHERE = any_of("page screen form list table menu dropdown drop-down text_fields fields boxes")

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
ORDINAL = rf"(?:{'|'.join(_ORDINALS)}|last|[1-9][0-9]{{0,2}}(?:st|nd|rd|th))"
# Forms have several names for the same detail. The last of each may be HTML's own.
_SAME_DETAIL = [
    group.split(", ")
    for group in (
        "first name, given name, forename, given-name",
        "last name, family name, surname, family-name",
        "name, full name, your name",
        "email, e-mail, email address, e-mail address",
        "phone, phone number, telephone, telephone number, mobile, tel",
        "postcode, postal code, zip, zip code, postal-code",
        "city, town",
        "description, body, textarea",
        "username, user name",
        "date of birth, birthday, bday",
    )
]


def place_of(ordinal: str) -> int:
    ordinal = ordinal.lower()
    if ordinal == "last":
        return -1
    return _ORDINALS.index(ordinal) + 1 if ordinal in _ORDINALS else int(ordinal[:-2])


def is_commit_verb(text: str) -> bool:
    """Whether it starts with a verb that the commit gate knows."""
    words = normalise(text)
    return any(phrases(kind).starts(words) for kind in ("destroys", "spends", "verbs"))


def plural(noun: str) -> str:
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return noun + ("es" if re.search(r"(?:ss|x|ch|sh)$", noun) else "" if noun[-1:] == "s" else "s")


def singular(noun: str) -> str:
    return re.sub(r"(?<=ss)es$|(?<=[^s])s$", "", re.sub(r"ies$", "y", noun))


def participle(verb: str) -> str:
    doubles = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", verb.lower())
    return f"{verb}{verb[-1]}ed" if doubles else f"{verb.removesuffix('e')}ed"


def field_names(name: str) -> list[str]:
    """The name as it is written, and then others that its field may have."""
    same = next((group for group in _SAME_DETAIL if name.lower() in group), [])
    is_word = re.fullmatch(r"[A-Za-z]{3,}", name)
    others = same or ([plural(name)] if is_word else [])
    return [name, *(other for other in others if other.lower() != name.lower())]
