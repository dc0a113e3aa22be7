"""Answers in the page's own words: from a record's row and column, or from beside a label."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from otus.errors import NotFound
from otus.extract.facts import is_money, is_named, value_named
from otus.planners.declining import declined
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.looking import parts, until
from otus.runs.procedures.opening import find_record, open_record
from otus.steps.check import Answer, Quotation
from otus.steps.step import Step
from otus.steps.target import Target, quote

Values = Sequence[dict[str, Any]]  # each with its `label`, `value` and `source`


async def tell(performer: Performer, step: Step) -> StepResult:
    if not step.target:
        notices = await until(performer, partial(parts, performer, "notices"))
        if not notices:
            raise NotFound("The page shows no notice. Name the label whose value you want.")
        return _answer([Quotation(text=it.text, source=it.url) for it in notices])
    names = [it.name for it in step.targets]
    record = Target(record=step.target.record, column=step.target.column)
    if record.record:
        found = await find_record(performer, record)
        row = (await performer.call("browser_read_record", {"ref": found.ref})).data
        if quotation := _pick(names, _values_of(row)):
            return _answer([quotation])
        if any(is_named(cell["column"], names) for cell in row["cells"]):
            raise NotFound(f"The cell for {quote(names[0])} of {record} is empty.")
        # What the list's page says under that label is not about this record.
        before = await _read(performer)
        await open_record(performer, record)
    else:
        before = []
    if quotation := await until(performer, partial(find_value, performer, names, before)):
        return _answer([quotation])
    raise declined(f"finds no value labelled {quote(names[0])} on the page")


async def find_value(
    performer: Performer, names: Sequence[str], known: Values = ()
) -> Quotation | None:
    return _pick(names, [it for it in await _read(performer) if it not in known])


async def _read(performer: Performer) -> Values:
    return list((await performer.call("browser_labelled_values", {})).data["values"])


def _values_of(row: dict[str, Any]) -> Values:
    values = []
    for cell in filter(lambda it: it["text"], row["cells"]):
        label, value = cell["column"], cell["text"]
        if not label:  # a card's line may bear its own label
            label, _, value = value.partition(": ")
        if not value and is_money(label):
            label, value = "price", label
        values += [{"label": label, "value": value, "source": row["url"]}] if value else []
    return values


def _pick(names: Sequence[str], values: Values) -> Quotation | None:
    found = value_named(names, values)
    return Quotation(text=found["value"], source=found["source"]) if found else None


def _answer(quotations: Sequence[Quotation]) -> StepResult:
    text = "\n".join(it.text for it in quotations)
    return StepResult(text=text, answer=Answer(text=text, quotations=tuple(quotations)))
