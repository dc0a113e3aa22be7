"""Key chords such as Control+a, as the events that a US keyboard would send."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass

from otus import remedies
from otus.cdp.session import Json
from otus.errors import InvalidInput

_MODIFIERS = {"Alt": (1, 18), "Control": (2, 17), "Meta": (4, 91), "Shift": (8, 16)}
_NAMED = {
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Insert": 45,
    "Delete": 46,
    "ContextMenu": 93,
    **{f"F{number}": 111 + number for number in range(1, 13)},
    **{name: code for name, (_, code) in _MODIFIERS.items()},
}
_SHORTCUT_KEY = "Meta" if sys.platform == "darwin" else "Control"
_SPELLINGS = {
    **{name.lower(): name for name in _NAMED},
    **{name[5:].lower(): name for name in _NAMED if name.startswith("Arrow")},
    "ctrl": "Control",
    "cmd": "Meta",
    "command": "Meta",
    "option": "Alt",
    "controlormeta": _SHORTCUT_KEY,
    "esc": "Escape",
    "return": "Enter",
    "del": "Delete",
    "space": " ",
    "spacebar": " ",
    "plus": "+",
}
# Each key's character alone and with Shift, its name, and its legacy number.
_PRINTED = [
    *((chr(n + 32), chr(n), f"Key{chr(n)}", n) for n in range(65, 91)),
    *((str(n), ")!@#$%^&*("[n], f"Digit{n}", 48 + n) for n in range(10)),
    (" ", " ", "Space", 32),
    (";", ":", "Semicolon", 186),
    ("=", "+", "Equal", 187),
    (",", "<", "Comma", 188),
    ("-", "_", "Minus", 189),
    (".", ">", "Period", 190),
    ("/", "?", "Slash", 191),
    ("`", "~", "Backquote", 192),
    ("[", "{", "BracketLeft", 219),
    ("\\", "|", "Backslash", 220),
    ("]", "}", "BracketRight", 221),
    ("'", '"', "Quote", 222),
]
_BY_CHARACTER = {character: row for row in _PRINTED for character in row[:2]}
# macOS performs these in its menus, which synthetic keys never reach.
_EDITING = {"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "y": "redo"}
# And these in its text system. With Shift, a move selects.
_MAC_MOVES = {
    "Meta+ArrowLeft": "moveToLeftEndOfLine",
    "Meta+ArrowRight": "moveToRightEndOfLine",
    "Meta+ArrowUp": "moveToBeginningOfDocument",
    "Meta+ArrowDown": "moveToEndOfDocument",
    "Alt+ArrowLeft": "moveWordLeft",
    "Alt+ArrowRight": "moveWordRight",
    "Alt+ArrowUp": "moveToBeginningOfParagraph",
    "Alt+ArrowDown": "moveToEndOfParagraph",
    # A caller that knows no Mac writes these.
    "Control+Home": "moveToBeginningOfDocument",
    "Control+End": "moveToEndOfDocument",
    "Control+ArrowLeft": "moveWordLeft",
    "Control+ArrowRight": "moveWordRight",
}
_MAC_DELETIONS = {
    "Meta+Backspace": "deleteToBeginningOfLine",
    "Meta+Delete": "deleteToEndOfLine",
    "Alt+Backspace": "deleteWordBackward",
    "Alt+Delete": "deleteWordForward",
    "Control+Backspace": "deleteWordBackward",
    "Control+Delete": "deleteWordForward",
}


@dataclass(frozen=True)
class Chord:
    key: str
    modifiers: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "+".join((*self.modifiers, "Space" if self.key == " " else self.key))

    @property
    def keys(self) -> list[str]:
        """The `key` of each keydown, in order."""
        return [*self.modifiers, self.key]

    @property
    def prints(self) -> bool:
        return len(self.key) == 1 and set(self.modifiers) <= {"Shift"}

    @property
    def editing(self) -> str | None:
        """The editing command that this chord stands for."""
        if self.key == "Insert" and self.modifiers == ("Shift",):
            return "paste"
        command = _EDITING.get(self.key.lower()) if _SHORTCUT_KEY in self.modifiers else None
        return "redo" if command == "undo" and "Shift" in self.modifiers else command

    @property
    def mac_command(self) -> str | None:
        """What macOS would tell the browser to do for this chord."""
        unshifted = str(Chord(self.key, tuple(it for it in self.modifiers if it != "Shift")))
        if move := _MAC_MOVES.get(unshifted):
            return move + "AndModifySelection" * ("Shift" in self.modifiers)
        return _MAC_DELETIONS.get(unshifted) or self.editing

    def events(self) -> list[Json]:
        held, downs, ups = 0, [], []
        for name in self.modifiers:
            ups.append({"type": "keyUp", "modifiers": held, **_identity(name)})
            held |= _MODIFIERS[name][0]
            downs.append({"type": "rawKeyDown", "modifiers": held, **_identity(name)})
        if self.key in _BY_CHARACTER and self.key != _BY_CHARACTER[self.key][0] and self.prints:
            held |= _MODIFIERS["Shift"][0]
        own = {"modifiers": held, **_identity(self.key)}
        down: Json = {"type": "rawKeyDown", **own}
        if self.prints or (self.key == "Enter" and set(self.modifiers) <= {"Shift"}):
            down.update(type="keyDown", text="\r" if self.key == "Enter" else self.key)
        if sys.platform == "darwin" and self.mac_command:
            down["commands"] = [self.mac_command]
        return [*downs, down, {"type": "keyUp", **own}, *reversed(ups)]


SELECT_ALL = Chord("a", (_SHORTCUT_KEY,))
TO_START = Chord("ArrowUp" if sys.platform == "darwin" else "Home", (_SHORTCUT_KEY,))
TO_END = Chord("ArrowDown" if sys.platform == "darwin" else "End", (_SHORTCUT_KEY,))


def click_modifiers(names: Iterable[str]) -> int:
    """Control and Meta both mean the system's key for adding to a selection."""
    held = {_SHORTCUT_KEY if name in ("Control", "Meta") else name for name in names}
    return sum(_MODIFIERS[name][0] for name in held)


