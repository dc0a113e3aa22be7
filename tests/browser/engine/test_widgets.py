"""Widgets that draw one thing and keep their value in another."""

import pytest

UNSEEN = "position:absolute;width:1px;height:1px;padding:0;border:0;opacity:0"
DRAWN_SELECT = f"""<label for=real>Fruit</label>
<select id=real tabindex=-1 aria-hidden=true style="{UNSEEN}"><option>Fig<option>Plum</select>
<div><div id=box role=combobox aria-label=Fig aria-expanded=false tabindex=0
  onclick="list.hidden = false; ariaExpanded = true"
  onkeydown="list.hidden = true; ariaExpanded = false">Fig</div></div>
<ul id=list role=listbox hidden onclick="hit(box.textContent = event.target.textContent);
  hidden = true; box.ariaExpanded = false"><li role=option>Fig<li role=option>Plum</ul>"""

# Like code editors, it closes a bracket that is typed and not one that is pasted.
CODE_EDITOR = f"""<h2>Query</h2><div style="position:relative;height:80px;overflow:hidden">
<textarea id=keys style="{UNSEEN}"></textarea><pre id=view>old</pre></div>"""
CODE_EDITOR += """<script>
let model = 'old', isSelected = false
const put = text => {
  model = (isSelected ? '' : model) + text; isSelected = false
  view.textContent = model.slice(-20)
}
keys.onkeydown = event => {
  if (event.key == 'Backspace') put('')
  else isSelected = event.ctrlKey && event.key == 'a'
}
keys.oninput = () => { put(keys.value.replaceAll('(', '()')); keys.value = '' }
keys.oncopy = event => event.clipboardData.setData('text/plain', isSelected ? model : '')
keys.onpaste = event => put(event.clipboardData.getData('text/plain'))</script>"""


def segments(label, *parts):
    spins = "".join(
        f"<span role=spinbutton tabindex=0 aria-label={name} aria-valuemax={most}>--</span> "
        for name, most in parts
    )
    return f"""<div id=group role=group aria-label={label}>{spins}</div><script>
      group.addEventListener('focusin', ({{target}}) => target.textContent = '')
      group.onkeydown = ({{target, key}}) => target.textContent += key</script>"""


@pytest.mark.parametrize("way", ["tool", "goal"])
def test_a_widget_takes_the_label_of_its_hidden_field(page, site, way):
    assert "options" not in page.open(DRAWN_SELECT)
    if way == "tool":
        page.select_option(label="Fruit", text="Plum")
    else:
        page.run_goal(goal="Choose Plum as the Fruit")
    assert site.hits == ["Plum"]


def test_a_list_is_closed_after_a_choice_that_it_lacks(page):
    page.open(DRAWN_SELECT)
    assert '"Fig", "Plum"' in page.fails("not_found", "select_option", label="Fruit", text="Kiwi")
    assert page.value("list.hidden") is True


def test_a_heading_does_not_stand_for_a_field_with_a_label_of_its_own(page):
    page.open("<h2>Shipping</h2><p><label>Street <input></label>")
    page.fails("not_editable", "type", label="Shipping", text="x")


def test_a_filter_that_turns_autofill_off_holds_no_secret(page):
    page.open("<input role=combobox aria-label=Land autocomplete=new-password>", host="guarded")
    page.type(label="Land", text="Zambia")
    assert "Zambia" in page.get_state()


@pytest.mark.parametrize(
    "text", ["select 1\n" * 30, "count(*)", ""], ids=["long", "bracket", "none"]
)
def test_an_editor_behind_a_speck_of_a_field(page, text):
    page.open(CODE_EDITOR)
    page.type(label="Query", text=text)
    assert page.value("model") == text


def test_an_editor_that_loses_text_is_a_mismatch(page):
    page.open(CODE_EDITOR.replace("+ text;", "+ text.slice(0, 5);"))
    page.fails("value_mismatch", "type", label="Query", text="select 1")


def test_an_editor_in_a_frame_is_named_by_its_caption(page, site):
    body = site.page("<body contenteditable oninput=hit(innerText)>old", host="tenant")
    page.open(
        f"<label for=t>Body</label><textarea id=t hidden></textarea><iframe src={body}></iframe>"
    )
    page.type(label="Body", text="New")
    page.run_goal(goal='Type "Newer" into Body')
    assert site.hits == ["New", "Newer"]


@pytest.mark.parametrize(
    ("parts", "text", "shown"),
    [
        ([("Tag", 31), ("Monat", 12), ("Jahr", 9999)], "2027-03-04", "04 03 2027"),
        ([("month", 12), ("day", 31), ("year", 9999)], "3/4/2027", "03 04 2027"),
        ([("hour", 12), ("minute", 59), ("AM/PM", 1)], "14:05", "02 05 p"),
        ([("hour", 23), ("minute", 59)], "12:05 am", "00 05"),
    ],
)
def test_a_date_or_time_in_segments(page, parts, text, shown):
    page.open(segments("When", *parts))
    page.fill_form(fields={"When": text})
    assert page.value("group.innerText") == shown
    page.fails("invalid_input", "type", label="When", text="soon")


