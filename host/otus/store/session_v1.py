"""Reads a session of version 1, in which each planner kept its steps in a shape of its own."""

from __future__ import annotations

from typing import Any

from otus.steps.step import Values

Json = dict[str, Any]

_TARGET_KEYS = ("role", "name", "context", "landmark", "origin")
# A model's action: the step's `do`, the key of its value, and the values that it implies.
_MOVES: dict[str, tuple[str, str, Json]] = {
    "go": ("navigate", "url", {}),
    "back": ("go_back", "", {}),
    "type": ("type", "text", {"text": ""}),
    "choose": ("select_option", "text", {}),
    "tick": ("click", "", {"checked": True}),
    "untick": ("click", "", {"checked": False}),
    "press": ("press_key", "key", {}),
    "scroll": ("scroll", "direction", {}),
    "drag": ("drag_to", "", {}),
    "upload": ("upload_file", "path", {}),
    "accept_dialog": ("handle_dialog", "prompt_text", {"accept": True}),
    "dismiss_dialog": ("handle_dialog", "", {"accept": False}),
    "search": ("search_page", "pattern", {}),
    "extract": ("extract_content", "query", {}),
    "read_on": ("get_state", "", {"mode": "full"}),
}


def upgraded(session: Json) -> Json:
    actions = session.get("actions", [])
    steps = [
        _step_record(record, [it for it in actions if it["step"] == index])
        for index, record in enumerate(session.get("steps", []))
    ]
    answer, source = session.get("answer"), session.get("answer_source") or ""
    return {
        **session,
        "version": 2,
        "steps": steps,
        "actions": [_action(it, session["steps"]) for it in actions],
        "quotations": [] if answer is None else [{"text": answer, "source": source}],
    }


def _step_record(record: Json, actions: list[Json]) -> Json:
    spec = record.get("spec", {})
    done = [action for action in actions if action.get("state") != "lost"]
    kept = {**record, "acted": bool(done), "committed": any(it.get("commit") for it in done)}
    if "action" in spec:
        own = {key: spec[key] for key in ("memo", "origin", "ends_goal") if key in spec}
        return {**kept, **own, "planner": "model", "step": _move(spec)}
    if "do" in spec:
        ends = {key: {**spec[key], "exact": True} for key in ("target", "onto") if spec.get(key)}
        return {**kept, "planner": "recipe", "step": {**spec, **ends}}
    if "check" in spec:
        step = {"do": "check", "check": spec["check"]}
        proved = False if spec.get("failed") else None
        return {**kept, "planner": "recipe", "step": step, "ends_goal": True, "proved": proved}
    step = {"do": "instruction", "with": {"text": _instruction(record["text"], spec)}}
    return {**kept, "step": {**step, "optional": spec.get("optional", False)}}


def _instruction(text: str, spec: Json) -> str:
    """The words of a step of the built-in planner, which reads them anew."""
    if notes := spec.get("notes"):
        opening = "Log in." if spec["verb"] == "log in" else "Fill in the form."
        return "\n".join([opening, *(f"{note['key']}: {note['value']}" for note in notes)])
    if spec.get("verb") == "answer":
        return str(spec["values"][0])
    text = text.removesuffix(" (if present)")
    return f"Tell me {text.removeprefix('Tell ')}" if spec.get("verb") == "tell" else text


def _move(spec: Json) -> Json:
    action, value = spec["action"], spec.get("value", "")
    if action in ("check", "answer"):  # an answer that was not found yet is asked for again
        return {"do": "check", "check": {"text": value}}
    do, key, values = _MOVES.get(action, (action, "", {}))
    words = {"role": spec.get("role"), "name": spec.get("label"), "within": spec.get("within")}
    several = action == "choose" and "\n" in value
    return {
        "do": do,
        "target": {name: text for name, text in words.items() if text} or None,
        "onto": {"name": value} if action == "drag" else None,
        "with": values | ({key: value.splitlines() if several else value} if key and value else {}),
    }


def _action(action: Json, steps: list[Json]) -> Json:
    given = action.get("arguments", {})
    by_point = any(key.endswith(("_x", "_y")) for key in given)
    did = {
        "do": action["tool"].removeprefix("browser_"),
        "target": None if by_point else _target(action.get("target")),
        "onto": None if by_point else _target(action.get("onto")),
        "with": {key: value for key, value in given.items() if key in Values.model_fields},
    }
    said = steps[action["step"]].get("spec", {}).get("target") or {}
    if did["target"] and (named := _named_row(said, did["target"])):
        did["target"] |= {"within": named, "nth": None}
    return {**action, "did": did, "by_place": bool(said.get("ordinal") or said.get("nth"))}


def _target(found: Json | None) -> Json | None:
    if not found:
        return None
    place = found.get("nth") if found.get("twins", 1) > 1 else None
    return {**{key: found.get(key, "") for key in _TARGET_KEYS}, "exact": True, "nth": place}


def _named_row(said: Json, found: Json) -> str:
    """The words by which the step chose a row, so that a recipe made now requires them too."""
    within = said.get("within", [])
    names = [within] if isinstance(within, str) else [it.get("label", "") for it in within]
    names.append(said.get("label", ""))
    return next((it for it in names if it and it != found["name"] and it in found["context"]), "")
