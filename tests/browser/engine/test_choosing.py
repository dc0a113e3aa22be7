"""Options, files and dialogs."""

from pathlib import Path

from tests.rig.site import Response

SIZES = (
    "<label>Size <select onchange='hit(value)'><option value=s>Small<option value=m>Medium"
    "<option value=l disabled>Large<option value=Small2>Small, two</select></label>"
)


def test_a_native_select(page, site):
    page.open(SIZES)
    page.select_option(label="Size", text="medium")
    page.click(role="option", label="Small")
    assert site.hits == ["m", "s"]
    page.fails("disabled", "select_option", label="Size", text="Large")
    assert '"Large" [disabled]' in page.get_dropdown_options(label="Size")


def test_several_options_and_late_ones(page):
    page.open(
        "<select id=s multiple aria-label=Days><option selected>Mon</select>"
        "<script>setTimeout(() => s.innerHTML += '<option>Tue<option>Wed', 400)</script>"
    )
    page.select_option(label="Days", text=["Tue", "Wed"])
    assert page.value("[...s.selectedOptions].map(o => o.text)") == ["Tue", "Wed"]


def test_a_choice_that_the_page_undoes_is_no_success(page):
    page.open("<select aria-label=Plan onchange='selectedIndex = 0'><option>A<option>B</select>")
    page.fails("value_mismatch", "select_option", label="Plan", text="B")


def test_a_drawn_list_that_holds_only_what_shows(page):
    page.open(
        "<button id=c role=combobox aria-label=Floor onclick='l.hidden = false; l.onscroll()'>-"
        "</button>"
        "<div id=l role=listbox hidden style='height:100px;overflow:auto'>"
        "<div id=i style='height:2000px;position:relative'></div></div><script>"
        "l.onscroll = () => i.innerHTML = [0, 1, 2, 3, 4, 5].map(n => n + (l.scrollTop / 20 | 0))"
        ".map(n => `<div role=option style='position:absolute;top:${n * 20}px'>Floor ${n}"
        "</div>`).join('');"
        "l.onclick = e => { c.textContent = e.target.textContent; l.hidden = true }</script>"
    )
    page.select_option(label="Floor", text="Floor 61")
    assert page.value("c.textContent") == "Floor 61"


def test_uploads_reach_fields_buttons_and_drop_zones(page, site, tmp_path):
    scan = tmp_path / "ñ scan.bin"
    scan.write_bytes(bytes(range(256)) * 8192)
    page.open(
        "<script>const tell = async ([file]) => hit([file.name, file.size,"
        " new Uint8Array(await file.arrayBuffer()).at(-1)]);"
        "function ask() { const i = document.createElement('input'); i.type = 'file';"
        " i.onchange = () => tell(i.files); i.click() }</script>"
        "<label>Scan <input type=file hidden onchange='tell(files)'></label>"
        "<button onclick='ask()'>Attach</button>"
        "<p ondragover='return false' ondrop='tell(event.dataTransfer.files); return "
        "false'>Drop here"
    )
    for label in ("Scan", "Attach", "Drop here"):
        page.upload_file(label=label, path=str(scan))
    assert site.wait_hits(3) == [["ñ scan.bin", 2 << 20, 255]] * 3
    assert "browser_upload_file" in page.click(label="Attach")
    page.fails("not_found", "upload_file", label="Scan", path=str(tmp_path / "none"))


def test_each_kind_of_download_happens_once_and_is_named(page, site):
    attachment = {"Content-Disposition": "attachment; filename=ledger.csv"}
    url = site.route(lambda _: Response("a,b\n", headers=attachment), path="/ledger")
    page.open(
        f"<a href='{url}'>Plain</a> <a href='{url}' target=_blank>Apart</a> <button onclick=\""
        "Object.assign(document.createElement('a'), {download: 'made.csv',"
        " href: self.URL.createObjectURL(new Blob(['a,b\\n']))}).click()\">Made</button>"
    )
    for label in ("Plain", "Apart", "Made"):
        reply = page.agent.call("browser_click", label=label)
        assert len(reply.data["downloads"]) == 1, reply.text
        [path] = reply.data["downloads"]
        assert Path(path).read_text() == "a,b\n"
    assert [request.path for request in site.requests].count("/ledger") == 2
    assert "Made" in page.get_state()


