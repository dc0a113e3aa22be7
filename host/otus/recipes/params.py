"""A recipe's parameters: checking the values that a caller gives, and putting them in."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from otus import remedies
from otus.errors import Ambiguous, InvalidInput, TooLarge
from otus.runs.placeholders import SECRET_PREFIX, Placeholders
from otus.store.recipe import SLOT, Param, Recipe
from otus.text.dates import ISO, form_of, forms_of, is_midnight, order_of, read_date, split_time
from otus.text.names import pick_name
from otus.text.numbers import read_number, written_number
from otus.text.yes_no import read_yes_no

MAX_VALUE_CHARS = 20_000
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def checked_values(
    recipe: Recipe,
    given: Mapping[str, str],
    date_orders: Mapping[str, str | None] | None = None,
) -> dict[str, str]:
    """A value for each parameter, in the form that the recipe types.

    `date_orders` says, by parameter, how the other rows of a batch write their dates.
    """
    known = ", ".join(recipe.params) or "none"
    if unknown := [name for name in given if name not in recipe.params]:
        raise InvalidInput(f"{recipe.name} has no parameter {unknown[0][:80]}. It has: {known}.")
    values = {}
    for name, param in recipe.params.items():
        value = given.get(name) or param.default
        if value is None and param.type == "boolean" and name in given:
            value = "no"  # an empty cell
        if value is None:
            raise _no_value(recipe, name, is_empty=name in given)
        if len(value) > MAX_VALUE_CHARS:
            raise TooLarge(f"{name} is over {MAX_VALUE_CHARS:,} characters. Shorten it.")
        try:
            order = (date_orders or {}).get(name)
            values[name] = _as_typed(param, value, order) if value else value
        except Ambiguous as doubt:
            raise InvalidInput(f"{name}: {doubt.message}", param=name) from None
        except ValueError as fault:
            raise InvalidInput(f"{name} is {value[:80]!r}, which {fault}.", param=name) from None
    return values


def shown_values(
    recipe: Recipe, values: Mapping[str, str], placeholders: Placeholders
) -> dict[str, str]:
    """The values as a session may store them."""
    secret = {
        name: placeholders.add(value, SECRET_PREFIX + name)
        for name, value in values.items()
        if recipe.params[name].type == "secret"
    }
    return {name: secret.get(name) or placeholders.protect(it) for name, it in values.items()}


def fill(text: str, values: Mapping[str, str]) -> str:
    """One pass, so that a value which looks like a slot stays text."""
    return SLOT.sub(lambda slot: values[slot[1]] if slot[1] else "{{", text)


def fill_url(url: str, values: Mapping[str, str]) -> str:
    """A value that is a part of an address cannot reach beyond that part."""
    if SLOT.fullmatch(url):
        return fill(url, values)
    return fill(url, {name: quote(value, safe="") for name, value in values.items()})


def _no_value(recipe: Recipe, name: str, *, is_empty: bool) -> InvalidInput:
    param = recipe.params[name]
    if param.type == "secret":
        line = f"otus recipe secret {recipe.name} {name}"
        keep = remedies.command(line, to="keep one in the keychain", view="recipes")
        return InvalidInput(
            f"The secret {name} has no value.", param=name, secret=name, remedy=keep
        )
    if is_empty:
        return InvalidInput(f"{name} has no value. Give it one, or a `default`.", param=name)
    example = f"{name}={param.example or 'VALUE'}"
    return InvalidInput(f"{name} has no value. Give it one, as in {example}.", param=name)


def _as_typed(param: Param, value: str, date_order: str | None) -> str:
    if param.type != "secret" and _CONTROL.search(value):
        raise ValueError("holds a control character. Remove it")
    if param.type == "number":
        if value.endswith("%") and re.fullmatch(r"0?[.,]\d+", param.example):
            raise ValueError(f"may mean a fraction, like {param.example}. Write it without the %")
        return _number(value.removesuffix("%"), "," if "," in param.example else ".")
    if param.type == "date":
        return _date(value, param.example, date_order)
    if param.type == "boolean":
        if (answer := read_yes_no(value, x_is_yes=True)) is None:
            raise ValueError("is neither yes nor no")
        return "yes" if answer else "no"
    if param.type == "choice":
        if (choice := pick_name(value, param.choices)) is None:
            raise ValueError(f"is not one of: {', '.join(param.choices)}")
        return choice
    if param.type == "file" and not (Path(value).is_absolute() and Path(value).is_file()):
        raise ValueError("is not the full path of a file")
    return value


def _date(value: str, example: str, order: str | None) -> str:
    """The date in the form of the example. `order` is that of the dates beside it."""
    form = form_of(example) or ISO
    written, clock = split_time(value)
    if "." in written:
        order = None  # the dots settle it
    elif not order and form in forms_of(value):
        order = order_of(form)
    day = read_date(written, order)
    if not day or (clock is not None and not is_midnight(clock)):
        raise ValueError(f"is not a date. Write it like {example or '2027-03-14'}")
    return day.strftime(form)


def _number(value: str, point: str) -> str:
    """`point` is the decimal mark that the site takes."""
    if (number := read_number(value)) is None:
        raise ValueError(f"is not a number. Write it like 1234{point}5")
    if int(number.as_tuple().exponent) > 0:
        raise ValueError("a spreadsheet may have rounded. Write all its digits")
    written = written_number(number.normalize() if "e" in value.lower() else number, point)
    zeros = re.match(r"0*(?=\d)", value.strip())  # a code such as 007 keeps them
    # Some programs write a whole number as 7.0.
    return (zeros[0] if zeros else "") + written.removesuffix(f"{point}0")
