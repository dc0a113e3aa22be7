"""A site that counts its writes, and the owner who answers about them."""

import json

import pytest

from otus.errors import NeedsApproval
from tests.browser import saboteur
from tests.rig.rpc import HttpRpc
from tests.rig.site import Response
from tests.rig.waiting import wait_until


def counter(site, host="guarded", path="/save", status=200):
    """Serve `path`, and return the list of the bodies, or queries, that reach it."""
    got = []

    def answer(request):
        if request.method != "OPTIONS":
            got.append(request.body.decode() or request.query)
        allow = {f"Access-Control-Allow-{what}": "*" for what in ("Origin", "Headers", "Methods")}
        return Response(site.html("<h1>Saved</h1>"), status, allow)

    site.route(answer, host, path)
    return got


def visit(agent, site, html, host="guarded"):
    url = site.page(html, host=host)
    agent.call("browser_navigate", url=url)
    return url


def asked(agent, tool="browser_click", **arguments):
    with pytest.raises(NeedsApproval) as raised:
        agent.call(tool, **arguments)
    return raised.value.details["approval"]


def as_owner(otus, method, **params):
    with HttpRpc(otus, owner=True) as owner:
        return owner.result(method, **params)


def approve(otus, approval, answer="once"):
    as_owner(otus, "approvals.approve", id=approval["id"], answer=answer)


def waiting(otus, agent):
    listed = as_owner(otus, "approvals.list")["approvals"]
    return [each for each in listed if each["client_id"] == agent.client_id]


def next_approval(otus, agent):
    return wait_until(lambda: waiting(otus, agent), "an approval")[0]


def click_as_person(otus, url, x, y):
    for kind in ("mousePressed", "mouseReleased"):
        event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
        saboteur.command(otus.browser, url, "Input.dispatchMouseEvent", **event)


def json_post(url, value):
    """JavaScript, for an attribute in double quotes."""
    body = json.dumps(value).replace('"', "&quot;")
    return f"fetch('{url}', {{method: 'POST', body: JSON.stringify({body})}})"
