"""The argument parser that every verb gets."""

from __future__ import annotations

import argparse

from otus.errors import InvalidInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


HELP_COLUMNS = 80


def _formatter(prog: str) -> argparse.HelpFormatter:
    """Without a width, argparse imports shutil and three compressors on every run."""
    return argparse.RawDescriptionHelpFormatter(prog, width=HELP_COLUMNS)


class Parser(argparse.ArgumentParser):
    """Takes --json at every level, and reports bad usage like any other error."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("formatter_class", _formatter)
        super().__init__(allow_abbrev=False, **options)
        self.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON value"
        )

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments") and " -" not in message:
            message += ". Put quotes around a value that has spaces"
        raise InvalidInput(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def parser_for(name: str, verb: Any) -> Parser:
    """The first paragraph of a verb's docstring describes it, and the rest follows the options."""
    summary, _, examples = verb.__doc__.strip().partition("\n\n")
    parser = Parser(prog=f"otus {name}", description=summary, epilog=examples)
    parser.set_defaults(json=False)
    if hasattr(verb, "configure"):
        verb.configure(parser)
    return parser
