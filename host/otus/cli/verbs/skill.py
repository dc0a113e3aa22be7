"""Print or install the skill that teaches an agent to use Otus from a shell.

Examples:
  otus skill
  otus skill --install claude-code
"""

from __future__ import annotations

from otus.cli.output import show
from otus.home import bundled
from otus.mcp.client_config import CLIENTS, SKILL_CLIENTS, client_name, skills_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--install",
        type=client_name,
        choices=SKILL_CLIENTS,
        help="copy it to where that client looks for your skills",
    )


def run(args: Namespace) -> int:
    from otus.store.files import replace_file

    source = bundled("skills") / "otus" / "SKILL.md"
    text = source.read_text(encoding="utf-8")
    if not args.install:
        show(args, {"path": str(source), "text": text}, text.rstrip())
        return 0
    path = skills_folder(args.install) / "otus" / "SKILL.md"
    replace_file(path.resolve(), text.encode())
    show(args, {"path": str(path)}, f"Wrote {path}. Start {CLIENTS[args.install]} again to use it.")
    return 0
