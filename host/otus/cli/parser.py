"""The argument parser that every verb gets."""

from __future__ import annotations

import argparse

from otus.errors import InvalidInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class Parser(argparse.ArgumentParser):
    """Takes --json at every level, and reports bad usage like any other error."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("formatter_class", argparse.RawDescriptionHelpFormatter)
        super().__init__(allow_abbrev=False, **options)
        self.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON value"
        )

    def error(self, message: str) -> NoReturn:
        raise InvalidInput(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def parser_for(name: str, verb: Any) -> Parser:
    """The first paragraph of a verb's docstring describes it, and the rest follows the options."""
    summary, _, examples = verb.__doc__.strip().partition("\n\n")
    parser = Parser(prog=f"otus {name}", description=summary, epilog=examples)
    parser.set_defaults(json=False)
    if hasattr(verb, "configure"):
        verb.configure(parser)
    return parser
