"""The reading keeps a page's structure, and shows what a person sees and no more."""

import re

from tests.rig.site import Response


def bare(state):
    """The lines without their refs."""
    return [re.sub(r"\be\d+ ", "", line) for line in state.splitlines()]


def assert_lines(state, *lines):
    missing = [line for line in lines if line not in bare(state)]
    assert not missing, state


def test_a_row_is_one_line_with_its_cells_and_controls(page, site):
    page.open("""
        <style>.acts {display: none} tr:hover .acts {display: inline}</style>
        <table><tr><th><th>Ship<th>Port<th>Tons<th>
        <tr class=is-selected><td><input type=checkbox aria-label="Pick Tern" checked>
          <td><a href=#t>Tern</a><td rowspan=2>Oban<td>
          <td><span class=acts><button>Moor</button><button hidden>Scrap</button></span>
        <tr><td><td>Skua<td>90<td><button onclick="hit('Skua')">Sail</button></table>
        <div role=grid style="display:flex">
          <div><div role=row aria-rowindex=1><span role=gridcell>Pinned</span></div></div>
          <div><div role=row aria-rowindex=1><span role=gridcell>Scrolled</span></div></div></div>
        <div style="display:flex"><table><tr><td>Ash<tr><td>Elm</table>
          <table><tr><td>12 m<tr><td>30 m</table></div>""")
    state = page.get_state()
    assert_lines(
        state,
        ' row " | Ship | Port | Tons | "',
        ' row [selected] checkbox "Pick Tern" [checked] | link "Tern" | "Oban | " | '
        '(on hover: button "Moor")',
        ' row " | Skua | Oban | 90" | button "Sail"',
        ' row "Pinned | Scrolled"',
        ' row "Elm | 30 m"',
    )
    page.click(ref=re.search(r'(e\d+) button "Sail"', state)[1])
    assert site.hits == ["Skua"]
    assert_lines(page.search_page(pattern="30 m"), 'row "Elm | 30 m"')


def test_cards_boards_and_trees(page):
    def card(title):
        return f"<div class=card draggable=true><a href=#c>{title}</a><p>due soon</div>"

    page.open(f"""
        <div style="display:flex;gap:20px">
          <div class=lane><h2>Open</h2><div>{card("Paint")}{card("Sand")}</div></div>
          <div class=lane><h2>Shut</h2><div>{card("Prime")}</div></div></div>
        <ul><li>Birds<ul><li>Owls<ul><li>Scops</ul></ul><li>Fish</ul>
        <div role=tree><div role=treeitem aria-level=1>src</div>
          <div role=treeitem aria-level=2>main.c</div></div>
        <ol><li><b>Ida</b><p><b>Rent</b><li>Joe<p>Lunch<li class=rowUnread>Kit<p>Keys</ol>""")
    lines = bare(page.get_state())
    at = lines.index('column "Shut"')
    assert lines[at + 1] == ' row [draggable] link "Prime" "due soon"'
    assert_lines(
        "\n".join(lines),
        'column "Open"',
        '  text "Scops"',
        'text "Fish"',
        '  treeitem "main.c"',
        'row "Ida" [bold] "Rent"',
        'row "Joe" "Lunch"',
        'row "Kit" [unread] "Keys"',
    )
    assert 'link "Sand" "due soon"' in bare(page.search_page(pattern="sand"))[1]


def test_a_long_list_does_not_repeat_itself(page):
    rows = "".join(
        f"<li><input type=checkbox aria-label='Select Crate {n}'> <a href=#{n}>Crate {n}</a> "
        "<button style='opacity:0'>Ship</button>"
        for n in range(7)
    )
    page.open(f"<ul>{rows}</ul>")
    assert_lines(
        page.get_state(),
        'row checkbox "Select…" link "Crate 0" (on hover: button "Ship")',
        'row same link "Crate 6" (on hover: same)',
    )
    whole = 'row checkbox "Select Crate 6" link "Crate 6" (on hover: button "Ship")'
    assert_lines(page.get_state(mode="full"), whole)


def test_menus_are_folded_after_the_content_and_sent_once(page, site):
    menu = """<nav aria-label=Site><ul><li class=active><a href=#a>Stock</a>
        <li><a href=#b onclick="hit('people')">People</a><ul hidden><li><a href=#c>Staff</a></ul>
        <li><a href=#d>Help</a></ul></nav>"""
    first = page.open(f"{menu}<main><h1>Shelves</h1></main>")
    folded = 'navigation "Site" folded: "Stock" [active] "People" ("Staff") "Help"'
    assert bare(first)[-3:] == ["main", ' heading "Shelves"', folded]
    second = page.open(f"{menu}<main><h1>Bins</h1></main>")
    assert bare(second)[-1] == 'navigation "Site" folded, as before'
    state = page.get_state()
    assert bare(state)[-1] == folded
    opened = page.get_state(focus_ref=page.ref("Site", state), include_links=True)
    assert re.search(r'e\d+ link "Help" to "http://app\.test:\d+/.*#d"', opened)
    page.click(label="People")
    assert site.hits == ["people"]


