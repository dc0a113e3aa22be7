"""An action tells what the site made of it, and sends what was entered."""

import json
import threading

import pytest

from otus.errors import NeedsUser, Rejected, ValueMismatch
from tests.rig.site import Response

JSON = {"Content-Type": "application/json"}
SAVE = """<label>Name <input id=who></label><p id=said role=alert>Could not load the weather</p>
<button onclick="fetch('/analytics/event', {method: 'POST'});
  fetch('/save', {method: 'POST', body: JSON.stringify({name: who.value})}).then(r => r.text())"
  >Save</button>"""


def test_a_write_is_judged_by_its_status_and_its_body(site, agent):
    answers = iter(
        [
            Response(json.dumps({"errors": {"name": ["is taken"]}}), 422, JSON),
            Response(json.dumps({"id": 1, "error": {"message": "No access"}}), 200, JSON),
            Response(json.dumps({"data": None, "errors": [{"message": "Too long"}]}), 200, JSON),
            Response("", 503),
            Response("", 401),
            Response(json.dumps({"error": None, "result": 7}), 200, JSON),
        ]
    )
    site.route(lambda _: next(answers), path="/save")
    agent.call("browser_navigate", url=site.page(SAVE))
    agent.call("browser_type", label="Name", text="Ada")
    for said, in_doubt in (("is taken", 0), ("No access", 0), ("Too long", 0), ("503", 1)):
        with pytest.raises(Rejected, match=said) as rejected:
            agent.call("browser_click", label="Save")
        assert rejected.value.details["in_doubt"] == bool(in_doubt)
    with pytest.raises(NeedsUser, match="sign-in"):
        agent.call("browser_click", label="Save")
    # Neither the counter's 404 nor the alert that was there before is held against it.
    reply = agent.call("browser_click", label="Save")
    assert "/save was accepted (HTTP 200)" in reply.text


def test_a_commit_is_judged_by_what_the_page_says_back(site, agent):
    page = """<div id=out></div><script>say = html => out.innerHTML = html</script>
    <button onclick="say('<p role=status>Could not add it: the list is full</p>')">Save one</button>
    <button onclick="say('<p class=toast-error>Nie można zapisać</p>')">Save two</button>
    <form method=post><label>Town <input required></label><button>Save three</button></form>
    <button onclick="say('<p role=alert>Saved “Upload failed”</p>')">Save four</button>
    <button onclick="say('<div role=alertdialog><p class=alert>It cannot be undone')"
      >Delete five</button>
    <button onclick="say('<p class=&quot;error is-success&quot;>Zapisano')">Save six</button>"""
    agent.call("browser_navigate", url=site.page(page))
    for label, said in (("one", "list is full"), ("two", "Nie można"), ("three", "Town")):
        with pytest.raises(Rejected, match=said):
            agent.call("browser_click", label=f"Save {label}")
    assert "Upload failed" in agent.call("browser_click", label="Save four").text
    assert "cannot be undone" in agent.call("browser_click", label="Delete five").text
    assert "Zapisano" in agent.call("browser_click", label="Save six").text


def test_a_form_that_comes_back_or_meets_a_sign_in_was_not_taken(site, agent):
    form = "<form method=post action=%s><label>Name <input name=n %s></label><button>Save</button>"
    site.page(form % ("/back", "aria-invalid=true"), path="/back")
    site.page("<form><input aria-label=User><input type=password aria-label=Word>", path="/door")
    agent.call("browser_navigate", url=site.page(form % ("/back", "")))
    with pytest.raises(Rejected, match="Name") as rejected:
        agent.call("browser_click", label="Save")
    assert not rejected.value.details["in_doubt"]
    agent.call("browser_navigate", url=site.page(form % ("/door", "")))
    with pytest.raises(NeedsUser):
        agent.call("browser_click", label="Save")


