"""Runs each example in docs/sdk.md as a program of its own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "sdk.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"^## ([^\n]+).*?```python\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
SHOP = """<label>Product <input id=product></label>
<button onclick="hit(product.value); out.textContent = product.value + ': 3 in stock'">
Check stock</button><p id=out></p>"""
EXPECTED = {
    "Tools": (["lamp"], "lamp: 3 in stock"),
    "Errors and modes": ([], "allow https://bank.example\ndenied"),
    "Goals, recipes and events": (["desk", "lamp"], "\ndone\n"),
    "Several agents at once": (["desk", "lamp"], "desk: 3 in stock"),
    "Embedding": (["chair"], "chair: 3 in stock"),
}


@pytest.mark.parametrize("heading", EXAMPLES)
def test_example(installed, site, heading):
    site.page(SHOP, path="/")
    program = EXAMPLES[heading].replace("https://shop.example", site.origin())
    program = program.replace("bank.example", "bank.test")
    env = {**installed.env, "TMPDIR": str(installed.folder)}
    done = subprocess.run(
        [sys.executable, "-X", "dev", "-c", program],
        env=env,
        capture_output=True,
        text=True,
        timeout=100,
    )
    if "save_recipe" in program:
        installed.cli("recipe", "rm", "stock")
    hits, printed = EXPECTED[heading]
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    assert sorted(site.hits) == hits
    assert printed.replace("bank.example", "bank.test") in done.stdout
