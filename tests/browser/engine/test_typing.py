"""Typing replaces, and then verifies."""

import pytest

import otus

TEXT = "Zoë's «ß» 한국어 שלום 🦉"


@pytest.mark.parametrize(
    ("html", "text", "script", "expected"),
    [
        ("<input id=f aria-label=Entry value=old>", TEXT, "f.value", TEXT),
        ("<input id=f aria-label=Entry value=old>", "", "f.value", ""),
        ("<input id=f aria-label=Entry type=number value=7>", "-1.5", "f.value", "-1.5"),
        ("<input id=f aria-label=Entry type=email value=a@b.c>", "d@e.f", "f.value", "d@e.f"),
        ("<input id=f aria-label=Entry type=time>", "14:30", "f.value", "14:30"),
        ("<input id=f aria-label=Entry type=color>", "#336699", "f.value", "#336699"),
        ("<p>Entry: <input id=f>", "near", "f.value", "near"),
        ("<input id=f placeholder=Entry>", "hinted", "f.value", "hinted"),
        (
            "<div id=f aria-label=Entry contenteditable><p>a<p>b</div>",
            "x\ny",
            "f.textContent",
            "xy",
        ),
        ("<div id=f aria-label=Entry contenteditable>a</div>", "", "f.textContent", ""),
        (
            "<input id=f aria-label=Entry readonly onfocus='this.readOnly = false'>",
            "w",
            "f.value",
            "w",
        ),
        (
            "<input id=f aria-label=Entry oninput='value = value.toUpperCase()'>",
            "ab1",
            "f.value",
            "AB1",
        ),
        ("<input aria-label=Entry onkeyup='window.seen = value'>", "owl", "seen", "owl"),
    ],
)
def test_a_field_holds_what_was_typed(page, html, text, script, expected):
    page.open(html)
    page.type(label="Entry", text=text)
    assert page.value(script) == expected


def test_boxes_that_pass_the_focus_on(page):
    box = "<input maxlength=1 oninput='setTimeout(() => nextElementSibling?.focus())' %s>"
    page.open(f"<p>{box % 'aria-label=Seat'}{box % '' * 3}</p>")
    page.type(label="Seat", text="12AB")
    assert page.value("[...document.querySelectorAll('input')].map(e => e.value)") == list("12AB")


def test_text_never_follows_the_focus_to_another_field(page):
    page.open(
        "<section><div><p><input aria-label=Note "
        "onfocus='queueMicrotask(() => other.focus())'></div></section>"
        "<textarea id=other></textarea>"
    )
    page.fails("value_mismatch", "type", label="Note", text="private")
    assert page.value("other.value") == ""


def test_a_newline_sends_no_form(page, site):
    page.open("<form onsubmit='hit(1); return false'><input id=f aria-label=Entry></form>")
    page.type(label="Entry", text="one\ntwo\n")
    assert (page.value("f.value"), site.hits) == ("one two", [])


@pytest.mark.parametrize(
    ("html", "text", "code"),
    [
        (
            "<input aria-label=Entry oninput=\"value = value.replace('.', '')\">",
            "12.50",
            "value_mismatch",
        ),
        ("<input aria-label=Entry type=number>", "many", "value_mismatch"),
        ("<input aria-label=Entry type=date>", "4 March", "invalid_input"),
        ("<input aria-label=Entry type=range max=10>", "11", "invalid_input"),
        ("<input aria-label=Entry readonly>", "x", "not_editable"),
        ("<button>Entry</button>", "x", "not_editable"),
        ("<input aria-label=Entry>", "x" * 100_001, "too_large"),
    ],
    ids=lambda value: value[:40],
)
def test_what_a_field_cannot_take_is_an_error(page, html, text, code):
    page.open(html)
    page.fails(code, "type", label="Entry", text=text)


def test_a_drawn_slider_is_moved_by_its_keys(page):
    page.open(
        "<div id=s role=slider tabindex=0 aria-label=Level aria-valuenow=50 style='height:20px' "
        "onkeydown='ariaValueNow = +ariaValueNow + ({ArrowRight: 2, ArrowLeft: -2}[event.key] "
        "?? 0)'></div>"
    )
    page.type(label="Level", text="8")
    assert page.value("s.ariaValueNow") == "8"
    page.fails("value_mismatch", "type", label="Level", text="11")