def test_a_goal_sets_a_date_in_segments(page):
    page.open(segments("Due", ("month", 12), ("day", 31), ("year", 9999)))
    page.run_goal(goal="Set Due to 5 March 2028")
    assert page.value("group.innerText") == "03 05 2028"


def test_a_number_field_that_counts_keys(page):
    page.open(
        "<input role=spinbutton aria-label=Count onkeypress='window.n = (window.n ?? ``) + "
        "event.key'>"
    )
    page.type(label="Count", text="120")
    assert page.value("n") == "120"


def test_typing_with_no_target_goes_to_the_focused_field(page, site):
    page.open(
        "<p ondblclick='cell.hidden = false; cell.focus()'>five</p>"
        "<input id=cell hidden oninput=hit(value)>"
    )
    page.fails("invalid_input", "type", text="six")
    page.double_click(label="five")
    page.type(text="six")
    assert site.hits == ["six"]


CALENDAR = """<html lang=de><label>Anreise <input id=f readonly></label>
<div id=box hidden style="position:absolute;width:260px;background:white">
<button data-by=-12>«</button><button data-by=-1>‹</button><b id=title></b>
<button data-by=1>›</button><button data-by=12>»</button><div id=days></div></div><script>
const first = new Date(2030, 0, 1); let turns = 0
const draw = () => {
  title.textContent = first.toLocaleDateString('de', {month: 'long', year: 'numeric'})
  days.innerHTML = Array.from({length: 42}, (_, n) => {
    const day = new Date(first.getFullYear(), first.getMonth(), n - 3)
    return `<span data-day="${day.toLocaleDateString('de')}">${day.getDate()}</span>`
  }).join(' ')
}
f.onclick = () => { box.hidden = false; draw() }
box.onclick = ({target: {dataset: {by, day}}}) => {
  if (by) { first.setMonth(first.getMonth() + +by); turns++; draw() }
  else if (!day.startsWith('13.')) { f.value = day; box.hidden = true }
}</script>"""


def test_a_read_only_field_is_set_in_its_calendar(page):
    page.open(CALENDAR)
    page.fails("ambiguous", "type", label="Anreise", text="3/4/2031")
    page.fill_form(fields={"Anreise": "30 March 2033"})
    assert page.value("[f.value, turns]") == ["30.3.2033", 5]
    assert "barred" in page.fails("value_mismatch", "type", label="Anreise", text="2033-02-13")


def test_a_slider_with_no_role_goes_by_the_number_that_follows_it(page):
    page.open(
        "<p>Room 12</p><p>Warmth</p><div style='position:relative;width:200px;height:8px'>"
        "<i id=h tabindex=0 style='position:absolute;left:0%;padding:8px'></i></div>"
        "<p>Now: <b id=n>0</b></p><script>h.onkeydown = ({key}) => n.textContent -= "
        "{ArrowLeft: 1, ArrowRight: -1, PageDown: 300, PageUp: -300}[key] ?? 0</script>"
    )
    page.type(label="Warmth", text="1475")
    assert page.value("n.textContent") == "1475"


def test_a_part_of_the_text_in_an_editors_model(page):
    page.open(CODE_EDITOR.replace("'old', is", "'x = f(1)\\n' + '#\\n'.repeat(30), is"))
    page.type(label="Query", text="2", replace="1")
    assert page.value("model") == "x = f(2)\n" + "#\n" * 30


def test_text_in_an_editors_markup_alone_is_not_enough(page):
    editor = """<div id=e aria-label=Body contenteditable>old</div><script>let model = 'old'
      e.oncopy = event => event.clipboardData.setData('text/plain', model)
      e.onpaste = event => %s</script>"""
    page.open(editor % "e.textContent = model = event.clipboardData.getData('text/plain')")
    page.type(label="Body", text="Fresh bread")
    assert page.value("model") == "Fresh bread"
    page.open(editor % "null")
    assert '"old"' in page.fails("value_mismatch", "type", label="Body", text="Fresh bread")


def test_typing_waits_until_an_editor_has_filled_its_hidden_field(page, site):
    page.open(
        "<div><input id=sent type=hidden name=body><div aria-label=Body contenteditable "
        "oninput='setTimeout(() => sent.value = this.textContent, 500)'></div></div>"
        "<button onclick='hit(sent.value)'>Report</button>"
    )
    page.type(label="Body", text="Rye")
    page.click(label="Report")
    assert site.hits == ["Rye"]
