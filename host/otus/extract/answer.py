"""Answers a query over a page's documents, within a budget, and says what it left out."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from otus.errors import Ambiguous, InvalidInput, TooLarge
from otus.extract.card_names import with_named_columns
from otus.extract.document import Document, Redact
from otus.extract.group import Gathered, Group, Row
from otus.extract.markdown import cell_text, main_text, table_head, table_line
from otus.extract.query import Query, Route, choose, stems
from otus.extract.routes import groups_in, suited
from otus.extract.shaping import Schema, Shaper, shape_text

if TYPE_CHECKING:
    from otus.extract.schema import Contract

_NAMED_ROWS = {Route.KEY_VALUES: "key", Route.FORM_FIELDS: "label"}
_NAMED_BY_THE_PAGE = (Route.TABLE, Route.CARDS)
_TABULAR = (*_NAMED_BY_THE_PAGE, Route.FORM_FIELDS)
METADATA_ROOM = 300
_MOST_NOTES = 3


@dataclass(frozen=True)
class Request:
    query: Query
    with_links: bool = False
    schema: Schema | None = None
    offset: int = 0  # in rows, or in characters for text
    max_chars: int = 12_000
    redact: Redact = str  # a secret that markup had split is whole again in a cell


@dataclass
class Part:
    """The part of a result that one reply holds."""

    text: str
    data: dict[str, Any]
    stop: int
    total: int
    notes: list[str] = field(default_factory=list)
    extent: dict[str, Any] = field(default_factory=dict)  # whether the list has more than `total`


def answer(
    documents: Sequence[Document], request: Request, notes: Sequence[str] = ()
) -> tuple[str, dict[str, Any]]:
    """The text and the data of a reply. The first document is the working one."""
    route = request.query.route
    if route is not Route.TEXT:
        found = [it for each in documents for it in groups_in(each, route, request.with_links)]
        gathered = chosen_rows(found, request.query)
        if partial := next(
            (it for it in gathered.groups if (it.declared or 0) > len(it.rows)), None
        ):
            gathered.notes.append(
                f"This is only a part: the page counts {partial.declared:,} rows."
            )
            gathered.complete = False
        return answer_rows(gathered, request)
    room = request.max_chars - METADATA_ROOM - sum(map(len, notes))
    return finish(_text_part(documents, request, room), route, request.offset, notes)


def finish(part: Part, route: str, offset: int, notes: Sequence[str]) -> tuple[str, dict[str, Any]]:
    metadata: dict[str, Any] = {
        "route": str(route),
        "unit": "characters" if route == Route.TEXT else "rows",
        "total": part.total,
        "returned": part.stop - offset,
        "truncated": part.stop < part.total,
        **part.extent,
    }
    if part.stop < part.total:
        metadata["next_offset"] = part.stop
    if notes or part.notes:
        metadata["notes"] = [*notes, *part.notes]
    # Only Otus writes this tag, whatever the page says.
    body = re.sub(r"(?i)<(?=/?extraction_metadata)", "‹", part.text) + more(part.stop, part.total)
    encoded = json.dumps(metadata, ensure_ascii=False).replace("<", "\\u003c")
    text = f"{body}\n\n<extraction_metadata>{encoded}</extraction_metadata>"
    return text, {**part.data, "metadata": metadata}


def more(stop: int, total: int) -> str:
    return f"\n\n[{stop:,} of {total:,}. For more: offset={stop}.]" if stop < total else ""


def cut(text: str, offset: int, room: int) -> Part:
    """A stretch of text, ending at a line's end where one is near."""
    _check_offset(offset, len(text))
    stop = min(offset + max(room, 200), len(text))
    if stop < len(text):
        stop = text.rfind("\n", (offset + stop) // 2, stop) + 1 or stop
    return Part(text[offset:stop], {"text": text[offset:stop]}, stop, len(text))


def _check_offset(offset: int, total: int) -> None:
    if offset and offset >= total:
        raise InvalidInput(f"offset {offset} is past the end: there are only {total:,}.")


def _text_part(documents: Sequence[Document], request: Request, room: int) -> Part:
    query = request.query
    texts = (main_text(each, request.with_links, query.whole_page) for each in documents)
    text = request.redact("\n\n---\n\n".join(filter(None, texts)))
    words = query.words - {"main", "articl", "bod"}
    section = _sections(text, words) if words else text
    part = cut(section or text, request.offset, room)
    if text and not section:
        part.notes.append("No heading has the query's other words, so all the text is given.")
    if request.schema is not None:
        contract = _contract(request.schema)
        result = shape_text(contract.schema, part.text, documents[0].title, documents[0].url)
        contract.check(result)
        part.text, part.data = _json(result), {"result": result}
    part.text = part.text or "The page has no text."
    return part


def _sections(text: str, words: frozenset[str]) -> str:
    """The sections whose headings have all these words, with their subsections."""
    kept, level, in_code = [], 0, False
    for line in text.split("\n"):
        in_code ^= line.startswith("```")
        heading = None if in_code else re.match(r"(#{1,6}) ", line)
        if heading and not 0 < level < len(heading[1]):
            level = len(heading[1]) if words <= stems(line) else 0
        if level:
            kept.append(line)
    return "\n".join(kept).strip()


def chosen_rows(found: list[Group], query: Query) -> Gathered:
    """Those of a route's groups that the query names."""
    fitting = suited(found, query.route)
    notes = []
    if query.route is Route.TABLE and any(group.is_unnamed for group in fitting):
        notes.append("The page has no table, so its cards are given.")
    groups, is_named = choose(query, list(map(finished, fitting)))
    notes += [group.note for group in groups if group.note][:_MOST_NOTES]
    if groups and not is_named:
        notes.append("Nothing here is named by the query's other words, so all are given.")
    return Gathered(groups, notes, among_others=len(fitting) > 1)


def finished(group: Group) -> Group:
    return with_named_columns(group) if group.is_unnamed else group


def answer_rows(gathered: Gathered, request: Request) -> tuple[str, dict[str, Any]]:
    room = request.max_chars - METADATA_ROOM - sum(map(len, gathered.notes))
    groups = gathered.groups
    if request.schema is None:
        part = _listed(groups, request, room, gathered.among_others)
    else:
        groups = [replace(it, rows=list(_redacted(it, 0, request.redact))) for it in groups]
        part = _shaped(groups, request, _contract(request.schema), room)
    extent = {"complete": gathered.complete, "pages": gathered.pages}
    part.extent = {name: value for name, value in extent.items() if value is not None}
    return finish(part, request.query.route, request.offset, gathered.notes)


def _redacted(group: Group, start: int, redact: Redact) -> Iterator[Row]:
    for row in islice(group.rows, start, None):
        cells = ((name, row.get(name, "")) for name in group.columns)
        yield {name: redact(cell) if isinstance(cell, str) else cell for name, cell in cells}


def _listed(groups: list[Group], request: Request, room: int, numbered: bool) -> Part:
    route, offset = request.query.route, request.offset
    total = sum(len(group.rows) for group in groups)
    _check_offset(offset, total)
    part = Part("", {"rows": [], "groups": []}, offset, total)
    blocks: list[str] = []
    skip = offset
    for group in groups:
        rows, left = _redacted(group, skip, request.redact), max(len(group.rows) - skip, 0)
        skip = max(skip - len(group.rows), 0)
        if not left and (group.rows or skip):
            continue
        lines = _head(route, group, numbered)
        room -= sum(map(len, lines)) + 4
        shown = _fitting(route, rows, room, part, lines)
        if shown or (not left and room > 0):
            blocks.append("\n".join(lines))
            about = {"number": group.number, "title": group.title, "columns": group.columns}
            part.data["groups"].append(about | {"count": shown})
        if shown < left:
            break
        room -= sum(len(line) + 1 for line in lines[len(lines) - shown :])
    part.text = "\n\n".join(blocks) or f"Found no {route} on the page."
    return part


def _fitting(route: Route, rows: Iterator[Row], room: int, part: Part, lines: list[str]) -> int:
    """Add the rows that fit to the part and its lines, and return how many did."""
    before = part.stop
    for row in rows:
        line = _line(route, row)
        room -= len(line) + 1
        if room < 0 and part.data["rows"]:
            break
        if room < 0:  # one row alone is too long, and the caller must still get past it
            line = line[: max(len(line) + room - 80, 100)] + "…"
            part.notes.append("One row is cut short in the text. Raise max_chars to see it whole.")
        lines.append(line)
        part.data["rows"].append(row)
        part.stop += 1
    return part.stop - before


def _head(route: Route, group: Group, numbered: bool) -> list[str]:
    title = group.title
    if route in _NAMED_BY_THE_PAGE and numbered:
        title = f"{route.title()} {group.number}: {title}".removesuffix(": ")
    is_tabular = route in _TABULAR
    return [*([f"## {title}"] if title else []), *([table_head(group.columns)] * is_tabular)]


def _line(route: Route, row: Row) -> str:
    if route in _TABULAR:
        return table_line(row.values())
    if route is Route.KEY_VALUES:
        words = f"{row['key']}: {row['value']}"
    else:
        box = "[x] " if row.get("checked") else "[ ] " if row.get("checked") is False else ""
        words = f"{box}{row.get('text', row.get('alt'))}"
    level = row.get("level")
    indent = "  " * min(level - 1, 10) if isinstance(level, int) else ""
    url = f"<{row['url']}>" if row.get("url") else ""
    detail = cell_text(row.get("detail") or row.get("caption") or "")
    return f"{indent}- " + " ".join(filter(None, (words, url, detail)))


def _shaped(groups: list[Group], request: Request, contract: Contract, room: int) -> Part:
    route = request.query.route
    shaper, total = _shaper(groups, route, contract.schema)
    _check_offset(request.offset, total)
    stop = min(total, request.offset + max(room // 3, 1))
    while len(text := _json(result := shaper.shape(request.offset, stop))) > room:
        count = stop - request.offset
        if count <= 1:
            raise TooLarge(f"One record has {len(text):,} characters. Raise max_chars.")
        stop = request.offset + max(min(count * room // len(text), count - 1), 1)
    contract.check(result if stop - request.offset == total else shaper.shape(0, total))
    return Part(text, {"result": result}, stop, total)


def _shaper(groups: list[Group], route: Route, schema: Schema) -> tuple[Shaper, int]:
    if route in _NAMED_BY_THE_PAGE and len({tuple(group.columns) for group in groups}) > 1:
        groups = _tables_that_fit(groups, schema)
    rows = [row for group in groups for row in group.rows]
    title = groups[0].title if groups else ""
    shaper = Shaper(schema, rows, title, own_names=route is not Route.TABLE)
    if route in _NAMED_ROWS and shaper.wants_one_record and rows:
        return Shaper(schema, [_record(rows, _NAMED_ROWS[route])], title, own_names=False), 1
    return shaper, len(rows)


def _tables_that_fit(groups: list[Group], schema: Schema) -> list[Group]:
    scores = [Shaper(schema, group.rows[:1], "", own_names=False).fit() for group in groups]
    best = [group for group, score in zip(groups, scores, strict=True) if score == max(scores)]
    if len({tuple(group.columns) for group in best}) > 1:
        names = "; ".join(f"table {g.number}: {', '.join(g.columns[:6])}" for g in best[:8])
        raise Ambiguous(f"output_schema does not tell the tables apart. Ask for one of {names}.")
    return best


def _record(rows: list[Row], key: str) -> Row:
    """Pairs as one record. A key with two values keeps both, so that asking for it is ambiguous."""
    seen: dict[str, list[Any]] = {}
    for row in rows:
        if row["value"] not in (values := seen.setdefault(str(row[key]), []))[:8]:
            values.append(row["value"])
    return {
        name if len(values) == 1 else f"{name} ({number})": value
        for name, values in seen.items()
        for number, value in enumerate(values, 1)
    }


def _contract(schema: Schema) -> Contract:
    from otus.extract.schema import Contract  # late: jsonschema takes 100 ms to import

    return Contract(schema)


def _json(result: object) -> str:
    return json.dumps(result, ensure_ascii=False)