def test_chords_and_editing_shortcuts(page, site):
    page.open(
        "<input id=a aria-label=From value=owl><input id=b aria-label=To "
        "onkeydown='if (event.altKey && event.key.length == 1) hit([event.code, event.shiftKey])'>"
    )
    page.fails("denied", "press_key", key="Control+v")
    page.press_key(key="Control+a", label="From")
    page.press_key(key="ctrl+x")
    assert '"To"' in page.press_key(key="Tab")
    page.press_key(key="Control+v")
    page.press_key(key="Backspace")
    page.press_key(key="Alt+Shift+k")
    assert (page.value("[a.value, b.value]"), site.hits) == (["", "ow"], [["KeyK", True]])
    page.fails("invalid_input", "press_key", key="hello")


def test_fill_form_goes_by_each_fields_kind(page):
    page.open(
        "<form id=f><label>Name <input name=n></label><label>Size <select name=s><option>S"
        "<option>L</select></label><label><input type=checkbox name=g> Gift</label><fieldset>"
        "<legend>Post</legend><label><input type=radio name=p value=1> Slow</label>"
        "<label><input type=radio name=p value=2> Fast</label></fieldset></form>"
    )
    page.fill_form(fields={"Name": "Ines", "Size": "L", "Gift": True, "Post": "Fast"})
    assert page.value("String(new URLSearchParams(new FormData(f)))") == "n=Ines&s=L&g=on&p=2"


def test_a_batch_is_checked_first_and_stops_at_a_failure(page, site):
    page.open("<button onclick='hit(1)'>One</button><button onclick='hit(2)'>Two</button>")
    one, two = ({"tool": "click", "label": label} for label in ("One", "Two"))
    assert "step 2" in page.fails(
        "invalid_input", "batch", steps=[one, {"tool": "click", "lable": 1}]
    )
    missing = {"tool": "browser_click", "arguments": {"label": "Nine", "wait_seconds": 0}}
    assert "Step 2 failed" in page.fails("not_found", "batch", steps=[one, missing, two])
    assert site.hits == [1]


def test_dates_and_times_as_a_person_writes_them(page):
    kinds = ("date", "time", "month", "week", "datetime-local")
    page.open(
        "".join(f"<input type={kind} aria-label='A {kind} field'>" for kind in kinds)
        + "<input aria-label=Frist placeholder=TT.MM.JJJJ><input aria-label=Title>"
    )
    texts = ("3 March 2031", "7pm", "May 2031", "2031-03-03", "Mar 3, 2031 at 7:05 am")
    fields = {f"A {kind} field": text for kind, text in zip(kinds, texts, strict=True)}
    page.fill_form(fields=fields | dict.fromkeys(("Frist", "Title"), "4 March 2031"))
    assert page.value("[...document.querySelectorAll('input')].map(e => e.value)") == [
        *("2031-03-03", "19:00", "2031-05", "2031-W10", "2031-03-03T07:05"),
        *("04.03.2031", "4 March 2031"),
    ]


def test_a_part_of_a_text_is_changed_and_the_rest_is_kept(page):
    page.open(
        "<input id=a aria-label=Line value='cat scatter'>"
        "<input id=m type=email aria-label=Mail value=ann@old.test>"
        "<div id=e aria-label=Notes contenteditable><p><b>Big</b> red fox<p>red hen</div>"
    )
    page.type(label="Line", text="dog", replace="cat")
    page.type(text="s", at="caret")
    page.type(label="Line", text="A ", at="start")
    page.type(label="Mail", text="new", replace="old")
    assert page.value("[a.value, m.value]") == ["A dogs scatter", "ann@new.test"]
    assert "2 times" in page.fails("ambiguous", "type", label="Notes", text="x", replace="red")
    page.fails("not_found", "type", label="Notes", text="x", replace="owl")
    page.type(label="Notes", text="owl", replace="red fox")
    page.type(label="Notes", text="s", at="end")
    page.select_text(label="Notes", text="red")
    page.press_key(key="Control+i")
    html = page.value("e.innerHTML").replace("&nbsp;", " ")
    assert html == "<p><b>Big</b> owl</p><p><i>red</i> hens</p>"


