"""A recipe's parameters: checking the values that a caller gives, and putting them in."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from pathlib import Path
from unicodedata import normalize
from urllib.parse import quote

from otus.errors import InvalidInput, TooLarge
from otus.recipes.dates import retyped
from otus.runs.placeholders import SECRET_PREFIX, Placeholders
from otus.store.recipe import SLOT, Param, Recipe

MAX_VALUE_CHARS = 20_000
_YES = ("yes", "y", "true", "1", "x", "on", "✓")
_NO = ("no", "n", "false", "0", "off")
_SCIENTIFIC = re.compile(r"[-+]?\d\.\d{1,16}[eE][-+]?\d\d?")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_NUMBER = re.compile(r"([-+]?)(\d+|\d{1,3}(?:([ ,.'])\d{3})(?:\3\d{3})*)(?:(?!\3)[.,](\d+))?")


def checked_values(
    recipe: Recipe,
    given: Mapping[str, str],
    date_forms: Mapping[str, Collection[str]] | None = None,
) -> dict[str, str]:
    """A value for each parameter, in the form that the recipe types.

    `date_forms` says, by parameter, how the other rows of a batch write their dates.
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
            forms = (date_forms or {}).get(name, ())
            values[name] = _as_typed(param, value, forms) if value else value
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
        keep = f"otus recipe secret {recipe.name} {name}"
        message = f"The secret {name} has no value. `{keep}` keeps one in the keychain."
        return InvalidInput(message, param=name, secret=name)
    if is_empty:
        return InvalidInput(f"{name} has no value. Give it one, or a `default`.", param=name)
    example = f"{name}={param.example or 'VALUE'}"
    return InvalidInput(f"{name} has no value. Give it one, as in {example}.", param=name)


def _as_typed(param: Param, value: str, date_forms: Collection[str]) -> str:
    if param.type != "secret" and _CONTROL.search(value):
        raise ValueError("holds a control character. Remove it")
    if param.type == "number":
        return _number(value, "," if "," in param.example else ".")
    if param.type == "date":
        return retyped(value, param.example, date_forms)
    if param.type == "boolean":
        if value.strip().casefold() not in _YES + _NO:
            raise ValueError("is neither yes nor no")
        return "yes" if value.strip().casefold() in _YES else "no"
    if param.type == "choice":
        for choice in param.choices:
            if choice.casefold() == value.strip().casefold():
                return choice
        raise ValueError(f"is not one of: {', '.join(param.choices)}")
    if param.type == "file" and not (Path(value).is_absolute() and Path(value).is_file()):
        raise ValueError("is not the full path of a file")
    return value


def _number(value: str, point: str) -> str:
    """`point` is the decimal mark that the site takes."""
    text = " ".join(normalize("NFKC", value).replace("−", "-").replace("’", "'").split())
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text)
        if int(number.as_tuple().exponent) > 0:
            raise ValueError("a spreadsheet may have rounded. Write all its digits")
        return f"{number.normalize():f}".replace(".", point)
    found = _NUMBER.fullmatch(text)
    if not found:
        raise ValueError(f"is not a number. Write it like 1234{point}5")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", text):
        raise ValueError(
            f"could be thousands or decimals. Write {re.sub('[.,]', '', text)} or "
            f"{re.sub('[.,]', point, text)}0"
        )
    sign, whole, _, fraction = found.groups()
    fraction = None if fraction == "0" else fraction  # how some programs write a whole number
    return sign.strip("+") + re.sub(r"\D", "", whole) + (point + fraction if fraction else "")
