"""The chooser in the real popup and side panel. Every state passes axe-core, and fits 380 px."""

import threading

import pytest
from selenium.webdriver import Keys

from tests.browser.panel_rig import Owner
from tests.rig.chatgpt import ChatGPT
from tests.rig.installed import Installed
from tests.rig.keychain import real_keychain
from tests.rig.model import ScriptedModel, answer, failure, step, turn
from tests.rig.rpc import HttpRpc
from tests.rig.waiting import wait_until

KEY = "key-for-tests"
MARKUP = "<img src=x onerror=alert(1)>"
LONG = "hf.co/somebody/A-Very-Long-Model-Name-30B-A3B-Instruct-2507-GGUF:UD-Q4_K_XL"
CHOOSER = "#model-chooser"
PLANS = """<dl><dt>Price<dd>19</dl><p id=said role=status></p>
<button onclick="store('family').then(() => said.textContent = 'Order 17 is placed')">
Buy Family</button>"""
CUT_OFF = """return [...document.querySelectorAll('dialog, dialog *, #model *')]
  .filter((it) => !it.matches('input, .row') && it.scrollWidth > it.clientWidth + 1)
  .map((it) => it.outerHTML)"""


@pytest.fixture(scope="module")
def own(tmp_path_factory, shared_site):
    openai, local = ChatGPT(), shared_site.origin("127.0.0.1")
    places = {"OTUS_MODEL_SERVERS": f"ollama={local},lmstudio={local}/studio"}
    with (
        real_keychain(tmp_path_factory.mktemp("keys")) as keychain,
        Installed(tmp_path_factory.mktemp("chooser"), keychain | places | openai.env) as otus,
    ):
        otus.start_browser()
        with HttpRpc(otus, owner=True) as otus.rpc, Owner(otus.browser) as otus.owner:
            otus.openai = openai
            yield otus
    openai.close()


@pytest.fixture
def owner(own):
    yield own.owner
    own.owner.close_panels()
    own.rpc.result("model.off")
    for session in own.rpc.result("sessions.list")["sessions"]:
        own.rpc.result("sessions.stop", session=session["id"])
        own.rpc.result("sessions.remove", session=session["id"])
    for grant in own.rpc.result("grants.list")["grants"]:
        own.rpc.result("grants.revoke", origin=grant["origin"])


def chosen(own):
    return (own.rpc.result("model.get")["model"] or {}).get("name")


def looks_right(owner, *texts):
    owner.sees(*texts)
    owner.assert_accessible()
    assert owner.driver.execute_script(CUT_OFF) == []


