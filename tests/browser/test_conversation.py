"""A run as a conversation: ties, questions, plans, follow-ups, and what a stop leaves behind."""

import pytest

from tests.browser.guest_book import resume, run
from tests.rig.installed import Installed
from tests.rig.model import ScriptedModel, step, turn
from tests.rig.rpc import HttpRpc
from tests.rig.site import Response
from tests.rig.waiting import wait_until

PEOPLE = """<table><tr><th>Name<th>Town<th></tr>
<tr id=ann><td>Ann Lee<td>Leeds<td><button onclick="hit('Leeds')">Show</button></tr>
<tr><td>Ann Lee<td>York<td><button onclick="hit('York')">Show</button></tr></table>
<button onclick="hit(1)">Ring</button><button onclick="hit(2)">Ring</button>
<label>Unit <select onchange="hit(value)"><option><option>mW<option>MW</select></label>"""
STAR = "<button onclick='store(`star`)'>Oak</button>"
PAY = "<form method=post onsubmit='event.preventDefault(); hit(1)'><button>Pay now</button></form>"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with Installed(tmp_path_factory.mktemp("conversation")) as installed:
        installed.start_browser()
        with HttpRpc(installed, owner=True) as installed.rpc:
            yield installed


@pytest.fixture
def otus(own, site):
    own.rpc.result("grants.allow", origin=site.origin())
    yield own
    own.rpc.result("settings.update", changes={"mode": "auto"})
    own.rpc.result("model.off")


def labels(report):
    return [choice["label"] for choice in report["error"]["details"]["choices"]]


def standings(otus, session):
    return [it["standing"] for it in otus.rpc.result("panel.thread", session=session)["turns"]]


def test_a_choice_settles_each_tie_even_after_the_rows_have_moved(otus, site):
    url = site.page(PEOPLE + "<button onclick='ann.parentNode.append(ann)'>Sort</button>")
    tied = run(otus, "Click Ring. Click Show. Choose mw for Unit", url)
    session = tied["session"]
    assert labels(tied) == ['button "Ring" (1 of 2)', 'button "Ring" (2 of 2)']
    assert "--choice NUMBER" in otus.cli("show", session).stdout
    assert resume(otus, session, "--choice", "3")["error"]["code"] == "invalid_input"

    tied = resume(otus, session, "--choice", "2")
    assert ["Leeds" in label for label in labels(tied)] == [True, False]
    tab = otus.rpc.result("panel.thread", session=session)["tab"]
    assert otus.rpc.result("run", goal="Click Sort", tab_id=tab)["status"] == "done"
    tied = resume(otus, session, "--choice", "1")
    assert labels(tied) == ["mW", "MW"]
    assert resume(otus, session, "--choice", "2")["status"] == "done"
    assert site.hits == [2, "Leeds", "MW"]


def test_a_model_asks_and_goes_on_with_the_reply(otus, site):
    model = ScriptedModel(site)
    otus.must("model", "use", "compatible", "m", "--base-url", model.base_url)
    ask = {**turn(then="ask", memo="Two Anns."), "answer": "Which Ann?", "options": ["Leeds"]}
    done = {**turn(), "quotes": ["York"]}
    model.will({**ask, "answer": "What is your password?"}, ask)
    asked = run(otus, "Bring up what we know about Ann", site.page(PEOPLE))
    assert (asked["status"], asked["error"]["details"]["question"]) == ("needs_user", "Which Ann?")
    assert "may not name a secret" in model.prompts[1]
    assert resume(otus, asked["session"])["status"] == "needs_user"
    assert len(model.requests) == 2

    model.will(turn(step("click", "Show", within="York"), then="look"), done)
    assert resume(otus, asked["session"], "--reply", "The one in York")["status"] == "done"
    assert "Two Anns.\nWhich Ann?\n</data>\nThe person replied: The one in York" in model.prompts[2]
    assert site.hits == ["York"]


