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
