"""What counts as a write: whatever a page sends that is not known to be a read."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from otus.policy.operation_words import CHANGES
from otus.policy.operations import Meaning, operations_in, path_meaning, words_of
from otus.policy.origins import site_of
from otus.policy.outgoing import Outgoing

MAX_REMEMBERED = 500  # kinds of request, and values entered, for one page
_MAX_VALUE_CHARACTERS = 60  # of an entered value; its start is enough to know it by
_READING_METHODS = frozenset({"HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH", "QUERY"})
_FORGERY_TOKEN = re.compile(r"csrf|xsrf|nonce|sesskey|authenticity|verificationtoken|^_?token$")
_MAYBE_SIGNED = re.compile(r"^http.*\?.*(?:csrf|xsrf|nonce|sesskey|token)", re.IGNORECASE)
_OPENS_FORM = frozenset({"edit", "new", "add", "view", "show", "open", "compose", "index"})
_ID_STEP = re.compile(r"(?<=/)(?:\d+|[0-9a-f-]{16,})(?=/|$)", re.IGNORECASE)
_NUMBERS = re.compile(r"\d+")


@dataclass(frozen=True, order=True)
class RequestKind:
    """What the owner marks when they say that a request only reads."""

    method: str
    address: str  # without the query, and with * for each id in the path
    operation: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.method, self.address, self.operation)))


def kind_of(request: Outgoing) -> RequestKind:
    parts = urlsplit(request.url)
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{_ID_STEP.sub('*', parts.path)}"
    names = sorted(each.name for each in operations_in(request))
    return RequestKind(request.method, address, ", ".join(names))


def is_forgery_token(name: str) -> bool:
    return _FORGERY_TOKEN.search(name.lower()) is not None


def is_signed_action(url: str) -> bool:
    """Whether an address carries an anti-forgery token with an action. Only a change needs one."""
    if not _MAYBE_SIGNED.search(url):
        return False
    request = Outgoing("GET", url)
    if not any(value and is_forgery_token(name) for name, value in request.query):
        return False
    if operations := operations_in(request):
        return any(
            each.meaning in (Meaning.UNKNOWN, Meaning.CHANGES) and each.name not in _OPENS_FORM
            for each in operations
        )
    # An action may also be the path's verb, or a parameter's own name, as in ?delete=7.
    names = (words_of(name) for name, _ in request.query if not is_forgery_token(name))
    opens_form = _OPENS_FORM.intersection(words_of(request.path.rstrip("/").rpartition("/")[2]))
    return (path_meaning(request.path) is Meaning.CHANGES and not opens_form) or any(
        len(words) <= 2 and (CHANGES - _OPENS_FORM).intersection(words) for words in names
    )


def declared_meaning(request: Outgoing) -> Meaning:
    """What the request itself says that it does. The gravest of its operations decides."""
    if request.method == "GET":
        return Meaning.CHANGES if is_signed_action(request.url) else Meaning.READS
    if request.method in _READING_METHODS:
        return Meaning.READS
    if request.method != "POST" and request.via != "socket":
        return Meaning.CHANGES
    meanings = [each.meaning for each in operations_in(request)]
    if request.via != "socket":
        by_path = path_meaning(request.path)
        meanings += [by_path] if by_path is not Meaning.UNKNOWN else []
        meanings += [] if request.is_whole else [Meaning.UNKNOWN]
    return max(meanings, key=lambda each: each.value, default=Meaning.UNKNOWN)


@dataclass
class PageTraffic:
    """What one page has sent by itself, and what was entered in it."""

    _own_shapes: set[object] = field(default_factory=set)
    _hosts_read: set[str] = field(default_factory=set)
    _entered: list[str] = field(default_factory=list)

    def note_own(self, request: Outgoing) -> None:
        """The page sent this before any input."""
        if request.via != "form" and len(self._own_shapes) < MAX_REMEMBERED:
            self._own_shapes.add(_shape(request))

    def note_read(self, url: str) -> None:
        if len(self._hosts_read) < MAX_REMEMBERED:
            self._hosts_read.add(urlsplit(url).hostname or "")

    def note_entered(self, text: str, *, continues: bool = False) -> None:
        """`continues` joins a single key to those before it."""
        before = self._entered.pop() if continues and self._entered else ""
        self._entered = [*self._entered[-MAX_REMEMBERED:], (before + text)[:_MAX_VALUE_CHARACTERS]]

    def is_write(self, request: Outgoing, page_origin: str) -> bool:
        meaning = declared_meaning(request)
        if meaning is Meaning.READS:
            return False
        if request.via == "form":
            return True
        is_routine = (
            meaning is Meaning.KEEPS_ALIVE
            or _shape(request) in self._own_shapes
            or (request.via == "beacon" and self._is_stranger(request.url, page_origin))
        )
        return not is_routine or self.carries_entered(request)

    def _is_stranger(self, url: str, page_origin: str) -> bool:
        known = {urlsplit(page_origin).hostname or "", *self._hosts_read}
        host = urlsplit(url).hostname or ""
        return host not in known and site_of(host) not in map(site_of, known)

    def carries_entered(self, request: Outgoing) -> bool:
        if not self._entered:
            return False
        text = request.plain_text
        return not request.is_whole or any(_holds(text, value) for value in self._entered)


def _holds(text: str, value: str) -> bool:
    """Whether the value's words stand in the text, whatever encoding did to what lies between."""
    words = re.findall(r"[^\W_]+", value)
    if not words:
        return bool(value.strip()) and value.strip() in text
    pattern = r"[\W_]*".join(map(re.escape, words))
    if len(value) < 4:  # so short a value is found inside anything
        pattern = rf"(?<![^\W_]){pattern}(?![^\W_])"
    return re.search(pattern, text, re.IGNORECASE) is not None


def _shape(request: Outgoing) -> object:
    """Two requests of one shape differ only in numbers, tokens and nested data."""
    body: object = [_member(*pair) for pair in request.form]
    if request.json is not None:
        body = _json_shape(request.json)
    elif not request.form:
        body = _NUMBERS.sub("0", request.body[:200])
    query = [_member(*pair) for pair in request.query if not pair[0].isdigit()]
    return kind_of(request), request.path, repr(query), repr(body)


def _json_shape(value: object) -> object:
    if isinstance(value, dict):
        return sorted(_member(name, each) for name, each in value.items())
    if isinstance(value, list):
        return sorted({repr(_json_shape(each)) for each in value})
    return _member("", value)


def _member(name: str, value: object) -> tuple[str, str]:
    is_word = isinstance(value, str) and not _NUMBERS.search(value)
    return name, str(value)[:_MAX_VALUE_CHARACTERS] if is_word or isinstance(value, bool) else ""
