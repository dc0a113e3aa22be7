"""Whatever fails while a write waits, the server stays untouched, and the page stays usable."""

import pytest

from otus.errors import NeedsApproval
from tests.browser import faults, saboteur
from tests.browser.counting import approve, asked, click_as_person, counter, visit
from tests.browser.faults import client_of, daemon_of
from tests.rig.waiting import wait_until

victim = faults.victim
SECURE = "127.0.0.1"  # only a secure origin has service workers

# One click sends in every way, and a fetch that fails is tried again.
SENDS_ALL = """<form id=f method=post action=/save target=s></form><iframe name=s></iframe>
<button onclick="sendAll()">Oak</button>
<button style="position:fixed;inset:300px 0 0" onclick="store('mine')">Mine</button>
<script>
const socket = new WebSocket(origin.replace("http", "ws")), worker = new Worker("/worker.js");
socket.onopen = () => hit("ready");
function sendAll() {
  fetch("/save", {method: "POST", keepalive: true});
  const request = new XMLHttpRequest();
  request.open("PUT", "/save");
  request.send();
  navigator.sendBeacon("/save");
  socket.send("delete all");
  worker.postMessage(1);
  f.submit();
}
</script>"""
SAVES = "fetch('/save', {method: 'POST', body: 'v=1'})"


def start_sending(victim, caller, site):
    victim.allow(site.origin("guarded"))
    site.file(f"onmessage = () => {SAVES}", "/worker.js", host="guarded")
    url = visit(caller, site, SENDS_ALL)
    site.wait_hits(1)
    asked(caller, label="Oak")
    return url


FAULTS = {
    "worker": lambda otus, _: saboteur.close(otus.browser, saboteur.WORKER),
    "relay": lambda otus, _: saboteur.relay_of(otus.browser).kill(),
    "daemon": lambda otus, _: daemon_of(otus).kill(),
    "caller": lambda _, caller: caller.close(),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_loses_the_write_and_the_person_can_go_on(victim, site, fault):
    got = counter(site)
    with client_of(victim) as caller:
        url = start_sending(victim, caller, site)
        FAULTS[fault](victim, caller)
        wait_until(lambda: not saboteur.is_attached(victim.browser, url), "the debugger to go")
        saboteur.evaluate(victim.browser, url, "sendAll()")  # as a late save would
        click_as_person(victim, url, 50, 350)
        assert site.wait_hits(2) == ["ready", "mine"]
        assert got == []
        saboteur.evaluate(victim.browser, url, "worker.postMessage(1)")
        assert wait_until(lambda: got, "the worker's write") == ["v=1"]
        saboteur.close(victim.browser, url)
    victim.wait_connected()


@pytest.mark.parametrize("end", ["tab", "page", "browser"])
def test_the_write_ends_with_its_page(victim, site, end):
    got = counter(site)
    with client_of(victim) as caller:
        url = start_sending(victim, caller, site)
        if end == "tab":
            saboteur.close(victim.browser, url)
        elif end == "browser":
            victim.kill_browser()
            victim.start_browser()
        later = site.page("<script>hit('later')</script>", host="guarded")
        caller.call("browser_navigate", url=later, new_tab=end == "tab")
        assert site.wait_hits(2) == ["ready", "later"]
        wait_until(lambda: not victim.json("approvals")["approvals"], "the approval to be void")
    assert got == []


@pytest.mark.parametrize("is_asleep", [False, True])
def test_a_service_workers_write_waits(victim, site, is_asleep):
    got = counter(site, SECURE)
    victim.allow(site.origin(SECURE))
    worker = f"""onactivate = (event) => event.waitUntil(clients.claim());
        onmessage = () => {SAVES};
        onfetch = (event) => event.respondWith(fetch(event.request));"""
    site.file(worker, "/service.js", host=SECURE)
    page = f"""<button onclick="workers.controller.postMessage(1)">Oak</button>
        <button onclick="{SAVES}">Elm</button><button>Ash</button>
        <script>workers = navigator.serviceWorker; workers.register("/service.js");
        if (workers.controller) hit(); else workers.oncontrollerchange = () => hit()</script>"""
    with client_of(victim) as caller:
        visit(caller, site, page, SECURE)
        site.wait_hits(1)
        if is_asleep:
            saboteur.close(victim.browser, "/service.js")
        for count, label in enumerate(["Oak", "Elm"]):
            try:
                caller.call("browser_click", label=label)
                approval = wait_until(lambda: victim.json("approvals")["approvals"], "a card")[0]
            except NeedsApproval as error:
                approval = error.details["approval"]
            assert len(got) == count
            approve(victim, approval)
            wait_until(lambda count=count: len(got) > count, "the write")
        assert got == ["v=1", "v=1"]