def test_text_keeps_its_lines_and_marks(page):
    page.open("""<pre>if tide:\n    sail("N")\n\nrest()</pre><button>Run</button>
        <div><div aria-hidden=true style="font-family:monospace"><div>1</div><div>2</div></div>
        <div contenteditable style="white-space:pre"><div>a:</div><div>  b: 1</div></div></div>
        <div style="font-family:monospace;white-space:nowrap;position:relative;height:60px">
          <div style="position:absolute;top:30px">)</div>
          <div style="position:absolute;top:0">f(</div>
          <div style="position:absolute;top:15px">&nbsp;&nbsp;1</div></div>
        <style>.sign::before {content: attr(data-sign)}</style>
        <table><tr><td class=sign data-sign=+><td><code>);</code></table>
        <p role=document contenteditable tabindex=0 aria-label="Block">Calm seas</p>
        <p>Now <del>40</del> 29 for sea&shy;far&#x200b;ers&#x202a;</p>
        <svg width=200 height=60><text y=20>Intake</text><text x=120 y=20>Review</text>
          <g><title>Archive</title><rect y=30 width=9 height=9 /></g></svg>
        <img usemap=#m width=40 height=40 alt=Deck src="data:image/svg+xml,<svg
          xmlns='http://www.w3.org/2000/svg'/>">
        <map name=m><area href=#b coords=0,0,9,9 alt=Bow></map>""")
    assert_lines(
        page.get_state(),
        r'code "if tide:\n    sail(\"N\")\n\nrest()"',
        r'textbox = "a:\n  b: 1"',
        r'code "f(\n  1\n)"',
        ' row "+ | );"',
        'textbox "Block" = "Calm seas"',
        'text "Now ~~40~~ 29 for seafarers"',
        'diagram "Intake" "Review" img "Archive"',
        'link "Bow"',
    )


def test_icons_are_named(page):
    page.open("""<style>i, b {display: inline-block; width: 16px; height: 16px}</style>
        <button data-bs-original-title=Archive><i></i></button>
        <button><i title=Pin></i></button>
        <button data-testid=share-sheet-button><i></i></button>
        <button><i class="fa fa-solid fa-trash"></i></button>
        <label><input type=radio><img alt=Visa width=9 height=9></label>
        <b style="cursor:grab" title=Reorder></b><div tabindex=0></div>""")
    assert bare(page.get_state())[4:] == [
        'button "Archive"',
        'button "Pin"',
        'button "share sheet"',
        'button hint "trash"',
        'radio "Visa" [unchecked]',
        'clickable "Reorder" [draggable]',
    ]


def test_what_nobody_sees_is_not_read(page):
    page.open("""<h1>Berths</h1>
        <div style="opacity:0;pointer-events:none">Booked<button>Undo</button></div>
        <p style="position:absolute;left:-9999px">Parked</p>
        <h2 style="position:absolute;width:1px;height:1px;overflow:hidden">Overview</h2>
        <ul role=listbox style="opacity:0;position:absolute"><li role=option>Closed choice</ul>
        <label><input type=checkbox style="opacity:0"> Shore power</label>
        <p style="margin-top:3000px;opacity:0;transition:opacity 1s">Fades in on scroll</p>""")
    state = page.get_state()
    assert not re.search("Booked|Undo|Parked|Closed choice", state)
    assert_lines(state, 'checkbox "Shore power" [unchecked]', 'text "Fades in on scroll"')
    assert page.search_page(pattern="Booked").startswith("0 matches")
    for unseen in ("Booked", "Parked"):
        page.fails("timeout", "wait_for_element", text=unseen, timeout_seconds=0)
    page.wait_for_element(text="Overview", timeout_seconds=0)


def test_a_panel_shows_though_its_holder_is_parked(page):
    page.open("""<h1>Draft</h1><div style="position:fixed;top:-9999em"><div><div>
        <div style="position:fixed;top:0;right:0">Ready to publish?</div></div></div></div>""")
    assert_lines(page.get_state(), 'text "Ready to publish?"')
    page.wait_for_element(text="Ready to publish?", timeout_seconds=0)


def test_code_keeps_its_numbers_and_loses_its_line_numbers(page):
    page.open("""<pre><span style="user-select:none">1 </span>low=<span>5</span></pre>
        <pre style="user-select:none">high=<span>50</span></pre>""")
    assert re.findall(r'"(.*=.*)"', page.get_state()) == ["low=5", "high=50"]


def test_what_is_loading_is_waited_for(page, site):
    menu = "<nav><a href=#a>Home</a></nav>"
    draw = "document.body.innerHTML = '<p>Drawn'"
    for shell in (
        "<h1>Tides</h1><div aria-busy=true>…</div>",
        "<h1>Tides</h1><div class=row-skeleton style='height:20px'></div>",
        "<h1>Tides</h1><div style='position:fixed;inset:0'>Loading</div>",
        menu,
    ):
        assert "still loading" in page.open(
            f"{shell}<script>setTimeout(() => {draw}, 700)</script>"
        )
        assert "Drawn" in page.get_state()
    data = site.route(lambda _: Response("[]"))
    page.open(
        "<h1>Tides</h1><button>New</button><script>(async () => { for (let n = 0; n < 8; n++) {"
        f"await fetch('{data}');"
        f"await new Promise(go => setTimeout(go, 80)) }} {draw} }})()</script>"
    )
    assert "Drawn" in page.get_state()


def test_an_open_menu_comes_first_and_a_form_in_a_table_stays_a_form(page):
    page.open("""<table><tr><th><label for=p>Pier</label><td><input id=p></table>
        <a href="/in?access_token=Zk3vQ9xLm2Tn8Rb4">Enter</a>
        <ul role=menu id=m tabindex=-1 style="position:absolute"><li role=menuitem>Open
          <li aria-haspopup=true tabindex=0>Send to<li role=separator tabindex=0 style="height:4px">
        </ul><script>m.focus()</script>""")
    state = page.get_state(include_links=True)
    assert bare(state)[4:8] == [
        "menu",
        ' menuitem "Open"',
        ' menuitem "Send to" [has submenu]',
        'textbox "Pier"',
    ]
    assert "/in?access_token=" in state
    assert "Zk3v" not in state
