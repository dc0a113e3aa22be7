"""Check that every dependency comes as a wheel, on each system, processor and Python supported.

It asks the package index through uv, and installs nothing. Exits 1 if any pair needs a compiler.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
SYSTEMS = {
    "Windows x86-64": "x86_64-pc-windows-msvc",
    "Windows Arm": "aarch64-pc-windows-msvc",
    "macOS Intel": "x86_64-apple-darwin",
    "macOS Arm": "aarch64-apple-darwin",
    "Linux x86-64": "x86_64-manylinux_2_28",
    "Linux Arm": "aarch64-manylinux_2_28",
}


def supported_pythons() -> list[str]:
    classifiers = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["classifiers"]
    return re.findall(r"Python :: (3\.\d+)", "\n".join(classifiers))


def resolve(system: str, python: str, *options: str) -> set[str]:
    """The releases that an install would take, as `name==version`."""
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--system-certs"]
    command += ["--quiet", "--no-header", "--no-annotate", "--python", sys.executable, *options]
    command += ["--python-platform", SYSTEMS[system], "--python-version", python]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def fault(system: str, python: str) -> str:
    """Why a plain `pip install` would need a compiler, or nothing if it would not."""
    try:
        lacking = resolve(system, python) - resolve(system, python, "--only-binary", ":all:")
    except subprocess.CalledProcessError as error:
        return f"{error.stderr.strip()}\n"
    return "".join(f"      {each} has no wheel; an older release has\n" for each in sorted(lacking))


def main() -> int:
    pairs = list(product(SYSTEMS, supported_pythons()))
    with ThreadPoolExecutor(2) as pool:
        faults = list(pool.map(lambda pair: fault(*pair), pairs))
    for (system, python), words in zip(pairs, faults, strict=True):
        print(f"{'FAIL' if words else 'ok':<5} {system}, Python {python}\n{words}", end="")
    return 1 if any(faults) else 0


if __name__ == "__main__":
    sys.exit(main())
