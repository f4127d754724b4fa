"""Web pages, and the HTML inside mail and Markdown."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate

from bs4.dammit import EncodingDetector
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from psos.text.dates import parse_date
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import limits
from psos.vault.library.readers.characters import decode, one_line
from psos.vault.library.readers.draft import Draft, struck_out
from psos.vault.library.readers.tables.cells import Cell, repeated

_UNSEEN = (
    "head, title, script, style, template, noscript, svg, canvas, iframe, object, audio, video, datalist, "
    "rp, nav, menu, button, select, dialog:not([open]), [hidden], [role=navigation], [role=menu], "
    "[role=menubar], [role=search], .nav, .navbar, .breadcrumb, .breadcrumbs, .sr-only, .visually-hidden, "
    "#nav, #navbar, #navigation, [role=doc-backlink]"
)
_MENUS = "header ul, header ol, footer ul, .menu, #menu, .sidebar, #sidebar"
_HIDING = re.compile(
    r"(?<![-\w])(?:display\s*:\s*none|visibility\s*:\s*hidden|opacity\s*:\s*0(?![.\d])"
    r"|(?:left|text-indent)\s*:\s*-\d{4})",
    re.IGNORECASE,
)
_NO_SIZE = re.compile(r"font-size\s*:\s*0(?![.\d])", re.IGNORECASE)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_PUBLISHED = 'meta[property="article:published_time"], meta[name="date" i], meta[name="dc.date" i]'

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "details", "dl", "fieldset", "figure", "footer", "form"),
    *("header", "hr", "main", "ol", "p", "section", "table", "ul"),
}
_LINES = {"caption", "center", "dd", "div", "dt", "figcaption", "legend", "li", "summary", "tr"}
_CONTAINERS = re.compile(rf"<(/?)(?:{'|'.join(_BLOCKS - {'p', 'hr'})}|div|center)\b", re.IGNORECASE)
_STRUCK = {"del", "s", "strike"}
_WIDEST_SPAN = 1000  # as in the HTML standard


def read(name: str, data: bytes) -> Content:
    page = _parsed(decode(data, EncodingDetector.find_declared_encoding(data, is_html=True)))
    title, published = page.css_first("head > title"), page.css_first(_PUBLISHED)
    title_text = title.text() if title else ""
    written = parse_date(published.attrs.sget("content")) if published else None
    draft = Draft()
    _write(draft, page)
    return draft.content(title_text, written)


def write(draft: Draft, markup: str) -> None:
    _write(draft, _parsed(markup))


def _parsed(markup: str) -> LexborHTMLParser:
    """The parser's time grows with the square of the depth, so a far too deep page must not reach it."""
    depths = accumulate(-1 if end else 1 for end in _CONTAINERS.findall(markup))
    _check_nesting(max(depths, default=0) // 10)  # a rough count, as a parent's end also closes them
    return LexborHTMLParser(markup)


def _write(draft: Draft, page: LexborHTMLParser) -> None:
    if page.body:
        writer = _Writer(draft, _unseen(page))
        writer.write(page.body)


def _unseen(page: LexborHTMLParser) -> set[int]:
    nodes = page.css(_UNSEEN)
    # A restaurant's page has a "menu" too, so these go only if they are made of links.
    nodes += [node for node in page.css(_MENUS) if _is_links(node)]
    for node in page.css("[style]"):
        style = node.attrs.sget("style")
        # Mail layouts give containers no font size, and their children one of their own.
        if _HIDING.search(style) or (_NO_SIZE.search(style) and next(node.iter(), None) is None):
            nodes.append(node)
    for sheet in page.css("style:not([media=print])"):
        for selector in _hiding_selectors(sheet.text()):
            with suppress(SelectolaxError):  # a browser also passes over a selector that it does not know
                nodes += page.css(selector)
    # Pages hide their whole body until a script has run.
    return {node.mem_id for node in nodes if node.tag not in ("html", "body")}


def _is_links(node: LexborNode) -> bool:
    linked = sum(len(link.text(strip=True)) for link in node.css("a"))
    return linked * 4 > len(node.text(strip=True)) * 3


def _hiding_selectors(css: str) -> Iterator[str]:
    """Rules inside `@media` are left out, since they hide things only on some screens."""
    depth, selector, previous = 0, "", ""
    for token in re.split(r"([{}])", _CSS_COMMENT.sub("", css)):
        if token == "{":
            depth, selector = depth + 1, previous.rpartition(";")[2].strip()
        elif token == "}":
            if depth == 1 and _HIDING.search(previous) and "::" not in selector:
                yield selector
            depth = max(depth - 1, 0)
        previous = token


@dataclass
class _Writer:
    draft: Draft
    unseen: set[int]
    _words: list[str] = field(default_factory=list)
    _lines: list[str] = field(default_factory=list)
    _marker: str = ""  # of a list item whose text has not begun
    _counts: list[int | None] = field(default_factory=list)  # the next number of each open list

    def write(self, root: LexborNode) -> None:
        # Unclosed tags nest deeper than Python recurses.
        stack = [(root, self._children(root))]
        while stack:
            node = next(stack[-1][1], None)
            if node is None:
                self._leave(stack.pop()[0].tag)
            elif self._enter(node):
                stack.append((node, self._children(node)))
                _check_nesting(len(stack))
        self._end_paragraph()

    def _children(self, node: LexborNode) -> Iterator[LexborNode]:
        return (
            child
            for child in node.iter(include_text=True)
            if child.is_text_node or (child.is_element_node and child.mem_id not in self.unseen)
        )

    def _enter(self, node: LexborNode) -> bool:
        """Returns whether the node's children remain to be written."""
        tag = node.tag
        if node.is_text_node:
            self._words.append(node.text_content or "")
        elif tag == "br":
            self._end_line(keep_empty=True)
        elif tag in _STRUCK:
            self._words.append(self._text(node))
        elif tag in _HEADINGS:
            self._end_paragraph()
            self.draft.heading(self._text(node), _HEADINGS[tag])
        elif tag == "pre":
            self._end_paragraph()
            self.draft.paragraph("".join(self._pieces(node)))
        elif tag == "table" and (rows := self._data_rows(node)):
            self._end_paragraph()
            self._table(node, rows)
        else:
            self._open(node)
            return True
        return False

    def _open(self, node: LexborNode) -> None:
        self._break(node.tag)
        if node.tag in ("ul", "ol"):
            self._counts.append(_whole(node, "start") if node.tag == "ol" else None)
        elif node.tag == "li":
            count = self._counts[-1] if self._counts else None
            self._marker = "  " * max(len(self._counts) - 1, 0) + ("- " if count is None else f"{count}. ")
            if count is not None:
                self._counts[-1] = count + 1
        else:
            self._words.append(_raised(node))

    def _leave(self, tag: str | None) -> None:
        if tag in ("ul", "ol"):
            self._counts.pop()
        self._break(tag)
        if tag == "li":
            self._marker = ""

    def _break(self, tag: str | None) -> None:
        if tag in _BLOCKS and not self._counts:
            self._end_paragraph()
        elif tag in _BLOCKS or tag in _LINES:
            self._end_line()
        elif tag in ("td", "th"):
            self._words.append(" ")

    def _end_line(self, *, keep_empty: bool = False) -> None:
        line = one_line("".join(self._words))
        self._words.clear()
        if line:
            self._lines.append(self._marker + line)
            self._marker = ""
        elif keep_empty:
            self._end_paragraph()

    def _end_paragraph(self) -> None:
        self._end_line()
        self.draft.paragraph("\n".join(self._lines))
        self._lines.clear()

    def _pieces(self, root: LexborNode) -> Iterator[str]:
        stack = [(iter([root]), "")]
        while stack:
            node = next(stack[-1][0], None)
            if node is None:
                yield stack.pop()[1]
            elif node.is_text_node:
                yield node.text_content or ""
            elif node.tag in _STRUCK:
                yield struck_out(text) if (text := one_line(node.text())) else ""
            else:
                edge = "\n" if node.tag in _BLOCKS or node.tag in _LINES or node.tag in ("br", "td") else ""
                yield edge or _raised(node)
                stack.append((self._children(node), "" if node.tag in ("br", "div") else edge))
                _check_nesting(len(stack))

    def _text(self, node: LexborNode) -> str:
        return one_line("".join(self._pieces(node)))

    def _data_rows(self, table: LexborNode) -> list[list[LexborNode]]:
        """The cells of each row, or nothing for a table that only lays out the page."""
        parts = [part for part in self._children(table) if part.tag in ("thead", "tbody", "tfoot")]
        parts.sort(key=lambda part: part.tag == "tfoot")
        rows = [
            [cell for cell in self._children(row) if cell.tag in ("td", "th")]
            for part in parts
            for row in self._children(part)
            if row.tag == "tr"
        ]
        if table.attrs.sget("role") == "presentation" or sum(len(row) > 1 for row in rows) < 2:
            return []
        lays_out = any(cell.css_first("table, h1, h2, h3, p + p + p") for row in rows for cell in row)
        return [] if lays_out else rows

    def _table(self, table: LexborNode, rows: list[list[LexborNode]]) -> None:
        caption = "".join(self._text(node) for node in self._children(table) if node.tag == "caption")
        self.draft.paragraph(caption)
        heads = [bool(row) and all(cell.tag == "th" for cell in row) for row in rows[:2]]
        if all(len(row) == 2 and row[0].tag == "th" and row[1].tag == "td" for row in rows):
            fields = (f"{self._text(name).removesuffix(':')}: {self._text(value)}" for name, value in rows)
            self.draft.paragraph("\n".join(fields))
        else:
            self.draft.table(self._grid(rows), caption, headed=heads == [True, False] and len(rows[0]) > 1)

    def _grid(self, rows: list[list[LexborNode]]) -> Iterator[list[Cell]]:
        hanging: dict[int, tuple[int, str]] = {}  # by place: the last row that a cell spans, and its text
        for number, row in enumerate(rows):
            cells: dict[int, Cell] = {
                place: text for place, (last, text) in hanging.items() if last >= number
            }
            place = 0
            for node in row:
                while place in cells:
                    place += 1
                text, last = self._text(node), number + _whole(node, "rowspan") - 1
                for offset in range(max(min(_whole(node, "colspan"), _WIDEST_SPAN), 1)):
                    cells[place + offset] = "" if offset else text
                    hanging[place + offset] = (last, "" if offset else repeated(text))
            yield [cells.get(place, "") for place in range(max(cells, default=-1) + 1)]


def _raised(node: LexborNode) -> str:
    """Keeps an exponent or a footnote mark from joining the number before it."""
    is_raised = node.tag == "sup" or (_is_note_mark(node) and not _has_sup(node))
    return "^" if is_raised and node.text()[:1].isdigit() else ""


def _is_note_mark(node: LexborNode) -> bool:
    """A book leaves it to its style sheet to raise one."""
    return node.tag == "a" and "noteref" in node.attrs.sget("epub:type") + node.attrs.sget("role")


def _has_sup(node: LexborNode) -> bool:
    return any(near and near.tag == "sup" for near in (node.parent, node.first_child))


def _whole(node: LexborNode, attribute: str) -> int:
    value = node.attrs.sget(attribute).strip()
    return int(value) if value.isdecimal() and len(value) < 10 else 1


def _check_nesting(depth: int) -> None:
    if depth > limits.MAX_NESTING:
        raise Unreadable(f"The page nests elements deeper than the limit of {limits.MAX_NESTING:,}.")
