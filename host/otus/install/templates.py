"""The files in `manifests/` that an install fills in."""

from __future__ import annotations

from string import Template

from otus.home import bundled


def fill(template: str, **values: str) -> str:
    text = (bundled("manifests") / template).read_text(encoding="utf-8")
    return Template(text).substitute(values)
