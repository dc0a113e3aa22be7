"""The `otus` command: runs a verb, and turns errors into a sentence and an exit code."""

from __future__ import annotations

import io
import os
import sys
from types import SimpleNamespace

from otus import __version__
from otus.cli import exits
from otus.cli.output import error_line, note, print_json, say, table
from otus.errors import InvalidInput, OtusError, Stopped, StorageFailed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERBS_FOLDER = os.path.join(os.path.dirname(__file__), "verbs")


def verb_names() -> list[str]:
    files = os.listdir(VERBS_FOLDER)
    return sorted(name[:-3] for name in files if name.endswith(".py") and name[0] != "_")


def load_verb(name: str) -> Any:
    if name not in verb_names():
        import difflib

        near = difflib.get_close_matches(name, verb_names(), n=1)
        hint = f"Did you mean `otus {near[0]}`?" if near else "See `otus --help`."
        raise InvalidInput(f"There is no command {name!r}. {hint}")
    return __import__(f"otus.cli.verbs.{name}", fromlist=["run"])


def summaries() -> dict[str, str]:
    return {name: load_verb(name).__doc__.strip().splitlines()[0] for name in verb_names()}


def overview() -> str:
    return (
        "Otus does web tasks in the browser you already use.\n\n"
        f"{table(('COMMAND', 'DOES'), summaries().items())}\n\n"
        "Examples:\n"
        "  otus demo\n"
        "  otus allow example.com\n"
        '  otus run "click Sign in" --url https://example.com\n\n'
        "`otus COMMAND --help` has the options. Every command takes --json."
    )


def dispatch(words: list[str]) -> int:
    as_json = words[:1] == ["--json"]
    name, *rest = words[as_json:] or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        say(overview())
        return exits.OK
    if name == "--version":
        if "--json" in words:
            print_json({"version": __version__})
        else:
            say(f"otus {__version__}")
        return exits.OK
    verb = load_verb(name)
    return int(verb.run(parse(name, verb, ["--json"] * as_json + rest)))


def parse(name: str, verb: Any, words: list[str]) -> object:
    if words in ([], ["--json"]) and not hasattr(verb, "configure"):
        return SimpleNamespace(json=bool(words))  # argparse is a fifth of the time of `otus status`
    from otus.cli.parser import parser_for

    parser = parser_for(name, verb)
    parser.set_defaults(parser=parser, words=words)
    return parser.parse_args(words)


def report(error: OtusError, words: list[str]) -> int:
    if "--json" in words:
        print_json({"error": error.to_json()})
    else:
        note(error_line(error))
    return exits.exit_code(error.code)


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return dispatch(words)
    except OtusError as error:
        return report(error, words)
    except KeyboardInterrupt:
        report(Stopped("Interrupted."), words)
        return exits.INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return exits.FAILED
    except OSError as error:
        return report(StorageFailed(f"{error}. Check the path and its permissions."), words)
