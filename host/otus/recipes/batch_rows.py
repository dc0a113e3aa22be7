"""The rows of a batch, checked and named before any of them runs.

A row is known by its values and not by its place, so the file may be sorted, saved again or added
to between attempts.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath

from otus import remedies
from otus.errors import InvalidInput, TooLarge
from otus.recipes.likeness import loose_form
from otus.recipes.params import checked_values
from otus.store.batches import BatchLedger, Result, digest
from otus.store.recipe import Recipe
from otus.store.rows import Row
from otus.text.dates import date_order_of

MAX_FAULTS_SHOWN = 20
_COPY_MARK = re.compile(r"( ?\(\d+\)|( -)? copy)+$", re.IGNORECASE)
_WAY_OUT = "keep only the rows that are still to be sent."
_SEND_AGAIN = remedies.option("again", to="send every row of the file")


@dataclass(eq=False)
class BatchRow:
    number: int
    values: dict[str, str]
    key: str  # from its values without their formats
    content: str  # a digest of what is typed
    likeness: str  # the same for rows that differ only in form
    result: Result = field(default_factory=lambda: {"status": "not_run"})


def checked_rows(recipe: Recipe, rows: Sequence[Row], shared: Mapping[str, str]) -> list[BatchRow]:
    """Raises if any row has a bad value. `shared` holds the values that no column gives."""
    date_orders = {
        name: date_order_of(row.values.get(name, "") for row in rows)
        for name, param in recipe.params.items()
        if param.type == "date"
    }
    checked, faults = [], []
    seen: Counter[str] = Counter()
    for row in rows:
        try:
            values = checked_values(recipe, {**shared, **row.values}, date_orders)
        except (InvalidInput, TooLarge) as error:
            if "secret" in error.details and error.details["secret"] not in row.values:
                raise
            faults.append(f"Row {row.number}: {error.message}")
            continue
        typed = _identity(recipe, values)
        name = content = digest(typed)
        if row.unformatted:
            with suppress(InvalidInput, TooLarge):  # such as a choice that fits only as shown
                plain = {**shared, **row.values, **row.unformatted}
                name = digest(_identity(recipe, checked_values(recipe, plain, date_orders)))
        seen[name] += 1
        likeness = digest(
            [it if recipe.params[param].type == "date" else loose_form(it) for param, it in typed]
        )
        checked.append(BatchRow(row.number, values, f"{name}-{seen[name]}", content, likeness))
    if faults:
        more = len(faults) - MAX_FAULTS_SHOWN
        shown = [*faults[:MAX_FAULTS_SHOWN], *([f"…and {more} more rows."] if more > 0 else [])]
        raise InvalidInput("\n".join(["No row was run. Mend these first:", *shown]))
    return checked


def refuse_repeats(rows: Sequence[BatchRow], ledger: BatchLedger) -> None:
    """Stop where a row that seems new may be one that was sent."""
    keys = {row.key for row in rows}
    new = [row for row in rows if row.key not in ledger.numbers and row.key not in ledger.results]
    gone = {key for key, result in ledger.results.items() if key not in keys and _was_sent(result)}
    if alike := _first_alike([row for row in rows if row.key not in ledger.results], gone, ledger):
        raise InvalidInput(
            f"No row was run. Row {alike.number} was sent before in another form, such as with "
            "leading zeros or its date written another way; saving a CSV file in a spreadsheet "
            f"can change them. Put them back, or {_WAY_OUT}",
            remedy=_SEND_AGAIN,
        )
    # A finished list of which no row is left has simply been replaced by the next one. Without
    # likenesses, that cannot be told from the same list in another form.
    cannot_tell = any(key not in ledger.likenesses for key in ledger.numbers)
    if ledger.unfinished or len(new) < len(rows) or cannot_tell:
        emptied = {number for key, number in ledger.numbers.items() if key in gone}
        if changed := next((row for row in new if row.number in emptied), None):
            raise InvalidInput(
                f"No row was run. Row {changed.number} was sent before, with other values or "
                "parameters; saving a CSV file in a spreadsheet can change them. Put them back, "
                f"or {_WAY_OUT}",
                remedy=_SEND_AGAIN,
            )
    for other in ledger.others() if not ledger.numbers else ():
        sent_keys = {key for key, result in other.results.items() if _was_sent(result)}
        if other.unfinished and (sent := _first_alike(new, sent_keys, other)):
            raise InvalidInput(
                f"No row was run. Row {sent.number} was sent by the unfinished batch of "
                f"{other.source}. Go on with that file.",
                remedy=_SEND_AGAIN,
            )
        is_a_copy = _is_same_file(other.source, ledger.source)
        if is_a_copy and (sent := _first_alike(new, sent_keys, other)):
            raise InvalidInput(
                f"No row was run. Row {sent.number} was sent before, from {other.source}. "
                f"If this is that file saved again, {_WAY_OUT}",
                remedy=_SEND_AGAIN,
            )


def _is_same_file(one: str, other: str) -> bool:
    """But for its ending, or a copy's number. Of a file chosen in the panel, no folder is known."""
    paths = [PurePath(it) for it in (one, other)]
    names = {_COPY_MARK.sub("", it.stem).casefold() for it in paths}
    sheets = {it.suffix.partition("#")[2] for it in paths} - {""}
    return (
        len(names) == 1 and len(sheets) < 2 and len({it.parent for it in paths} - {PurePath()}) < 2
    )


def _first_alike(rows: Sequence[BatchRow], keys: set[str], ledger: BatchLedger) -> BatchRow | None:
    likenesses = {ledger.likenesses.get(key) for key in keys}
    return next((row for row in rows if row.key in keys or row.likeness in likenesses), None)


def _was_sent(result: Result) -> bool:
    """Or may have been."""
    in_doubt = (result.get("error") or "").startswith("outcome_unknown")
    return in_doubt or result["status"] in ("done", "running", "in_doubt")


def _identity(recipe: Recipe, values: Mapping[str, str]) -> list[tuple[str, str]]:
    """A spreadsheet saves 7.50 as 7.5."""
    types = {name: param.type for name, param in recipe.params.items()}
    return sorted(
        (name, re.sub(r"[.,]0*$|([.,]\d*?)0+$", r"\1", it) if types[name] == "number" else it)
        for name, it in values.items()
        if types[name] != "secret"
    )
