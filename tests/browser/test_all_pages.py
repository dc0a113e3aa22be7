"""Rows beyond those that a page shows: pagers, "load more", scrolling, and each row's link."""

import pytest

from tests.rig.site import Response

HEAD = "<thead><tr><th>Lot<th>Kilos</thead>"
ROW = "const row = (n) => `<tr style='height:30px'><td>L-${n}<td>${n * 7}`;"
RANGE = "const range = (from, to) => Array.from({length: to - from}, (_, i) => from + i);"
SCRIPT = f"<script>{ROW}{RANGE}"


def body(numbers):
    return "".join(f"<tr><td>L-{n}<td>{n * 7}" for n in numbers)


def lots(count):
    return [{"Lot": f"L-{n}", "Kilos": str(n * 7)} for n in range(count)]


def extract(agent, url=None, query="table", **arguments):
    if url:
        agent.call("browser_navigate", url=url)
    data = agent.call("browser_extract_content", query=query, max_chars=900_000, **arguments).data
    return data["rows"], data["metadata"]


def paged(site, draw, host="app"):
    """Serves `draw(page)`, where the page is the address's query."""
    return site.route(lambda it: Response(site.html(draw(int(it.query or 1)))), host)


def test_a_numbered_list_is_read_from_its_first_page_and_the_tab_is_put_back(agent, site):
    def draw(page):
        numbers = (f"<b>{n}</b>" if n == page else f"<a href=?{n}>{n}</a>" for n in range(1, 5))
        rows = body(range(page * 3 - 3, min(page * 3, 10)))
        total = f"<tfoot><tr><td>Sum<td>{page}</tfoot>"
        return f"<table>{HEAD}{rows}{total}</table><p>{' '.join(numbers)}</p>"

    url = paged(site, draw, "readonly") + "?3"
    _, part = extract(agent, url)
    assert (part["complete"], part["notes"][0][:20]) == (False, "This is only a part:")
    rows, whole = extract(agent, all_pages=True)
    assert rows == lots(10)
    assert (whole["complete"], whole["notes"]) == (True, ["That is all: 10 rows from 4 pages."])
    assert url in agent.call("browser_get_state").text
    loads = len(site.requests)
    assert extract(agent, all_pages=True, offset=8)[0] == lots(10)[8:]
    assert len(site.requests) == loads


def test_rows_that_are_pushed_onto_the_next_page_come_once_and_true_twins_stay(agent, site):
    pages = {1: [0, 1, 2], 2: [2, 3, 4], 3: [5, 1, 6, 6]}

    def draw(page):
        onward = f"<a href=?{page + 1} aria-label='Nächste Seite'>›</a>" * (page < 3)
        return f"<table>{HEAD}{body(pages[page])}</table>{onward}"

    rows, metadata = extract(agent, paged(site, draw), all_pages=True)
    assert [row["Lot"][2:] for row in rows] == list("012345166")
    assert metadata["notes"][1] == "Rows that came twice are given once (1)."


LISTS = {
    "icons, and rows that come late": f"""<table>{HEAD}<tbody id=b></table>
        <div class=paginator><span id=at></span><button id=back class=icon-chevron-left></button>
        <button id=on class=icon-chevron-right></button></div>{SCRIPT} let first = 0;
        const show = () => {{ const last = Math.min(first + 20, 45)
          b.innerHTML = range(first, last).map(row).join(''); back.disabled = !first
          at.textContent = `${{first + 1}}–${{last}} of 45` }}
        on.onclick = () => {{ first += 20; setTimeout(show, 400) }}; show()</script>""",
    "load more": f"""<table>{HEAD}<tbody id=b></tbody><tr id=end><td colspan=2>
        <button id=more>Load more</button></table>{SCRIPT} let n = 0;
        (more.onclick = () => {{
          b.insertAdjacentHTML('beforeend', range(n, n += 15).map(row).join(''))
          if (n >= 45) end.remove() }})()</script>""",
    "endless scrolling": f"""<div style="height:900px"></div><table>{HEAD}<tbody id=b></table>
        <p id=end>.</p>{SCRIPT} let n = 0;
        const add = () => b.insertAdjacentHTML('beforeend', range(n, n += 15).map(row).join(''))
        new IntersectionObserver(([it]) => it.isIntersecting && n < 45 && setTimeout(add, 200))
          .observe(end); add()</script>""",
    "a window of rows": f"""<div id=v style="height:200px;overflow:auto">
        <div role=grid id=b style="height:1350px;position:relative"></div></div>{SCRIPT}
        const cells = (role, ...all) =>
          all.map((it) => `<span role=${{role}}>${{it}}</span>`).join('')
        const draw = () => {{ const top = Math.floor(v.scrollTop / 30)
          b.innerHTML = `<div role=row>${{cells('columnheader', 'Lot', 'Kilos')}}</div>`
            + range(top, Math.min(top + 8, 45)).map((n) => `<div role=row style="position:absolute;
              height:30px;top:${{n * 30}}px">${{cells('cell', 'L-' + n, n * 7)}}</div>`).join('') }}
        v.onscroll = () => setTimeout(draw, 60); v.scrollTop = 600; draw()</script>""",
}