def _identity(key: str) -> Json:
    if key in _NAMED:
        code = f"{key}Left" if key in _MODIFIERS else key
        return {"key": key, "code": code, "windowsVirtualKeyCode": _NAMED[key]}
    _, _, code, number = _BY_CHARACTER.get(key, ("", "", "", 0))
    return {"key": key, "code": code, "windowsVirtualKeyCode": number}


def parse_chord(written: str) -> Chord:
    head, _, last = written.rpartition("+") if len(written) > 1 else ("", "", written)
    if not last and head.endswith("+"):  # the plus key itself, as in Control++
        head, last = head[:-1], "+"
    modifiers = [_SPELLINGS.get(name.strip().lower(), name) for name in head.split("+") if head]
    last = last.strip() or last
    key = last if len(last) == 1 else _SPELLINGS.get(last.lower().replace(" ", ""), "")
    key = {"\n": "Enter", "\r": "Enter", "\t": "Tab"}.get(key, key)
    if (
        not key
        or (len(key) == 1 and not key.isprintable())
        or not set(modifiers) <= set(_MODIFIERS)
    ):
        raise InvalidInput(
            "key must be one key or chord, such as Enter, ArrowDown, a or Control+a.",
            remedy=remedies.tool("browser_type", to="enter text"),
        )
    if key.lower() in _EDITING and len({"Control", "Meta"} & set(modifiers)) == 1:
        modifiers = [_SHORTCUT_KEY if name in ("Control", "Meta") else name for name in modifiers]
    if modifiers and key in _BY_CHARACTER and ("Shift" in modifiers or key.isalpha()):
        alone, shifted, _, _ = _BY_CHARACTER[key]
        key = shifted if "Shift" in modifiers else alone
    return Chord(key, tuple(dict.fromkeys(modifiers)))
