"""The operations that a request names: in its path, a parameter, a header or an RPC body."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from otus.policy.operation_words import (
    CHANGES,
    CHANGES_AS_VERB,
    DRY_RUNS,
    KEEPS_ALIVE,
    OPERATION_KEYS,
    READS_FIRST,
    READS_LAST,
    SOCKET_READS,
    SOCKET_TYPE_KEYS,
)
from otus.policy.outgoing import Outgoing

MAX_NAME_CHARACTERS = 120
_MAX_DEPTH = 4
_HEADERS = ("x-http-method-override", "x-http-method", "x-amz-target", "soapaction")
# Members that wrap one call or several. Anywhere else, `action` or `method` is a record's data.
_ENVELOPES = frozenset(
    {"params", "payload", "header", "message", "request", "requests", "calls", "operations"}
    | {"batch", "actions", "commands"}
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NAME = re.compile(r"[/$_]*[A-Za-z][\w$./:#-]*")
_QUOTED_PAIR = re.compile(r'"(\w+)"\s*:\s*"([^"]+)"')
_XML_METHOD = re.compile(r"<methodName>([^<]+)</methodName>")
_GRAPHQL_START = re.compile(r"\s*(?:[{#]|(?:query|mutation|subscription|fragment)\b)")
_FILE_ENDING = re.compile(r"\.(?:php|aspx?|ashx|jsp|do|cgi|json|xml|html?)$")


class Meaning(Enum):
    READS = auto()
    KEEPS_ALIVE = auto()
    UNKNOWN = auto()
    CHANGES = auto()


@dataclass(frozen=True)
class Operation:
    name: str
    meaning: Meaning


def operations_in(request: Outgoing) -> list[Operation]:
    """Those that it names outside its path."""
    found = [*_in_pairs(request.query + request.form, request)]
    found += (
        _named(request.headers[name].strip('"'), request)
        for name in _HEADERS
        if request.headers.get(name)
    )
    if request.json is not None:
        found += _in_json(request.json, request, 0)
    elif not request.form:
        found += _in_text(request)
    return list(dict.fromkeys(found))


def path_meaning(path: str) -> Meaning:
    """The last step of a path is its verb. Procedures called together share that step."""
    *before, last = _FILE_ENDING.sub("", path).strip("/").split("/")
    meanings = {meaning_of(name) for name in last.split(",")}
    if last not in DRY_RUNS and CHANGES.intersection(words_of(" ".join(before))):
        return Meaning.CHANGES
    return max(meanings, key=lambda each: each.value)


def meaning_of(name: str, *, is_procedure: bool = False, on_socket: bool = False) -> Meaning:
    """What a name such as `orders.search` or `getUser` says that it does."""
    *scopes, last = re.split(r"[./:#]+", name.strip("./:#"))
    words = words_of(last)
    if len(words) > 1 and words[-1] == "request":
        words.pop()
    if on_socket and words and " ".join(words) in SOCKET_READS:
        return Meaning.READS
    # A form's handler, which works out the other fields from the one that was edited.
    if is_procedure and "".join(words).startswith("onchange"):
        return Meaning.READS
    if not words:
        return Meaning.UNKNOWN
    if CHANGES.intersection(words_of(" ".join([*scopes, last]))) or words[0] in CHANGES_AS_VERB:
        return Meaning.CHANGES
    if {"and", "or", "then"}.intersection(words):
        return Meaning.UNKNOWN
    if "".join(words) in KEEPS_ALIVE:
        return Meaning.KEEPS_ALIVE
    # Outside a procedure's name, "read" mostly marks something as read.
    reads = words[0] in READS_FIRST or words[-1] in READS_LAST
    return Meaning.READS if reads or (is_procedure and words[0] == "read") else Meaning.UNKNOWN


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _named(name: str, request: Outgoing, *, is_procedure: bool = False) -> Operation:
    meaning = meaning_of(name, is_procedure=is_procedure, on_socket=request.via == "socket")
    return Operation(name[:MAX_NAME_CHARACTERS], meaning)


def _in_pairs(pairs: list[tuple[str, str]], request: Outgoing) -> Iterator[Operation]:
    for written_key, value in pairs:
        key = "".join(words_of(written_key))
        if key == "query" and (parsed := _graphql(value)):
            yield from parsed
        elif key in OPERATION_KEYS and any(map(str.isalpha, value)):
            is_name = _NAME.fullmatch(value)
            named = _named(
                value, request, is_procedure=key == "method" and request.json is not None
            )
            yield named if is_name else Operation(named.name, Meaning.UNKNOWN)
        elif key in SOCKET_TYPE_KEYS and _NAME.fullmatch(value):
            named = _named(value, request)
            # Over HTTP, `type` is mostly a record's data, so it can only speak against a read.
            if request.via == "socket" or named.meaning is Meaning.CHANGES:
                yield named


def _in_json(value: object, request: Outgoing, depth: int) -> Iterator[Operation]:
    if depth > _MAX_DEPTH:
        return
    if isinstance(value, list):
        yield from _in_list(value, request, depth)
    elif isinstance(value, dict):
        pairs = [(key, each) for key, each in value.items() if isinstance(each, str)]
        own = [*_in_pairs(pairs, request)]
        if not own and isinstance(name := value.get("operationName"), str):  # a stored query
            own = [_named(name, request)]
        inner = [
            operation
            for key in sorted(_ENVELOPES.intersection(value))
            if not (key == "params" and isinstance(value[key], list))
            for operation in _in_json(value[key], request, depth + 1)
        ]
        yield from (each for each in own if not (inner and each.name in ("call", "start")))
        yield from inner


def _in_list(items: list[object], request: Outgoing, depth: int) -> Iterator[Operation]:
    if request.via == "socket" and depth == 0 and items and not isinstance(items[0], dict):
        names = [each for each in items if isinstance(each, str) and _NAME.fullmatch(each)]
        # Either the event comes first, or it follows counters and a topic.
        yield from (_named(name, request) for name in names[:1] if items[0] == name)
        yield from (_named(name, request) for name in names[-1:] if items[0] != names[0])
        return
    each_item = [[*_in_json(item, request, depth + 1)] for item in items]
    if any(each_item):
        for operations in each_item:
            yield from operations or [Operation("?", Meaning.UNKNOWN)]


def _in_text(request: Outgoing) -> Iterator[Operation]:
    text = request.body.strip()
    if parsed := _graphql(text):
        yield from parsed
    elif methods := _XML_METHOD.findall(text):
        yield from (_named(name, request, is_procedure=True) for name in methods)
    elif request.via == "socket":
        if request.is_whole and text in ("", "{}", "2", "3"):  # the usual empty pings
            yield Operation("ping", Meaning.KEEPS_ALIVE)
        elif _NAME.fullmatch(text):
            yield _named(text, request)
        else:  # JSON inside a binary envelope
            yield from _in_pairs(_QUOTED_PAIR.findall(text), request)


def _graphql(text: str) -> tuple[Operation, ...]:
    return _parse_graphql(text) if _GRAPHQL_START.match(text) else ()


@lru_cache(maxsize=128)
def _parse_graphql(text: str) -> tuple[Operation, ...]:
    import graphql  # late: it takes long to import, and most sites have no use for it

    try:
        document = graphql.parse(text, no_location=True)
    except (graphql.GraphQLError, RecursionError):
        return ()
    found = []
    for each in document.definitions:
        if isinstance(each, graphql.OperationDefinitionNode):
            selected = each.selection_set.selections
            fields = [it.name.value for it in selected if isinstance(it, graphql.FieldNode)]
            name = f"{each.operation.value} {','.join(fields)}"[:MAX_NAME_CHARACTERS]
            changes = each.operation is graphql.OperationType.MUTATION
            found.append(Operation(name, Meaning.CHANGES if changes else Meaning.READS))
    return tuple(found)
