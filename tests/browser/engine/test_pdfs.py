"""PDFs are read, searched, extracted and saved, under the grant of their origin."""

from pathlib import Path

import pypdfium2
import pytest

from tests.rig.pdf import pdf_with
from tests.rig.site import Response

STATEMENT = pdf_with(
    [
        (40, 260, "Harbour dues for March"),
        *[(40, 220, "Vessel"), (160, 220, "Berth"), (280, 220, "Fee")],
        *[(40, 200, "Tern"), (160, 200, "B2"), (280, 200, "41.50")],
        *[(40, 180, "Skua"), (280, 180, "7.25")],
    ],
    [(40, 260, "Pay by the ninth")],
)


def test_a_pdf_in_the_tab(page, site):
    url = site.file(STATEMENT, "dues.pdf")
    page.open(f"<a href='{url}'>Dues</a>")
    page.click(label="Dues")
    state = page.get_state()
    assert all(line in state for line in ('text "Harbour dues for March"', 'row "Skua |  | 7.25"'))
    assert "extension" not in state
    assert 'PDF page 2: "Pay by the ninth"' in page.search_page(pattern="ninth")
    page.wait_for_element(text="harbour dues", timeout_seconds=0)
    rows = page.agent.call("browser_extract_content", query="table").data["rows"]
    assert rows[0] == {"Vessel": "Tern", "Berth": "B2", "Fee": "41.50"}
    [path] = page.agent.call("browser_download_pdf").data["downloads"]
    assert Path(path).name.startswith("dues")
    assert Path(path).read_bytes() == STATEMENT


def test_a_pdf_in_a_frame_is_read_by_its_own_grant(page, site):
    granted = site.file(STATEMENT, "framed.pdf", "tenant")
    other = site.file(pdf_with([(40, 260, "Private ledger")]), "other.pdf", "stranger")
    page.open(f"<h1>Files</h1><iframe src='{granted}'></iframe><embed src='{other}'>")
    state = page.get_state()
    assert "Harbour dues" in state
    assert "Private" not in state + page.search_page(pattern="ledger")


@pytest.mark.extension_only
def test_a_pdf_that_is_given_only_once_says_so(page, site):
    answers = [
        Response(STATEMENT, 200, {"Content-Type": "application/pdf", "Cache-Control": "no-store"})
    ]
    page.navigate(url=site.route(lambda _: answers.pop() if answers else Response("Gone", 410)))
    assert "only once" in page.fails("unsupported", "extract_content", query="text")


def test_a_page_is_saved_as_a_pdf_without_its_secrets(page, site):
    foreign = site.page("<p>Stranger's words", host="stranger")
    page.open(
        "<title>Dues/2031</title><h1>Receipt 77</h1><label>API key <input value=kq7-wren-0042>"
        f"</label><iframe src='{foreign}'></iframe>"
    )
    page.fails("not_found", "download_pdf")
    [path] = page.agent.call("browser_save_as_pdf").data["downloads"]
    assert Path(path).name.startswith("Dues 2031")
    text = pypdfium2.PdfDocument(Path(path).read_bytes())[0].get_textpage().get_text_bounded()
    assert "Receipt 77" in text
    assert "wren" not in text
    assert "Stranger" not in text


@pytest.mark.extension_only
def test_a_static_pdf_needs_no_browser(offline, site):
    url = site.file(STATEMENT, "static.pdf", "127.0.0.1")
    offline.allow(site.origin("127.0.0.1"), "--read-only")
    assert "| Tern | B2 | 41.50 |" in offline.must("call", "web_fetch", "--url", url)
