"""A click lands where a person's would, or the call says why not."""

import pytest

GO = "<button onclick='hit(event.isTrusted)'>Proceed</button>"


@pytest.mark.parametrize(
    "html",
    [
        pytest.param(f"<div style='height:4000px'></div>{GO}", id="far below"),
        pytest.param(
            f"<div style='height:90px;overflow:auto'><div style='height:900px'></div>"
            f"<div style='width:200px;overflow:auto'><p style='margin-left:2000px'>{GO}</div>"
            "</div>",
            id="in two scrollers",
        ),
        pytest.param(
            f"<style>html{{scroll-behavior:smooth}}</style><div style='height:3000px'></div>{GO}"
            "<footer style='position:fixed;inset:30% 0 0;background:#eee'></footer>"
            "<div style='height:3000px'></div>",
            id="above a tall footer",
        ),
        pytest.param(
            f"{GO}<div id=veil style='position:fixed;inset:0'></div>"
            "<script>setTimeout(() => veil.remove(), 500)</script>",
            id="behind a passing veil",
        ),
        pytest.param(
            f"<fieldset id=set disabled>{GO}</fieldset>"
            "<script>setTimeout(() => set.disabled = false, 400)</script>",
            id="enabled late",
        ),
        pytest.param(
            f"<div id=box style='position:absolute'>{GO}</div><script>let x = 700;"
            "(function step() { box.style.left = (x -= 25) + 'px';"
            " if (x > 0) requestAnimationFrame(step) })()</script>",
            id="moved by script",
        ),
        pytest.param(
            "<x-card></x-card><script>customElements.define('x-card', class extends HTMLElement {"
            f'connectedCallback() {{ this.attachShadow({{mode: "closed"}}).innerHTML = "{GO}" }} '
            f"}})"
            "</script>",
            id="in a closed shadow root",
        ),
        pytest.param(
            "<p id=host onclick='hit(event.isTrusted)'>Proceed</p><script>"
            "host.attachShadow({mode: 'open'}).innerHTML = '<button><slot></slot></button>'"
            "</script>",
            id="named through a slot",
        ),
        pytest.param(
            f"<div hidden>{GO}</div><p style='margin-left:-900px'>{GO}</p>{GO}", id="twins stowed"
        ),
        pytest.param(
            f"{GO}<dialog id=d>{GO}</dialog><script>d.showModal()</script>", id="twin in a modal"
        ),
        pytest.param(
            f"<h1>Proceed</h1><button>Proceed with care</button>{GO}", id="among lesser matches"
        ),
    ],
)
def test_a_click_reaches_its_button(page, site, html):
    page.open(html)
    page.click(label="Proceed")
    assert site.hits == [True]


def test_a_click_that_would_go_astray_is_stopped(page, site):
    page.open(
        '<button id=a onmouseover="trap.hidden = false" onclick="hit(\'meant\')">Archive</button>'
        "<button id=trap hidden style='position:fixed;inset:0;width:100%;height:100%' "
        "onpointerdown=\"hit('trap')\" onclick=\"hit('trap')\">Subscribe</button>"
    )
    assert "Subscribe" in page.fails("covered", "click", label="Archive", wait_seconds=0.3)
    assert site.hits == []


def test_a_click_on_a_card_avoids_the_button_in_its_middle(page, site):
    page.open(
        "<div role=button aria-label=Card style='width:300px;text-align:center' "
        "onclick='hit(event.target.localName)'><button>Pin</button></div>"
    )
    page.click(label="Card")
    assert site.hits == ["div"]


