"""How well the words of a goal fit what a page calls something."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from otus.planners.english.page import Node
from otus.planners.english.wording import fold, is_typo, stems, words

SURE = 0.85  # the same name, give or take case, endings and synonyms
POSSIBLE = 0.55  # below this, it is not the thing that was meant

_SYNONYMS = """
    first name, given name, forename, fname, firstname, christian name
    last name, family name, surname, lname, lastname
    name, full name
    email, email address, mail
    phone, telephone, tel, phone number, telephone number, mobile, mobile number, cell phone
    username, user name, user, user id, login name, login id, account name
    password, passphrase, pwd, passwd, current password
    zip, zip code, postcode, post code, postal code
    city, town, address level2
    state, province, region, address level1
    country, country name
    address, street, street address, address line1, address line 1
    company, organization, organisation, employer, company name
    job title, organization title, position
    birthday, date of birth, birth date, birthdate, dob, bday
    website, web site, url, homepage
    quantity, qty
    assignee, assigned to
    promo code, coupon code, discount code, voucher code, promotion code, coupon, voucher
    card number, cc number, credit card number
    cvv, cvc, cc csc, security code
    expiry, expiry date, expiration date, cc exp
    code, one time code, verification code, otp
    message, comment
    to, recipient
    departure date, departure, depart, leaving
    return date, returning on
    colour, color
    login, signin, logon
    logout, signout
    signup, register, create account
    delete, remove, trash, bin, trash can, trashcan
    edit, pencil, modify
    settings, preferences, gear, cog
    search, magnifier, magnifying glass
    close, dismiss, x
    previous, prev
    favourite, favorite
    star, mark as important, mark as star, mark as starred
    mark as done, done, complete, mark as complete, mark as completed
    like, heart
    more, more actions, more options, ellipsis, kebab, three dots
    menu, hamburger
    cart, basket, bag, shopping cart
    add to cart, add to basket, add to bag
    ok, okay
    accept, agree, allow
    reject, decline, deny
    price, cost
    weight, heavy
    height, tall
    width, wide
    size, big
    age, old
    rating, rated
    united states, usa, us, united states of america
    united kingdom, uk, great britain