def test_an_action_waits_for_its_own_write_and_a_passing_notice_is_told(site, agent):
    released = threading.Event()
    site.route(lambda _: (released.wait(2.5), Response("", 409))[1], path="/save")
    site.route(lambda _: (released.wait(30), Response())[1], path="/go")
    toast = """<p role=status id=toast></p><script>fetch('/go').then(() => {
      toast.textContent = 'Quota reached'
      setTimeout(() => { toast.textContent = ''; hit('gone') }, 600) })</script>"""
    agent.call("browser_navigate", url=site.page(SAVE + toast))
    with pytest.raises(Rejected, match="409"):
        agent.call("browser_click", label="Save")
    released.set()
    site.wait_hits()
    assert "Quota reached" in agent.call("browser_get_state").text


def test_wiped_text_is_typed_again_once_and_cleared_text_is_not(site, agent):
    page = """<div id=box></div><label><input type=checkbox onclick="draw()"> Reload</label>
    <button onclick="hit(who.value); who.value = ''">Add</button>
    <label><input type=checkbox onclick="draw(); box.onkeyup = () => setTimeout(draw)">
      Stubborn</label>
    <script>draw = () => box.innerHTML = '<label>Name <input id=who></label>'; draw()</script>"""
    agent.call("browser_navigate", url=site.page(page))
    agent.call("browser_type", label="Name", text="Ada")
    agent.call("browser_click", label="Reload")
    agent.call("browser_click", label="Add")
    agent.call("browser_click", label="Add")
    agent.call("browser_type", label="Name", text="Bo")
    agent.call("browser_click", label="Stubborn")
    with pytest.raises(ValueMismatch):
        agent.call("browser_click", label="Add")
    assert site.hits == ["Ada", ""]


def test_a_page_is_not_used_while_the_last_input_still_changes_it(site, agent):
    page = """<input type=search aria-label=Find id=q><table id=rows></table>
    <button onclick="let n = 0; const t = setInterval(() => {
      log.insertAdjacentHTML('beforeend', `<p>Line ${++n}`); if (n == 15) clearInterval(t) }, 90)"
      >Stream</button><div id=log></div><script>let timer
    const show = (...names) => rows.innerHTML = '<tr><th>Name<th>' + names.map(name =>
      `<tr><td>${name}<td><button onclick="hit('${name}')">Open</button>`).join('')
    show('Ash', 'Birch', 'Larch')
    q.oninput = () => { clearTimeout(timer); timer = setTimeout(show, 450, 'Larch', 'Lark') }
    </script>"""
    agent.call("browser_navigate", url=site.page(page))
    agent.call("browser_type", label="Find", text="lar")
    agent.call("browser_click", label="Open", nth=1)
    assert site.hits == ["Larch"]
    agent.call("browser_click", label="Stream")
    assert agent.call("browser_search_page", pattern="Line 15").data["total"] == 1


def test_a_new_order_is_a_change_and_an_idle_drag_or_a_held_page_is_none(site, agent):
    page = """<div id=box><p>One</p><p>Two</p></div><p>Shelf</p>
    <button onclick="box.append(box.firstChild); onbeforeunload = e => e.preventDefault()"
      >Turn</button>"""
    agent.call("browser_navigate", url=site.page(page))
    changes = agent.call("browser_click", label="Turn").text
    assert 0 < changes.index("Two") < changes.index("One")
    with pytest.raises(ValueMismatch, match="did not take"):
        agent.call("browser_drag_to", source_label="One", target_label="Shelf")
    assert "has not been left" in agent.call("browser_navigate", url=site.page("<p>Next")).text
    agent.call("browser_handle_dialog", accept=True)


def test_typing_waits_for_a_page_that_gives_the_focus_late(site, agent):
    page = """<textarea id=letter oninput=hit(value)></textarea>
    <button onclick="setTimeout(() => letter.focus(), 1200)">Reply</button>"""
    agent.call("browser_navigate", url=site.page(page))
    agent.call("browser_click", label="Reply")
    agent.call("browser_type", text="y")
    assert site.wait_hits(1) == ["y"]