@pytest.mark.parametrize(
    "pattern",
    [
        "<ul>{}</ul>|<li><span>{city}</span> <button onclick='hit(`{city}`)'>Open</button></li>",
        "{}|<div class=card><h3>{city}</h3><p><button onclick='hit(`{city}`)'>Open</button></p>"
        "</div>",
        "{}|<h2>{city}</h2><button onclick='hit(`{city}`)'>Open</button>",
        "{}|<form aria-label='{city}'><a href='#' onclick='hit(`{city}`)'>Open</a></form>",
        "<table>{}</table>|<tr><td><input type=text value='{city}'><td>"
        "<button onclick='hit(`{city}`)'>Open</button>",
    ],
)
def test_within_picks_the_twin_beside_the_words(page, site, pattern):
    around, each = pattern.split("|")
    page.open(
        around.format("".join(each.format(city=c) for c in ("Porto Alegre", "Porto", "Riga")))
    )
    page.click(label="Open", within="Porto")
    assert site.hits == ["Porto"]


def test_a_row_without_the_control_does_not_borrow_one(page, site):
    page.open("<ul><li>Item 7</li><li>Item 70 <button onclick='hit(70)'>Remove</button></li></ul>")
    page.fails("not_found", "click", label="Remove", within="Item 7", wait_seconds=0)
    assert site.hits == []


def test_what_is_missing_or_doubled_is_listed(page):
    page.open("<p>Cash <button>Reconcile</button><p>Card <button>Reconcile</button>")
    assert '"Reconcile"' in page.fails("not_found", "click", label="Reconsile", wait_seconds=0)
    message = page.fails("ambiguous", "click", label="Reconcile")
    assert 'within "Cash"' in message
    assert 'within "Card"' in message


def test_checked_clicks_only_when_needed_and_reads_back(page, site):
    page.open(
        "<label><input type=checkbox checked onchange='hit(this.checked)'>News</label>"
        "<label><input type=checkbox onclick='return false'>Locked</label>"
    )
    assert "already" in page.click(label="News", checked=True)
    page.click(label="News", checked=False)
    assert site.hits == [False]
    page.fails("value_mismatch", "click", label="Locked", checked=True)


def test_double_right_and_coordinate_clicks(page, site):
    page.open(
        "<button style='position:fixed;left:0;top:0;width:200px;height:80px' ondblclick='hit(2)' "
        "oncontextmenu='hit(`menu`)' onclick='if (event.clientX == 150) hit(`point`)'>Pad</button>"
    )
    page.double_click(label="Pad")
    page.right_click(label="Pad")
    page.click(coordinate_x=150, coordinate_y=20)
    assert site.hits == [2, "menu", "point"]
    page.fails("invalid_input", "click", coordinate_x=9000, coordinate_y=20)


def test_hover_tells_what_appeared(page):
    page.open("<style>i{display:none}b:hover+i{display:block}</style><b>Help</b><i>Ring us</i>")
    assert "Ring us" in page.hover(label="Help")


def test_the_reply_waits_for_the_requests_that_the_click_made(page, site):
    answer = site.file(b"Seven left", "/stock.txt")
    page.open(
        f"<button onclick=\"out.textContent = 'Asking'; fetch('{answer}').then(r => r.text())"
        '.then(text => out.textContent = text)">Stock</button><p id=out>'
    )
    reply = page.click(label="Stock")
    assert "Seven left" in reply
    assert "Asking" not in reply


def test_pointer_drag_to_a_target_out_of_view(page, site):
    page.open(
        "<p id=chip style='width:60px;user-select:none'>Chip</p><div style='height:2000px'></div>"
        "<p onpointerup='hit(moves > 2)' style='height:80px'>Tray</p><script>let moves = 0;"
        "chip.onpointerdown = () => onpointermove = e => moves += e.buttons</script>"
    )
    page.drag_to(source_label="Chip", target_label="Tray")
    assert site.hits == [True]


def test_native_drag_carries_its_data(page, site):
    page.open(
        "<p draggable=true ondragstart=\"event.dataTransfer.setData('text', 'memo')\">Memo</p>"
        "<p ondragover='return false' style='margin-top:200px' "
        "ondrop=\"hit(event.dataTransfer.getData('text')); return false\">Folder</p>"
    )
    page.drag_to(source_label="Memo", target_label="Folder")
    assert site.hits == ["memo"]


