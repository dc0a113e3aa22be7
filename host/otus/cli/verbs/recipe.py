"""Show a task once or save a good run, and replay it without a model.

Examples:
  otus recipe record add-guest --url https://portal.example.com/guests
  otus recipe save add-guest --from last --param who=Ada
  otus recipe save pay --param amount:number=40 --param 'urgent:boolean=Send today'
  otus recipe run add-guest --param who=Grace
  otus recipe run add-guest --each guests.csv --tabs 3
  otus recipe table invoices --url https://portal.example.com/invoices --from-links Status
  otus recipe schedule invoices --weekdays --at 8:30 --append invoices.csv
  otus recipe export add-guest add-guest.json
"""

from __future__ import annotations

import json
import os
import sys

from otus.cli import exits
from otus.cli.client_options import add_client_options
from otus.cli.daemon import ask
from otus.cli.output import note, one_line, show, table
from otus.cli.verbs import _recording, _schedules
from otus.cli.verbs._runs import at_terminal, conclude, confirm, follow, refuse
from otus.errors import InvalidInput, OtusError, StorageFailed, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Callable
    from typing import Any

MAX_RECIPE_BYTES = 1_000_000
_NO_CHECK = "none beyond the steps. `otus recipe save --check TEXT` names what shows success."


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION")
    parser.set_defaults(handler=_list)

    def action(name: str, handler: Callable[[Namespace], int], *, named: bool = True) -> Any:
        sub = actions.add_parser(name, help=handler.__doc__, description=handler.__doc__)
        sub.set_defaults(handler=handler)
        if named:
            sub.add_argument("name", metavar="NAME")
        return sub

    _recording.configure(action("record", _record, named=False))
    many: dict[str, Any] = {"action": "append", "default": [], "metavar": "NAME=VALUE"}
    add = action("save", _save).add_argument
    add("--from", dest="session", default="last", metavar="ID", help="a session (the last one)")
    add(
        "--param", **many, help="a value of that run that is to vary; NAME:TYPE=VALUE sets its type"
    )
    add("--check", metavar="TEXT", help="what the page shows on success, as in 'Added {{who}}'")
    add("--replace", action="store_true", help="replace a recipe of this name")

    replay = action("run", _replay)
    add = replay.add_argument
    add("--param", **many, help="the value of a parameter")
    add("--url", help="begin on this page, and not on the recipe's own")
    add("--output", metavar="FILE", help="save its table, as .csv, .xlsx or .json")
    add("--each", metavar="FILE", help="run once for each row of a CSV or xlsx file")
    add("--sheet", help="with --each: the sheet to read")
    add("--column", **many | {"metavar": "NAME=HEADING"}, help="with --each: a parameter's column")
    add("--tabs", type=int, metavar="N", help="with --each: rows at a time, up to 8")
    add("--results", metavar="FILE", help="with --each: where results go (FILE.results.csv)")
    add("--again", action="store_true", help="with --each: forget which rows were done")
    add("--assume", choices=("sent", "not-sent"), help="with --each: settle all rows in doubt")
    add_client_options(replay)

    add = action("table", _table).add_argument
    add("--url", help="make a new recipe, which only reads this page")
    add("--query", default="table", help="which rows, as for extract_content (table)")
    add("--one-page", action="store_true", help="do not follow Next, load more or scrolling")
    add("--from-links", nargs="+", default=[], metavar="LABEL", help="values on each row's page")
    add("--link-column", metavar="HEADING", help="the column whose links to open")
    _schedules.configure_schedule(action("schedule", _schedule))
    _schedules.configure_schedules(action("schedules", _schedules.schedules, named=False))

    action("list", _list, named=False)
    action("show", _show)
    action("rm", _remove)
    action("export", _export).add_argument("file", nargs="?", metavar="FILE")
    add = action("import", _import, named=False).add_argument
    add("file", metavar="FILE")
    add("--name", help="keep it under another name")
    add("--replace", action="store_true", help="replace a recipe of this name")
    action("secret", _secret).add_argument("param", metavar="PARAMETER")
    action("repair", _repair, named=False).add_argument("session", metavar="ID")