def test_the_focus_is_taken_back_and_a_swapped_field_is_followed(page):
    page.open(
        "<p><input id=a aria-label=Town> <input id=b aria-label=Street></p>"
        "<p><input aria-label=Find onfocus='const heir = document.createElement(`input`);"
        " heir.id = `c`; this.replaceWith(heir); heir.focus()'></p><script>"
        "b.addEventListener('focus', () => queueMicrotask(() => a.focus()), {once: true})</script>"
    )
    page.fill_form(fields={"Town": "Ghent", "Street": "Korenlei", "Find": "owls"})
    assert page.value("[a.value, b.value, c.value]") == ["Ghent", "Korenlei", "owls"]


def test_boxes_for_one_code_are_one_field_and_their_neighbour_is_not(page):
    box = "<input maxlength=2 size=2 value=00>"
    page.open(
        f"<p role=group aria-label=Sort>{box * 3}</p>"
        "<p><input aria-label=Zip maxlength=4 oninput='value.length > 3 && city.focus()'>"
        "<input id=city></p>"
    )
    page.type(label="Sort", text="123456")
    page.fails("value_mismatch", "type", label="Zip", text="90001")
    values = page.value("[...document.querySelectorAll('input')].map(e => e.value)")
    assert values == ["12", "34", "56", "9000", ""]


def test_a_canvas_takes_keys_but_no_newline(page):
    page.open(
        "<canvas width=300 height=80></canvas>"
        "<script>let got = ''; document.onkeydown = event => got += event.key</script>"
    )
    page.click(coordinate_x=50, coordinate_y=40)
    assert "no value to read back" in page.type(text="Net 4%")
    page.fails("invalid_input", "type", text="rm\n")
    assert page.value("got") == "Net 4%"


def test_typing_choosing_and_clicking_where_no_script_may_run(page, site):
    form = site.page(
        "<form><label>Line <input name=n></label><label>Side <select name=s><option>A<option>B"
        "</select></label><button>Look up</button></form>"
    )
    page.open(f"<iframe sandbox=allow-forms src={form}></iframe>")
    page.fill_form(fields={"Line": "88", "Side": "B"})
    page.click(label="Look up")
    assert "n=88&s=B" in page.get_network_log()


def test_what_a_copy_button_copies_is_told_and_can_be_pasted(page):
    page.open(
        "<input id=from aria-label=From value=room/12>"
        "<button onclick='from.select(); document.execCommand(`copy`)'>Copy room</button>"
        "<input id=to aria-label=To>"
    )
    assert 'Copied "room/12"' in page.click(label="Copy room")
    page.press_key(label="To", key="Control+v")
    assert page.value("to.value") == "room/12"


def test_a_copied_secret_is_hidden_and_its_paste_takes_credentials(page):
    page.open(
        "<button onclick='document.oncopy = event => { event.clipboardData.setData(`text/plain`, "
        "[`plum`, `otter`].join(``)); return false }; document.execCommand(`copy`)'>"
        "Copy API key</button><input aria-label=Note>",
        host="guarded",
    )
    assert 'Copied "[redacted]"' in page.click(label="Copy API key")
    page.fails("denied", "press_key", label="Note", key="Control+v")


def test_the_clipboard_api_is_kept_for_the_client_too(fresh, site):
    url = site.page(
        "<button onclick='navigator.clipboard.writeText(`seat 4`)'>Copy seat</button>"
        "<button onclick='navigator.clipboard.readText().catch(e => hit(e.name))'>Read</button>",
        host="127.0.0.1",
    )
    fresh.allow(site.origin("127.0.0.1"), "--with", "commit")
    with otus.Otus(home=fresh.home, approval_timeout=0) as agent:
        agent.call("browser_navigate", url=url)
        assert 'Copied "seat 4"' in agent.call("browser_click", label="Copy seat").text
        agent.call("browser_click", label="Read")
    assert site.wait_hits() == ["NotAllowedError"]


def test_text_that_a_late_load_overwrites_is_typed_again(page, site):
    record = site.file(b"Former", "/record.txt")
    page.open(
        "<input id=f aria-label=Name><script>f.addEventListener('input', async () => "
        f"f.value = await (await fetch('{record}')).text(), {{once: true}})</script>"
    )
    page.type(label="Name", text="Juniper")
    assert page.value("f.value") == "Juniper"
