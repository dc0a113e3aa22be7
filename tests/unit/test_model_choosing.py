"""Finding servers, listing their models, the trial before a choice is saved, and `otus model`."""

import asyncio
import os
import pty
import socket
import threading

import pytest

from otus.errors import ModelFailed
from otus.planners.model.catalog import PLACES_VARIABLE, find_servers, list_models
from otus.planners.model.choice import read_choice, read_server
from otus.policy.redaction import Redactor
from tests.rig.installed import Installed
from tests.rig.keychain import real_keychain
from tests.rig.model import ScriptedModel, answer, failure, turn
from tests.rig.rpc import HttpRpc
from tests.rig.site import Response
from tests.rig.terminal import read_screen
from tests.rig.waiting import wait_until

KEY = "key-for-tests"


def serve(site, path, reply):
    site.route(lambda _: reply if isinstance(reply, Response) else answer(reply), "127.0.0.1", path)
    return site.origin("127.0.0.1")


def ids(*names, **fields):
    return {"object": "list", "data": [{"id": name, **fields} for name in names]}


def found(monkeypatch, **places):
    listed = ",".join(f"{provider}={url}" for provider, url in places.items())
    monkeypatch.setenv(PLACES_VARIABLE, listed)
    servers = asyncio.run(find_servers(Redactor()))
    return {server.provider: [offer.choice for offer in offers] for server, offers in servers}


def test_local_servers_are_found_with_their_models_and_are_sent_no_key(site, monkeypatch):
    monkeypatch.setenv("OTUS_MODEL_KEY", KEY)
    remote = {"name": "big:120b", "remote_host": "https://ollama.com:443"}
    tags = {"models": [{"name": "qwen3:8b"}, {"name": "nomic-embed-text:latest"}, remote]}
    url = serve(site, "/api/tags", tags)
    serve(site, "/studio/models", ids("google/gemma-3", "text-embedding-nomic"))
    serve(site, "/cpp/models", ids("smol.gguf", owned_by="llamacpp"))
    servers = found(monkeypatch, ollama=url, lmstudio=f"{url}/studio", llamacpp=f"{url}/cpp")
    assert {provider: [each.name for each in it] for provider, it in servers.items()} == {
        "ollama": ["qwen3:8b", "big:120b"],
        "lmstudio": ["google/gemma-3"],
        "llama.cpp": ["smol.gguf"],
    }
    assert "runs at ollama.com" in servers["ollama"][1].privacy
    assert not any("Authorization" in request.headers for request in site.requests)


@pytest.mark.parametrize(
    "reply", [Response("<h1>A shop"), {"status": "up"}, {"data": []}, [], failure(401, "Who?")]
)
def test_another_program_on_the_port_is_no_model(site, monkeypatch, reply):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        silent = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert found(monkeypatch, llamacpp=serve(site, "/v1/models", reply), ollama=silent) == {}


def test_a_gateway_on_the_port_is_not_said_to_keep_pages_here(site, monkeypatch):
    servers = found(monkeypatch, llamacpp=serve(site, "/v1/models", ids("m", owned_by="openai")))
    assert "any that it passes them to" in servers["compatible"][0].privacy


@pytest.mark.parametrize(
    ("provider", "header", "listed", "names"),
    [
        (
            "openai",
            "Authorization",
            {"data": [{"id": "old", "created": 1}, {"id": "tts-1"}, {"id": "new", "created": 2}]},
            ["new", "old"],
        ),
        ("anthropic", "x-api-key", ids("b", "a", display_name="Claude"), ["b", "a"]),
        (
            "gemini",
            "x-goog-api-key",
            {
                "models": [
                    {"name": "models/flash", "supportedGenerationMethods": ["generateContent"]},
                    {"name": "models/veo", "supportedGenerationMethods": ["predictLongRunning"]},
                ]
            },
            ["flash"],
        ),
        (
            "openrouter",
            "Authorization",
            {
                "data": [
                    {"id": "a/b", "name": "B", "supported_parameters": ["structured_outputs"]},
                    {"id": "a/c", "name": "C", "supported_parameters": ["tools"]},
                ]
            },
            ["a/b"],
        ),
    ],
)
def test_a_providers_list_holds_the_models_that_can_plan(site, provider, header, listed, names):
    url = serve(site, "/v1/models", listed) + "/v1"
    server = read_server({"provider": provider, "base_url": url})
    offers = asyncio.run(list_models(server, f" {KEY}\n", Redactor()))
    assert [offer.choice.name for offer in offers] == names
    assert site.requests[0].headers[header].removeprefix("Bearer ") == KEY

    serve(site, "/v1/models", failure(401, f"Bad key {KEY}"))
    with pytest.raises(ModelFailed) as caught:
        asyncio.run(list_models(server, KEY, Redactor()))
    assert (caught.value.details["reason"], KEY in str(caught.value)) == ("key", False)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"provider": "gemini"}, "Google will see your goals, and the text and screenshots"),
        (
            {"provider": "anthropic", "sees": False},
            "Anthropic will see your goals, and the text of",
        ),
        ({"provider": "openrouter"}, "and the company that it passes each request to"),
        ({"provider": "openai", "base_url": "https://gate.test"}, "Whoever runs https://gate.test"),
        ({"provider": "ollama"}, "stay on this computer"),
        ({"provider": "ollama", "name": "big:120b-cloud"}, "runs at ollama.com"),
        (
            {"provider": "lmstudio", "base_url": "http://box.test:1"},
            "Whoever runs http://box.test:1",
        ),
    ],
)
def test_a_choice_says_who_will_see_pages(settings, words):
    assert words in read_choice({"name": "a/b", **settings}).privacy