def test_a_local_model_and_then_a_key(own, owner, site):
    owner.open_side_panel()
    narrow = {"width": 380, "height": 640, "deviceScaleFactor": 1, "mobile": False}
    owner.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", narrow)
    owner.press("Settings")
    owner.press("Connect a model")
    looks_right(owner, "were not found", "OpenAI will see")

    tags = {"models": [{"name": name} for name in ("tiny:1b", LONG, MARKUP, "big:120b-cloud")]}
    site.route(lambda _: answer(tags), "127.0.0.1", "/api/tags")
    site.route(lambda _: answer({"data": []}), "127.0.0.1", "/studio/models")
    owner.press("Look again")
    looks_right(owner, MARKUP, "and 1 more", "LM Studio is running, but has no model")
    owner.find("//button[starts-with(., 'Ollama')]").click()
    owner.find("//label[.='big:120b-cloud']").click()
    owner.sees("runs at ollama.com")
    owner.find("//label[.='tiny:1b']").click()
    ollama, release = ScriptedModel(site, "ollama"), threading.Event()
    too_long = answer({"error": "the input length exceeds the context length"}, 400)
    ollama.will(lambda _: release.wait(60) and too_long, turn())
    owner.sees("stay on this computer")
    owner.press("Use this model")
    looks_right(owner, "Trying tiny:1b")
    release.set()
    looks_right(owner, "does not fit", "stay on this computer")
    assert chosen(own) is None
    owner.fill("Find or type", "very long")
    owner.find(f"//label[.='{LONG}']").click()
    owner.press("Use this model")
    owner.sees(LONG, within="#model")
    looks_right(owner, "stay on this computer")

    def models(request):
        listed = {"data": [{"id": f"m{it}", "display_name": f"Model {it}"} for it in range(40)]}
        return answer(listed) if request.headers["x-api-key"] == KEY else failure(401, "Bad key")

    site.route(models, "127.0.0.1", "/v1/models")
    anthropic = ScriptedModel(site, "anthropic")
    anthropic.will(turn())
    owner.press("Change: the model")
    owner.press("Another server")
    looks_right(owner, "Key, if it needs one")
    owner.press("Back")
    owner.press("Anthropic")
    looks_right(owner, "Anthropic will see your goals, and the text and screenshots")
    owner.press("More options")
    owner.fill("Address", Keys.CONTROL, "a", Keys.NULL, anthropic.base_url, Keys.TAB)
    owner.sees("The server on this computer")  # and from here on, nothing goes to Anthropic
    owner.fill("API key", "wrong", Keys.ENTER)
    owner.sees("Bad key. Check the key.", within=CHOOSER)
    owner.fill("API key", Keys.CONTROL, "a", Keys.NULL, KEY, Keys.ENTER)
    owner.sees("Model 39")
    owner.press("Use this model")
    looks_right(owner, "Choose one of the models")
    owner.fill("Find or type", "m27", Keys.ENTER)
    owner.sees("m27", "Forget the key", within="#model")
    assert (anthropic.bodies[0]["model"], own.stores(KEY)) == ("m27", [])
    owner.press("Forget the key")
    wait_until(lambda: "Forget" not in owner.text("#model"), "the key to be forgotten")


@pytest.mark.parametrize("place", ["popup", "side_panel"])
def test_from_the_first_opening_to_a_follow_up(own, owner, site, place):
    site.route(lambda _: answer({"models": [{"name": "tiny:1b"}]}), "127.0.0.1", "/api/tags")
    model, release = ScriptedModel(site, "ollama"), threading.Event()
    ask = {**turn(then="ask"), "answer": "Which plan?", "options": ["Solo", "Family"]}
    model.will(turn(), ask)
    url = site.page(PLANS)
    owner.visit(url)
    getattr(owner, f"open_{place}")()
    looks_right(owner, "Allow this site", "Show a task once", "Connect a model")
    owner.press("Allow it")
    owner.sees("Allowed", within="#where")
    if place == "popup":  # a run in the tab under it would close it
        owner.find("//label[.='At an address']").click()
        owner.fill("Address to start at", url)
    owner.run("Get me whichever plan suits us best")
    looks_right(owner, "This goal takes judgement")
    owner.find("//button[starts-with(., 'Ollama')]").click()
    owner.press("Use this model")
    looks_right(owner, "Which plan?", "Your answer", "Waiting for you")

    done = {**turn(), "answer": "Order 17", "quotes": ["Order 17 is placed"]}
    model.will(turn(step("click", "Buy Family"), then="look"), lambda _: release.wait(60) and done)
    owner.press("Family")
    looks_right(owner, "Approval needed", "Buy Family")
    assert site.hits == []
    owner.press("Approve once")
    looks_right(owner, "The model is working out")
    release.set()
    owner.status_is("Done")
    looks_right(owner, "Order 17", "The site saved")
    assert site.hits == ["family"]

    model.will({**turn(then="give_up"), "answer": "This page has no way to do that."})
    owner.run("Have it all gift wrapped somehow")
    owner.status_is("Failed")
    looks_right(owner, "Order 17", "no way to do that")
    box = owner.find("//textarea")
    assert box.get_property("value") == "Have it all gift wrapped somehow"
    box.clear()
    model.will({**turn(), "answer": "19", "quotes": ["19"]})
    owner.run("What is the Price?")
    owner.sees("19", within="#outcome")
    looks_right(owner, "Order 17", "no way to do that")
