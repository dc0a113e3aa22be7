"""Extraction, markup and selectors on live pages."""

import csv
import json

import pytest

from otus.errors import NotFound, NotGranted
from tests.rig.site import Response


def show(agent, site, html):
    agent.call("browser_navigate", url=site.page(html))


def rows(agent, query, **arguments):
    return agent.call("browser_extract_content", query=query, **arguments).data["rows"]


def test_only_what_is_shown_is_extracted_as_the_page_built_it(agent, site):
    show(
        agent,
        site,
        """<style>.gone{display:none} .stack span{display:block} .ghost{visibility:hidden}</style>
        <div id=host></div><script>
        const make = (tag, ...inside) => {
          const element = document.createElement(tag);
          element.append(...inside);
          return element;
        };
        const name = make("td", make("span", "Ada"), make("span", "Lovelace"));
        name.className = "stack";
        const ghost = Object.assign(make("td", "unseen"), {className: "ghost"});
        const gone = Object.assign(make("tr", make("td", "Filtered out")), {className: "gone"});
        const head = make("tr", make("th", "Name"), make("th", "Note"), make("th", "Qty"));
        const row = make("div", make("tr", name, ghost, make("td", make("input"))));
        const root = host.attachShadow({mode: "closed"});
        root.append(document.querySelector("style"), make("table", head, gone, row));
        row.querySelector("input").value = 7;
        </script>""",
    )
    assert rows(agent, "table") == [{"Name": "Ada Lovelace", "Note": "", "Qty": "7"}]


def test_prices_are_read_as_their_styles_draw_them(agent, site):
    show(
        agent,
        site,
        """<table><tr><th>Item<th>Price
        <tr><td>Lamp<td>$12<span style="vertical-align:super">99</span>
        <tr><td>Vase<td>$8<span style="vertical-align:top;font-size:60%">50</span>
        <tr><td>Rug<td><span style="text-decoration:line-through">$20</span> $15</table>""",
    )
    assert [row["Price"] for row in rows(agent, "table")] == ["$12⁹⁹", "$8⁵⁰", "$15"]


def test_granted_frames_are_read_and_others_only_named(agent, site):
    inner = site.page("<ul><li><a href=next>Inside</a></ul>", host="tenant", path="/app/list")
    closed = site.page("<ul><li>Private</ul>", host="other")
    show(agent, site, f"<iframe src={inner}></iframe><iframe src={closed}></iframe>")
    reply = agent.call("browser_extract_content", query="list", extract_links=True)
    assert reply.data["rows"] == [{"text": "Inside", "url": site.origin("tenant") + "/app/next"}]
    assert site.origin("other") in reply.text
    html = agent.call("browser_get_html").text
    assert ("Inside" in html, "Private" in html) == (True, False)


def test_form_fields_have_live_values_and_labels_from_their_own_shadow_root(agent, site):
    show(
        agent,
        site,
        """<x-field title=City></x-field><x-field title=Street></x-field>
        <label><input type=checkbox style="display:none"> Gift</label>
        <label>Size <select><option>S<option>M</select></label><label>PIN <input value=73></label>
        <script>for (const host of document.querySelectorAll("x-field"))
          host.attachShadow({mode: "open"}).innerHTML =
            `<label for=i>${host.title}</label><input id=i>`;
        document.querySelector("[type=checkbox]").checked = true;
        document.querySelector("select").value = "M";</script>""",
    )
    agent.call("browser_type", label="Street", text="Kirkegata 1")
    assert {row["label"]: row["value"] for row in rows(agent, "form fields")} == {
        "City": "",
        "Street": "Kirkegata 1",
        "Gift": True,
        "Size": "M",
        "PIN": "[redacted]",
    }


SECRETS = """<meta name=csrf-token content=zq1><h1 onclick="go('zq2')" data-api-key=zq3>Account</h1>
  <input type=hidden name=state value=zq4><input type=password value=zq5 data-initial-value=zq5>
  <textarea hidden>zq6</textarea><div data-props='{"csrfToken":"zq7"}'></div>
  <div hidden id=token>zq8</div><a href="javascript:go('zq9')">Go</a><!-- zq10 -->
  <script>const key = "zq11"; document.cookie = "sid=zq" + "R7x2Lk9Vb4Nm8Tc1Wd6";
  document.body.dataset.debug = document.cookie.slice(4)</script><template>zq12</template>"""


def test_markup_holds_no_secret_and_no_selector_finds_one(agent, site):
    show(agent, site, SECRETS)
    html = agent.call("browser_get_html").text
    assert 'type="password"' in html
    assert "zq" not in html
    names = ["value", "content", "onclick", "data-api-key", "data-props", "data-debug", "href"]
    assert "zq" not in agent.call("browser_find_elements", selector="*", attributes=names).text
    guess = ", ".join(f"[{name}*=zq]" for name in names)
    for selector in (guess, f":has({guess})"):
        assert agent.call("browser_find_elements", selector=selector).data["total"] == 0
    with pytest.raises(NotFound):
        agent.call("browser_get_html", selector="[value^=z]")


def test_found_elements_come_in_parts_with_refs_that_act(agent, site):
    show(
        agent, site, "".join(f"<button class=b onclick=hit({n})>No. {n}</button>" for n in range(9))
    )
    first = agent.call("browser_find_elements", selector=".b", max_results=4).data
    assert (first["total"], first["next_offset"]) == (9, 4)
    later = agent.call("browser_find_elements", selector=".b", offset=4).data["elements"]
    assert [each["text"] for each in later] == [f"No. {n}" for n in range(4, 9)]
    agent.call("browser_click", ref=later[1]["ref"])
    assert site.hits == [5]


@pytest.mark.thorough
def test_a_page_of_fifty_thousand_elements_is_read_within_the_budget(agent, site):
    body = "".join(f"<tr><td>R{n}<td>{n},5<td><a href=#{n}>Open</a>" for n in range(10_000))
    show(agent, site, f"<table style='table-layout:fixed;width:99%'><tr><th>Id<th>Sum<th>{body}")
    reply = agent.call("browser_extract_content", query="table", offset=9_000)
    assert len(reply.text) <= 12_000
    assert (reply.data["rows"][0]["Id"], reply.data["metadata"]["total"]) == ("R9000", 10_000)
    html = agent.call("browser_get_html", selector="table").text
    assert len(html) <= 12_000
    assert "offset=" in html[-60:]


def test_static_pages_need_a_grant_and_no_browser(offline, site, tmp_path):
    table = "<title>Stock</title><table><tr><th>Item<th>Note<tr><td>Tromsø<td>=1+1</table>"
    url = site.page(table, host="127.0.0.1")
    assert offline.json("call", "web_fetch", "--url", url)["error"]["code"] == NotGranted.code
    assert site.requests == []
    offline.allow(site.origin("127.0.0.1"), "--read-only")
    assert "| Tromsø | =1+1 |" in offline.must("call", "web_fetch", "--url", url)
    extract = ("call", "web_extract", "--url", url, "--query", "table", "--output")
    offline.must(*extract, str(tmp_path / "t.csv"))
    offline.must(*extract, str(tmp_path / "t.json"))
    written = (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()
    assert list(csv.reader(written)) == [["Item", "Note"], ["Tromsø", "'=1+1"]]
    assert json.loads((tmp_path / "t.json").read_bytes()) == [{"Item": "Tromsø", "Note": "=1+1"}]
    data = Response('{"owls": 3}', headers={"Content-Type": "application/json"})
    url = site.route(lambda _: data, "127.0.0.1")
    assert '{"owls": 3}' in offline.must("call", "web_fetch", "--url", url)
