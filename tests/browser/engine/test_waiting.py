"""An action waits for all that it caused, and a miss says what is really there."""

import pytest

from tests.rig.site import Response


def test_an_action_waits_for_its_own_request_among_polls_of_the_same_address(page, site):
    site.route(lambda _: Response(delay=0.5), path="/news")
    page.open("""<button onclick="ask().then(() => out.append('Fresh'))">Refresh</button>
    <p id=out></p><script>let count = 0; const ask = () => fetch('/news?' + count++)
    setInterval(ask, 300)
    setTimeout(() => document.body.append('Learned'), 1300)</script>""")
    page.wait_for_element(text="Learned")
    assert "Fresh" in page.click(label="Refresh")


def test_a_view_that_loads_piece_after_piece_is_waited_for(page, site):
    site.route(lambda _: Response("", delay=0.45), path="/piece")
    page.open("""<button onclick="load()">New</button><p id=out></p><script>
    async function load() {
      for (const name of 'abcdefg') await fetch('/piece?' + name).then(it => it.text())
      out.append('Blank form')
    }</script>""")
    assert "Blank form" in page.click(label="New")


def test_a_miss_never_denies_a_control_that_it_could_offer(page):
    page.open("""<a href=#>Print</a><button hidden>Archive</button>
    <table><tr><td>Oak<td><button>Edit</button><tr><td>Elm<td></table>""")

    def missed(**target):
        return page.fails("not_found", "click", wait_seconds=0, **target)

    assert "is on the page, but is no checkbox" in missed(label="Print", role="checkbox")
    assert "but hidden" in missed(label="Archive")
    assert 'but not within "Elm"' in missed(label="Edit", within="Elm")
    assert missed(label="Refund").startswith("No ")


@pytest.mark.parametrize(
    "field", ["<input aria-label=Title>", "<p contenteditable aria-label=Title>"]
)
def test_a_form_is_not_sent_before_the_page_has_taken_in_what_was_typed(page, site, field):
    html = f"""<div oninput="clearTimeout(window.pause); pause = setTimeout(
      () => slug.value = event.target.value ?? event.target.textContent, 300)">{field}</div>
      <input aria-label=Author><input type=hidden id=slug>
      <button onclick="hit(slug.value)">Save</button>"""
    page.open(html)
    page.type(label="Title", text="Fair")
    page.type(label="Author", text="Ada")
    page.click(label="Save")
    assert site.hits == ["Fair"]


@pytest.mark.parametrize(
    "on_input",
    [
        "clearTimeout(window.pause); pause = setTimeout(filter, 400)",
        "requestAnimationFrame(() => setTimeout(filter, 400))",
        "window.pause ??= setTimeout(filter, 600)",  # the first typing's timer serves the second
    ],
)
def test_a_reading_waits_for_a_filter_that_waits_for_a_pause(page, on_input):
    page.open(f"""<input id=who aria-label=Name oninput="{on_input}"><p id=out>Everyone</p>
    <script>const filter = () => out.textContent = `Only ${{who.value}}`</script>""")
    page.type(label="Name", text="Ada")
    page.type(label="Name", text="Bo")
    assert "Only Bo" in page.get_state()


def test_a_page_is_opened_and_read_whole_in_one_call(page, site):
    site.route(lambda _: Response("".join(f"<p>Notice {n}" for n in range(300))), path="/notices")
    url = site.page("""<main aria-busy=true id=list>Notices</main><script>setTimeout(async () => {
      list.innerHTML = await (await fetch('/notices')).text(); list.ariaBusy = false
    }, 700)</script>""")
    assert "Notice 299" in page.navigate(url=url, read=True)
    assert "empty shell" in page.navigate(url=site.page("<div></div>"), read=True)


def test_a_shared_workers_script_is_no_request_in_flight(page, site):
    """Its end is told only to the worker's own session."""
    worker = site.route(lambda _: Response("", headers={"Content-Type": "text/javascript"}))
    page.open(f"<h1>News</h1><script>new SharedWorker('{worker}')</script>")
    assert "idle" in page.wait_for_network_idle(timeout_seconds=10)


def test_a_pane_that_begins_to_load_while_the_target_is_awaited(page, site):
    preview = site.route(lambda _: Response("<p>Lunch?", delay=0.6))
    page.open(f"""<button onclick="out.append('Chosen'); setTimeout(show, 400)">Open</button>
    <p id=out></p><button id=reply disabled onclick="hit(isBusy)">Reply</button>
    <iframe id=pane src="{site.page("<p>Nothing")}" onload="isBusy = false"></iframe><script>
    function show() {{
      isBusy = true; pane.src = '{preview}'; setTimeout(() => reply.disabled = false, 100)
    }}</script>""")
    page.click(label="Open")
    page.click(label="Reply")
    assert site.wait_hits() == [False]


def test_a_part_of_a_lists_name_names_no_textbox(page):
    page.open("<label>Keep the message in <select><option>Sent<option>Hello</select></label>")
    page.fails("not_found", "type", role="textbox", label="Message", text="Hello", wait_seconds=0)
