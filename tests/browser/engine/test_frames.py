"""However a document was delivered, it works; and what nobody granted stays out of reach."""

import pytest

from tests.rig.site import Response

FORM = "<input id=f aria-label=Code><button onclick='hit(f.value)'>Apply</button>"


def frame(url, style=""):
    return f"<iframe src='{url}' style='{style}'></iframe>"


@pytest.mark.parametrize(
    "hosts",
    [["app"], ["tenant"], ["tenant", "tenant"], ["app", "tenant", "app"], ["tenant", "inner"]],
    ids="-".join,
)
def test_nested_scaled_and_scrolled_frames(page, site, hosts):
    html = FORM
    for host in reversed(hosts):
        inner = site.page(f"<div style='height:700px'></div>{html}", host=host)
        html = frame(inner, "margin-left:30px;padding:9px;border:7px solid;scale:0.8;width:80%")
    page.open(f"<input id=own><div style='height:1500px'></div>{html}<script>own.focus()</script>")
    page.type(label="Code", text="K7")
    page.press_key(key="9")
    page.click(label="Apply")
    assert (site.hits, page.value("own.value")) == (["K79"], "")


@pytest.mark.parametrize(
    "script",
    [
        "e.contentDocument.write(markup); e.contentDocument.close()",
        "e.contentDocument.body.innerHTML = markup",
        "e.srcdoc = markup",
        "e.src = URL.createObjectURL(new Blob([markup], {type: 'text/html'}))",
    ],
)
def test_a_late_frame_without_an_origin_of_its_own(page, site, script):
    page.open(
        "<body><script>const markup = '<button onclick=parent.hit(1)>Apply</button>';"
        "setTimeout(() => { const e = document.body.appendChild(document.createElement('iframe'));"
        f"{script} }}, 300)</script>"
    )
    page.click(label="Apply")
    assert site.hits == [1]


def test_a_click_that_removes_its_own_frame(page, site):
    child = site.page("<button onclick='parent.postMessage(1, `*`)'>Done</button>", host="tenant")
    page.open(
        f"{frame(child)}<script>onmessage = () => document.body.innerHTML = 'Thanks'</script>"
    )
    page.click(label="Done")
    page.wait_for_element(text="Thanks")


def test_a_hidden_frame_is_neither_read_nor_a_rival(page, site):
    hidden, shown = (
        site.page(f"<button onclick='hit({n})'>Pick</button>N{n}", host="tenant") for n in (1, 2)
    )
    page.open(frame(hidden, "display:none") + frame(shown))
    assert "N1" not in page.get_state()
    page.click(label="Pick")
    assert site.hits == [2]


def test_the_working_document_comes_first_once_it_has_rendered(page, site):
    notice = site.page("We use cookies. <button>Accept</button>", host="inner")
    app = site.page(
        f"<main id=m></main><script>setTimeout(() => m.innerHTML = `{FORM}`, 700)</script>",
        host="tenant",
    )
    page.open(
        "<nav><a href=#>Portal home</a>"
        f"</nav>{frame(notice)}{frame(app, 'width:700px;height:400px')}"
    )
    state = page.get_state()
    assert state.index("Apply") < min(state.index("Portal home"), state.index("cookies"))


def test_an_ungranted_frame_by_every_route(page, site):
    child = site.page(
        f"Balance {FORM}<script>f.focus(); console.log('Balance')</script>", host="other"
    )
    page.open(f"<body style='margin:0'>{frame(child)}<h1>Portal</h1>")
    replies = [page.get_state(), page.search_page(pattern="Bal"), page.get_console_logs()]
    assert site.origin("other") in replies[0]
    assert not any("Balance" in reply for reply in replies)
    assert "other.test" in page.fails("not_found", "click", label="Apply", wait_seconds=0)
    page.fails("not_granted", "click", coordinate_x=100, coordinate_y=20)


