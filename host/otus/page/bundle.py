"""Joins the in-page modules into one script, so that the checkout needs no build step.

They run in the order of their names, so a top-level constant must not use a later module's.
"""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from functools import cache
from pathlib import Path

SCRIPTS = Path(__file__).with_name("scripts")
RECORDER = SCRIPTS.with_name("recorder")
WORLD = "otus"
BINDING = "otusReport"

_START = "otusStart"
_COMMENT = re.compile(r"^\s*(?://.*|/\*\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)
_INDENT = re.compile(r"^ +", re.MULTILINE)
_IMPORT = re.compile(r"^import\s[^;]*;\n", re.MULTILINE)
_JSON_IMPORT = re.compile(r'^import (\w+) from "(.+\.json)" with .*;$', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
_EXPORTED_FUNCTION = re.compile(r"^export (?:async )?function (\w+)", re.MULTILINE)
_DECLARED = re.compile(
    r"^(?:export )?(?:async )?(?:function\*?|const|let|class) (\w+)", re.MULTILINE
)


def start_script(page_key: str, *, is_top: bool) -> str:
    """What each document of a session begins with. Only a tab's own page runs the whole script."""
    ears = compact(_EXPORT.sub("", (SCRIPTS / "ears.js").read_text(encoding="utf-8")))
    listen = f'{{{ears}\nhearOnlyThePerson("{person_signal(page_key)}")}}'
    if not is_top:
        return f"(() => {listen})()"
    once = f"{_START} = () => {{}};"
    whole = f"globalThis.{_START} = {_function(page_key, (SCRIPTS,), once)};"
    return f"{whole}\nif (self === top) {_START}(); else (() => {listen})()"


def later_script(page_key: str, *, is_top: bool) -> str:
    """For a child frame that is about to be read. `is_top` is said of its session."""
    return f"{_START}()" if is_top else page_script(page_key)


def page_script(page_key: str) -> str:
    return f"{_function(page_key, (SCRIPTS,))}()"


def recording_script(page_key: str) -> str:
    """It takes the page script's place, since the recorder shares its scope."""
    return f"{_function(page_key, (SCRIPTS, RECORDER))}()"


def _function(page_key: str, folders: tuple[Path, ...], first: str = "") -> str:
    """V8 compiles a `function` in brackets at once. An arrow it would parse twice."""
    start = f'serve(allExported, "{person_signal(page_key)}");'
    return f'(function () {{"use strict";{first}\n{_modules(folders)}\n{start}}})'


def person_signal(page_key: str) -> str:
    """The event by which the isolated world tells the hold of a person's input."""
    return hashlib.sha256(page_key.encode()).hexdigest()[:24]


@cache
def _modules(folders: tuple[Path, ...]) -> str:
    paths = (path for folder in folders for path in sorted(folder.rglob("*.js")))
    joined = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    if twice := [name for name, count in Counter(_DECLARED.findall(joined)).items() if count > 1]:
        raise RuntimeError(f"The page scripts share one scope, but declare {twice} twice.")
    body = _EXPORT.sub("", _IMPORT.sub("", _JSON_IMPORT.sub(_inlined, joined)))
    exported = ",".join(_EXPORTED_FUNCTION.findall(joined))
    return f"{compact(body)}\nconst allExported = {{{exported}}};"


def compact(source: str) -> str:
    """Without comments and indentation, since it crosses the relay for each tab."""
    return _INDENT.sub("", _COMMENT.sub("", source))


def _inlined(json_import: re.Match[str]) -> str:
    return f"const {json_import[1]} = {(SCRIPTS / json_import[2]).read_text(encoding='utf-8')};"
