"""Register Otus with your browsers."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from otus.cli.output import show
from otus.home import home


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--user-data-dir", type=Path, required=True)


def run(args: Namespace) -> int:
    from otus.install.setup import install

    folder = install(home(), args.user_data_dir.absolute())
    show(args, {"extension_dir": str(folder)}, f"Load {folder} as an unpacked extension.")
    return 0