def run(args: Namespace) -> int:
    return int(args.handler(args))


def _record(args: Namespace) -> int:
    """make a recipe of what you do by hand"""
    values = _pairs(args.param)
    if args.point:
        ask("recording.point", {"kind": args.point})
        show(args, {"pointing": args.point}, f"Now click the {args.point}.")
        return exits.OK
    if args.discard:
        ask("recording.discard")
        show(args, {"discarded": True}, "The recording is discarded.")
        return exits.OK
    if args.url:
        recording = _recording.start(args)
        if args.detach:
            show(args, recording, "Recording. End it with `otus recipe record --stop`.")
            return exits.OK
        _recording.watch()
    edits = _recording.review() if at_terminal() and not (values or args.json) else {}
    given = {it: getattr(args, it) for it in ("name", "check", "replace")}
    recipe = ask("recording.save", {**given, "params": values, "edits": edits})
    show(args, recipe, "\n".join([_describe(recipe), *map(one_line, recipe["notes"])]))
    return exits.OK


def _save(args: Namespace) -> int:
    """make a recipe of a run that is done"""
    params = {"name": args.name, "session": args.session, "params": _pairs(args.param)}
    recipe = ask("recipes.save", {**params, "check": args.check, "replace": args.replace})
    show(args, recipe, _describe(recipe))
    return exits.OK


def _replay(args: Namespace) -> int:
    """replay a recipe, once or for each row of a file"""
    try:
        values = _values(args)
        if args.each and args.output:
            raise InvalidInput("With --each, name the file with --results, and not --output.")
        if args.each:
            from otus.cli.verbs._batch import run_batch

            declared = ask("recipes.show", {"name": args.name})["params"]
            headings = _pairs(args.column)
            return _asking_for_secrets(values, lambda: run_batch(args, declared, values, headings))
        of_batches = (args.sheet, args.column, args.results, args.again, args.assume)
        if any(of_batches) or args.tabs is not None:
            raise InvalidInput(
                "--sheet, --column, --tabs, --results, --again and --assume go with --each FILE."
            )
        return _asking_for_secrets(values, lambda: _replay_once(args, values))
    except OtusError as error:
        return refuse(args, error)


def _values(args: Namespace) -> dict[str, str]:
    values = _pairs(args.param)
    # Only a relative path needs the recipe before the run, and the usual run needs no wait.
    if any(map(os.path.isfile, values.values())):
        declared = ask("recipes.show", {"name": args.name})["params"]
        for name in values.keys() & declared.keys():
            if declared[name]["type"] == "file":
                values[name] = os.path.abspath(values[name])
    return values


def _table(args: Namespace) -> int:
    """make a recipe answer with a table, or make a new one that does only that"""
    given = {it: getattr(args, it) for it in ("name", "url", "query", "from_links", "link_column")}
    recipe = ask("recipes.set_table", {**given, "all_pages": not args.one_page})
    show(args, recipe, _describe(recipe))
    return exits.OK


def _schedule(args: Namespace) -> int:
    """replay a recipe daily, on weekdays, weekly or by cron"""
    return _schedules.add_schedule(args, _values(args))


def _replay_once(args: Namespace, values: dict[str, str]) -> int:
    if args.output:
        from otus.cli.saving import save_table, table_path

        table_path(args.output)  # before the run, which may not be safe to repeat
    report = follow(args, "recipes.run", {"name": args.name, "params": values, "url": args.url})
    if args.output and report["status"] == "done":
        report["output"] = str(save_table(report, args.output))
    code = conclude(args, report)
    repairable = "repair" in report.get("error", {}).get("details", {})
    if repairable and at_terminal() and not args.json and confirm("Save this repair and go on?"):
        ask("recipes.repair", {"session": report["session"]})
        return conclude(args, follow(args, "resume", {"session": report["session"]}))
    return code


def _asking_for_secrets(values: dict[str, str], attempt: Callable[[], int]) -> int:
    while True:
        try:
            return attempt()
        except InvalidInput as error:
            name = str(error.details.get("secret", ""))
            if not name or name in values or not at_terminal():
                raise
            values[name] = _hidden_input(name)


