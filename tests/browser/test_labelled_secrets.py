"""What a page labels as a secret is hidden, in a tab and in a static read. Other data is not."""

import uuid

import pytest

from otus.errors import InvalidInput
from tests.browser.guest_book import resume, run

# Each secret holds "zq", so that one search shows whether any got out.
LABELLED = """
<table><tr><th>Name<th>Key<th>API key<th>Password
  <tr><td>prod-2024a<td>PROJ-1234
    <td><code>zq8e7d6c5b4a3928</code> <button>Copy</button><td>zq-Owl-77
  <tr><td>test<td>zq1B2c3D4e5F6g7H8i9J<td>zq0011aa22bb (expires soon)<td>Managed</table>
<dl><dt>Client secret<dd><span>zq5f1d09c2e4</span><dt>Client ID<dd>7a1c9e3b5d2f4a6c8e0b</dl>
<table><tr><th>Wi-Fi password<td>zqsunshine<tr><th>Room<td>B-1204</table>
<p>The user was created. Temporary password: <b>zq0ub4dor&amp;3x</b></p>
<p>The password for ada is zq3cret99. Tell her.</p>
<div><p>Your token has been made. Copy it now.</p></div>
<div><p>zq41d8cd98f00b204e9800998ecf</p></div>
<p>Your new password for <b>Mail</b> is: <input readonly value="zqab EFGH 1234 ijkl"></p>
<pre>HOST=db-7.internal
DB_PASSWORD=zq-hunter2</pre>
<h2>Recovery codes</h2><p>8 codes left</p><ul><li>zq1f3-9ac2e<li>zqkfe-pwodn</ul>
<h2>Mail</h2>
<p>The password has been reset to <b>zq-Elk-55x</b>. zq-Yak-78x is your new password.</p>
<p>Backup codes: zq111-9ac2e, zq222-8bd3f</p>
<p><label>Key <input value="zqn4Rt6Yu8Io0Pa2Sd4F"></label></p>
<p>Invitation link <input readonly value="https://a.example/j/zqo5Gh7Jk9Lz1Xc3Vb5"></p>
<a href="/team-invite/zqs2We4Rt6Yu8Io0Pl9">Team</a>
<a href="/account/reset/MQ/zq7xK2pLw9Zr4Tn8Vb3">Go on</a>
<a href="/r/zq9Lm2Xc7Vb4Nn1Kd8">Accept invitation</a>
"""
ORDINARY = """
<table><tr><th>Total<th>Order number<th>Paid with
  <tr><td>7<td>4532015112830366<td>4242424242424242</table>
<dl><dt>Tracking no.<dd>4556737586899855<dt>Password<dd>required
  <dt>Public key<dd>AAAAC3NzaC1lZDI1NTE5</dl>
<table><tr><td>Forgot password<td>TCK-20931<tr><td>Reset your password<td>10:32</table>
<p><a href="/o/invite/commit/9fceb02d0ae598e95dc970b7">Fix the password reset</a>
  9fceb02d0ae598e95dc970b7</p>
<p>Password reset INC-204881 was closed by admin2024</p>
<p>Order 3f2b8c1e-7a4d-4e9b-b6c2-91d0e5a7f3c8, parcel 1Z999AA10123456784, DE89370400440532013000</p>
<script>Object.assign(localStorage, {last: "3f2b8c1e-7a4d-4e9b-b6c2-91d0e5a7f3c8",
  parcel: "1Z999AA10123456784", payee: "DE89370400440532013000",
  head: "9fceb02d0ae598e95dc970b7"})</script>
"""
SHOWN = """
prod-2024a PROJ-1234 Managed 7a1c9e3b5d2f4a6c8e0b B-1204 db-7.internal left 4532015112830366
4556737586899855 required AAAAC3NzaC1lZDI1NTE5 TCK-20931 10:32 9fceb02d0ae598e95dc970b7
INC-204881 admin2024
3f2b8c1e-7a4d-4e9b-b6c2-91d0e5a7f3c8 1Z999AA10123456784 DE89370400440532013000
"""


