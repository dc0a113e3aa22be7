"""The network log: what it lists, and one request's bodies."""

import json

import pytest

from otus.errors import NotGranted
from tests.rig.site import Response
from tests.rig.waiting import wait_until

PAGE = """<img src="%s"><img src="/lost.png"><p>Orders</p><script>
const send = (body) => fetch("/api", {method: "POST", body}).then((reply) => reply.text());
const socket = new WebSocket(`ws://${location.host}/live`);
socket.onopen = async () => {
  await send(JSON.stringify({query: "query { orders { id } }"}));
  await send(new URLSearchParams({action: "find_user", user: "ada", pwd: "zq1", csrf: "zq2"}));
  await fetch("%s", {mode: "no-cors"});
  socket.send(JSON.stringify({type: "subscribe", accessToken: "zq3"}));
};
</script>"""
ANSWER = {"orders": [{"id": 41, "key": "ORD-41"}], "user": {"apiKey": "zq4", "author": "Ada Byron"}}


def test_operations_sockets_filters_and_bodies(agent, site):
    as_json = {"Content-Type": "application/json"}
    site.route(lambda _: Response(json.dumps(ANSWER), headers=as_json), path="/api")
    logo = site.file("<svg xmlns='http://www.w3.org/2000/svg'/>", "/logo.svg")
    agent.call("browser_navigate", url=site.page(PAGE % (logo, site.page("", host="other"))))
    site.wait_hits()

    def log(**arguments):
        return agent.call("browser_get_network_log", **arguments)

    wait_until(lambda: "subscribe" in log().text, "the socket's message")
    assert [name in log().text for name in ("logo.svg", "lost.png")] == [False, True]
    assert "logo.svg" in log(type_filter="all").text
    query, form = log(method="post").data["entries"]
    [socket] = log(type_filter="WebSocket").data["entries"]
    assert [each["operations"] for each in (query, form)] == [["query orders"], ["find_user"]]
    assert (socket["status"], socket["operations"]) == (101, ["subscribe"])

    replies = [log(request=each["request"]) for each in (query, form, socket)]
    assert json.loads(replies[0].data["response_body"]) == ANSWER | {
        "user": {"apiKey": "[redacted]", "author": "Ada Byron"}
    }
    assert "user=ada" in replies[1].text
    assert replies[2].data["messages"] == ['> {"type": "subscribe", "accessToken": "[redacted]"}']
    assert "zq" not in str([(each.text, each.data) for each in replies])

    [foreign] = [each for each in log().data["entries"] if "other.test" in each["url"]]
    with pytest.raises(NotGranted):
        log(request=foreign["request"])
