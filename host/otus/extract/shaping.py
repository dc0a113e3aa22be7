"""Gives rows the shape and the types that a schema asks for."""

from __future__ import annotations

from typing import Any

from otus.errors import Ambiguous, InvalidInput, NotFound, OtusError
from otus.extract import values
from otus.extract.group import Cell, Row
from otus.extract.markdown import cell_text
from otus.extract.query import stems
from otus.text.dates import date_order_of
from otus.text.names import letters_and_digits, without_accents
from otus.text.numbers import decimal_mark_of

Schema = dict[str, Any]

# Other names that callers give to the columns that Otus itself names.
_ALSO_CALLED = {
    "text": ("title", "name", "label", "item"),
    "url": ("href", "link", "src", "source"),
    "detail": ("description", "snippet", "summary"),
    "alt": ("alttext", "text", "description", "title", "name"),
    "key": ("name", "label", "term", "property"),
    "checked": ("done", "completed"),
    "type": ("fieldtype", "kind"),
    "Title": ("name", "text", "heading"),
    "Name": ("title", "text"),
    "URL": ("href", "link"),
}


class Shaper:
    """`rows` are all that the query found. They settle how numbers and dates are read, so that
    every part of a long result is read alike."""

    def __init__(self, schema: Schema, rows: list[Row], title: str, own_names: bool) -> None:
        self._schema = schema
        self._rows = rows
        self._title = title
        self._own_names = own_names  # Otus named the columns, and not the page
        self._columns = list(dict.fromkeys(name for row in rows for name in row))
        self._conventions: dict[tuple[str, str], str | None] = {}

    @property
    def wants_one_record(self) -> bool:
        return _kind(self._schema) == "object" and not self._row_lists()

    def fit(self) -> int:
        """How many of a record's properties have a column."""
        lists = [self._schema] if _kind(self._schema) == "array" else self._row_lists().values()
        record = next((_solid(_solid(each).get("items")) for each in lists), self._schema)
        return sum(bool(self._sources(name, each)) for name, each in _properties(record).items())

    def shape(self, start: int, stop: int) -> Any:
        if _kind(self._schema) == "array":
            return self._items(self._schema, start, stop)
        if _kind(self._schema) != "object":
            raise InvalidInput("For this route, output_schema must be an array or an object.")
        if lists := self._row_lists():
            result = {name: self._items(each, start, stop) for name, each in lists.items()}
            return self._about(lists) | result
        if len(self._rows) != 1:
            raise (Ambiguous if self._rows else NotFound)(
                f"output_schema describes one record and the page has {len(self._rows)} rows. "
                'Use {"type": "array", "items": …}.'
            )
        return self._records(self._schema, 0, 1)[0]

    def _row_lists(self) -> dict[str, Schema]:
        return {
            name: each
            for name, each in _properties(self._schema).items()
            if _kind(each) == "array" and _plain(name) not in ("columns", "headers")
        }

    def _about(self, lists: dict[str, Schema]) -> dict[str, Any]:
        """The properties that stand beside the rows in a wrapping object."""
        known = {
            **dict.fromkeys(("title", "caption", "name"), self._title),
            **dict.fromkeys(("columns", "headers"), self._columns),
            **dict.fromkeys(("count", "total", "rowcount"), len(self._rows)),
        }
        names = [name for name in _properties(self._schema) if name not in lists]
        return {name: known[_plain(name)] for name in names if _plain(name) in known}

    def _items(self, schema: Schema, start: int, stop: int) -> list[Any]:
        item = _solid(_solid(schema).get("items"))
        if not self._rows:
            return []
        if _kind(item) == "array":
            cell = _solid(item.get("items"))
            columns = [self._column(name, cell, start, stop) for name in self._columns]
            return [list(cells) for cells in zip(*columns, strict=True)]
        if _kind(item) in ("object", None):
            return self._records(item, start, stop)
        is_address = item.get("format") in ("uri", "url") and "url" in self._columns
        return self._column("url" if is_address else self._columns[0], item, start, stop)

    def _records(self, schema: Schema, start: int, stop: int) -> list[Any]:
        properties, required = _properties(schema), _solid(schema).get("required", [])
        if not properties:
            return self._rows[start:stop]
        records: list[dict[str, Any]] = [{} for _ in self._rows[start:stop]]
        sources = {name: self._source(name, each) for name, each in properties.items()}
        lacking = [name for name, source in sources.items() if not source]
        needed = [
            name for name in lacking if name in required and not _is_nullable(properties[name])
        ]
        if needed or len(lacking) == len(sources):
            raise NotFound(
                f"Nothing on the page is called {(needed or lacking)[0]!r}. It has: "
                f'{", ".join(self._columns[:40])}. Use one as the property\'s name or its "title".',
                columns=self._columns[:40],
            )
        for name, source in sources.items():
            each = properties[name]
            cells = self._column(source, each, start, stop) if source else [None] * len(records)
            for record, cell in zip(records, cells, strict=True):
                if cell is not None or _is_nullable(each):
                    record[name] = cell
        return records

    def _source(self, name: str, schema: Schema) -> str | None:
        found = self._sources(name, schema)
        if len(found) > 1:
            raise Ambiguous(
                f"{name!r} could mean {' or '.join(map(repr, found[:5]))}. "
                'Give one of them as the property\'s "title".'
            )
        return found[0] if found else None

    def _sources(self, name: str, schema: Schema) -> list[str]:
        """The columns that a property may mean: by its title, its name, or the words in it."""
        columns, title, words = self._columns, str(schema.get("title", name)), stems(name)
        names = {_plain(name), _plain(title)}
        return (
            [each for each in (title, name) if each in columns][:1]
            or [each for each in columns if _plain(each) in names]
            or [c for c in columns if self._own_names and names & set(_ALSO_CALLED.get(c, ()))]
            or [c for c in columns if words and words <= stems(c) and not c.endswith(" URL")]
        )

    def _column(self, column: str, schema: Schema, start: int, stop: int) -> list[Any]:
        cells = []
        for number, row in enumerate(self._rows[start:stop], start + 1):
            try:
                cells.append(self._convert(row.get(column, ""), column, _solid(schema)))
            except OtusError as error:
                where = f"Row {number}, {column!r}" if len(self._rows) > 1 else repr(column)
                raise type(error)(f"{where}: {error.message}", row=number, column=column) from None
        return cells

    def _convert(self, cell: Cell, column: str, schema: Schema) -> Any:
        kind, text = _kind(schema), cell_text(cell)
        if kind == "array":
            return cell if isinstance(cell, list) else [text] * bool(text)
        is_date = schema.get("format") in ("date", "date-time")
        if kind in ("string", None) and not is_date:
            return text if kind else cell
        if values.is_blank(text):
            return None
        if kind == "boolean":
            return values.to_boolean(text)
        if is_date:
            order = self._convention("x-date-order", column, schema)
            return values.to_date(text, order, schema["format"] == "date-time")
        mark = self._convention("x-decimal", column, schema)
        return values.to_number(text, mark, kind == "integer")

    def _convention(self, hint: str, column: str, schema: Schema) -> str | None:
        """What the schema says, or else what the rest of the column proves."""
        if stated := schema.get(hint) or self._schema.get(hint):
            return str(stated)
        if (hint, column) not in self._conventions:
            texts = {cell_text(row.get(column, "")) for row in self._rows}
            self._conventions[hint, column] = (
                date_order_of(texts)
                if hint == "x-date-order"
                else decimal_mark_of(texts, whole=_kind(schema) == "integer")
            )
        return self._conventions[hint, column]


