"""What the agent sets off stays on granted origins. A page's embeds and the person's loads pass."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import httpx
import pytest

from otus.errors import Denied, NotGranted
from tests.rig.site import Response
from tests.rig.waiting import wait_until

B = {"text": "b"}


def reached(site, path="/away"):
    return [request for request in site.requests if request.path == path]


@pytest.fixture
def away(site):
    return site.page("Away", host="other", path="/away")


def type_address(installed, shown, url):
    """Load `url` in the tab that shows `shown`, as the address bar does: no page asks for it."""
    tabs = httpx.get(f"{installed.browser.cdp_url}/json", trust_env=False).json()
    [socket] = (tab["webSocketDebuggerUrl"] for tab in tabs if tab["url"] == shown)

    async def go():
        async with aiohttp.ClientSession() as http, http.ws_connect(socket) as tab:
            await tab.send_json({"id": 1, "method": "Page.navigate", "params": {"url": url}})
            return (await tab.receive_json())["result"]

    return asyncio.run(go())


@pytest.mark.parametrize(
    ("html", "headers"),
    [
        ("<meta http-equiv=refresh content='0;url=URL'>", {}),
        ("Moved", {"Refresh": "0;url=URL"}),
        ("<script>location.replace('URL')</script>", {}),
        ("<form action=URL method=post></form><script>document.forms[0].submit()</script>", {}),
        ("<iframe srcdoc=\"<script>top.location = 'URL'</script>\"></iframe>", {}),
    ],
)
def test_a_page_cannot_pass_the_agent_on_as_it_loads(agent, site, away, html, headers):
    headers = {name: value.replace("URL", away) for name, value in headers.items()}
    url = site.page(html.replace("URL", away), headers=headers)
    with pytest.raises(NotGranted, match=r"other\.test"):
        agent.call("browser_navigate", url=url)
        agent.call("browser_wait", seconds=2)
    assert reached(site) == []


@pytest.mark.parametrize(
    ("html", "tool", "more"),
    [
        ("<select title=Leave onchange='location=`URL`'><option>a<option>b", "select_option", B),
        ("<input aria-label=Leave oninput='location=`URL`'>", "type", B),
        ("<form action=URL><input aria-label=Leave></form>", "press_key", {"key": "Enter"}),
        ("<a href=URL>Leave</a>", "press_key", {"key": "Control+Enter"}),
        ("<a href=URL>Leave</a>", "press_key", {"key": "Shift+Enter"}),
        ("<a href=URL download>Leave</a>", "click", {}),
        ("<button onmouseover='location=`URL`'>Leave</button>", "hover", {}),
        ("<button onclick='setTimeout(() => location=`URL`, 700)'>Leave</button>", "click", {}),
        ("<button onclick='navigation.navigate(`URL`)'>Leave</button>", "click", {}),
        ("<button onclick='window.open().location = `URL`'>Leave</button>", "click", {}),
        ("<form action=URL method=post target=_blank><button>Leave</button></form>", "click", {}),
        ("FRAME<a href=URL target=s>Leave</a>", "click", {}),
        ("FRAME<form action=URL method=post target=s><button>Leave", "click", {}),
    ],
)
def test_no_input_sends_a_request_to_an_ungranted_origin(agent, site, away, html, tool, more):
    frame = f"<iframe name=s src={site.page('Advert', host='other')}></iframe>"
    html = html.replace("URL", away).replace("FRAME", frame)
    agent.call("browser_navigate", url=site.page(html))
    with pytest.raises(NotGranted, match=r"other\.test"):
        agent.call(f"browser_{tool}", label="Leave", **more)
        agent.call("browser_wait", seconds=2)
    assert reached(site) == []


@pytest.mark.parametrize("target", ["_self", "_top", "_blank"])
def test_a_link_in_a_granted_frame_is_fenced_too(agent, site, away, target):
    inner = site.page(f"<a href={away} target={target}>Leave</a>", host="inner")
    agent.call("browser_navigate", url=site.page(f"<iframe src={inner}></iframe>"))
    with pytest.raises(NotGranted):
        agent.call("browser_click", label="Leave")
    assert reached(site) == []


def test_a_service_worker_does_not_carry_the_agent_off(installed, agent, site):
    """Only a secure origin has workers, and localhost is one."""
    site.file("onfetch = (e) => e.respondWith(fetch(e.request))", "/worker.js", host="localhost")
    setup = "const w = navigator.serviceWorker; w.register('/worker.js'); w.ready.then(() => hit())"
    away = site.page("Away", host="localhost", path="/away")
    url = site.page(f"<a href={away}>Leave</a><button onclick='location=`{away}`'>Slip</button>")
    agent.call("browser_navigate", url=url)
    with httpx.Client(base_url=installed.browser.cdp_url, trust_env=False) as person:
        own = person.put("/json/new?" + site.page(f"<script>{setup}</script>", host="localhost"))
        site.wait_hits(1)
        person.get(f"/json/close/{own.json()['id']}")
    with pytest.raises(NotGranted):
        agent.call("browser_click", label="Leave")
    assert reached(site) == []
    with pytest.raises(NotGranted):
        agent.call("browser_click", label="Slip")
    redirect = site.route(lambda _: Response("", 302, {"Location": away}))
    for onward in (redirect, site.page(f"<script>location = '{away}'</script>")):
        with pytest.raises(NotGranted):
            agent.call("browser_navigate", url=onward)
    assert reached(site) == []


@pytest.mark.parametrize("href", ["mailto:ada@example.test", "ms-word:ofe|u|x", "file:///tmp"])
def test_a_link_to_another_program_is_not_followed(agent, site, href):
    agent.call("browser_navigate", url=site.page(f"<a href='{href}' onclick='hit(1)'>Open</a>"))
    with pytest.raises(Denied, match="http"):
        agent.call("browser_click", label="Open")
    assert site.hits == []


@pytest.mark.parametrize(
    "script",
    [
        "s.location = 'URL'",
        "fetch('URL', {mode: 'no-cors'})",
        "f.submit()",  # how counters, card checks and document viewers fill their frames
    ],
)
def test_what_a_page_embeds_loads_and_fails_no_call(agent, site, away, script):
    html = f"""<iframe name=s></iframe><form id=f method=post target=s action=URL></form>
        <button onclick="{script}">Show</button>"""
    agent.call("browser_navigate", url=site.page(html.replace("URL", away)))
    assert "Away" not in agent.call("browser_click", label="Show").text
    wait_until(lambda: reached(site), "the page's own request")


def test_the_person_can_type_an_address_just_after_the_agent_acted(installed, agent, site, away):
    nothing = site.route(lambda _: Response("", 204))
    url = site.page(f"<a href={nothing}>Ping</a>")
    agent.call("browser_navigate", url=url)
    agent.call("browser_click", label="Ping")
    assert "errorText" not in type_address(installed, url, away)


def test_the_person_can_type_an_address_while_the_agent_waits(installed, new_agent, site, away):
    agent = new_agent(approval_timeout=60, label="waiter")
    url = site.page("<button>Delete</button>", host="guarded")
    agent.call("browser_navigate", url=url)

    def waiting():
        return [
            each for each in installed.json("approvals")["approvals"] if each["client"] == "waiter"
        ]

    with ThreadPoolExecutor() as pool:
        pool.submit(agent.call, "browser_click", label="Delete")
        [approval] = wait_until(waiting, "the approval")
        loaded = type_address(installed, url, away)
        installed.must("deny", approval["id"])
    assert "errorText" not in loaded
