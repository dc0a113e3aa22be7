"""Real MCP clients from npm do a task with an approval, led by a scripted model on loopback."""

import argparse
import json
import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from tests.clients import wires
from tests.rig.installed import Installed
from tests.rig.reaper import reaping
from tests.rig.site import Response, Site

PROGRAMS = Path(__file__).with_name("node_modules") / ".bin"
PAGE = """<title>Payments</title><label>Payee <input id=payee></label>
<button onclick="store(payee.value).then(() => said.innerHTML = '<li>Receipt 77<li>Paid')"
  >Send payment</button><ul id=said></ul>"""


def claude_code(site, _home):
    env = {
        "ANTHROPIC_BASE_URL": site.origin("127.0.0.1"),
        "ANTHROPIC_API_KEY": "none",  # pragma: allowlist secret
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    }
    command = ["claude", "--print", "Pay Ada", "--allowedTools", "mcp__otus"]
    return command, env, "/v1/messages", wires.anthropic


def codex(site, home):
    (home / ".codex").mkdir()
    (home / ".codex" / "config.toml").write_text(f"""model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
[model_providers.scripted]
name = "scripted"
base_url = "{site.origin("127.0.0.1")}/v1"
""")
    trusted = 'mcp_servers.otus.default_tools_approval_mode="approve"'
    command = ["codex", "exec", "--skip-git-repo-check", "-c", trusted, "Pay Ada"]
    return command, {}, "/v1/responses", wires.openai


def gemini(site, home):
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
    }
    (home / ".gemini").mkdir()
    (home / ".gemini" / "settings.json").write_text(json.dumps(settings))
    env = {
        "GOOGLE_GEMINI_BASE_URL": site.origin("127.0.0.1"),
        "GEMINI_API_KEY": "none",
    }  # pragma: allowlist secret
    command = ["gemini", "--model", "scripted", "--allowed-tools", "mcp_otus_*", "-p", "Pay Ada"]
    return command, env, "/v1beta/models/scripted:streamGenerateContent", wires.gemini


CLIENTS = {"claude-code": claude_code, "codex": codex, "gemini": gemini}


def turns(otus, site):
    """Each `yield` gives back the next request, which must hold the tool's reply."""
    click = ("browser_click", {"label": "Send payment"})
    yield
    assert "Payments" in (yield "browser_navigate", {"url": site.page(PAGE)})
    yield "browser_type", {"label": "Payee", "text": "Ada"}
    assert "needs_approval: " in (yield click)
    assert site.hits == []
    [approval] = otus.json("approvals")["approvals"]
    otus.must("approve", approval["id"])
    assert "Receipt 77" in (yield click)
    assert (yield "browser_extract_content", {"query": "lists"}).count("Receipt 77") > 1
    yield "Ada is paid."


def try_client(name, otus, site, home):
    site.reset()
    home.mkdir()
    command, env, path, wire = CLIENTS[name](site, home)
    script = turns(otus, site)
    next(script)

    def answer(request):
        is_the_task = json.loads(request.body).get("tools")  # and not a title for it, say
        turn = script.send(request.body.decode()) if is_the_task else "OK"
        return Response(wire(turn), headers={"Content-Type": "text/event-stream"})

    site.route(answer, "127.0.0.1", path)
    # None of the person's own keys or settings reaches the client, and it reaches nothing else.
    proxy = {"HTTPS_PROXY": site.origin("127.0.0.1"), "NO_PROXY": "127.0.0.1"}
    env = {"PATH": os.environ["PATH"], "HOME": str(home), **proxy, **env}
    installing = ("mcp", "--install", name, "--approval-timeout", "1")
    otus.spawn(*installing, env=env | {"OTUS_HOME": str(otus.home)}).communicate()
    done = subprocess.run(
        [PROGRAMS / command[0], *command[1:]],
        env=env,
        cwd=home,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "Ada is paid." in done.stdout, done.stdout + done.stderr
    assert site.hits == ["Ada"]
    print(f"{name}: paid once, after its approval.")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.clients", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CLIENTS, default=list(CLIENTS))
    names = parser.parse_args().only
    options = ["--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run(["npm", "install", *options], cwd=Path(__file__).parent, check=True)
    scratch = tempfile.TemporaryDirectory(prefix="otus-clients-", ignore_cleanup_errors=True)
    with (
        scratch as folder,
        reaping(Path(folder)),
        closing(Site()) as site,
        Installed(Path(folder)) as otus,
    ):
        otus.start_browser()
        otus.allow(site.origin())
        for name in names:
            try_client(name, otus, site, Path(folder, name))


main()
