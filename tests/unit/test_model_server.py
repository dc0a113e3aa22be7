"""Each provider's wire, and every way that a model's server can fail."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import aclosing
from email.utils import formatdate
from functools import partial
from typing import Literal

import jsonschema
import pytest
from pydantic import BaseModel

from otus.errors import InvalidInput, ModelFailed, TimedOut, TooLarge
from otus.planners.model import server
from otus.planners.model.asking import Model, strict_schema
from otus.planners.model.choice import PROVIDERS, read_choice
from otus.planners.model.prompt import Prompt
from otus.policy.redaction import Redactor
from otus.store.session import Usage
from otus.tools.reply import Image
from tests.rig.model import ScriptedModel, answer, failure
from tests.rig.site import Response


class Mark(BaseModel):
    row: int = 0
    kind: Literal["tick"] = "tick"


class Verdict(BaseModel):
    then: Literal["done", "give_up"]
    sure: bool = False
    table: list[list[str]] = []
    marks: list[Mark] = []


GOOD = {"then": "done", "table": [["Ada", "3"]]}
KEY = "key-for-tests"
PICTURE = Image(base64="aW1hZ2UgYnl0ZXMh", mime_type="image/jpeg", width=1, height=1)
WIRES = ["compatible", "openrouter", "anthropic", "gemini", "ollama"]

every_provider = pytest.mark.parametrize(
    "model", [each for each in PROVIDERS if each != "chatgpt"], indirect=True
)


def only(*providers):
    return pytest.mark.parametrize("model", providers, indirect=True)


@pytest.fixture(params=WIRES)
def model(request, site):
    return ScriptedModel(site, request.param)


@pytest.fixture(autouse=True)
def quick_retries_and_a_key(monkeypatch):
    monkeypatch.setattr(server, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setenv("OTUS_MODEL_KEY", KEY)


@pytest.fixture
def waits(monkeypatch):
    asked, sleep = [], asyncio.sleep

    def note(seconds):
        if seconds:
            asked.append(seconds)
        return sleep(0)

    monkeypatch.setattr(asyncio, "sleep", note)
    return asked


def ask(model, usage=None, redactor=None, goal="Goal", image=None, turns=1, hear=None, **options):
    name = "maker/m" if model.provider == "openrouter" else "m"
    settings = {"provider": model.provider, "name": name, "base_url": model.base_url, **options}

    def write(chars):
        return Prompt("Rules", goal, "x" * chars, image)

    async def run():
        async with aclosing(Model(read_choice(settings), redactor or Redactor())) as asked:
            ask_once = partial(asked.ask, write, Verdict, usage or Usage(), listener=hear)
            return [await ask_once() for _ in range(turns)][-1]

    return asyncio.run(run())


def fault_of(model, **options):
    with pytest.raises(ModelFailed) as caught:
        ask(model, **options)
    return caught.value.details["reason"], str(caught.value)


def schema_in(body):
    match body:
        case (
            {"response_format": {"json_schema": {"schema": schema}}}
            | {"output_config": {"format": {"schema": schema}}}
            | {"generationConfig": {"responseJsonSchema": schema}}
            | {"format": schema}
        ):
            return schema


def limit_in(body):
    options = body | body.get("options", {}) | body.get("generationConfig", {})
    names = ("max_tokens", "max_completion_tokens", "maxOutputTokens", "num_predict")
    return next((options[name] for name in names if name in options), None)


def google_error(status, name, message, *details):
    error = {"code": status, "message": message, "status": name, "details": details}
    return answer({"error": error}, status)


def google_quota(period):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    return google_error(
        429,
        "RESOURCE_EXHAUSTED",
        "You exceeded your current quota, please check your plan and billing details.",
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "26s"},
    )


@every_provider
def test_a_request_has_the_key_and_the_schema_and_its_cost_is_counted(model):
    model.will(GOOD)
    usage = Usage()
    assert ask(model, usage).table == [["Ada", "3"]]
    assert (usage.turns, usage.input_tokens, usage.output_tokens) == (1, 100, 10)
    request, body = model.requests[0], model.bodies[0]
    header = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}.get(model.provider)
    assert request.headers[header or "authorization"] == (KEY if header else f"Bearer {KEY}")
    assert schema_in(body).items() >= strict_schema(Verdict).items()
    assert not body.get("stream")
    assert b"temperature" not in request.body  # at 0, a model that thinks goes round in circles
    # Reasoning counts against a limit, and OpenAI's models behind a gateway refuse `max_tokens`.
    is_unlimited = model.provider in ("openai", "gemini", "compatible")
    assert limit_in(body) == (None if is_unlimited else 16_384)


@only("compatible", "llama.cpp", "lmstudio")
@pytest.mark.parametrize("name", ["m", "o1-mini", "qwen/qwen3-8b"])
def test_an_unknown_server_gets_the_plain_request_and_may_answer_sparsely(model, name):
    model.will(answer({"choices": [{"message": {"content": json.dumps(GOOD)}}]}))
    assert ask(model, name=name).then == "done"
    assert model.bodies[0]["messages"] == [
        {"role": "system", "content": "Rules"},
        {"role": "user", "content": "Goal\n\n" + "x" * 12_000},
    ]
    assert set(model.bodies[0]) <= {"model", "messages", "response_format", "stream", "max_tokens"}


def test_a_reply_is_heard_while_it_arrives(model):
    heard, was_heard, usage = [], threading.Event(), Usage()

    def pieces():
        yield '{"then": '
        yield '"done"}' if was_heard.wait(30) else '"give_up"}'

    def hear(text):
        heard.append(text)
        if text:
            was_heard.set()

    model.will(model.stream(pieces()))
    assert ask(model, usage, hear=hear).then == "done"
    assert '{"then": ' in heard
    assert (usage.turns, usage.input_tokens, usage.output_tokens) == (1, 100, 10)


@only("compatible", "llama.cpp", "openrouter", "ollama")
def test_a_whole_reply_to_a_request_for_a_stream_is_used(model):
    usage = Usage()
    model.will(
        model.completion('{"then": "give_up"}', "cut_off"), model.completion(json.dumps(GOOD))
    )
    assert ask(model, usage, hear=len).then == "done"
    assert (usage.turns, usage.input_tokens, len(model.requests)) == (2, 200, 2)


@only("compatible")
def test_a_sparse_whole_reply_is_used_too(model):
    model.will(answer({"choices": [{"message": {"content": json.dumps(GOOD)}}]}))
    assert ask(model, hear=len).then == "done"


@pytest.mark.parametrize(
    "reply", [failure(400, "Unknown parameter: 'stream_options'"), answer({"status": "up"})]
)
def test_a_server_that_cannot_stream_is_asked_for_whole_replies_from_then_on(model, reply):
    model.will(reply, *[model.completion(json.dumps(GOOD))] * 2)
    assert ask(model, hear=len, turns=2).then == "done"
    assert not any(body.get("stream") for body in model.bodies[1:])


@only("anthropic")
def test_anthropic_is_told_what_to_cache(model):
    model.will(GOOD)
    ask(model)
    [rules], [goal, page] = model.bodies[0]["system"], model.bodies[0]["messages"][0]["content"]
    assert ["cache_control" in part for part in (rules, goal, page)] == [True, True, False]


def test_the_schema_keeps_to_what_strict_mode_allows():
    schema = strict_schema(Verdict)
    assert schema["properties"]["table"]["items"] == {"type": "array", "items": {"type": "string"}}
    assert schema["properties"]["marks"]["items"] == {
        "type": "object",
        "properties": {"row": {"type": "integer"}, "kind": {"type": "string", "enum": ["tick"]}},
        "required": ["row", "kind"],
        "additionalProperties": False,
    }
    jsonschema.validate(Verdict(then="done", marks=[Mark()]).model_dump(), schema)


def test_no_known_secret_is_sent(model):
    redactor = Redactor()
    redactor.learn("owl-password-1", sure=True)
    model.will(GOOD)
    ask(model, redactor=redactor, goal="Use owl-password-1")
    assert b"owl-password-1" not in model.requests[0].body


@every_provider
def test_nothing_from_the_environment_or_about_the_machine_is_sent(model, monkeypatch):
    monkeypatch.delenv("OTUS_MODEL_KEY")
    for vendor in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI", "OPENROUTER", "OLLAMA"):
        for name in ("API_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{vendor}_{name}", "from-the-environment")
        monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", "X-Team: from-the-environment")
    model.will(GOOD)
    ask(model)
    request = model.requests[0]
    assert "from-the-environment" not in f"{request.headers} {request.query} {request.body}"
    assert not [name for name in request.headers if name.lower().startswith(("x-", "auth"))]


def test_a_providers_own_server_gets_its_own_variable():
    assert read_choice({"provider": "gemini", "name": "m"}).key_variable == "GEMINI_API_KEY"


def test_the_client_is_loaded_on_first_use_and_off_the_event_loop():
    program = """
