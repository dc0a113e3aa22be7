"""What a person's own browser does and a fresh one does not: it freezes, saves groups, is Edge."""

import json
from pathlib import Path
from urllib.parse import quote

import pytest

from otus.errors import NeedsApproval, NotGranted, Unsupported
from otus.tools.office_viewer import VIEWER
from tests.browser import saboteur
from tests.browser.faults import client_of, share
from tests.rig.installed import Installed
from tests.rig.site import Response
from tests.rig.waiting import wait_until

pytestmark = pytest.mark.thorough

FREEZE = """import("./discards.js").then(async (page) => {
  const browser = page.getOrCreateDetailsProvider();
  const {infos} = await browser.getTabDiscardsInfo();
  await browser.freezeById(infos.find((tab) => tab.tabUrl === %s).id);
})"""
SHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@pytest.fixture(scope="module")
def otus(tmp_path_factory, shared_site):
    with Installed(tmp_path_factory.mktemp("everyday")) as otus:
        (otus.profile / "Local State").write_text('{"internal_only_uis_enabled": true}')
        otus.start_browser("--host-resolver-rules=MAP * 127.0.0.1")  # the viewer's name too
        otus.allow(shared_site.origin())
        for host in ("127.0.0.1", "inner"):
            otus.allow(shared_site.origin(host), "--with", "files")
        yield otus


def in_worker(otus, code):
    return saboteur.evaluate(otus.browser, saboteur.WORKER, code)


def test_a_frozen_tab_wakes_with_what_was_typed_and_stays_behind(otus, site):
    frame = site.page("<button onclick='setTimeout(() => hit(1))'>Go</button>", host="inner")
    url = site.page(
        f"<input id=a><iframe src={frame} onload=\"a.value = 'kept'; hit(0)\"></iframe>"
    )
    tab = saboteur.open_tab(otus.browser, url)
    site.wait_hits(1)
    saboteur.open_tab(otus.browser, "chrome://discards/")
    wait_until(lambda: saboteur.evaluate(otus.browser, "discards/", "document.title"))
    saboteur.evaluate(otus.browser, "discards/", FREEZE % json.dumps(url))
    wait_until(lambda: in_worker(otus, f"chrome.tabs.get({tab})")["frozen"], "the tab to freeze")

    with client_of(otus) as caller:
        share(otus, caller, tab)
        caller.call("browser_click", label="Go")
        assert site.wait_hits(2) == [0, 1]  # a timer, which a frozen page never runs
        assert "kept" in caller.call("browser_get_state").text
    assert not in_worker(otus, f"chrome.tabs.get({tab})")["active"]


def test_groups_that_an_earlier_browser_left_are_undone_and_the_persons_are_not(otus, site):
    for title in ("Otus: agent", "Otus ideas"):
        tab = saboteur.open_tab(otus.browser, "about:blank")
        looks = json.dumps({"title": title, "color": "orange"})
        grouping = f"chrome.tabs.group({{tabIds: {tab}}})"
        in_worker(otus, f"{grouping}.then((id) => chrome.tabGroups.update(id, {looks}))")
    saboteur.relay_of(otus.browser).kill()  # the worker then tidies up, as it does at its start
    wait_until(lambda: saboteur.tab_groups(otus.browser) == ["Otus ideas"], "the group to go")
    otus.wait_connected()


def as_edge_serves(site, path, kind=SHEET, host="127.0.0.1"):
    """A file whose link the browser follows to the viewer, while a plain fetch gets the file."""

    def answer(request):
        if request.headers["User-Agent"].startswith("Otus/"):
            return Response(b"cells", headers={"Content-Type": kind})
        viewer = f"{VIEWER}/op/view.aspx?src={quote(url, safe='')}&wdOrigin=BROWSELINK"
        return Response(status=302, headers={"Location": viewer})

    url = site.route(answer, host, path)
    return url


def test_a_file_that_edge_would_view_is_downloaded(otus, site):
    sheet, export = as_edge_serves(site, "/Q1%20plan.xlsx"), as_edge_serves(site, "/export")
    sign_in = as_edge_serves(site, "/private.xlsx", "text/html")
    elsewhere = f"{VIEWER}/op/view.aspx?src={site.origin('localhost')}/a.xlsx&wdOrigin=BROWSELINK"
    links = f"""<a href={sheet}>Plan</a> <a href={export} target=_blank>Export</a>
        <a href={sign_in}>Private</a> <a href="{elsewhere}">Forged</a>"""
    with client_of(otus) as caller:
        caller.call("browser_navigate", url=site.page(links, host="inner"))
        replies = [caller.call("browser_click", label=label) for label in ("Plan", "Export")]
        replies.append(caller.call("browser_navigate", url=sheet))
        files = [Path(path) for reply in replies for path in reply.data["downloads"]]
        assert [file.name for file in files] == ["Q1 plan.xlsx", "export.xlsx", "Q1 plan (1).xlsx"]
        assert {file.read_bytes() for file in files} == {b"cells"}
        with pytest.raises(Unsupported, match="Open Office files in the browser"):
            caller.call("browser_click", label="Private")
        with pytest.raises(NotGranted, match="localhost"):
            caller.call("browser_click", label="Forged")
        assert not [request for request in site.requests if request.host == "localhost"]

        caller.call("browser_navigate", url=site.page(links))  # a grant without `files`
        with pytest.raises(NeedsApproval):
            caller.call("browser_click", label="Plan")
        assert sorted(files[0].parent.iterdir()) == sorted(files)
