"""Which requests are writes. Doubt means write."""

import json

import pytest

from otus.policy.confirmation import confirms
from otus.policy.intent import Around, ControlFacts, Deed, Intent
from otus.policy.outgoing import SOCKET, Outgoing
from otus.policy.writes import PageTraffic, is_signed_action, kind_of

SITE = "https://shop.example.com"


def post(path, body="", **more):
    text = body if isinstance(body, str) else json.dumps(body)
    return Outgoing("POST", path if "://" in path else SITE + path, body=text, **more)


def frame(body, **more):
    text = body if isinstance(body, str) else json.dumps(body)
    return Outgoing(SOCKET, "wss://shop.example.com/live", "socket", text, **more)


READS = [
    post("/graphql", {"query": "{ lots { id } }"}),
    post("/graphql", {"query": '# mutation\nquery Q { find(text: "mutation { a }") }'}),
    post("/graphql", [{"query": "{a}"}, {"query": "query B {b}"}]),
    post("/graphql", {"operationName": "GetCart", "extensions": {"persistedQuery": {}}}),
    post("/lots/search", "{}"),
    post("/index/_search"),
    post("/Orders.asmx/GetOrders"),
    post("/shop.v1.Orders/ListOrders"),
    post("/trpc/user.get,order.list"),
    post("/pages/5/edit/preview/", "title=x"),
    post("/ajax.php", "action=query-attachments&page=2"),
    post("/rpc", {"method": "model.party.read", "params": [[1], {"action": "delete"}]}),
    post("/rpc", {"method": "call", "params": {"model": "sale", "method": "search_read"}}),
    post("/rpc", [{"method": "getUser"}, {"method": "listOrders"}]),
    post("/rpc", "<methodCall><methodName>blog.getPosts</methodName></methodCall>"),
    post("/sessions/keep-alive"),
    post("/search", "q=owls", via="form"),
    frame("2"),
    frame({"type": "subscribe", "payload": {"query": "subscription { bids }"}}),
    frame([None, "3", "phoenix", "heartbeat", {}]),
    frame('42["getRooms",{}]'),
    frame('\0\1{"msg_type":"get_status"}', is_whole=False),
]
WRITES = [
    post("/graphql", {"query": "mutation { deleteLot(id: 1) }"}),
    post("/graphql", {"query": "query A {a} mutation B {b}", "operationName": "A"}),
    post("/graphql", [{"query": "{a}"}, {"query": "mutation {b}"}]),
    post("/graphql", [{"query": "{a}"}, {"id": "5"}]),
    post("/graphql", {"query": "{ unclosed"}),
    post("/messages/read"),
    post("/messages", "action=read"),
    post("/search/delete"),
    post("/save/search"),
    post("/saved-search"),
    post("/search/5"),
    post("/wish-list"),
    post("/search", "_method=DELETE"),
    post("/search", headers={"x-http-method-override": "PUT"}),
    post("/search", "\0", is_whole=False),
    post("/trpc/user.get,order.ship"),
    post("/notes", {"type": "search"}),
    post("/rpc", {"method": "getOrCreateUser"}),
    post("/rpc", {"method": "findAndModify"}),
    post("/rpc", {"method": "markRead"}),
    post("/rpc", [{"method": "getUser"}, {"method": "promote"}]),
    post("/rpc", {"method": "call", "params": {"method": "unlink"}}),
    post("/rpc", {"method": "sale.quote"}),
    Outgoing("PUT", SITE + "/search"),
    Outgoing("DELETE", SITE + "/list"),
    frame({"type": "subscribe", "payload": {"query": "mutation { bid }"}}),
    frame(["stdin", "rm a"]),
    frame('42["message","search"]'),
    frame("hello"),
    frame('\0\1{"msg_type":"execute_request"}', is_whole=False),
]


@pytest.mark.parametrize("sent", READS, ids=lambda each: f"{each.path} {each.body!a}")
def test_a_read_passes(sent):
    assert not PageTraffic().is_write(sent, SITE)


@pytest.mark.parametrize("sent", WRITES, ids=lambda each: f"{each.path} {each.body!a}")
def test_anything_else_is_a_write(sent):
    assert PageTraffic().is_write(sent, SITE)