def test_a_target_that_style_moves_from_under_the_press_is_no_success(page, site):
    page.open(
        "<style>span:active { margin-left: 300px }</style>"
        "<span style='cursor:pointer' onclick='hit(1)'>Like</span>"
    )
    page.fails("covered", "click", label="Like")
    assert site.hits == []


def test_keys_are_held_in_a_click(page, site):
    page.open(
        "<button onclick='hit([event.shiftKey, event.ctrlKey || event.metaKey, event.altKey])'>Row"
    )
    page.click(label="Row", modifiers=["Shift", "Control"])
    page.click(label="Row")
    assert site.hits == [[True, True, False], [False, False, False]]


def test_a_label_a_thin_shape_and_a_file_field_are_no_cover(page, site, tmp_path):
    page.open(
        "<svg width=400 height=200><g onclick='hit(`node`)'><rect role=button aria-label=Start "
        "width=60 height=24 /><foreignObject width=60 height=24><div style='height:24px'>Start"
        "</div></foreignObject></g><rect x=80 width=80 height=30 onclick='hit(`slice`)' />"
        "<text x=90 y=20 pointer-events=none>Food</text>"
        "<path d='M20 150 Q200 -20 390 190' fill=none stroke=red stroke-width=2 role=button "
        "aria-label=Trend onclick='hit(`curve`)' /><line x1=0 x2=200 y1=195 y2=195 stroke=red "
        "stroke-width=3 role=button aria-label=Limit onclick='hit(`line`)' /></svg>"
        "<p style='position:relative'><button>Browse</button><input type=file "
        "style='position:absolute;inset:0;opacity:0' onchange='hit(files[0].name)'></p>"
        "<p style='position:relative'><button>Pay</button>"
        "<span style='position:absolute;inset:0;background:#fff'>Wait</span></p>"
    )
    for label in ("Start", "Food", "Trend", "Limit"):
        page.click(label=label)
    (tmp_path / "a.txt").write_text("a")
    page.upload_file(role="button", label="Browse", path=str(tmp_path / "a.txt"))
    assert site.hits == ["node", "slice", "curve", "line", "a.txt"]
    page.fails("covered", "click", label="Pay", wait_seconds=0)


def test_a_path_goes_through_menus_and_past_other_controls_of_that_name(page, site):
    page.open(
        "<style>li ul { display: none } li:hover > ul { display: block }</style>"
        "<button onclick='hit(`outside`)'>PDF</button><button onclick='hit(`whole`)'>A > B</button>"
        "<button onclick='menu.hidden = !menu.hidden'>File</button><ul id=menu hidden>"
        "<li><a href=#e>Export</a><ul><li><a href=#p onclick='hit(`pdf`)'>PDF</a></ul></ul>"
    )
    reply = page.agent.call("browser_click", label="File > Export > PDF")
    page.click(label=reply.data["target"]["name"], exact=True)  # the menu is still open
    page.click(label="A > B")
    page.fails("not_found", "click", label="A > B > PDF", wait_seconds=0)
    page.fails("not_found", "click", label="File > PDF", wait_seconds=0)
    assert [hit for hit in site.hits if hit != "whole"] == ["pdf", "pdf"]
    assert "whole" in site.hits


SORTED_BY_HANDLE = (
    "<style>li { height: 40px } i { cursor: grab }</style><ul id=list></ul><script>let held, timer;"
    "for (const name of ['Ash', 'Elm', 'Fir', 'Oak'])"
    " list.innerHTML += `<li><i>::</i> <span>${name}</span></li>`;"
    "onpointerdown = ({target}) => timer = target.localName == 'i' &&"
    " setTimeout(() => held = target.parentNode, 300);"
    "onpointermove = e => { clearTimeout(timer); const over = e.target.closest?.('li');"
    " if (!held || !over || over == held) return; const box = over.getBoundingClientRect();"
    " over[e.clientY < box.top + 20 ? 'before' : 'after'](held) };"
    "onpointerup = () => { held = null; hit(list.innerText.match(/\\w+/g).join()) }</script>"
)


