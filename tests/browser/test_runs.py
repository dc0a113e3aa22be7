"""A goal from start to end: its output, its session, its limits and its tab."""

import json
import os
import signal
import sys
import threading

import httpx
import pytest

from otus.errors import Busy, Denied, NeedsApproval
from otus.runs.left_tabs import KEPT_FINISHED
from tests.browser.guest_book import GOAL, GuestBook, resume, run
from tests.rig.site import Response
from tests.rig.waiting import wait_until

PAY = """<form onsubmit="event.preventDefault(); hit(amount.value)" method=post>
<label>Amount <input id=amount></label><button>Submit payment</button></form>"""
PAY_GOAL = "Enter 40 in Amount and click Submit payment"


def test_a_goal_is_shown_step_by_step_and_saved(installed, site):
    book = GuestBook(site)
    done = installed.cli("run", GOAL, "--url", book.url)
    assert done.returncode == 0, done.stderr
    assert book.bookings == [["Ada", "Garden", True]]
    assert done.stdout.count(" ms ") == 5
    assert "no model" in done.stdout

    shown = installed.json("show", "last")
    stored = json.loads((installed.home / "sessions" / f"{shown['session']}.json").read_text())
    assert (stored["status"], stored["goal"], stored["last_url"]) == ("done", GOAL, book.url)
    assert [action["commit"] for action in stored["actions"]] == [False] * 4 + [True]
    assert '"ref"' not in json.dumps(stored)
    assert resume(installed, shown["session"]) == shown
    assert len(book.bookings) == 1


def test_sessions_are_listed_past_a_damaged_one_and_removed(installed, agent):
    session = installed.json("run", "Go to app.test", "--mode", "plan")["session"]
    broken = installed.home / "sessions" / "broken.json"
    broken.write_text("{")
    listing = installed.cli("sessions")
    assert session in listing.stdout
    assert str(broken) in listing.stderr
    assert session in agent.call("browser_list_runs").text
    assert broken.read_text() == "{"
    installed.must("rm", session[:8], "broken")
    assert installed.json("show", session)["error"]["code"] == "not_found"
    assert not broken.exists()


def test_plan_mode_changes_nothing(installed, site):
    report = run(installed, GOAL, GuestBook(site).url, "--mode", "plan")
    assert [step["state"] for step in report["steps"]] == ["pending"] * 5
    assert resume(installed, report["session"])["mode"] == "plan"
    assert site.requests == []


@pytest.mark.parametrize(
    ("goal", "url", "code", "says"),
    [
        (" ", "app", "invalid_input", "empty"),
        ("Click Open", "ftp://app.test/", "invalid_input|denied", "http"),
        ("Click Open", "other", "not_granted", "otus allow"),
        ("Click Open", None, "invalid_input", "URL"),
    ],
)
def test_bad_input_gets_one_sentence(installed, site, goal, url, code, says):
    url = site.page("<button>Open</button>", host=url) if url in ("app", "other") else url
    done = installed.cli("run", goal, *(["--url", url] if url else []))
    assert done.returncode != 0
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1
    assert done.stderr.split(":")[0] in code.split("|")
    assert says in done.stderr


def test_a_follow_up_goes_on_from_a_stop_before(installed, site):
    book = GuestBook(site)
    stopped = run(installed, f"{GOAL}. Stop before Submit.", book.url)
    assert (stopped["status"], stopped["steps"][-1]["state"]) == ("done", "skipped")
    assert book.bookings == []
    assert resume(installed, stopped["session"], "--goal", "Click Submit")["status"] == "done"
    assert book.bookings == [["Ada", "Garden", True]]


def test_a_timed_out_approval_serves_the_resumed_run(installed, site, agent):
    with pytest.raises(NeedsApproval) as halted:
        agent.call("browser_run_goal", goal=PAY_GOAL, url=site.page(PAY, host="guarded"))
    session = halted.value.details["session"]
    approval = installed.json("show", session)["approval"]
    assert (approval["values"], site.hits) == ({"Amount": "40"}, [])
    installed.must("approve", approval["id"])
    assert agent.call("browser_resume", session_id=session).data["status"] == "done"
    assert site.hits == ["40"]