import asyncio, sys, threading
import otus.daemon.server
from otus.planners.model.asking import Model
from otus.planners.model.choice import read_choice
from otus.policy.redaction import Redactor

def note(event, details):
    if event == "import" and details[0] in ("pydantic_ai", "openai", "anthropic", "google.genai"):
        print(details[0], threading.current_thread() is threading.main_thread())

sys.addaudithook(note)
asyncio.run(Model(read_choice({"provider": "llama.cpp"}), Redactor())._connect())
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert sorted(set(printed.splitlines())) == ["openai False", "pydantic_ai False"]


def test_a_busy_server_is_tried_again_when_it_says(model, waits):
    soon = formatdate(time.time() + 50, usegmt=True)
    model.will(failure(429, "Slow", Retry_After="7"), failure(503, "Down", Retry_After=soon))
    model.will(failure(529, "Overloaded"), GOOD)
    assert ask(model).then == "done"
    first, second, third = waits
    assert (first, 7 < second <= 50, third < 1) == (7, True, True)


@pytest.mark.parametrize(
    ("reply", "requests", "reason"),
    [
        (failure(500, "Broken"), 4, "busy"),
        (failure(429, "Slow down", Retry_After="3600"), 1, "busy"),
        (failure(429, "insufficient_quota"), 1, "credit"),
        (failure(401, f"Bad key {KEY}"), 1, "key"),
        (failure(404, "No such model"), 1, "not_found"),
        (failure(307, "Moved", Location="/elsewhere"), 1, "not_found"),
        (failure(400, "Unknown field"), 1, "request"),
        (Response("<html>A router's page"), 1, "not_a_model"),
        (answer({"status": "up"}), 1, "not_a_model"),
        ("Sure! I will click Save.", 2, "malformed"),
        ({"then": "fly"}, 2, "malformed"),
    ],
)
def test_a_lasting_fault_is_named(model, reply, requests, reason):
    model.will(*[reply] * 5)
    found, message = fault_of(model)
    assert (len(model.requests), found) == (requests, reason)
    assert KEY not in message