def check(text):
    assert [line for line in text.splitlines() if "zq" in line or "4242" * 4 in line] == []
    assert [each for each in SHOWN.split() if each not in text] == []


def test_in_a_tab(agent, site):
    agent.call("browser_navigate", url=site.page(LABELLED + ORDINARY))
    check(agent.call("browser_get_state", mode="full").text)
    check(agent.call("browser_extract_content", query="all text", extract_links=True).text)
    check(agent.call("browser_get_html").text)
    with pytest.raises(InvalidInput, match="Click its link"):
        agent.call("browser_navigate", url=site.origin() + "/account/reset/MQ/[redacted]")


def test_in_a_static_read(offline, site):
    offline.allow(site.origin("127.0.0.1"), "--read-only")
    url = site.page(LABELLED + ORDINARY, host="127.0.0.1")
    check(offline.must("call", "web_fetch", "--url", url))


def test_a_secret_that_comes_after_its_label_reaches_no_reply_and_no_file(agent, site, installed):
    page = """<div role=grid><div role=row><b role=columnheader>Name</b>
      <b role=columnheader>Token</b>
      </div></div><h2>Signing key</h2><div id=host></div><button>Make</button><script>
      document.querySelector("button").onclick = () => {
        host.attachShadow({mode: "open"}).innerHTML = "<code>xv7Hq2" + "Lm9Pw4</code>";
        document.querySelector("[role=grid]").insertAdjacentHTML("beforeend",
          "<div role=row><i role=cell>deploy </i><i role=cell>xv3c9a" + "1f7e55</i></div>");
      }</script>"""
    agent.call("browser_navigate", url=site.page(page))
    replies = agent.call("browser_run_goal", goal="Click Make").text
    replies += agent.call("browser_get_state").text
    assert "deploy" in replies
    for secret in ("xv7Hq2Lm9Pw4", "xv3c9a1f7e55"):
        assert secret not in replies
        assert installed.stores(secret) == []


def test_a_hidden_part_of_an_address_becomes_a_recipes_parameter(installed, site, agent):
    first, second, name = "kw4Rt6Yu8Io0Pa2Sd4F", "kw9Gh7Jk5Lz1Xc3Vb8N", f"r-{uuid.uuid4().hex[:8]}"
    page = "<button onclick='hit(location.pathname + location.search)'>Show</button>"
    start = site.page(page, path="/start")
    invitation, _ = (site.page(page, path=f"/invite/{each}") for each in (first, second))
    report = run(installed, f"Click Show, go to {invitation} and click Show", f"{start}?otp=8ab3cd")
    saved = installed.json("recipe", "save", name, "--from", report["session"])
    assert saved["params"] == {"otp": {"type": "secret"}, "token": {"type": "secret"}}
    assert installed.json("recipe", "run", name)["error"]["code"] == "invalid_input"
    agent.call("browser_run_recipe", name=name, params={"otp": "9ef4gh", "token": second})
    assert site.hits == [
        "/start?otp=8ab3cd",
        f"/invite/{first}",
        "/start?otp=9ef4gh",
        f"/invite/{second}",
    ]
    assert installed.stores(first) == installed.stores(second) == []


def test_a_resumed_run_goes_back_to_the_whole_address_or_nowhere(fresh, site):
    fresh.allow(site.origin("app"))
    form = "<form method=post><button>Submit payment</button></form>"
    halted = run(fresh, "Click Submit payment", site.page(form, path="/invoice") + "?token=kw5Tz8")
    fresh.kill_browser()
    fresh.start_browser()
    error = resume(fresh, halted["session"])["error"]
    assert error["code"] == "needs_approval", error
    fresh.kill_browser()
    fresh.must("stop")
    fresh.start_browser()
    assert (
        "no longer has all of that address" in resume(fresh, halted["session"])["error"]["message"]
    )
    assert [request.query for request in site.requests] == ["token=kw5Tz8"] * 2
    assert fresh.stores("kw5Tz8") == []