def test_a_reloaded_tab_is_filled_again(installed, site):
    reloads = (
        PAY
        + """<script>amount.oninput = async () => {
      if (sessionStorage.once) return
      sessionStorage.once = 1; await fetch("/hold"); location.reload() }
    if (sessionStorage.once) hit("reloaded")</script>"""
    )
    halted = threading.Event()
    site.route(lambda _: halted.wait(30) and Response(), host="guarded", path="/hold")
    report = run(installed, PAY_GOAL, site.page(reloads, host="guarded"))
    halted.set()
    site.wait_hits(1)
    assert resume(installed, report["session"])["approval"]["values"] == {"Amount": "40"}


def test_an_agent_cannot_loosen_a_sessions_mode_or_decide_a_doubt(installed, site, agent):
    report = run(installed, PAY_GOAL, site.page(PAY), "--mode", "manual")
    assert agent.resume(report["session"]).status == "needs_approval"
    with pytest.raises(Denied):
        agent.request("resume", session=report["session"], assume="not_sent")
    assert site.hits == []
    assert resume(installed, report["session"], "--mode", "auto")["status"] == "done"
    assert site.hits == ["40"]


def test_a_goal_without_a_url_borrows_the_agents_tab(agent, site):
    agent.call("browser_navigate", url=site.page(PAY))
    agent.call("browser_run_goal", goal="Enter 40 in Amount")
    agent.call("browser_click", label="Submit payment")
    assert site.hits == ["40"]


def waiting_run(installed, site):
    command = installed.spawn("run", PAY_GOAL, "--url", site.page(PAY, host="guarded"), "--json")
    assert any("Waiting for approval" in line for line in command.stderr)
    return command, installed.json("show", "last")


@pytest.mark.extension_only
def test_a_run_outlives_its_caller_and_has_one_runner(installed, site, agent):
    command, report = waiting_run(installed, site)
    command.kill()
    command.wait()
    with pytest.raises(Busy, match="held by"):
        agent.resume(report["session"])
    installed.must("approve", report["approval"]["id"])
    wait_until(lambda: installed.json("show", report["session"])["status"] == "done", "the run")
    assert site.hits == ["40"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_pauses(installed, site):
    command, _ = waiting_run(installed, site)
    command.send_signal(signal.SIGINT)
    report = json.loads(command.communicate()[0])
    assert (report["status"], [step["state"] for step in report["steps"]]) == (
        "paused",
        ["done", "waiting"],
    )
    assert site.hits == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "hits"), [(b"y\n", ["40"]), (b"n\n", [])])
def test_the_owner_answers_at_the_terminal(installed, site, answer, hits):
    person, terminal = os.openpty()
    url = site.page(PAY, host="guarded")
    command = installed.spawn("run", PAY_GOAL, "--url", url, stdin=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"[y/n" not in shown:
        shown += os.read(person, 4096)
    assert b"Submit payment" in shown
    os.write(person, answer)
    command.communicate()
    os.close(person)
    assert (command.returncode == 0, site.hits) == (bool(hits), hits)


@pytest.mark.parametrize("label", ["Password", "Magic word"])
def test_a_secret_reaches_the_page_and_no_file(installed, site, label):
    secret = f"tulip-{len(label)}-orchard"
    page = f"""<label>{label} <input id=word type=password></label>
      <button onclick="hit(word.value)">Show</button>"""
    report = run(installed, f'Type "{secret}" into {label} and click Show', site.page(page))
    assert site.hits == [secret]
    assert "{{secret1}}" in report["goal"]
    assert secret not in json.dumps(report)
    assert installed.stores(secret) == []


@pytest.mark.thorough
def test_many_runs_leave_few_tabs(installed, site, agent):
    def open_tabs():
        listing = httpx.get(f"http://127.0.0.1:{installed.browser.port}/json/list", trust_env=False)
        return [tab for tab in listing.json() if tab["url"] == url]

    url = site.page("<button onclick=hit(1)>Open</button>")
    for _ in range(KEPT_FINISHED + 2):
        assert agent.run("Click Open", url).status == "done"
    wait_until(lambda: len(open_tabs()) == KEPT_FINISHED, "old tabs to close")
