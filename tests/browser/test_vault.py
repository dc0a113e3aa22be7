"""Sign-ins move between real profiles, under a key in a real gnome-keyring."""

import json

import pytest

import otus
from otus.errors import InvalidInput, NeedsApproval, NotGranted, ValueMismatch
from tests.rig.installed import ALL_POWERS, Installed
from tests.rig.site import Response

SESSION = "Jq4vN8rT2xW6bZ0cM5kP9d"
STORED = "Hs7gF3lD1yR5uA9eC2oX6i"
SCRIPT = "<script>hit([localStorage.token ?? null, sessionStorage.step ?? null])</script>"


def portal(site):
    """A sign-in page, and an account page that says who the server takes the visitor for."""
    cookies = [
        f"sid={SESSION}; HttpOnly; Path=/account; SameSite=Strict; Max-Age=3600",
        "lang=en; Domain=app.test",
    ]
    store = f"<script>localStorage.token = '{STORED}'; sessionStorage.step = '2'</script>Welcome"
    sign_in = site.page(store, headers={"Set-Cookie": cookies})

    def account(request):
        who = "Ada" if SESSION in request.headers.get("Cookie", "") else "nobody"
        return Response(site.html(f"<h1>Signed in as {who}</h1>{SCRIPT}"))

    return sign_in, site.route(account, path="/account/home")


def test_a_sign_in_captured_in_one_profile_signs_in_an_empty_one(keychain, site, tmp_path_factory):
    sign_in, account = portal(site)
    origin = site.origin()
    site.page(SCRIPT, path="/")
    with Installed(tmp_path_factory.mktemp("vault"), env=keychain) as box:
        box.start_browser()
        box.allow(origin)
        with otus.Otus(home=box.home) as agent:
            agent.call("browser_navigate", url=sign_in)
            cookies = agent.call("browser_get_cookies").data["cookies"]
            captured = box.json("vault", "capture", origin)
            assert "Welcome" in agent.call("browser_get_state").text
        assert set(captured) == {"origin", "status", "captured_at", "expires_at"}
        assert box.json("vault", "list") == {"sign_ins": [captured]}
        box.kill_browser()
        box.must("stop")

        box.start_browser(profile=box.folder / "empty")
        with otus.Otus(home=box.home) as agent:
            agent.call("browser_navigate", url=account)
            assert "as nobody" in agent.call("browser_get_state").text
            box.must("vault", "restore", origin)
            assert site.wait_hits(2) == [[None, None], [STORED, "2"]]
            agent.call("browser_refresh")
            assert "as Ada" in agent.call("browser_get_state").text
            restored = agent.call("browser_get_cookies").data["cookies"]
        assert sorted(map(json.dumps, restored)) == sorted(map(json.dumps, cookies))
        assert box.stores(SESSION) == box.stores(STORED) == []
        box.must("vault", "forget", origin)
        assert box.json("vault", "restore", origin)["error"]["code"] == "not_found"


def test_without_a_keychain_state_needs_the_owners_passphrase(fresh, site, tmp_path):
    sign_in, account = portal(site)
    fresh.allow(site.origin(), *ALL_POWERS)
    path = tmp_path / "state.json"
    with otus.Otus(home=fresh.home, approval_timeout=0) as agent:
        agent.call("browser_navigate", url=sign_in)
        assert "otus vault unlock" in fresh.cli("vault", "capture", site.origin()).stderr
        assert fresh.cli("vault", "unlock", stdin="a long passphrase\n").returncode == 0
        agent.call("browser_save_state", path=str(path))
        assert SESSION not in path.read_text()
        with pytest.raises(NeedsApproval):
            agent.call("browser_save_state", path=str(fresh.home / "settings.json"))
        assert sorted(agent.call("browser_clear_cookies").data["cleared"]) == ["lang", "sid"]
        agent.call("browser_close_all")
        assert "is stored" in fresh.must("vault", "capture", site.origin())  # with no tab on it

        agent.call("browser_load_state", path=str(path))
        agent.call("browser_navigate", url=account)
        assert "as Ada" in agent.call("browser_get_state").text
    assert fresh.stores("a long passphrase") == []


def test_cookies_are_set_only_where_granted_and_never_shown(agent, site):
    agent.call("browser_navigate", url=site.page("<h1>Tenant</h1>", host="tenant"))
    agent.call("browser_set_cookies", cookies=[{"name": "pass", "value": STORED, "httpOnly": True}])
    listed = agent.call("browser_get_cookies")
    assert "pass tenant.test/ session httpOnly" in listed.text
    assert STORED not in listed.text + json.dumps(listed.data)
    agent.call("browser_refresh")
    assert f"pass={STORED}" in site.requests[-1].headers["Cookie"]
    agent.call("browser_clear_cookies", name="pass")
    assert "pass " not in agent.call("browser_get_cookies").text

    cookie = {"name": "a", "value": "b"}
    for more, error in (
        ({"url": site.origin("other")}, NotGranted),
        ({"domain": ".other.test"}, NotGranted),
        ({"url": site.origin("guarded")}, NeedsApproval),
        ({"sameSite": "None"}, (ValueMismatch, InvalidInput)),
    ):
        with pytest.raises(error):
            agent.call("browser_set_cookies", cookies=[cookie | more])
