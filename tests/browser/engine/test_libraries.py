"""Real widget libraries from npm. Each reports what its own model holds."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture
def open_library(page, site, tmp_path):
    def bundle_and_open(source):
        esbuild = ROOT / "node_modules/.bin/esbuild"
        options = ["--bundle", "--minify", "--jsx=automatic", f"--outdir={tmp_path}"]
        subprocess.run([esbuild, ROOT / "tests/browser/libraries" / source, *options], check=True)
        styles = "".join(path.read_text() for path in tmp_path.glob("*.css"))
        script = site.file(next(tmp_path.glob("*.js")).read_bytes(), "/library.js")
        page.open(
            f"<style>{styles}</style><main></main><button id=report>Report</button>"
            f"<script src='{script}'></script>"
        )

    return bundle_and_open


def test_react_with_material_ui(page, site, open_library):
    open_library("kit.jsx")
    fields = {"Shipper": "Zoë", "Size": "40 ft", "Port": "Porto", "Pallets": 24, "Insured": True}
    page.fill_form(fields=fields)
    assert "Book for Zoë?" in page.click(label="Review")
    page.click(label="Book")
    assert site.hits == [
        {"name": "Zoë", "size": "40 ft", "port": "Porto", "pallets": 24, "insured": True}
    ]
    assert "covered by" in page.fails("covered", "click", label="Report", wait_seconds=0)


def test_quill(page, site, open_library):
    open_library("editor.js")
    page.type(label="Message", text="Dear 世界 🦉\nSee you")
    page.click(label="Report")
    page.press_key(key="Control+a", label="Message")
    page.click(label="bold")
    page.click(label="Report")
    plain, bold = site.hits
    assert plain == [{"insert": "Dear 世界 🦉\nSee you\n"}]
    assert bold[0] == {"insert": "Dear 世界 🦉", "attributes": {"bold": True}}


def test_ag_grid(page, site, open_library):
    open_library("grid.js")
    page.scroll_to_text(text="Part 310")
    page.click(role="checkbox", within="Part 310")
    page.double_click(label="1310")
    page.type(role="spinbutton", within="Part 310", text="7")
    page.press_key(key="Enter")
    assert site.wait_hits(2) == ["Part 310", {"part": "Part 310", "stock": 7}]
    assert "Part 310" in page.extract_content(query="table")
