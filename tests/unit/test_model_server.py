"""Both wire formats, and every way that a model's server can fail."""

import asyncio
import threading
import time
from contextlib import aclosing
from email.utils import formatdate

import pytest

from otus.errors import InvalidInput, ModelFailed, TimedOut, TooLarge
from otus.planners.model import server
from otus.planners.model.asking import Model, strict_schema
from otus.planners.model.choice import read_choice
from otus.planners.model.moves import Turn
from otus.planners.model.prompt import Prompt
from otus.policy.redaction import Redactor
from otus.store.record import Usage
from tests.rig.model import ScriptedModel, failure, step, turn
from tests.rig.site import Response

GOOD = turn(step("click", "Save"))
KEY = "key-for-tests"


@pytest.fixture(params=["compatible", "anthropic"])
def model(request, site, monkeypatch):
    monkeypatch.setattr(server, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setenv("OTUS_MODEL_KEY", KEY)
    return ScriptedModel(site, request.param)


def ask(model, usage=None, redactor=None, goal="Goal", **options):
    settings = {"provider": model.provider, "name": "m", "base_url": model.base_url, **options}

    async def run():
        async with aclosing(Model(read_choice(settings), redactor or Redactor())) as asked:
            return await asked.ask(lambda n: Prompt("Rules", goal, "x" * n), Turn, usage or Usage())

    return asyncio.run(run())


def test_a_request_has_the_key_and_the_schema_and_its_cost_is_counted(model):
    model.will(GOOD)
    usage = Usage()
    assert ask(model, usage).steps[0].label == "Save"
    assert (usage.turns, usage.input_tokens, usage.output_tokens) == (1, 100, 10)
    headers, body = model.requests[0].headers, model.bodies[0]
    if model.provider == "anthropic":
        assert (headers["x-api-key"], headers["anthropic-version"]) == (KEY, "2023-06-01")
        assert body["output_config"]["format"]["schema"] == strict_schema(Turn)
        assert body["system"][0]["cache_control"] == {"type": "ephemeral"}
    else:
        assert headers["Authorization"] == f"Bearer {KEY}"
        assert body["response_format"]["json_schema"]["schema"] == strict_schema(Turn)


def test_the_schema_keeps_to_what_strict_mode_allows():
    move = strict_schema(Turn)["properties"]["steps"]["items"]
    assert move["required"] == list(move["properties"])
    assert move["additionalProperties"] is False
    assert move["properties"]["label"] == {"type": "string"}


def test_no_known_secret_is_sent(model):
    redactor = Redactor()
    redactor.learn("owl-password-1", sure=True)
    model.will(GOOD)
    ask(model, redactor=redactor, goal="Use owl-password-1")
    assert b"owl-password-1" not in model.requests[0].body


def test_a_busy_server_is_tried_again_when_it_says(model, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    soon = formatdate(time.time() + 50, usegmt=True)
    model.will(failure(429, "Slow", Retry_After="7"), failure(503, "Down", Retry_After=soon))
    model.will(failure(529, "Overloaded"), GOOD)
    assert ask(model).then == "done"
    first, second, third = filter(None, waits)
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
        ("Sure! I will click Save.", 2, "malformed"),
        (turn(step("fly")), 2, "malformed"),
    ],
)
def test_a_lasting_fault_is_named(model, reply, requests, reason):
    model.will(*[reply] * 5)
    with pytest.raises(ModelFailed) as caught:
        ask(model)
    assert (len(model.requests), caught.value.details["reason"]) == (requests, reason)
    assert KEY not in str(caught.value)


def test_a_malformed_reply_gets_one_repair(model):
    model.will({"steps": []}, '<think>So.</think>\n```json\n{"steps": [], "then": "done"}\n```')
    assert ask(model).then == "done"
    assert "then: Field required" in model.prompts[1]


def test_a_cut_off_reply_is_never_used_and_gets_more_room(model):
    model.will(model.completion('{"steps": [], "then": "give_up"}', "cut_off"), GOOD)
    assert ask(model).then == "done"
    assert model.bodies[1]["max_tokens"] == 2 * model.bodies[0]["max_tokens"]


def test_a_refusal_is_not_argued_with(model):
    model.will(model.completion("I will not.", "refused"), GOOD)
    with pytest.raises(ModelFailed, match="refused: I will not"):
        ask(model)


def test_an_overflow_shows_less_of_the_page(model):
    model.will(failure(400, "prompt is too long"), failure(400, "maximum context length"), GOOD)
    ask(model)
    assert [prompt.count("x") for prompt in model.prompts] == [12_000, 6_000, 3_000]
    model.will(*[failure(413, "")] * 9)
    with pytest.raises(TooLarge, match="context"):
        ask(model)


def test_a_silent_server_times_out(model):
    release = threading.Event()
    model.will(*[lambda _: release.wait(30) and GOOD] * 2)
    with pytest.raises(TimedOut):
        ask(model, timeout_seconds=0.05)
    release.set()


def test_a_providers_key_is_not_sent_to_another_server(site, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model = ScriptedModel(site, "openai")
    model.will(GOOD)
    ask(model)
    assert model.requests[0].headers["Authorization"] is None
    assert "max_completion_tokens" in model.bodies[0]
    assert read_choice({"provider": "openai", "name": "m"}).key_variable == "OPENAI_API_KEY"


@pytest.mark.parametrize("typed", ["", "/", "/v1", "/v1/ ", "/v1/chat/completions"])
def test_a_base_url_as_people_type_it(typed):
    choice = read_choice({"provider": "Llama-CPP", "base_url": f"http://box.test:81{typed}"})
    assert (choice.provider, choice.base_url) == ("llama.cpp", "http://box.test:81/v1")


@pytest.mark.parametrize(
    "settings",
    [
        {"provider": "owl"},
        {"provider": "ollama"},
        {"provider": "compatible", "name": "m"},
        {"provider": "llama.cpp", "base_url": "http://me:pw@box.test"},
        {"provider": "llama.cpp", "max_turns": 0},
    ],
)
def test_a_bad_choice_is_refused(settings):
    with pytest.raises(InvalidInput):
        read_choice(settings)
