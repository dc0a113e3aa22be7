"""`otus recipe record`."""

from __future__ import annotations

import sys
import threading
from contextlib import suppress

from otus.cli.daemon import ask
from otus.cli.output import note, one_line
from otus.cli.verbs._runs import at_terminal
from otus.errors import InvalidInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any

LOOK_SECONDS = 0.4


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", default="", metavar="NAME")
    deed = parser.add_mutually_exclusive_group(required=True).add_argument
    deed("--url", help="open this page, and record what you do there")
    deed("--point", choices=("value", "table"), help="your next click shows the recipe's result")
    deed("--stop", action="store_true", help="end a detached recording, and save it")
    deed("--discard", action="store_true", help="end it, and keep nothing")
    add = parser.add_argument
    add("--detach", action="store_true", help="return at once; end it with --stop")
    add(
        "--param", action="append", default=[], metavar="NAME=VALUE", help="a value that is to vary"
    )
    add("--check", default="", metavar="TEXT", help="what the page shows on success")
    add("--replace", action="store_true", help="replace a recipe of this name")
    add("--profile", metavar="NAME", help="which connected browser to use; see `otus profiles`")


def start(args: Namespace) -> dict[str, Any]:
    if not args.name:
        raise InvalidInput("Name the recipe, as in: otus recipe record add-guest --url URL.")
    given = {it: getattr(args, it) for it in ("name", "url", "profile", "replace")}
    return dict(ask("recording.start", given))


def watch() -> None:
    """Print the steps as they come, until Enter, Ctrl-C or the end of the tab."""
    note("Recording. Do the task in the new tab, then press Enter here or close the tab.")
    ended, printed = threading.Event(), set[str]()

    def await_enter() -> None:
        if sys.stdin.readline():
            ended.set()

    threading.Thread(target=await_enter, daemon=True).start()
    with suppress(KeyboardInterrupt):
        while not ended.wait(LOOK_SECONDS):
            recording = ask("recording.show")
            if not recording or recording["state"] != "recording":
                if at_terminal():
                    note("The recording has ended. Press Enter.")
                    ended.wait()
                return
            # The last step may still be growing, as a text is while it is typed.
            for line in _lines(recording["steps"][:-1]):
                if line not in printed:
                    printed.add(line)
                    note(line)


def review() -> dict[str, Any]:
    """Ask which steps to leave out and which values vary, as the panel's review does."""
    recording = ask("recording.stop")
    for line in _lines(recording["steps"]):
        note(line)
    typed = _answer("Steps to leave out, by number (Enter for none)") if recording["steps"] else ""
    numbers = typed.replace(",", " ").split()
    if not all(it.isdecimal() for it in numbers):
        raise InvalidInput(
            "Give numbers. The steps are kept: `otus recipe record --stop` asks again."
        )
    remove, values = [int(it) - 1 for it in numbers], []
    for value in (it for step in recording["steps"] for it in step["values"]):
        if value["step"] not in remove:
            question = f"{one_line(value['value'])[:60]!r}: y to ask for it as {value['name']}"
            name = _answer(f"{question}, another name, or Enter to keep it")
            name = value["name"] if name.lower() in ("y", "yes") else name
            values.append({"step": value["step"], "key": value["key"], "parameter": name})
    return {"remove": remove, "values": values}


def _lines(steps: list[dict[str, Any]]) -> list[str]:
    return [
        one_line(f"{number:>3}. {step['text']}  {step['warning']}".rstrip())
        for number, step in enumerate(steps, 1)
    ]


def _answer(question: str) -> str:
    print(f"{question}: ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()