@pytest.fixture(scope="module")
def running(tmp_path_factory, shared_site):
    places = {PLACES_VARIABLE: f"lmstudio={shared_site.origin('127.0.0.1')}"}
    with (
        real_keychain(tmp_path_factory.mktemp("keys")) as keychain,
        Installed(tmp_path_factory.mktemp("choosing"), keychain | places) as otus,
        HttpRpc(otus, owner=True) as otus.rpc,
    ):
        yield otus


@pytest.fixture
def otus(running):
    running.rpc.result("model.off")
    return running


def test_nothing_is_saved_until_a_full_size_request_has_passed(otus, site):
    model = ScriptedModel(site)
    choice = {"provider": "compatible", "base_url": model.base_url, "name": "m"}
    otus.rpc.result("model.use", **choice | {"name": "earlier"})
    assert model.requests == []

    def small_context(prompt):
        return (
            failure(400, "exceeds the available context size") if len(prompt) > 12_000 else turn()
        )

    for replies, words in [
        ([small_context], "16,384 tokens"),
        ([failure(401, "No")], "Check the key"),
        (["Gladly!"] * 2, "no usable reply"),
    ]:
        model.will(*replies)
        assert words in otus.rpc.answer("model.connect", **choice, key=KEY)["error"]["message"]
        report = otus.rpc.result("model.get")
        assert (report["model"]["name"], report["key"]) == ("earlier", None)

    model.will(turn())
    report = otus.rpc.result("model.connect", **choice, key=KEY)
    assert (report["model"]["name"], report["key"]) == ("m", "keychain")
    assert model.requests[-1].headers["Authorization"] == f"Bearer {KEY}"
    assert otus.stores(KEY) == []
    assert otus.rpc.result("model.key")["key"] is None


def test_a_trial_that_is_interrupted_saves_nothing(otus, site):
    model, release = ScriptedModel(site), threading.Event()
    model.will(lambda _: release.wait(30) and turn())
    choice = {"provider": "compatible", "base_url": model.base_url, "name": "slow"}
    trial = threading.Thread(target=otus.rpc.answer, args=["model.connect"], kwargs=choice)
    trial.start()
    wait_until(lambda: model.requests, "the trial")
    assert otus.rpc.result("model.get")["under_way"] == {"name": "slow"}
    otus.rpc.result("model.cancel")
    release.set()
    trial.join()
    assert otus.rpc.answer("model.wait")["error"]["data"]["code"] == "stopped"
    assert otus.rpc.result("model.get")["model"] is None


def test_at_a_terminal_the_verb_finds_asks_tries_and_saves(otus, site):
    serve(site, "/v1/models", ids("tiny", "gemma-small", "gemma-large"))
    model = ScriptedModel(site)
    model.will(failure(400, "the request exceeds the context length"), turn())
    ours, theirs = pty.openpty()
    command = otus.spawn("model", stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    os.write(ours, b"99\n2\n1\n\n2\ngemma\n2\ny\n")
    screen = read_screen(ours)
    assert command.wait() == 0, screen
    for words in ("Continue with ChatGPT", "(3 models)", "does not fit", "stay on this computer"):
        assert words in screen
    assert [body["model"] for body in model.bodies] == ["tiny", "gemma-large"]
    assert "lmstudio gemma-large" in otus.must("model")  # in a pipe it asks nothing
    assert "gemma-small" in otus.must("model", "list")