@pytest.mark.parametrize(
    "html",
    [
        "<a href='URL'>Leave</a>",
        "<a href='URL' target=_blank rel=noopener>Leave</a>",
        "<button onclick='window.open(`URL`)'>Leave</button>",
        "<button onclick='location = `URL`'>Leave</button>",
        "<form action='URL' method=post><button>Leave</button></form>",
        "<iframe name=side></iframe><a href='URL' target=side>Leave</a>",
    ],
)
@pytest.mark.parametrize("redirected", [False, True])
def test_no_request_leaves_for_an_ungranted_origin(page, site, html, redirected):
    away = site.page("Away", host="other")
    url = site.route(lambda _: Response("", 302, {"Location": away})) if redirected else away
    page.open(html.replace("URL", url))
    assert "other.test" in page.fails("not_granted", "click", label="Leave")
    assert "other.test" not in [request.host for request in site.requests]
    assert "Leave" in page.get_state()


def test_a_popup_is_followed_and_then_left(page, site):
    popup = site.page(
        "<button onclick='opener.postMessage(1, `*`); window.close()'>Agree</button>", host="tenant"
    )
    page.open(
        f"<button onclick='window.open(`{popup}`)'>Link</button><script>onmessage = () => hit(1)"
        "</script>"
    )
    assert "Agree" in page.click(label="Link")
    page.click(label="Agree")
    assert site.wait_hits() == [1]
    page.wait_for_element(text="Link")


def test_history_and_refs(page, site):
    second = site.page(
        f"Second {frame(site.page(FORM, host='inner'))}",
        host="tenant",
        headers={"Cache-Control": "max-age=9"},
    )
    old = page.ref(
        "Onward",
        page.open(f"<a href='{second}'>Onward</a>", headers={"Cache-Control": "max-age=9"}),
    )
    assert "Second" in page.click(ref=old)
    page.fails("stale_ref", "click", ref=old)
    assert "Onward" in page.go_back()
    assert "Second" in page.go_forward()
    page.click(label="Apply")
    assert site.hits == [""]
    assert "Second" in page.refresh()
    page.fails("not_found", "go_forward")


def test_refresh_never_sends_a_form_again(page, site):
    target = site.page("Received", path="/inbox")
    page.open(f"<form method=post action='{target}'><button>Send</button></form>")
    page.click(label="Send")
    page.refresh()
    assert [request.method for request in site.requests if request.path == "/inbox"] == [
        "POST",
        "GET",
    ]


def test_loads_that_fail(page, site):
    assert "404" in page.open("Nothing here", status=404)
    page.fails(
        "load_failed",
        "navigate",
        url=site.page("", path="/loop", status=302, headers={"Location": "/loop"}),
    )
    assert "Fine" in page.open("Fine")


def test_a_client_acts_only_on_its_own_tabs(page, site, new_agent):
    page.open("First")
    first = page.agent.call("browser_get_state").data["tab_id"]
    page.navigate(url=site.page("Second"), new_tab=True)
    assert "First" in page.switch_tab(tab_id=first)
    with pytest.raises(Exception, match="denied"):
        new_agent().call("browser_close_tab", tab_id=first)
    page.close_tab(tab_id=first)
    assert "Second" in page.get_state()


@pytest.mark.parametrize("is_read_blank", [False, True])
def test_a_frame_that_its_parent_touched_before_it_loaded(page, site, is_read_blank):
    """Chrome gives the loaded document the window of the blank one, and announces no new world."""
    inner = site.page("<button onclick='hit(1)'>Inside</button>")
    page.open(f"""<button onclick="pane.src = '{inner}'">Show</button>
    <iframe id=pane {"" if is_read_blank else f"src={inner}"}></iframe>
    <script>pane.contentWindow.document.title</script>""")
    if is_read_blank:
        page.click(label="Show")
    page.click(label="Inside")
    assert site.wait_hits() == [1]


def test_a_page_of_many_frames_is_glanced_at_by_its_largest_and_read_whole(page, site):
    frames = [f"<iframe height={20 + n} srcdoc='<p>Pane {n}.'></iframe>" for n in range(12)]
    glance = page.open("<h1>Board</h1>" + "".join(frames))
    assert "Pane 11." in glance
    assert "Smaller frames may be left out" in glance
    assert "Pane 0." in page.get_state()
