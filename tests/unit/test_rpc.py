"""JSON-RPC and the loopback door, against a real daemon with no browser."""

import json
import socket
import subprocess
from contextlib import closing

import httpx
import pytest

from otus import Otus
from otus.daemon import spawn
from otus.daemon.catalog import TOOL_ALIASES, declared_methods
from otus.daemon.endpoint import read_endpoint
from otus.errors import InvalidInput, NoBrowser, TooLarge
from otus.tools.registry import all_tools, public_tools
from otus.wire.framing import decode_body, encode_frame, frame, read_body
from otus.wire.jsonrpc import MAX_REQUEST_BYTES
from tests.rig.installed import OTUS, Installed
from tests.rig.rpc import HttpRpc, message

LISTING = message("tools.list", {"name": "click"})


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Installed(tmp_path_factory.mktemp("rpc")) as installed:
        yield installed


@pytest.fixture(scope="module")
def rpc(daemon):
    with HttpRpc(daemon) as client:
        yield client


@pytest.mark.parametrize(
    ("body", "number", "named"),
    [
        (b'{"jsonrpc": "2.0", "method": "foo, "params"', -32700, "JSON"),
        (b"", -32700, "JSON"),
        (b"[" * 100_000, -32700, "JSON"),
        ([], -32600, "empty"),
        ([LISTING] * 1001, -32600, "1000"),
        ("status", -32600, "object"),
        ({"jsonrpc": "2.0", "method": 1, "params": "bar"}, -32600, "method"),
        ({"id": 1, "method": "status"}, -32600, "jsonrpc"),
        ({**LISTING, "id": True}, -32600, "id"),
        ({**LISTING, "params": None}, -32600, "params"),
        (message("browser_clik"), -32601, "browser_click"),
        (message("Runtime.evaluate"), -32601, "Runtime.evaluate"),
        (message("browser_navigate"), -32602, "url"),
        (message("browser_navigate", {"url": 7}), -32602, "url"),
        (message("browser_navigate", ["https://app.test"]), -32602, "by name"),
        (message("browser_click", {"lable": "Save"}), -32602, "lable"),
        (message("client.open", {"options": {"tab_mode": "pane"}}), -32602, "tab_mode"),
        (message("client.open", {"id": "agent-1f2e3d4c"}), -32602, "Otus's own"),
        (message("tools.call", {"name": "browser_fly"}), -32602, "browser_fly"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_requests_get_the_standard_code_and_name_the_cause(rpc, body, number, named):
    answer = rpc.post("/rpc", content=body if isinstance(body, bytes) else json.dumps(body)).json()
    assert answer.keys() == {"jsonrpc", "id", "error"}
    assert answer["error"]["code"] == number
    assert named in answer["error"]["message"]


@pytest.mark.parametrize("request_id", [0, "a", 1.5, None])
def test_any_id_comes_back(rpc, request_id):
    answer = rpc.post("/rpc", json={**LISTING, "id": request_id}).json()
    assert answer["id"] == request_id
    assert answer["result"][0]["name"] == "browser_click"


def test_a_batch_answers_all_but_its_notifications(rpc):
    notifications = [{"jsonrpc": "2.0", "method": name} for name in ("tools.list", "nothing")]
    batch = [LISTING, *notifications, 1, message("nothing", request_id="x")]
    answers = rpc.post("/rpc", json=batch).json()
    codes = [(each["id"], each.get("error", {}).get("code")) for each in answers]
    assert codes == [(1, None), (None, -32600), ("x", -32601)]
    for body in (notifications, notifications[1]):
        response = rpc.post("/rpc", json=body)
        assert (response.status_code, response.content) == (204, b"")


def test_the_description_has_every_method_and_no_private_tool(rpc):
    names = {method["name"] for method in rpc.result("rpc.discover")["methods"]}
    assert names == {*declared_methods(), *public_tools(), *TOOL_ALIASES}
    for private in all_tools().keys() - public_tools().keys():
        assert rpc.answer(private)["error"]["code"] == -32601
        assert "no tool" in rpc.answer("tools.call", name=private)["error"]["message"]


def test_the_agents_token_cannot_do_what_is_the_owners(rpc):
    reserved = {name for name, method in declared_methods().items() if method.owner}
    assert {"grants.allow", "approvals.approve", "stop"} <= reserved
    for name in reserved:
        assert rpc.answer(name)["error"]["data"]["code"] == "denied", name


def test_the_agents_token_cannot_pose_as_a_relay(rpc, daemon):
    with pytest.raises(NoBrowser):
        spawn.connect("relay", owner=False, start=False, home=daemon.home)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": "Bearer é".encode()}, 401),
        ({"Host": "rebound.test:{port}"}, 403),
        ({"Host": "localhost:{port}"}, 403),
        ({"Origin": "http://127.0.0.1:{port}.evil.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Otus-Client": "run-1"}, 400),
        ({"Otus-Client": "x" * 100}, 400),
    ],
)
def test_strangers_are_refused(rpc, headers, status):
    port = str(rpc.base_url.port)
    headers = {
        k: v.replace("{port}", port) if isinstance(v, str) else v for k, v in headers.items()
    }
    response = rpc.post("/rpc", json=LISTING, headers=headers)
    assert response.status_code == status
    assert not [name for name in response.headers if name.startswith("access-control")]


def test_http_refuses_an_oversized_body_and_goes_on(rpc):
    try:
        response = rpc.post("/rpc", content=b" " * (MAX_REQUEST_BYTES + 1))
    except httpx.TransportError as error:
        pytest.fail(f"the connection was dropped: {error}")
    assert (response.status_code, response.json()["error"]["data"]["code"]) == (413, "too_large")
    assert rpc.result("tools.list")


def test_the_link_outlives_malformed_and_oversized_frames(rpc, daemon):
    with closing(spawn.connect("rpc", home=daemon.home)) as link:
        link.sendall(
            frame(b"{oops") + frame(b" " * (MAX_REQUEST_BYTES + 1)) + encode_frame(LISTING)
        )
        malformed, oversized, sound = (decode_body(read_body(link.recv)) for _ in range(3))
    assert malformed["error"]["code"] == -32700
    assert oversized["error"]["data"]["code"] == "too_large"
    assert sound["result"][0]["name"] == "browser_click"


def test_the_link_serves_nobody_without_a_token(rpc, daemon):
    with socket.create_connection(("127.0.0.1", read_endpoint(daemon.home).link_port)) as link:
        link.sendall(encode_frame({"kind": "rpc", "token": None}))
        assert decode_body(read_body(link.recv)) == {"ok": False}
        assert link.recv(1) == b""


def test_the_sdk_names_bad_input_and_goes_on(rpc, daemon):
    with Otus(daemon.home) as otus:
        with pytest.raises(InvalidInput, match="browser_click"):
            otus.call("browser_clik")
        with pytest.raises(InvalidInput, match="seconds"):
            otus.wait(seconds="soon")
        with pytest.raises(InvalidInput, match="set"):
            otus.call("browser_click", label={1})
        with pytest.raises(TooLarge):
            otus.type("x" * MAX_REQUEST_BYTES, label="Note")
        assert otus.status()["browsers"] == []
    with pytest.raises(InvalidInput, match="closed"):
        otus.status()
    with pytest.raises(InvalidInput, match="lable"), Otus(daemon.home, lable="x"):
        pass


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["clik"], "browser_click"),
        (["navigate"], "url"),
        (["wait", "--seconds", "soon"], "seconds"),
        (["get_state", "--runtime-label", ""], "--runtime-label"),
        (["click", "--lable", "Save"], "--lable"),
        (["get_state", "--output", "missing/page.txt"], "--output"),
    ],
)
def test_otus_call_names_bad_input(rpc, daemon, words, named):
    done = daemon.cli("call", *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("invalid_input: ")
    assert named in done.stderr


def test_otus_call_lists_tools_and_their_arguments(rpc, daemon):
    assert "browser_navigate" in daemon.must("call")
    assert "--new-tab" in daemon.must("call", "navigate", "--help")


@pytest.mark.parametrize("words", [["status"], ["call", "list_sessions"]])
def test_quick_verbs_import_nothing_slow(rpc, daemon, words):
    env = {**daemon.env, "PYTHONPROFILEIMPORTTIME": "1"}
    profile = subprocess.run([OTUS, *words], env=env, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in profile.splitlines()}
    assert "otus.daemon.connection" in imported
    assert not imported & {"asyncio", "pathlib", "pydantic", "shutil", "subprocess", "typing"}
