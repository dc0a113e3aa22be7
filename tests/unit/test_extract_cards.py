"""Cards and grids of plain elements, as named columns."""

import pytest

from tests.unit.test_extract_routes import extract, rows

PLANTS = [("Fern", "$4.50", "Ada"), ("Ivy", "$3.20", "Bo"), ("Moss", "$1.10", "Cy")]


def each(card, plants=PLANTS):
    return "".join(card.format(*plant) for plant in plants)


@pytest.mark.parametrize(
    ("card", "columns"),
    [
        (
            "<div class=product><h3 class=product-name>{}</h3><p class='mt-2 product__price'>{}</p>"
            "<p class=seller>{}</p><button>Buy</button></div>",
            ["Name", "Price", "Seller"],
        ),
        (
            "<li class='flex p-4'><div class=font-bold>{}</div><div class=text-sm>{}</div>"
            "<div class=text-sm>{}</div></li>",
            ["Title", "Price", "Column 3"],
        ),
        (
            "<article><h2>{}</h2><p>Cost: {}</p><p><b>Sold by:</b> {}</p></article>",
            ["Title", "Cost", "Sold by"],
        ),
        (
            "<div class=c><h4>{}</h4><div class=f><span>Preis</span><span>{}</span></div>"
            "<div class=f><span>Händler</span><span>{}</span></div></div>",
            ["Title", "Preis", "Händler"],
        ),
        (
            "<a class=Card_root__x7Ab2 href=/p><span class=Card_plant__9fK_q>{}</span>"
            "<span itemprop=cost>{}</span><dl><dt>Grower<dd>{}</dl></a>",
            ["Plant", "Cost", "Grower"],
        ),
    ],
)
@pytest.mark.parametrize("query", ["cards", "table"])
def test_a_cards_values_are_named_by_label_markup_or_content(card, columns, query):
    page = f"<nav><a href=/>Home</a><a href=/a>About</a></nav><div>{each(card)}</div>"
    assert rows(page, query) == [dict(zip(columns, plant, strict=True)) for plant in PLANTS]


def test_a_missing_value_shifts_no_other_and_a_state_makes_no_second_column():
    page = """<div><div class=bill><b class=no>1</b><i class=note>Late</i>
        <span class='status red'>Due</span></div>
        <div class=bill><b class=no>2</b><span class='status green'>Paid</span></div>
        <div class=bill><b class=no>3</b><span class='status green'>Paid</span></div></div>"""
    assert [list(row.items())[1:] for row in rows(page, "cards")[:2]] == [
        [("Note", "Late"), ("Status", "Due")],
        [("Note", ""), ("Status", "Paid")],
    ]


def test_cards_that_are_laid_out_in_lines_are_one_list():
    card = "<div class=col><div class=card><h5>{}</h5><p>{}</p><p>{}</p></div></div>"
    lines = (PLANTS[:2], PLANTS[1:], PLANTS[:1])
    page = "".join(f"<div class=row>{each(card, line)}</div>" for line in lines)
    titles = [row["Title"] for row in rows(f"<div>{page}</div>", "cards")]
    assert titles == ["Fern", "Ivy", "Ivy", "Moss", "Fern"]


@pytest.mark.parametrize(
    "grid",
    [
        "<div><div class='r head'>{head}</div>{body}</div>",
        "<div><div class=r>{head}</div>{body}</div>",
        "<div class=top>{head}</div><div class=scroller><div>{body}</div></div>",
    ],
)
def test_a_grid_of_divs_has_its_headers_names(grid):
    head = "<div>Plant</div><div>Each</div><div>Grower</div>"
    body = each("<div class=r><div>{}</div><div>{}</div><div><b>{}</b></div></div>")
    found = rows(grid.format(head=head, body=body))
    assert found == [dict(zip(("Plant", "Each", "Grower"), it, strict=True)) for it in PLANTS]


def test_a_pages_own_parts_are_no_cards_and_a_table_comes_before_cards():
    parts = "<div class=s><h1>Shop</h1><p>Hello</p></div><div class=s><h2>Us</h2><p>Hi</p></div>"
    assert rows(parts + "<ul><li>One<li>Two<li>Three</ul>") == []
    cards = each("<div class=c><h3>{}</h3><p>{}</p></div>")
    page = f"<div>{cards}</div><table><tr><th>A<th>B<tr><td>1<td>2</table>"
    assert rows(page) == [{"A": "1", "B": "2"}]
    schema = {"type": "array", "items": {"properties": {"name": {}, "price": {"type": "number"}}}}
    assert extract(page, "cards", schema=schema)[1]["result"][1] == {"name": "Ivy", "price": 3.2}