def shape_text(schema: Schema, text: str, title: str, url: str) -> Any:
    if _kind(schema) == "string":
        return text
    if _kind(schema) != "object":
        raise InvalidInput("For text, output_schema must be a string or an object.")
    known = dict.fromkeys(("text", "content", "markdown", "body"), text)
    known |= {"title": title, "url": url}
    return {name: known[_plain(name)] for name in _properties(schema) if _plain(name) in known}


def _plain(name: str) -> str:
    return letters_and_digits(without_accents(name)) or name


def _solid(schema: object) -> Schema:
    """The schema, with `X or null` read as X."""
    if not isinstance(schema, dict):
        return {}
    choices = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf") or []
    first: Schema = next((each for each in choices if _kind(each) != "null"), {})
    return _solid(first) | schema if first else schema


def _kind(schema: object) -> str | None:
    solid = _solid(schema)
    implied = "object" if "properties" in solid else "array" if "items" in solid else None
    kinds = solid.get("type", implied)
    return next((k for k in kinds if k != "null"), "null") if isinstance(kinds, list) else kinds


def _is_nullable(schema: Schema) -> bool:
    choices = [schema, *schema.get("anyOf", []), *schema.get("oneOf", [])]
    return any(isinstance(each, dict) and "null" in each.get("type", "") for each in choices)


def _properties(schema: Schema) -> dict[str, Schema]:
    named = _solid(schema).get("properties", {})
    return {name: each if isinstance(each, dict) else {} for name, each in named.items()}
