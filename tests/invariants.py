"""What must hold for any input at all. The property tests and the fuzzer both check these."""

import json
from contextlib import suppress

from otus.daemon.catalog import declared_methods, tool_methods
from otus.daemon.dispatch import has_method, no_such_method
from otus.errors import InvalidInput, NeedsModel, OtusError, TooLarge
from otus.planners.english.goal import read_goal
from otus.planners.limits import read_limits
from otus.steps.step import Step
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


GOAL_WORDS = [
    *("click", "type", "into", "in", "choose", "from", "tick", "untick", "press", "open", "go to"),
    *("fill in", "set", "to", "wait for", "scroll", "drag", "search for", "upload", "download"),
    *("tell me", "stop before", "do not", "then", "and", "the", "first", "last", "all", "except"),
    *("button", "field", "row", "of", "for", "with", "if there is one", "Save", "Name", "Enter"),
    *("delete", "mark", "as", "it", "rename", "add a", "called", ">", "next to", "what is", "'s"),
    *("2", "3rd", "-1", "1e999", "²", "app.test/a?b", '"', "'", "“", "”", '""', "(", ")", "İ"),
    *(",", ".", ";", ":", "=", "\n", "\n- ", "\n1. ", "{", "}", "\\", "\0", "😀"),
]
