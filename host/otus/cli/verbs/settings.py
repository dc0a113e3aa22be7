"""Show and change settings: the mode, hooks and the list of sensitive sites.

Examples:
  otus settings
  otus settings set mode manual
  otus settings sensitive --add payroll.example.com
  otus settings hook before --tools browser_click -- python3 check.py
  otus settings unhook 1
"""

from __future__ import annotations

import json
import os

from otus.cli.daemon import ask
from otus.cli.output import show, table
from otus.errors import NotFound

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    setting = actions.add_parser("set", help="change one setting")
    setting.add_argument("name", help="such as mode or retention_days")
    setting.add_argument("value", help="a word, or JSON")
    sites = actions.add_parser("sensitive", help="list or edit the sites that ask before reading")
    for flag in ("--add", "--remove"):
        sites.add_argument(flag, nargs="+", action="extend", metavar="SITE", help="with subdomains")
    hook = actions.add_parser("hook", help="run a command before or after tools")
    hook.add_argument("when", choices=("before", "after"))
    hook.add_argument("--tools", metavar="T,T", help="names, with * as a wildcard (all)")
    hook.add_argument("--timeout", type=float, metavar="S", help="seconds that it may take (10)")
    hook.add_argument("command", nargs="+", help="the program and its arguments, after --")
    unhook = actions.add_parser("unhook", help="remove a hook")
    unhook.add_argument("number", type=int, help="as `otus settings` lists it")


def run(args: Namespace) -> int:
    if args.action == "sensitive":
        listed = ask("sensitive.edit", {"add": args.add, "remove": args.remove})
        exceptions = [f"but not {site}" for site in listed["exceptions"]]
        changed = "The sensitive list is changed." if args.add or args.remove else ""
        show(args, listed, changed or "\n".join(listed["sites"] + exceptions))
        return 0
    if args.action == "set":
        settings = ask("settings.update", {"changes": {args.name: _value(args.value)}})
    elif args.action == "hook":
        tools = args.tools and args.tools.replace(",", " ").split()
        hook = {"when": args.when, "tools": tools, "timeout_seconds": args.timeout}
        settings = ask("hooks.add", hook | {"command": _anchored(args.command)})
    elif args.action == "unhook":
        settings = ask("hooks.remove", {"number": args.number})
    else:
        settings = ask("settings.get")
    show(args, settings, _text(settings))
    return 0


def _value(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _anchored(command: list[str]) -> list[str]:
    """The daemon has another working folder, and the browser may give it another PATH."""
    import shutil

    program = shutil.which(command[0])
    if program is None:
        raise NotFound(f"There is no program {command[0]!r}. Give each argument separately.")
    arguments = (os.path.abspath(each) if os.path.isfile(each) else each for each in command[1:])
    return [os.path.abspath(program), *arguments]


def _text(settings: dict[str, Any]) -> str:
    rows = [
        (name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        for name, value in settings.items()
        if name != "hooks"
    ]
    for number, hook in enumerate(settings["hooks"], 1):
        runs = f"{hook['when']} {','.join(hook['tools'])}: {' '.join(hook['command'])}"
        rows.append((f"hook {number}", runs))
    return table(("SETTING", "VALUE"), rows)
