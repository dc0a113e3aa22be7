"""A web page in the person's browser cannot drive the daemon or the extension."""

import json

import httpx

from otus.daemon.endpoint import read_endpoint, read_owner_token
from tests.rig.rpc import message

INTRUDER = """<script type=module>
const { url, rebound, link, token, body, extension } = %s;
const outcome = (attempt) => attempt.then((answer) => answer?.type ?? "opened", () => "refused");
const post = (to, options) => outcome(fetch(to + "/rpc", { method: "POST", body, ...options }));
const headers = { Authorization: "Bearer " + token };
const socket = (to) => outcome(new Promise((opened, refused) => {
  const attempt = new WebSocket(to.replace("http", "ws") + "/ws");
  Object.assign(attempt, { onopen: () => opened(), onerror: refused });
}));
hit({
  withToken: await post(url, { headers }),
  blind: await post(url, { headers, mode: "no-cors" }),
  rebound: await post(rebound, { headers }),
  link: await post(link, { mode: "no-cors" }),
  socket: await socket(url),
  runtime: typeof window.chrome?.runtime?.connect,
  manifest: await outcome(fetch(`chrome-extension://${extension}/manifest.json`)),
});
</script>"""


def test_a_page_that_knows_the_ports_and_the_token_gets_nothing_done(installed, site):
    endpoint = read_endpoint(installed.home)
    facts = {
        "url": endpoint.url,
        "rebound": endpoint.url.replace("127.0.0.1", "other.test"),
        "link": f"http://127.0.0.1:{endpoint.link_port}",
        "token": read_owner_token(installed.home),
        "body": json.dumps(message("grants.allow", {"origin": site.origin("other")})),
        "extension": "aoibbokdlcniidelngbpicakmphlilee",
    }
    before = installed.json("grants")
    # Served from 127.0.0.1, so that Chromium's own guard for local addresses is not what stops it.
    url = site.page(INTRUDER % json.dumps(facts), host="127.0.0.1")
    with httpx.Client(base_url=installed.browser.cdp_url, trust_env=False) as person:
        tab = person.put(f"/json/new?{url}").json()["id"]
        (seen,) = site.wait_hits(1, seconds=60)
        person.get(f"/json/close/{tab}")
    assert seen == {
        "withToken": "refused",
        "blind": "opaque",
        "rebound": "refused",
        "link": "refused",
        "socket": "refused",
        "runtime": "undefined",
        "manifest": "refused",
    }
    assert installed.json("grants") == before