@pytest.mark.extension_only
@pytest.mark.parametrize("kind", LISTS)
def test_a_list_that_a_script_draws_is_read_to_its_end(agent, site, kind):
    _, part = extract(agent, site.page(LISTS[kind], "guarded"))
    assert part.get("complete") is (None if kind == "endless scrolling" else False)
    rows, metadata = extract(agent, all_pages=True)
    assert (rows, metadata["complete"]) == (lots(45), True)


@pytest.mark.extension_only
def test_a_list_that_breaks_off_is_not_called_whole_and_no_form_is_sent(agent, site):
    def answer(request):
        if request.query:
            return Response("Try again later", 503)
        return Response(f"<table>{HEAD}{body(range(3))}</table><a rel=next href=?2>On</a>")

    rows, metadata = extract(agent, site.route(answer), all_pages=True)
    assert (rows, metadata["complete"]) == (lots(3), False)
    assert "HTTP 503" in metadata["notes"][0]
    cart = f"""<form method=post onsubmit="hit('sent')"><table>{HEAD}{body(range(3))}</table>
        <input name=coupon><button>Next</button></form>"""
    rows, metadata = extract(agent, site.page(cart), all_pages=True)
    assert (rows, site.hits) == (lots(3), [])
    assert "does not press" in metadata["notes"][0]


@pytest.mark.extension_only
def test_cards_keep_their_columns_to_the_last_one_and_gain_values_from_their_links(agent, site):
    def card(n):
        badge = "<span class=badge>New</span>" * (n == 3)
        return f"""<div class=card>{badge}<h3><a href=/plant?{n}>Plant {n}</a></h3>
            <span class=price>${n}.50</span><button>Add</button></div>"""

    def draw(page):
        cards = "".join(map(card, [0, 1, 2] if page == 1 else [3]))
        return f"<div class=shelf>{cards}</div>" + "<a href=?2>Next »</a>" * (page == 1)

    def plant(request):
        facts = f"<h1>Plant</h1><dl><dt>Height<dd>{request.query}0 cm</dl>"
        return Response(facts, 404 if request.query == "2" else 200)

    site.route(plant, path="/plant")
    rows, metadata = extract(
        agent, paged(site, draw), "cards", all_pages=True, from_links=["Height"]
    )
    assert rows[1] == {"Badge": "", "Title": "Plant 1", "Price": "$1.50", "Height": "10 cm"}
    assert rows[3] == {"Badge": "New", "Title": "Plant 3", "Price": "$3.50", "Height": "30 cm"}
    assert (rows[2]["Height"], metadata["complete"]) == ("", False)
    assert "HTTP 404" in metadata["notes"][0]
    assert agent.call("browser_list_tabs").text.count("yours") == 1


@pytest.mark.extension_only
def test_a_long_table_and_a_css_grid_come_whole_and_in_order(agent, site):
    total = "<tfoot><tr><td>Sum<td>9</tfoot>"
    rows, _ = extract(agent, site.page(f"<table>{total}<tr><th>Lot<th>Kilos{body(range(2300))}"))
    assert rows == [*lots(2300), {"Lot": "Sum", "Kilos": "9"}]
    cells = "".join(f"<span>{it}</span>" for it in ("Who", "Role", "Ada", "Chair", "Bo", "Clerk"))
    style = "div {display: grid; grid: auto / 1fr 1fr} span:nth-child(-n+2) {font-weight: 700}"
    rows, _ = extract(agent, site.page(f"<style>{style}</style><div>{cells}</div>"))
    assert rows == [{"Who": "Ada", "Role": "Chair"}, {"Who": "Bo", "Role": "Clerk"}]