def test_a_row_is_held_by_its_handle_and_put_before_or_after(page, site):
    page.open(SORTED_BY_HANDLE)
    page.drag_to(source_label="Ash", target_label="Oak", place="before")
    page.drag_to(source={"record": "Oak"}, onto={"record": "Elm"}, place="after")
    assert "already" in page.drag_to(source_label="Oak", target_label="Fir", place="before")
    assert site.hits == ["Elm,Fir,Ash,Oak", "Elm,Oak,Fir,Ash"]
    page.open("<ul><li>Ash<li>Elm<li>Fir</ul>")
    page.fails("value_mismatch", "drag_to", source_label="Ash", target_label="Fir", place="after")


def test_a_card_dropped_on_a_columns_title_goes_into_its_list(page, site):
    column = (
        "<div class=lane><h2>{0}</h2><div class=cards style='min-height:80px' "
        "ondragover='return false' ondrop='hit(`{0} ` + event.dataTransfer.getData(`text`))'>"
        "<p draggable=true ondragstart='event.dataTransfer.setData(`text`, `{0}`)'>Task</div></div>"
    )
    page.open("".join(column.format(name) for name in ("Open", "Busy", "Done")))
    page.drag_to(
        source_label="Task", source_within="Busy", target_label="Done", target_role="heading"
    )
    assert site.hits == ["Done Busy"]


def test_a_drop_zone_that_reads_entries_gets_them(page, site, tmp_path):
    page.open(
        "<p id=zone ondragover='return false'>Drop here</p><script>zone.ondrop = event => {"
        "event.preventDefault(); const entry = event.dataTransfer.items[0].webkitGetAsEntry();"
        "entry.file(file => file.text().then(text => hit([entry.fullPath, text])))}</script>"
    )
    (tmp_path / "scan.txt").write_text("ink")
    page.upload_file(label="Drop here", path=str(tmp_path / "scan.txt"))
    assert site.hits == [["/scan.txt", "ink"]]
    assert "native code" in page.value("`${DataTransferItem.prototype.webkitGetAsEntry}`")


def test_a_list_that_loads_upward_is_searched(page):
    page.open(
        "<div id=log style='height:200px;overflow:auto'></div><script>let next = 90;"
        "function older() { const was = log.scrollHeight; for (let n = 0; n < 15 && next; n++)"
        " log.insertAdjacentHTML('afterbegin', `<p>Line ${next--}!`);"
        " log.scrollTop += log.scrollHeight - was } older(); log.scrollTop = 9999;"
        "log.onscroll = () => log.scrollTop || setTimeout(older, 30)</script>"
    )
    assert "Line 40!" in page.scroll_to_text(text="Line 40!")


def test_refs_survive_focus_and_typing_but_not_a_new_question(page, site):
    page.open(
        "<form onsubmit='return false'><textarea id=note aria-label='Add a note' "
        "onfocus='ariaLabel = `Note`' oninput='send.innerText = `Close with note`'></textarea>"
        "<button id=send onclick='hit(note.value); note.ariaLabel = `Reason`'>Close task</button>"
        "</form><input aria-label=Town onfocus='const next = cloneNode(); next.onfocus = null;"
        " replaceWith(next); next.focus()'>"
    )
    state = page.get_state()
    note, send, town = (page.ref(name, state) for name in ("Add a note", "Close task", "Town"))
    page.click(ref=note)
    page.type(ref=note, text="Done")
    page.click(ref=send)
    assert site.hits == ["Done"]
    page.fails("stale_ref", "type", ref=note, text="Again")
    page.click(ref=town)
    page.type(ref=town, text="Ghent")


def test_a_hidden_field_is_reached_through_the_editor_drawn_for_it(page):
    page.open(
        "<label for=body>Story</label><textarea id=body hidden></textarea>"
        "<div><p>Words: 0</p><div id=drawn contenteditable>Old</div></div>"
    )
    page.type(label="Story", text="New")
    assert page.value("drawn.innerText") == "New"