def _list(args: Namespace) -> int:
    """list the recipes"""
    listing = ask("recipes.list")
    rows = [
        (it["name"], it["steps"], ", ".join(it["params"]), ", ".join(it["origins"]))
        for it in listing["recipes"]
    ]
    empty = "There are no recipes yet. `otus recipe record NAME --url URL` makes one."
    show(args, listing, table(("NAME", "STEPS", "PARAMETERS", "ORIGINS"), rows) if rows else empty)
    for file in listing["damaged"]:
        note(file["message"])
    return exits.OK


def _show(args: Namespace) -> int:
    """show a recipe's steps, and where its file is"""
    recipe = ask("recipes.show", {"name": args.name})
    show(args, recipe, _describe(recipe))
    return exits.OK


def _remove(args: Namespace) -> int:
    """delete a recipe"""
    removed = ask("recipes.remove", {"name": args.name})
    paused = [f"Its schedule {it} is paused." for it in removed["paused"]]
    show(args, removed, "\n".join([f"Removed {args.name}.", *paused]))
    return exits.OK


def _export(args: Namespace) -> int:
    """write a recipe to a file, or to standard output"""
    document = ask("recipes.export", {"name": args.name})
    if not args.file:
        print(json.dumps(document, indent=1))
        return exits.OK
    try:
        with open(args.file, "w", encoding="utf-8") as file:
            print(json.dumps(document, indent=1, ensure_ascii=False), file=file)
    except OSError as error:
        raise StorageFailed(f"Could not write {args.file}: {error.strerror}.") from error
    show(args, {"name": args.name, "path": args.file}, f"Wrote {args.file}.")
    return exits.OK


def _import(args: Namespace) -> int:
    """add a recipe from a file; this grants nothing"""
    try:
        with open(args.file, "rb") as file:
            content = file.read(MAX_RECIPE_BYTES + 1)
        if len(content) > MAX_RECIPE_BYTES:
            raise TooLarge(
                f"{args.file} is over {MAX_RECIPE_BYTES // 10**6} MB, so it is no recipe."
            )
        document = json.loads(content)
    except OSError as error:
        raise InvalidInput(f"Could not read {args.file}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{args.file} is not JSON ({error}). Mend it.") from error
    recipe = ask("recipes.import", {"recipe": document, "name": args.name, "replace": args.replace})
    show(args, recipe, _describe(recipe))
    return exits.OK


def _secret(args: Namespace) -> int:
    """keep a secret parameter in the keychain; it is asked for, or read from standard input"""
    value = _hidden_input(args.param) if at_terminal() else sys.stdin.readline().rstrip("\r\n")
    kept = ask("recipes.remember", {"name": args.name, "param": args.param, "value": value})
    show(args, kept, f"{args.param} is in the keychain.")
    return exits.OK


def _repair(args: Namespace) -> int:
    """accept the repair that a failed replay proposed"""
    recipe = ask("recipes.repair", {"session": args.session})
    show(args, recipe, _describe(recipe))
    return exits.OK


def _hidden_input(name: str) -> str:
    import getpass

    return getpass.getpass(f"{one_line(name)}: ")


def _pairs(given: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in given:
        name, equals, value = pair.partition("=")
        if not equals or name.strip() in values:
            raise InvalidInput("Write each parameter once, as in --param who=Ada.")
        values[name.strip()] = value
    return values


def _describe(recipe: dict[str, Any]) -> str:
    lines = [f"{recipe['name']}: {recipe['description']}".rstrip(": ")]
    lines += [f"Begins at {recipe['url']}"] if recipe["url"] else []
    for name, param in recipe["params"].items():
        example = f", such as {param['example']}" if "example" in param else ""
        lines.append(f"Parameter {name}: {param['type']}{example}")
    steps = [f"{number:>3}. {one_line(text)}" for number, text in enumerate(recipe["steps"], 1)]
    check = recipe["check"] or _NO_CHECK
    after = [f"Check: {check}", f"File: {recipe['path']}"]
    after += [
        f"Not granted yet: {origin} (`otus allow {origin}`)" for origin in recipe["ungranted"]
    ]
    return "\n".join([*map(one_line, lines), *steps, *map(one_line, after)])
