"""What must hold for any input at all. The property tests and the fuzzer both check these."""

import json
from contextlib import suppress

from pydantic import TypeAdapter

from otus.daemon.catalog import declared_methods, tool_methods
from otus.daemon.dispatch import has_method, no_such_method
from otus.errors import InvalidInput, NeedsModel, OtusError, TooLarge
from otus.planners.english.goal import read_goal
from otus.planners.limits import read_limits
from otus.policy.outgoing import SOCKET, Outgoing
from otus.policy.redaction import Redactor
from otus.policy.site_answers import refusal_in
from otus.policy.writes import PageTraffic, kind_of
from otus.recipes.draft import Draft
from otus.recipes.recording.event import Event
from otus.recipes.recording.folding import folded
from otus.recipes.saving import recipe_from
from otus.runs.placeholders import Placeholders
from otus.steps.step import Step
from otus.steps.target import Target
from otus.tools.registry import public_tools
from otus.tools.validation import validated
from otus.wire import jsonrpc
from otus.wire.framing import FrameDecoder, decode_body, encode_frame

FRAME_LIMIT = 4096


def check_framing(stream, step):
    """However a stream is cut, it gives the same messages or the same refusal."""

    def decode(size):
        decoder = FrameDecoder(FRAME_LIMIT)
        try:
            cuts = range(0, len(stream), size)
            messages = [each for at in cuts for each in decoder.feed(stream[at : at + size])]
        except (InvalidInput, TooLarge) as error:
            return error.code
        return json.dumps(messages, ensure_ascii=False).encode()  # no half surrogate is left

    assert decode(step) == decode(len(stream) or 1)


def check_request(body):
    """A request is either sound or refused with a coded error that can be sent. Nothing is run."""
    try:
        request = decode_body(body)
        if flaw := jsonrpc.flaw_in(request):
            raise InvalidInput(flaw)
        name = request["method"]
        if not has_method(name):
            raise no_such_method(name)
        validated(parameter_models()[name], request.get("params", {}), name)
    except OtusError as error:
        [response] = FrameDecoder().feed(encode_frame(jsonrpc.failure(None, error)))
        assert response["error"]["data"]["code"] in {"invalid_input", "not_found", "too_large"}
        assert response["error"]["data"]["message"]


def parameter_models():
    tools = {name: public_tools()[tool].arguments for name, tool in tool_methods().items()}
    return tools | {name: method.params for name, method in declared_methods().items()}


def check_goal(goal):
    """A goal is refused, or gives a plan that can be described, stored and read back."""
    assert all(limit.text in goal for limit in read_limits(goal).limits)
    with suppress(InvalidInput, NeedsModel, TooLarge):
        steps = read_goal(goal)
        assert steps
        assert all(step.describe() for step in steps)
        assert all(Step.model_validate(step.document()) == step for step in steps)


def check_outgoing(tail, body):
    """Whatever a page sends is judged, and nothing in it hides an operation that changes."""
    site = "https://shop.test"
    for method, via in (
        ("GET", "script"),
        ("POST", "form"),
        ("POST", "script"),
        (SOCKET, "socket"),
    ):
        request = Outgoing(method, f"{site}/{tail}", via, body)
        traffic = PageTraffic()
        traffic.note_entered("Ada")
        traffic.is_write(request, site)
        assert str(kind_of(request)).startswith(method)
    assert PageTraffic().is_write(Outgoing("DELETE", f"{site}/{tail}", body=body), site)
    assert PageTraffic().is_write(Outgoing("POST", f"{site}/lots/delete?{tail}", body=body), site)
    if (inner := Outgoing("POST", site, body=body).json) is not None:
        both = json.dumps([inner, {"method": "deleteLot"}])
        assert PageTraffic().is_write(Outgoing("POST", f"{site}/search", body=both), site)
    assert refusal_in(body) is None or isinstance(refusal_in(body), str)


SECRET = "Tr0ub4dor"  # pragma: allowlist secret
_KINDS = ["click", "blank", "right_click", "type", "choose", "key", "drag", "hover", "select"]
_KINDS += ["upload", "dialog", "away", "nothing"]
_TEXTS = ["", "Ada", "Ada Lee", "one\ntwo", "{{who}}", " "]
_FLAGS = ["is_double", "is_second", "reacted", "changed", "signs_in", "secret", "cleared"]
_FLAGS += ["adds", "opened_popup", "opened_dialog", "lost", "downloaded", "may_open_tab"]


def events_from(data):
    """Six bytes make one of the person's inputs."""
    for number, at in enumerate(range(0, len(data) - 5, 6)):
        kind, element, text, more, low, high = data[at : at + 6]
        flags = {name: bool((high << 8 | low) >> bit & 1) for bit, name in enumerate(_FLAGS)}
        target = Target(role="textbox", name=f"Box {element % 4}", origin="https://a.test")
        event = Event(_KINDS[kind % len(_KINDS)], "page", number, "tab", element >> 7, **flags)
        event.element, event.target, event.files, event.key = element % 4, target, ["/a"], "Enter"
        event.text, event.before = _TEXTS[text % 6], _TEXTS[text // 6 % 6]
        event.text = SECRET if event.kind == "type" and event.secret else event.text
        event.onto = target if event.kind == "drag" else None
        event.field_kind = ("line", "lines", "rich", "keys")[more % 4]
        event.checked = (None, True, False)[more // 4 % 3] if event.kind == "click" else None
        event.needs = ("", "effect", "handling", "write", "popup")[more // 12 % 5]
        event.url, event.at = "https://a.test/", number
        yield event


def check_recording(data):
    """Any inputs give a draft with no secret, which can be stored, and saved or plainly refused."""
    draft = folded(list(events_from(data)), "https://a.test/", Placeholders(Redactor()))
    stored = TypeAdapter(Draft).dump_json(draft, exclude_defaults=True)
    assert SECRET.encode() not in stored
    assert TypeAdapter(Draft).validate_json(stored) == draft
    with suppress(InvalidInput, TooLarge):
        assert len(recipe_from(draft, "shown", {}).steps) == len(draft.steps)


GOAL_WORDS = [
    *("click", "type", "into", "in", "choose", "from", "tick", "untick", "press", "open", "go to"),
    *("fill in", "set", "to", "wait for", "scroll", "drag", "search for", "upload", "download"),
    *("tell me", "stop before", "do not", "then", "and", "the", "first", "last", "all", "except"),
    *("button", "field", "row", "of", "for", "with", "if there is one", "Save", "Name", "Enter"),
    *("delete", "mark", "as", "it", "rename", "add a", "called", ">", "next to", "what is", "'s"),
    *("2", "3rd", "-1", "1e999", "²", "app.test/a?b", '"', "'", "“", "”", '""', "(", ")", "İ"),
    *(",", ".", ";", ":", "=", "\n", "\n- ", "\n1. ", "{", "}", "\\", "\0", "😀"),
]
