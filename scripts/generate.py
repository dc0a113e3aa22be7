"""Writes what is made from the declarations: the SDK's tool methods and the reference pages.

Run it after changing a tool, a method or a verb. With --check it only names what is stale.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from otus.cli.client_options import add_client_options
from otus.cli.main import load_verb, verb_names
from otus.cli.parser import Parser, parser_for
from otus.cli.tool_arguments import argument_rows
from otus.daemon.catalog import TOOL_ALIASES, declared_methods
from otus.tools.declaration import Tool
from otus.tools.registry import public_tools
from otus.tools.schema import compact_schema

ROOT = Path(__file__).parent.parent
MARK = "<!-- scripts/generate.py writes the rest of this page. -->"

# The clients have these by hand, returning a Run.
HAND_WRITTEN = {"browser_resume", "browser_run_recipe"}
PYTHON_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
SDK_HEAD = '''"""One method per tool. Written by scripts/generate.py: do not edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
{imports}

R = TypeVar("R")


class Tools(ABC, Generic[R]):
    """`R` is a reply for `Otus`, and a coroutine that gives one for `AsyncOtus`."""

    @abstractmethod
    def call(self, tool: str, /, **arguments: Any) -> R: ...
'''


def python_type(field: dict[str, Any]) -> str:
    if "anyOf" in field:
        return " | ".join(dict.fromkeys(map(python_type, field["anyOf"])))
    if "enum" in field:
        return f"Literal{field['enum']!r}"
    if field.get("type") == "array":
        return f"Sequence[{python_type(field.get('items', {}))}]"
    if field.get("type") == "object":
        return "Mapping[str, Any]"
    return PYTHON_TYPES.get(field.get("type", ""), "Any")


def sdk_method(tool: Tool) -> str:
    schema = compact_schema(tool.arguments)
    types = {name: python_type(field) for name, field in schema["properties"].items()}
    if "path" in types:
        types["path"] += " | PathLike[str]"
    required = [f"{name}: {types[name]}" for name in schema.get("required", [])]
    optional = [
        f"{n}: {t} | None = None" for n, t in types.items() if n not in schema.get("required", [])
    ]
    parameters = ", ".join(["self", *required, *(["*", *optional] if optional else [])])
    description = tool.description.replace("\\", "\\\\").replace('"', "'")
    docstring = "\n        ".join(textwrap.wrap(description, 86))
    passed = "".join(f", {name}={name}" for name in types)
    return (
        f"\n    def {tool.name.removeprefix('browser_')}({parameters}) -> R:\n"
        f'        """{docstring}"""\n'
        f"        return self.call({tool.name!r}{passed})\n"
    )


def sdk_tools() -> str:
    tools = [tool for name, tool in sorted(public_tools().items()) if name not in HAND_WRITTEN]
    imports = (
        "from collections.abc import Mapping, Sequence\n"
        "from os import PathLike\n"
        "from typing import Any, Generic, Literal, TypeVar"
    )
    source = SDK_HEAD.format(imports=imports) + "".join(map(sdk_method, tools))
    for step in (["check", "--fix-only", "--quiet"], ["format"]):
        command = [
            sys.executable,
            "-m",
            "ruff",
            *step,
            "--stdin-filename",
            "host/otus/sdk/tools.py",
        ]
        source = subprocess.check_output(command, input=source, cwd=ROOT, encoding="utf-8")
    return source


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([cell.replace("|", "\\|").replace("<", "&lt;") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def tool_sections() -> Iterator[str]:
    def subject(tool: Tool) -> str:
        return tool.handler.__module__.rpartition(".")[2].replace("_", " ").capitalize()

    for heading, tools in groupby(sorted(public_tools().values(), key=subject), subject):
        yield f"## {heading}"
        for tool in tools:
            yield f"### {tool.name}"
            yield f"{tool.description} Effect: `{tool.effect}`.{' A core tool.' * tool.core}"
            rows = [
                (f"`{name}`", *rest)
                for name, *rest in argument_rows(compact_schema(tool.arguments))
            ]
            if rows:
                yield table(("Argument", "Type", "Default", "Meaning"), rows)


def method_sections() -> Iterator[str]:
    rows = []
    for name, method in sorted(declared_methods().items()):
        fields = method.params.model_fields.items()
        params = ", ".join(
            f"`{field}{'' if info.is_required() else '?'}`" for field, info in fields
        )
        rows.append((f"`{name}`", params, "owner" if method.owner else "agent", method.description))
    yield "## Methods"
    yield "`?` marks an optional parameter. `rpc.discover` has the types."
    yield table(("Method", "Parameters", "Token", "Does"), rows)
    yield "## Aliases"
    yield (
        "With `browser.health` and `browser.screenshotMetadata` above, these are the method names "
        "of Anymo's browser worker. Each takes its tool's arguments."
    )
    yield table(("Method", "Tool"), [(f"`{a}`", f"`{b}`") for a, b in TOOL_ALIASES.items()])


def option_rows(parser: argparse.ArgumentParser, prefix: str = "") -> Iterator[tuple[str, str]]:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            helps = {choice.dest: choice.help for choice in action._choices_actions}
            for name, child in action.choices.items():
                yield f"`{prefix}{name}`", helps.get(name) or child.description or ""
                yield from option_rows(child, f"{prefix}{name} ")
        elif action.dest not in ("help", "json") and action.help != argparse.SUPPRESS:
            choices = "|".join(map(str, action.choices or ()))
            value = (
                "" if action.nargs == 0 else choices or str(action.metavar or action.dest.upper())
            )
            usage = " ".join(filter(None, [*action.option_strings[-1:], value]))
            yield f"`{prefix}{usage}`", (action.help or "") % vars(action)


def verb_sections() -> Iterator[str]:
    shared = Parser()
    add_client_options(shared)
    client_rows = list(option_rows(shared))
    yield "## Client options"
    yield table(("Option", "Meaning"), client_rows)
    for name in verb_names():
        parser = parser_for(name, load_verb(name))
        prose, _, examples = (parser.epilog or "").partition("Examples:\n")
        rows = list(option_rows(parser))
        own = [
            row for row in rows if not row[0].endswith(tuple(usage[1:] for usage, _ in client_rows))
        ]
        is_client = len(rows) - len(own) >= len(client_rows)
        yield f"## otus {name}"
        yield f"{parser.description}{' Takes the client options.' * is_client}"
        if prose.strip():
            yield re.sub(r"(?m)^  (\S+) {2,}", r"- `\1`: ", prose.strip())
        if shown := own if is_client else rows:
            yield table(("Argument", "Meaning"), shown)
        if examples:
            yield f"```sh\n{textwrap.dedent(examples).strip()}\n```"


def page(name: str, sections: Iterable[str]) -> tuple[Path, str]:
    path = ROOT / "docs" / name
    head = path.read_text(encoding="utf-8").partition(MARK)[0]
    return path, head + "\n\n".join([MARK, *sections]) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    checking = parser.parse_args().check
    files = [
        (ROOT / "host/otus/sdk/tools.py", sdk_tools()),
        page("tools.md", tool_sections()),
        page("rpc.md", method_sections()),
        page("cli.md", verb_sections()),
    ]
    stale = [(path, text) for path, text in files if path.read_text(encoding="utf-8") != text]
    for path, text in stale:
        print("stale:" if checking else "wrote", path.relative_to(ROOT))
        if not checking:
            path.write_text(text, encoding="utf-8", newline="\n")
    return int(checking and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