@pytest.mark.parametrize(
    ("model", "reply", "reason", "said"),
    [
        ("gemini", google_quota("Day"), "credit", "exceeded your current quota"),
        (
            "gemini",
            google_error(
                400, "INVALID_ARGUMENT", "API key not valid.", {"reason": "API_KEY_INVALID"}
            ),
            "key",
            "API key not valid",
        ),
        ("gemini", answer({"promptFeedback": {"blockReason": "SAFETY"}}), "refused", "refused"),
        ("anthropic", failure(400, "Your credit balance is too low."), "credit", "too low"),
        ("openrouter", failure(402, "Insufficient credits"), "credit", "Insufficient credits"),
        (
            "openrouter",
            answer(
                {"error": {"code": 403, "message": "Flagged", "metadata": {"flagged_input": "x"}}},
                403,
            ),
            "refused",
            "Flagged",
        ),
        ("ollama", answer({"error": "model 'm' not found"}, 404), "not_found", "'m' not found"),
    ],
    indirect=["model"],
)
def test_a_providers_own_fault_is_named_in_its_words(model, reply, reason, said):
    model.will(reply)
    found, message = fault_of(model)
    assert (found, said in message) == (reason, True), message


@only("gemini")
def test_geminis_limit_for_a_minute_is_waited_out(model, waits):
    model.will(google_quota("Minute"), GOOD)
    assert (ask(model).then, waits) == ("done", [26])


@only("openrouter", "compatible")
def test_an_error_that_comes_with_200_is_an_error(model):
    down = {"code": 502, "message": "Provider returned error", "metadata": {"raw": "On fire"}}
    halfway = {"message": {"content": json.dumps(GOOD)}, "finish_reason": "error", "error": down}
    model.will(answer({"error": down}), answer({"choices": [halfway]}), {"then": "give_up"})
    assert ask(model).then == "give_up"
    model.will(*[answer({"error": down})] * 4)
    reason, message = fault_of(model)
    assert (reason, "Provider returned error: On fire" in message) == ("busy", True)
    model.will(answer({"error": {"code": 402, "message": "Add credits"}}))
    assert fault_of(model)[0] == "credit"


def test_a_malformed_reply_gets_one_repair(model):
    model.will({"table": []}, '<think>So.</think>\n```json\n{"then": "done"}\n```')
    assert ask(model).then == "done"
    assert "then: Field required" in model.prompts[1]


def test_a_cut_off_reply_is_never_used_and_gets_more_room(model):
    model.will(model.completion('{"then": "give_up"}', "cut_off"), GOOD)
    assert ask(model).then == "done"
    assert limit_in(model.bodies[1]) == 32_768