"""
_GLYPHS = {
    **dict.fromkeys("×✕✖✗╳", "close"), **dict.fromkeys("›»→>❯▶", "next"),
    **dict.fromkeys("‹«←<❮◀", "previous"), **dict.fromkeys("…⋯⋮", "more"),
    **dict.fromkeys("★☆⭐", "star"), **dict.fromkeys("♥♡❤", "like"), **dict.fromkeys("✎✏", "edit"),
    "☰": "menu", "⚙": "settings", "🔍": "search", "🗑": "delete", "+": "plus", "-": "minus",
    "−": "minus",
}  # fmt: skip
_TYPE_NAMES = frozenset("email tel password search date time color file url month week".split())
_SMALL_WORDS = frozenset(stems("the a an your my our please enter select choose required optional"))
# A name with one of these means something else than the same name without it.
_TURNING_WORDS = frozenset(stems("no not dont never without all undo cancel forgot"))

Terms = tuple[str, ...]


def _plain_terms(text: str) -> Terms:
    found = stems(text)
    return tuple(word for word in found if word not in _SMALL_WORDS) or tuple(found)


_GROUPS = [[it.strip() for it in line.split(",")] for line in _SYNONYMS.strip().splitlines()]
_MEANING = {_plain_terms(it): _plain_terms(group[0]) for group in _GROUPS for it in group}


@lru_cache(maxsize=16384)
def _terms(text: str) -> tuple[Terms, Terms]:
    """The telling words of a text, as written and with synonyms made one."""
    own = _plain_terms(_GLYPHS.get(text.strip().rstrip("\ufe0f"), text))
    meant: list[str] = []
    at = 0
    while at < len(own):
        size = next((n for n in (4, 3, 2) if own[at : at + n] in _MEANING), 1)
        meant += _MEANING.get(own[at : at + size], own[at : at + size])
        at += size
    return own, tuple(meant)


def spellings(text: str) -> set[str]:
    """Word stems by which a page might mention this, for narrowing a large page."""
    own, meant = _terms(text)
    kin = (terms for terms, meaning in _MEANING.items() if set(meaning) <= set(meant))
    return {*own, *(term for terms in kin for term in terms if len(term) > 2)} or {fold(text)}


def similarity(said: str, shown: str, *, forgiving: bool = False) -> float:
    """From 0 to 1. Every word that was said must be there; `forgiving` allows a slip in one."""
    if not said or not shown:
        return 0
    if said == shown:
        return 1
    if fold(said) == fold(shown):
        return 0.98
    if _signs(said) != _signs(shown) and words(said) == words(shown):
        return 0  # C++ is not C, nor -5 5
    if _differ_by_a_final_e(set(words(said)), set(words(shown))):
        return 0
    if words(said) and "".join(words(said)) == "".join(words(shown)):
        return 0.96 if words(said) == words(shown) or not re.search(r"\d\W+\d", said + shown) else 0
    (own, meant), (shown_own, shown_meant) = _terms(said), _terms(shown)
    if not own or not shown_own:
        return 0
    if own == shown_own:
        return 0.92
    if meant == shown_meant:
        return 0.88
    return _partly(said, shown) or (0.7 if forgiving and _is_slip(words(said), words(shown)) else 0)


def _differ_by_a_final_e(said: set[str], shown: set[str]) -> bool:
    """Stems drop it for the sake of "save" and "saving", but Jan is not Jane."""
    return any(f"{it}e" in shown or (it[-1] == "e" and it[:-1] in shown) for it in said - shown)


def _signs(text: str) -> list[str]:
    return re.findall(r"(?<=\w)[+#]+|(?<!\w)-(?=\d)", text.replace("−", "-"))


def _partly(said: str, shown: str) -> float:
    (own, meant), (shown_own, shown_meant) = _terms(said), _terms(shown)
    extra = set(shown_own) - set(own)
    if extra & _TURNING_WORDS and len(shown_own) < len(own) + 4:
        return 0
    is_long = len(shown_own) > len(own) + 6
    if re.search(r"\d", said):  # a number or a code is matched whole: 1.5 is not in 1.50.5
        pattern = rf"(?<![\w.,-]){re.escape(fold(said))}(?!\w|[.,-]\d)"
        return (0.66 if is_long else 0.78) if re.search(pattern, fold(shown)) else 0
    if any(shown_own[at : at + len(own)] == own for at in range(len(shown_own))):
        return 0.66 if is_long else 0.78
    if set(own) <= set(shown_own) or set(meant) <= set(shown_meant):
        return 0.6 if is_long else 0.74
    return 0


def _is_slip(said: Terms, shown: Terms) -> bool:
    differing = [pair for pair in zip(said, shown, strict=False) if pair[0] != pair[1]]
    return len(said) == len(shown) and len(differing) == 1 and is_typo(*differing[0])


def _names(node: Node) -> Iterator[tuple[str, float]]:
    yield node.name, 1
    if node.is_field:
        yield node.nearby_label, 0.98
        yield node.placeholder, 0.95
        yield re.sub(r"\b(?:on|off|section-\S+)\b", "", node.autocomplete), 0.93
        yield node.type if node.type in _TYPE_NAMES else "", 0.8
    elif node.is_clickable or len(node.children) < 4:
        yield node.text if len(node.text) < 400 else "", 1


def name_score(said: str, node: Node, *, quoted: bool = False) -> float:
    forgiving = node.is_control and not quoted and not node.is_checkable
    named = max(
        weight * similarity(said, name, forgiving=forgiving) for name, weight in _names(node)
    )
    return max(named, _hint_score(said, node))


def _hint_score(said: str, node: Node) -> float:
    """An icon is known by its id, classes and file name, as is a field without a label."""
    is_icon = len(node.name or node.text) < 3 and len(node.children) < 3 and not node.is_field
    is_bare_field = node.is_field and not node.has("labelled")
    if not node.hints or not (is_bare_field or (is_icon and (node.is_clickable or node.is_icon))):
        return 0
    own, meant = _terms(said)
    hinted = {term for word in node.hint_words for terms in _terms(word) for term in terms}
    if not own or not (set(own) <= hinted or set(meant) <= hinted) or not said[0].isalpha():
        return 0
    # "close-reply" and "send-reply" name another deed than "reply".
    deeds = hinted & set(stems("close send cancel open")) - set(meant)
    return 0.62 if deeds else 0.8