@pytest.mark.parametrize(
    ("address", "is_signed"),
    [
        ("/users?action=resetpassword&_wpnonce=3f9a", True),
        ("/course?delete=7&sesskey=ab", True),
        ("/orders/7/cancel?csrf_token=ab", True),
        ("/users?action=resetpassword", False),
        ("/posts?s=owl&action=-1&_wpnonce=3f9a", False),
        ("/edit.php?post_type=page&s=owl&_wpnonce=3f9a", False),
        ("/posts?action=edit&_wpnonce=3f9a", False),
        ("/list?action=more&pageToken=ab", False),
        ("/authorize?nonce=ab&response_type=code", False),
    ],
)
def test_a_get_counts_with_a_token_and_an_action(address, is_signed):
    assert is_signed_action(SITE + address) is is_signed


def test_a_pages_own_kinds_pass_until_they_carry_what_was_entered():
    page = PageTraffic()
    page.note_own(post("/state", {"at": 1, "step": "idle", "data": {}}))
    page.note_own(post("/login", "a=1", via="form"))
    later = post("/state", {"at": 2, "step": "idle", "data": {"note": "Zoë & co"}})
    assert not page.is_write(later, SITE)
    assert page.is_write(post("/state", {"at": 2, "step": "remove", "data": {}}), SITE)
    assert page.is_write(post("/login", "a=1", via="form"), SITE)
    page.note_entered("Zoë & co")
    assert page.is_write(later, SITE)
    assert page.is_write(post("/ping", "draft=Zo%C3%AB+%26+co"), SITE)


def test_a_beacon_passes_only_to_a_site_that_the_page_never_reads():
    page, counter = PageTraffic(), post("https://count.example.net/c", "x", via="beacon")
    assert not page.is_write(counter, SITE)
    assert page.is_write(post("https://api.example.com/c", "x", via="beacon"), SITE)
    assert page.is_write(post("https://count.example.net/c", "x"), SITE)
    page.note_read("https://www.example.net/items")
    assert page.is_write(counter, SITE)


def test_a_kind_of_request_has_no_ids_and_no_query():
    kind = kind_of(post("/orders/17/rpc?session=abc", {"method": "totals", "id": 4}))
    assert str(kind) == f"POST {SITE}/orders/*/rpc totals"


@pytest.mark.parametrize(
    ("question", "answer", "is_covered"),
    [
        ("Are you sure?", "OK", True),
        ('Delete "Spring fair"? This cannot be undone.', "Yes, delete", True),
        ("Delete this event?", "Delete event", True),
        ('Delete "Spring fair" and "Winter fair"?', "Yes", False),
        ("Delete 14 events?", "Yes", False),
        ("Delete all events?", "Yes", False),
        ("Delete the event and the Harvest calendar?", "Yes", False),
        ("Delete this event?", "Delete series", False),
        ("Pay the fee?", "Yes", False),
    ],
)
def test_a_confirmation_names_no_further_record_or_deed(question, answer, is_covered):
    row = Around(in_row=True, records="Spring fair 2 May")
    first = Intent(Deed.ACTIVATE, SITE, ControlFacts("button", "Delete"), "d/1", around=row)
    control = ControlFacts("button", answer, dialog_text=f"{question} Cancel {answer}")
    assert confirms(first, Intent(Deed.ACTIVATE, SITE, control, "d/2"), {}) is is_covered


def test_a_page_or_a_panel_can_be_the_confirmation():
    chosen = Around(selected=2, records="Spring fair; Winter fair")
    link = ControlFacts("link", "Unpublish selected", href=SITE + "/bulk")
    first = Intent(Deed.ACTIVATE, SITE, link, "list/1", around=chosen)

    def on_page(name, text):
        button, around = ControlFacts("button", name), Around(records=text)
        return confirms(first, Intent(Deed.ACTIVATE, SITE, button, "next/1", around=around), {})

    assert on_page("Yes, unpublish", "Unpublish 2 pages")
    assert not on_page("Yes, unpublish", "Unpublish 9 pages")
    assert not on_page("Unpublish", "Pages")  # the link may have acted, and led back to the list

    opener = Intent(Deed.ACTIVATE, SITE, ControlFacts("button", "Publish", has_popup=True), "d/1")
    again = Intent(Deed.ACTIVATE, SITE, ControlFacts("button", "Publish"), "d/2")
    assert confirms(opener, again, {"d/3": 'text "Ready to publish?"'})
    assert not confirms(opener, again, {"d/3": 'text "Publish 12 drafts?"'})
    assert not confirms(opener, again, {})
