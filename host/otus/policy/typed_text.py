"""Takes what a caller types out of a call's arguments, for the log and for hooks.

When a call arrives nobody knows yet whether its text is bound for a password field, so only
arguments that are known to name things are kept.
"""

from __future__ import annotations

from typing import Any

MAX_ARGUMENT_CHARS = 2_000
_MAX_ITEMS = 100
_MAX_DEPTH = 6
_NAMING = frozenset({
    "ref", "label", "role", "within", "landmark", "frame_origin", "focus_ref", "source_ref",
    "target_ref", "source_label", "target_label", "url", "path", "selector", "attributes", "query",
    "mode", "direction", "tab_id", "session_id", "name", "domain", "tool", "level", "type_filter",
    "status_filter", "since_hash", "record", "column", "modifiers", "place", "source_role",
    "target_role", "source_within", "target_within",
})  # fmt: skip
_CALLERS_OWN = frozenset({"params", "fields"})  # as a mapping, its keys are the caller's words


def without_typed_text(arguments: dict[str, Any]) -> dict[str, Any]:
    return {key: _kept(key, value, 0) for key, value in list(arguments.items())[:_MAX_ITEMS]}


def is_named_key(chord: str) -> bool:
    """Enter or Control+A, as against a key that types a character."""
    return len(chord.removeprefix("Shift+")) > 1 and not chord.startswith(("Key", "Digit"))


def _kept(key: str, value: Any, depth: int) -> Any:
    if isinstance(value, dict | list) and depth >= _MAX_DEPTH:
        return "[left out]"
    if isinstance(value, dict):
        items = list(value.items())[:_MAX_ITEMS]
        return {k: _kept("value" if key in _CALLERS_OWN else k, v, depth + 1) for k, v in items}
    if isinstance(value, list):
        return [_kept(key, each, depth + 1) for each in value[:_MAX_ITEMS]]
    if isinstance(value, str):
        keep = key in _NAMING or (key == "key" and is_named_key(value))
        return value[:MAX_ARGUMENT_CHARS] if keep else "[left out]"
    is_typed_number = key in ("text", "value") and not isinstance(value, bool)
    return "[left out]" if is_typed_number else value