@only("lmstudio", "openrouter")
def test_a_limit_that_the_model_refuses_is_left_out_from_then_on(model):
    model.will(failure(400, "Unsupported parameter: 'max_tokens' is not supported."), GOOD, GOOD)
    ask(model, turns=2)
    assert [limit_in(body) for body in model.bodies] == [16_384, None, None]


@only("compatible", "openai", "openrouter", "anthropic", "gemini")
def test_a_refusal_is_not_argued_with(model):
    model.will(model.completion("I will not.", "refused"), GOOD)
    assert (fault_of(model)[0], len(model.requests)) == ("refused", 1)


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        ("openai", failure(400, "This model's maximum context length is 8192 tokens.")),
        ("anthropic", failure(400, "prompt is too long: 210000 tokens > 200000 maximum")),
        ("anthropic", "model_context_window_exceeded"),
        (
            "gemini",
            google_error(
                400,
                "INVALID_ARGUMENT",
                "The input token count exceeds the maximum number of tokens allowed.",
            ),
        ),
        ("lmstudio", answer({"error": "n_keep is greater than the context length."}, 400)),
        ("llama.cpp", failure(400, "the request exceeds the available context size")),
        ("ollama", answer({"error": "the input length exceeds the context length"}, 400)),
        ("ollama", answer({"message": {"content": json.dumps(GOOD)}, "prompt_eval_count": 16_384})),
        ("compatible", failure(413, "")),
    ],
    indirect=["model"],
)
def test_an_overflow_shows_less_of_the_page(model, reply):
    reply = model.completion("{", reply) if isinstance(reply, str) else reply
    model.will(reply, reply, GOOD)
    ask(model)
    assert [prompt.count("x") for prompt in model.prompts] == [12_000, 6_000, 3_000]
    model.will(*[reply] * 9)
    with pytest.raises(TooLarge, match="context"):
        ask(model)


@only("ollama")
def test_ollama_is_given_its_context_and_may_not_drop_the_goal(model):
    model.will(GOOD)
    ask(model, context_tokens=32_000)
    body = model.bodies[0]
    assert (body["options"]["num_ctx"], body["truncate"], body["shift"]) == (32_000, False, False)


@pytest.mark.parametrize(
    "refusal",
    [
        failure(400, "Invalid content type."),
        failure(404, "No endpoints found that support image input"),
        failure(500, "image input is not supported"),
    ],
)
def test_a_server_that_refuses_an_image_is_asked_again_without_it(model, refusal):
    model.will(refusal, GOOD, GOOD)
    ask(model, image=PICTURE, sees=True, turns=2)
    assert [PICTURE.base64.encode() in each.body for each in model.requests] == [True, False, False]
    assert "No screenshot" in model.prompts[1]


@pytest.mark.parametrize(
    ("model", "sees", "is_sent"),
    [("openai", None, True), ("openai", False, False), ("ollama", None, False)],
    indirect=["model"],
)
def test_only_a_model_that_sees_is_sent_an_image(model, sees, is_sent):
    model.will(GOOD)
    ask(model, image=PICTURE, sees=sees)
    assert (PICTURE.base64.encode() in model.requests[0].body) == is_sent


def test_a_silent_server_times_out(model):
    release = threading.Event()
    model.will(*[lambda _: release.wait(30) and GOOD] * 2)
    with pytest.raises(TimedOut):
        ask(model, timeout_seconds=0.05)
    release.set()


def test_a_server_that_is_down_is_named(model):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        model.base_url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        reason, message = fault_of(model)
    assert (reason, model.base_url in message) == ("unreachable", True)


@pytest.mark.parametrize("typed", ["", "/", "/v1", "/v1/ ", "/v1/chat/completions"])
def test_a_base_url_as_people_type_it(typed):
    choice = read_choice({"provider": "Llama-CPP", "base_url": f"http://box.test:81{typed}"})
    assert (choice.provider, choice.base_url) == ("llama.cpp", "http://box.test:81/v1")


def test_a_bare_origin_gets_the_providers_usual_path():
    choice = read_choice({"provider": "Open Router", "name": "a/b", "base_url": "https://box.test"})
    assert choice.base_url == "https://box.test/api/v1"


@pytest.mark.parametrize(
    "settings",
    [
        {"provider": "owl"},
        {"provider": "ollama"},
        {"provider": "openrouter", "name": "m"},
        {"provider": "compatible", "name": "m"},
        {"provider": "llama.cpp", "base_url": "http://me:pw@box.test"},
        {"provider": "llama.cpp", "max_turns": 0},
        {"provider": "llama.cpp", "context_tokens": 8_192},
    ],
)
def test_a_bad_choice_is_refused(settings):
    with pytest.raises(InvalidInput):
        read_choice(settings)