def test_a_download_without_the_power_is_not_kept(page, site, installed):
    attachment = {"Content-Disposition": "attachment; filename=unasked.csv"}
    url = site.route(lambda _: Response("a", headers=attachment), host="guarded")
    page.open(f"<a href='{url}'>Report</a>", host="guarded")
    page.fails("needs_approval", "click", label="Report")
    assert not list(installed.downloads.glob("unasked*"))


def test_dialogs_are_reported_and_never_answered_unasked(page, site):
    page.open(
        "<button onclick='hit(prompt(`Name?`))'>Rename</button>"
        "<button onclick='setTimeout(() => alert(`Later`), 400)'>Arm</button>"
    )
    assert "Name?" in page.click(label="Rename")
    page.fails("dialog_open", "get_state")
    page.handle_dialog(accept=True, prompt_text="Otto")
    assert site.wait_hits() == ["Otto"]
    assert "Later" in page.click(label="Arm") + page.wait(seconds=30)
    page.handle_dialog(accept=True)


def test_leaving_unsaved_work_asks(page, site):
    page.open("<button onclick='onbeforeunload = () => true'>Edit</button>")
    page.click(label="Edit")
    assert "beforeunload" in page.navigate(url=site.page("<h1>Elsewhere</h1>"))
    assert "Elsewhere" in page.handle_dialog(accept=True)


def test_an_option_matches_whole_or_by_a_part_that_it_sets_apart(page):
    names = ["Papua New Guinea", "Ann Lee (ann@a.test)", "Paris, Texas", "Paris, France"]
    page.open(f"<select id=s aria-label=Pick>{''.join(f'<option>{it}' for it in names)}</select>")
    assert '"Ann Lee (ann@a.test)"' in page.select_option(label="Pick", text="ann@a.test")
    page.fails("ambiguous", "select_option", label="Pick", text="Paris")
    page.fails("not_found", "select_option", label="Pick", text="Guinea")
    assert page.value("s.selectedIndex") == 1


def test_a_list_of_actions_goes_back_to_its_prompt(page, site):
    options = "<option value=''>Actions<option>Print</select>"
    page.open(
        f"<select aria-label=Acts onchange='hit(value); value = ``'>{options}"
        f"<select aria-label=Dead onchange='value = ``'>{options}"
    )
    assert "acted on it" in page.select_option(label="Acts", text="Print")
    page.fails("value_mismatch", "select_option", label="Dead", text="Print")
    assert site.hits == ["Print"]


def test_a_list_with_no_roles_that_passes_its_choices_on_as_it_closes(page, site):
    page.open(
        "<nav style='position:fixed;right:0;top:300px'><a href=#no onclick=hit(0)>bug</a></nav>"
        "<div><div id=c tabindex=0 style='position:relative;cursor:pointer'><span>Tags</span>"
        "<div id=m hidden style='position:absolute;background:white'>"
        "<a>debug<div>Tracing</div></a> <a>bug<div>Is broken</div></a> <a>docs</a></div></div>"
        "<p id=shown></p></div><script>const picked = [];"
        "c.onclick = ({target}) => m.hidden ? m.hidden = false"
        " : picked.push(target.closest('a').firstChild.data);"
        "c.onkeydown = () => { m.hidden = true; shown.textContent = picked.join(' ') }</script>"
    )
    page.select_option(label="Tags", text=["bug", "docs"])
    assert (page.value("[shown.textContent, m.hidden]"), site.hits) == (["bug docs", True], [])


def test_a_path_through_a_menu(page, site):
    page.open(
        "<style>li ul{display:none;position:absolute;left:100%;top:0}li:hover ul{display:block}"
        "</style><button aria-haspopup=menu onclick='m.hidden = false'>File</button>"
        "<ul id=m role=menu hidden style='position:absolute;margin:0' "
        "onclick='hit(event.target.id); hidden = true'><li role=menuitem id=plain>Text"
        "<li role=menuitem style='position:relative'>Export"
        "<ul role=menu><li role=menuitem id=exported>Text</ul></ul>"
    )
    page.select_option(label="File", text="Export > Text")
    assert site.hits == ["exported"]