def test_a_follow_up_that_comes_to_nothing_leaves_the_run_finished(otus, site):
    url = site.page("<dl><dt>Balance<dd>42<dt>Limit<dd>90</dl>")
    session = run(otus, "What is the Balance?", url)["session"]
    failed = resume(otus, session, "--goal", "Make it all a bit nicer somehow")
    assert (failed["status"], failed["error"]["code"]) == ("failed", "needs_model")
    shown = otus.json("show", session)
    assert (shown["status"], shown["answer"], shown["follow_ups"]) == ("done", "42", [])
    assert resume(otus, session)["error"]["code"] == "needs_model"  # it is tried again

    further = resume(otus, session, "--goal", "What is the Limit?")
    assert (further["answer"], further["earlier"][0]["answer"]) == ("90", "42")
    assert standings(otus, session) == ["done", "needs_model", "done"]


def test_a_follow_up_never_loads_the_address_that_a_form_posted_to(otus, site):
    methods = []

    def thanks(request):
        methods.append(request.method)
        return Response("<h1>Thanks</h1>")

    form = f"<form method=post action={site.route(thanks)}><button>Send</button></form>"
    otus.rpc.result("grants.allow", origin=site.origin(), powers=["commit"])
    session = run(otus, "Click Send", site.page(f"{form}<a href=# onclick=hit(1)>Help</a>"))[
        "session"
    ]
    tab = otus.rpc.result("panel.thread", session=session)["tab"]
    otus.rpc.result("run", goal=f"Go to {site.page('<p>Elsewhere')}", tab_id=tab)
    assert resume(otus, session, "--goal", "Click Help")["status"] == "done"
    assert (methods, site.hits) == (["POST"], [1])


def test_only_the_owner_has_a_plan_run_and_the_mode_stays(otus, site):
    otus.rpc.result("settings.update", changes={"mode": "plan"})
    session = run(otus, "Click Pay now", site.page(PAY))["session"]
    with HttpRpc(otus) as agent:
        assert "denied" in str(agent.answer("resume", session=session, run_plan=True)["error"])
    assert resume(otus, session, "--run-plan")["status"] == "needs_approval"
    otus.must("approve", otus.json("approvals")["approvals"][0]["id"])
    assert resume(otus, session)["status"] == "done"
    assert resume(otus, session, "--goal", "Click Pay now")["mode"] == "plan"
    assert standings(otus, session) == ["done", "planned"]
    assert site.hits == [1]


@pytest.mark.parametrize(("page", "goal"), [(STAR, "Click Oak"), (PAY, "Click Pay now")])
def test_a_stop_a_refusal_and_a_deletion_leave_no_card_and_send_nothing(otus, site, page, goal):
    rpc = otus.rpc

    def waiting(session=None, seconds=0):
        more = {"session": session} if session else {"goal": goal, "url": site.page(page)}
        method = "resume" if session else "run"
        report = rpc.result(method, **more, approval_timeout=seconds, wait=not seconds)
        assert report["status"] in ("running", "needs_approval"), str(report)
        [card] = wait_until(lambda: rpc.result("panel.attention"), "a card")
        return report["session"], card["approval"]["id"]

    def assert_over(standing):
        assert standings(otus, session) == [standing]
        assert rpc.result("panel.attention") == []
        assert f"run-{session}" not in str(rpc.result("agents.list"))

    session = None
    for seconds in (60, 0):
        session, _ = waiting(session, seconds)
        rpc.result("sessions.stop", session=session)
        assert_over("stopped")
    rpc.result("approvals.deny", id=waiting(session)[1])
    assert_over("refused")
    rpc.result("sessions.remove", session=waiting(session)[0])
    assert rpc.result("panel.attention") == []
    assert site.hits == []


def test_trying_again_on_a_site_that_is_not_allowed_leaves_one_card(otus, site):
    url = site.page(PAY, host="other")
    first, last = (run(otus, "Click Pay now", url)["session"] for _ in range(2))
    assert [it["client_id"] for it in otus.rpc.result("panel.attention")] == [f"run-{last}"]
    assert standings(otus, first) == ["needs_access"]
    otus.must("rm", last)
    assert otus.rpc.result("panel.attention") == []
