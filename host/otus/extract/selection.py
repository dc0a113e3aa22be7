"""CSS selectors, matched against a masked and redacted copy of the page.

On the live page, `[value^=a]` would spell out a secret one letter at a time.
"""

from __future__ import annotations

import asyncio
import json
import re
import sys
from collections.abc import Callable
from typing import TypedDict

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from otus import remedies
from otus.apart import run_apart
from otus.errors import InvalidInput, TooLarge

SELECTOR_SECONDS = 10.0
# serialize.js numbers the elements with this attribute, so that a match can be given a ref.
_NUMBER = "otus-number"
# These can take time that grows faster than the page.
_COSTLY = re.compile(r"~(?!=)|\\|:(?:has|nth-|lexbor-|\w+-of-type)|(?:[\s>+]+[^\s>+]+){3}", re.I)
_BLOCKS = re.compile(r"t[dhr]|li|d[dt]|p|div|h\d|br|option|section|article|button")


class Match(TypedDict):
    tag: str
    text: str
    attributes: dict[str, str]
    number: int | None


class Selection(TypedDict):
    total: int
    matches: list[Match]
    html: str


async def select(
    html: str, selector: str, redact: Callable[[str], str], window: tuple[int, int] | None
) -> Selection:
    """Describe the matches in `window` or, without one, give the HTML of them all."""
    tree = await asyncio.to_thread(_redacted, html, redact)
    if not _COSTLY.search(selector):
        return await asyncio.to_thread(_select, tree, selector, window)
    _css(LexborHTMLParser(""), selector)
    return await _select_apart(tree.html or "", selector, window)


def _redacted(html: str, redact: Callable[[str], str]) -> LexborHTMLParser:
    tree = LexborHTMLParser(html)
    for node in list(tree.root.traverse(include_text=True)) if tree.root else ():
        if node.is_text_node:
            if (shown := redact(text := node.text_content or "")) != text:
                node.replace_with(shown)
        elif node.is_element_node:
            for name, value in node.attributes.items():
                if value and (shown := redact(value)) != value:
                    node.attrs[name] = shown
    return tree


def _css(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        found = tree.css(selector)
    except SelectolaxError:
        raise InvalidInput(
            f"{selector[:100]!r} is not a CSS selector that Otus knows.",
            remedy=remedies.tool("browser_search_page", to="find an element by its text"),
        ) from None
    return list({node.mem_id: node for node in found}.values())


def _select(tree: LexborHTMLParser, selector: str, window: tuple[int, int] | None) -> Selection:
    found = _css(tree, selector)
    if window:
        return {"total": len(found), "matches": [*map(_match, found[slice(*window)])], "html": ""}
    inside: set[int] = set()
    outermost = []
    for node in found:
        if node.mem_id not in inside:
            outermost.append(node.html or "")
            inside.update(each.mem_id for each in node.traverse())
    return {"total": len(found), "matches": [], "html": "\n".join(outermost)}


def _match(node: LexborNode, enough: int = 2_000) -> Match:
    attributes = {name: value or "" for name, value in node.attributes.items()}
    number = attributes.pop(_NUMBER, None)
    text = ""
    for each in node.traverse(include_text=True):
        before = each.prev
        if _BLOCKS.fullmatch(each.tag or "") or (before and _BLOCKS.fullmatch(before.tag or "")):
            text += " "
        text += re.sub(r"\s+", " ", each.text_content or "")
        if len(text) > enough:
            break
    return {
        "tag": node.tag or "",
        "text": " ".join(text.split()),
        "attributes": attributes,
        "number": int(number) if number else None,
    }


async def _select_apart(html: str, selector: str, window: tuple[int, int] | None) -> Selection:
    try:
        given = json.dumps([html, selector, window]).encode()
        output = await run_apart(__name__, given, SELECTOR_SECONDS)
    except TimeoutError:
        raise TooLarge(
            f"The selector took more than {SELECTOR_SECONDS:g} s on this page. Simplify it."
        ) from None
    selection: Selection = json.loads(output)
    return selection


if __name__ == "__main__":
    page, wanted, span = json.load(sys.stdin)
    json.dump(_select(LexborHTMLParser(page), wanted, span), sys.stdout)
