"""Sign in with ChatGPT, through a real daemon and keychain, against a stand-in for OpenAI."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from joserfc.jwk import RSAKey

from tests.rig.chatgpt import PLAN_SCOPE, SCOPES, ChatGPT, failed_stream, refusal, reply_stream
from tests.rig.installed import Installed
from tests.rig.keychain import real_keychain
from tests.rig.model import turn
from tests.rig.rpc import HttpRpc

LIMIT = "subscription_sharing_usage_limit_exceeded"


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    openai = ChatGPT()
    with (
        real_keychain(tmp_path_factory.mktemp("keys")) as keychain,
        Installed(tmp_path_factory.mktemp("plan"), keychain | openai.env) as otus,
        HttpRpc(otus, owner=True) as otus.rpc,
    ):
        yield otus, openai
    openai.close()


@pytest.fixture
def otus(rig):
    return rig[0]


@pytest.fixture(autouse=True)
def openai(rig):
    otus, openai = rig
    yield openai
    assert openai.breaches == []
    openai.restore()
    otus.rpc.result("model.sign_out")
    otus.rpc.result("model.off")
    openai.restore()


def visit(url):
    return httpx.get(url, trust_env=False, timeout=60)


def link(url, name="Allow"):
    return html.unescape(re.search(f'href="([^"]*)">{name}', visit(url).text)[1])


def sign_in(otus, press="Allow", **options):
    """The page that the person ends on."""
    return visit(link(otus.rpc.result("model.sign_in", **options)["url"], press)).text


def fault(otus, method="model.test"):
    error = otus.rpc.answer(method)["error"]["data"]
    return error["details"].get("reason"), error["cause" if "cause" in error else "message"]


def test_signing_in_registers_once_and_chooses_the_plans_first_model(otus, openai):
    assert "using your ChatGPT plan" in sign_in(otus, another_account=True)
    report = otus.rpc.result("model.wait")
    assert (report["model"]["provider"], report["model"]["name"]) == ("chatgpt", "plan-large")
    assert report["privacy"].startswith("OpenAI will see")
    assert len(json.dumps(openai.bodies[0])) > 18_000
    offers = otus.rpc.result("model.list", provider="chatgpt")["models"]
    assert [offer["title"] for offer in offers] == ["Plan Large", "Plan Small"]
    for token in (*openai.access_tokens, *openai.refresh_tokens):
        assert otus.stores(token) == []

    assert otus.rpc.result("model.sign_out") == {"confirmed": True}
    assert (openai.refresh_tokens, otus.rpc.result("model.get")["model"]) == ({}, None)
    sign_in(otus)
    first, second = openai.visits
    assert (first["client_id"], first["agent_name_hint"]) == ("dynamic_agent_client", "Otus")
    assert second["client_id"].startswith("oaiapp_")
    assert second["ext_agent_host_id"] == first["ext_agent_host_id"]
    assert "prompt" not in second


def test_the_command_signs_in_and_out(otus, openai):
    command = otus.spawn("model", "sign-in")
    url = next(line.strip() for line in command.stderr if openai.url in line)
    visit(link(url))
    assert "ada@example.org" in command.communicate(timeout=60)[0]
    openai.is_down = True
    assert "did not confirm" in otus.must("model", "sign-out")
    assert not otus.rpc.result("model.account")["is_signed_in"]
    openai.refresh_tokens.clear()


def test_tokens_are_renewed_one_at_a_time_and_outlast_an_outage(otus, openai):
    openai.lifetime = 100  # always about to end
    sign_in(otus)
    openai.is_down = True
    assert otus.rpc.result("model.list", provider="chatgpt")["models"]
    openai.is_down, openai.lifetime, openai.refreshes = False, 3_600, 0
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: otus.rpc.result("model.list", provider="chatgpt"), range(4)))
    assert openai.refreshes == 1

    openai.access_tokens.clear()  # refused before its time
    assert otus.rpc.result("model.test", full_size=True)["output_tokens"] == 10
    openai.access_tokens.clear()
    assert otus.rpc.result("model.list", provider="chatgpt")["models"]
    assert openai.refreshes == 3

    openai.access_tokens.clear()
    openai.refresh_tokens.clear()  # the person disconnected Otus at OpenAI
    assert fault(otus)[0] == "sign_in"
    assert not otus.rpc.result("model.account")["is_signed_in"]


@pytest.mark.parametrize(
    ("reply", "reason", "words"),
    [
        (refusal(429, LIMIT), "plan_limit", "reached its usage limit"),
        (failed_stream(LIMIT), "plan_limit", "chatgpt.com/settings/usage"),
        (refusal(403, "subscription_sharing_user_not_eligible"), "not_eligible", "Plus or Pro"),
    ],
)
def test_a_plans_limit_is_told_plainly_and_not_tried_again(otus, openai, reply, reason, words):
    sign_in(otus)
    openai.replies, openai.bodies = [reply], []
    found, message = fault(otus)
    assert (found, words in message, len(openai.bodies)) == (reason, True, 1), message


def test_only_a_completed_stream_is_a_reply(otus, openai):
    broken = reply_stream(json.dumps(turn()), completed=False)
    openai.replies = [failed_stream("subscription_sharing_usage_unavailable"), broken]
    assert "using your ChatGPT plan" in sign_in(otus)
    assert len(openai.bodies) == 3


@pytest.mark.parametrize(
    "change",
    [
        {"claims": {"nonce": "another"}},
        {"claims": {"aud": "another"}},
        {"claims": {"iss": "https://other.test"}},
        {"claims": {"exp": 1}},
        {"signing_key": RSAKey.generate_key()},
    ],
    ids=["nonce", "audience", "issuer", "expiry", "signature"],
)
def test_an_identity_that_does_not_verify_is_not_kept(otus, openai, change):
    vars(openai).update(change)
    assert "could not verify" in sign_in(otus)
    assert (otus.rpc.result("model.account")["is_signed_in"], openai.bodies) == (False, [])
    openai.refresh_tokens.clear()


def test_declining_changes_nothing_and_consent_is_asked_for_again(otus, openai):
    otus.rpc.result("model.use", provider="compatible", name="m", base_url=openai.url)
    assert "declined" in sign_in(otus, "Deny")
    openai.scopes = SCOPES - {PLAN_SCOPE}
    assert "did not let Otus use" in sign_in(otus)
    assert fault(otus, "model.wait")[0] == "sign_in"
    assert (otus.rpc.result("model.get")["model"]["name"], openai.bodies) == ("m", [])
    openai.scopes = SCOPES
    openai.refresh_tokens.clear()
    assert "using your ChatGPT plan" in sign_in(otus)
    assert openai.visits[-1]["prompt"] == "consent"


def test_another_account_takes_over_only_when_asked_for(otus, openai):
    sign_in(otus, another_account=True)
    openai.who = "grace"
    assert "not the account of last time" in sign_in(otus)
    assert otus.rpc.result("model.account")["email"] == "ada@example.org"
    sign_in(otus, another_account=True)
    assert otus.rpc.result("model.account")["email"] == "grace@example.org"
    openai.who = "ada"
    sign_in(otus, another_account=True)
    otus.rpc.result("model.sign_out")
    openai.refresh_tokens.clear()


def test_a_callback_with_another_state_is_turned_away_and_the_sign_in_goes_on(otus):
    url = otus.rpc.result("model.sign_in")["url"]
    assert otus.rpc.result("model.get")["under_way"] == {"url": url}
    callback = link(url)
    assert visit(callback.replace("state=", "state=x")).status_code == 400
    assert "using your ChatGPT plan" in visit(callback).text


def test_with_no_keychain_nobody_is_sent_to_sign_in(openai, tmp_path):
    with Installed(tmp_path, openai.env) as bare:
        before = len(openai.requests)
        assert "keychain" in bare.json("model", "sign-in")["error"]["message"]
        assert len(openai.requests) == before
