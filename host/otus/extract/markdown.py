"""A document's main text as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable

from otus.extract.document import Document, Node, is_chrome, squeeze
from otus.extract.group import Cell, shown_text
from otus.extract.tables import grids, table_group

_MARKUP = re.compile(r"[\\`*]|(?<!\w)_|_(?!\w)|\](?=[(\[:])|<(?=[A-Za-z/!?])")
_BLOCK_START = re.compile(r"^(?=#+ |[>+-] |[-=~]{3})|(?<=^\d)(?=[.)] )|(?<=^\d\d)(?=[.)] )")
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_LINE_BREAK = "\0"  # the HTML parser never leaves one in text


def main_text(document: Document, with_links: bool, whole_page: bool = False) -> str:
    """The main landmark or the only article; else the page without its header, menus and footer."""
    writer = _Writer(document, with_links)
    if not whole_page:
        mains = list(document.body.find(lambda node: node.role == "main"))
        articles = list(document.body.find(lambda node: node.role == "article", skip=is_chrome))
        is_story = len(articles) == 1 and len(articles[0].text) * 2 > len(document.body.text)
        roots = mains or (articles if is_story else [document.body])
        dialogs = document.body.find(
            lambda node: node.role in ("dialog", "alertdialog"), skip=lambda node: node in roots
        )
        shown = roots if roots == [document.body] else [*dialogs, *roots]
        if text := "\n\n".join(block for root in shown for block in writer.blocks(root)):
            return text
    writer.keeps_chrome = True
    return "\n\n".join(writer.blocks(document.body))


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def table_line(cells: Iterable[Cell]) -> str:
    return "| " + " | ".join(squeeze(cell_text(cell)).replace("|", "\\|") for cell in cells) + " |"


def table_head(columns: list[str]) -> str:
    return f"{table_line(columns)}\n|{'---|' * len(columns)}"


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "; ".join(cell) if isinstance(cell, list) else str(cell)


class _Writer:
    def __init__(self, document: Document, with_links: bool) -> None:
        self.keeps_chrome = False
        self._document = document
        self._with_links = with_links
        self._tables = {grid.node: grid for grid in grids(document)}
        self._merged = {part for grid in self._tables.values() for part in grid.continued_in}
        self._holds_blocks: set[Node] = set()
        for node in reversed(document.nodes):
            if node.parent and self._breaks(node):
                self._holds_blocks.add(node.parent)

    def _breaks(self, node: Node) -> bool:
        is_block = node.is_block or node.role == "heading" or node in self._tables
        return node.tag not in ("br", "select") and (is_block or node in self._holds_blocks)

    def blocks(self, node: Node) -> list[str]:
        if node in self._merged or (not self.keeps_chrome and is_chrome(node)):
            return []
        if node in self._tables:
            return self._table(node)
        if node.role == "heading":
            level = node.number("aria-level", int(node.tag[1]) if re.match(r"h\d", node.tag) else 2)
            text = squeeze("".join(map(self._inline, node.children)).replace(_LINE_BREAK, " "))
            return [f"{'#' * min(max(level, 1), 6)} {text}"] if text else []
        if node.tag == "pre":
            code = _verbatim(node).strip("\n")
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
            return [f"{fence}\n{code}\n{fence}"] if code.strip() else []
        if node.role == "list":
            return self._list(node)
        inner = self._flow(node)
        if node.tag == "blockquote" and inner:
            return ["> " + "\n\n".join(inner).replace("\n", "\n> ")]
        if node.is_link and inner and (url := self._url(node, "href")):
            return [*inner, f"<{url}>"]
        return ["---"] if node.tag == "hr" else inner

    def _flow(self, node: Node) -> list[str]:
        blocks: list[str] = []
        run: list[str] = []
        for child in node.children:
            if isinstance(child, Node) and self._breaks(child):
                blocks += [_paragraph(run), *self.blocks(child)]
                run = []
            else:
                run.append(self._inline(child))
        return [block for block in (*blocks, _paragraph(run)) if block]

    def _list(self, node: Node) -> list[str]:
        parts = (
            self.blocks(c) if isinstance(c, Node) else [escape(squeeze(c))] for c in node.children
        )
        items = filter(None, map("\n".join, parts))
        lines = []
        for number, item in enumerate(items, node.number("start", 1)):
            bullet = f"{number}. " if node.tag == "ol" else "- "
            lines.append(bullet + item.replace("\n", "\n" + " " * len(bullet)))
        return ["\n".join(lines)] if lines else []

    def _table(self, node: Node) -> list[str]:
        group = table_group(self._document, self._tables[node], self._with_links)
        lines = [table_head(group.columns), *(table_line(row.values()) for row in group.rows)]
        captions = [escape(each.text) for each in node.elements[:1] if each.tag == "caption"]
        return [*captions, "\n".join(lines)]

    def _inline(self, node: Node | str) -> str:
        if isinstance(node, str):
            return escape(node)
        if node.tag == "br":
            return _LINE_BREAK
        if node.checked is not None:
            return f" [{'x' if node.checked else ' '}] {escape(node.text)}"
        if node.tag in ("input", "select", "textarea"):
            return f" {escape(node.text)} "
        if node.tag == "img":
            alt = escape(squeeze(node.get("alt")))
            return f"![{alt}]({self._url(node, 'src')})" if alt else ""
        if node.tag in ("code", "kbd", "samp") and "`" not in node.raw_text:
            return _wrap(node.raw_text, "`", "`")
        text = "".join(map(self._inline, node.children))
        if node.is_link and (url := self._url(node, "href")):
            words = text if text.strip() else escape(shown_text(self._document, node))
            return _wrap(words, "[", f"]({url})")
        if mark := "~~" if node.is_struck else _EMPHASIS.get(node.tag):
            return _wrap(text, mark, mark)
        return f" {text} " if node.is_block or node.tag == "button" else text

    def _url(self, node: Node, attribute: str) -> str:
        url = self._document.absolute(node.get(attribute)) if self._with_links else ""
        return url.replace("(", "%28").replace(")", "%29")


def _wrap(text: str, before: str, after: str) -> str:
    """Put marks around the words, and leave the spaces outside."""
    words = text.strip()
    return text.replace(words, before + words + after, 1) if words else text


def _paragraph(run: list[str]) -> str:
    lines = (squeeze(line) for line in "".join(run).split(_LINE_BREAK))
    return "\n".join(_BLOCK_START.sub("\\\\", line, count=1) for line in lines if line)


def _verbatim(node: Node | str) -> str:
    if isinstance(node, str):
        return node
    text = "".join(map(_verbatim, node.children))
    return f"{text}\n" if node.is_block and not text.endswith("\n") else text
