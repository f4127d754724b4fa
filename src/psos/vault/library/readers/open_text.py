"""OpenDocument text, as LibreOffice saves it."""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from psos.text.dates import parse_date
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import archives, credits, kinds, limits
from psos.vault.library.readers.characters import one_line
from psos.vault.library.readers.draft import Draft, struck_out
from psos.vault.library.readers.packages import DUBLIN_CORE, Element, first_text, texts, xml_in
from psos.vault.library.readers.tables.cells import Cell, repeated

OFFICE, TEXT, TABLE, STYLE, DRAW, META = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "style", "drawing", "meta")
)
_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_UNSEEN = {f"{OFFICE}annotation", f"{OFFICE}forms", f"{TEXT}tracked-changes", f"{TEXT}ruby-text"}
_CHARACTERS = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_WIDEST_SPAN = 1024


def read(name: str, data: bytes) -> Content:
    with ZipFile(io.BytesIO(data)) as archive:
        if xml_in(archive, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise Unreadable(archives.LOCKED)
        document, styles, meta = (xml_in(archive, f"{part}.xml") for part in ("content", "styles", "meta"))
    if (body := document.find(f"{OFFICE}body/{OFFICE}text")) is None:
        raise Unreadable("This OpenDocument file is not a text. Save it as .xlsx, .pptx or PDF and add that.")
    writer = _Writer(draft := Draft(), styles, document)
    writer.margins(styles, "header")
    writer.blocks(body)
    writer.margins(styles, "footer")
    saved = first_text(meta, f"{DUBLIN_CORE}date") or first_text(meta, f"{META}creation-date")
    content = draft.content(first_text(meta, f"{DUBLIN_CORE}title"), parse_date(saved[:10]))
    if not content.text and body.find(f".//{DRAW}image") is not None:
        raise Unreadable(kinds.ONLY_PICTURES)
    # Its "creator" is whoever saved it last.
    return content.but(authors=credits.authors_in(texts(meta, f"{META}initial-creator")))


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost visible elements with these tags, through whatever wraps them."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN and child.get(f"{TEXT}display") != "none":
            yield from _within(child, *tags)


def _count(element: Element, attribute: str, otherwise: int = 1) -> int:
    value = element.get(attribute, "")
    return int(value) if value.isdecimal() else otherwise


class _Writer:
    def __init__(self, draft: Draft, *roots: Element) -> None:
        self._draft = draft
        self._looks = {
            style.get(f"{STYLE}name"): look
            for root in roots
            for style in root.iter(f"{STYLE}style")
            for look in style.iterfind(f"{STYLE}text-properties")
        }
        self._numbered = {
            (style.get(f"{STYLE}name"), _count(level, f"{TEXT}level"))
            for root in roots
            for style in root.iter(f"{TEXT}list-style")
            for level in style.iterfind(f"{TEXT}list-level-style-number")
            if level.get(f"{STYLE}num-format")
        }
        self._counts: dict[tuple[str, int], int] = {}  # the last number of each style of list, by depth
        self._in_list = False

    def margins(self, styles: Element, kind: str) -> None:
        """Letterheads and footers, once each."""
        paragraphs = (each for margin in styles.iter(STYLE + kind) for each in _within(margin, *_PARAGRAPHS))
        lines = (self._text(each) for each in paragraphs if each.find(f".//{TEXT}page-number") is None)
        self._draft.paragraph("\n".join(filter(None, dict.fromkeys(map(one_line, lines)))))

    def blocks(self, parent: Element, label: str = "", style: str = "", depth: int = 0) -> None:
        """Within a list, `label` goes before the first paragraph."""
        for block in _within(parent, *_PARAGRAPHS, f"{TEXT}list", f"{TABLE}table"):
            if block.tag == f"{TEXT}list":
                self._list(block, block.get(f"{TEXT}style-name", style), depth + 1)
            elif block.tag == f"{TABLE}table":
                self._table(block)
            else:
                self._paragraph(block, label, depth)
            label = ""

    def _paragraph(self, paragraph: Element, label: str, depth: int) -> None:
        text = self._text(paragraph).strip()
        if paragraph.tag == f"{TEXT}h" or paragraph.get(f"{TEXT}style-name") == "Title":
            self._draft.heading(text, _count(paragraph, f"{TEXT}outline-level"))
            self._in_list = False
        elif text:
            self._draft.paragraph("  " * (depth - 1) + label + text, attached=self._in_list and depth > 0)
            self._in_list = depth > 0
        self._asides(paragraph)

    def _asides(self, parent: Element) -> None:
        """Notes and text boxes follow their paragraph, so that one passage holds both."""
        for aside in _within(parent, f"{TEXT}note", f"{DRAW}text-box", f"{DRAW}custom-shape"):
            if aside.tag == f"{TEXT}note":
                self._draft.paragraph(f"{self._piece(aside)} {self._flat(aside)}")
            else:
                self.blocks(aside)

    def _list(self, items: Element, style: str, depth: int) -> None:
        goes_on = items.get(f"{TEXT}continue-numbering") == "true" or items.get(f"{TEXT}continue-list")
        number = self._counts.get((style, depth), 0) if goes_on else 0
        for item in items:
            label = ""
            if item.tag == f"{TEXT}list-item" and len(item) and item[0].tag != f"{TEXT}list":
                number = self._counts[style, depth] = _count(item, f"{TEXT}start-value", number + 1)
                label = f"{number}. " if (style, depth) in self._numbered else "- "
            self.blocks(item, label, style, depth)

    def _table(self, table: Element) -> None:
        self._in_list = False
        rows = list(_within(table, f"{TABLE}table-row"))
        if len(rows) < 2 or all(len(row) < 2 for row in rows) or table.find(f".//{TABLE}table") is not None:
            for row in rows:  # it only lays out the page
                self.blocks(row)
        else:
            self._draft.table(self._grid(rows), headed=len(table.findall(f"{TABLE}table-header-rows/*")) == 1)
            self._asides(table)

    def _grid(self, rows: list[Element]) -> Iterator[list[Cell]]:
        hanging: dict[int, str] = {}  # by place, the text of a cell that spans rows
        for row in rows:
            cells: list[Cell] = []
            for cell in row:
                for _ in range(min(_count(cell, f"{TABLE}number-columns-repeated"), _WIDEST_SPAN)):
                    if cell.tag == f"{TABLE}covered-table-cell":
                        cells.append(repeated(hanging.get(len(cells), "")))
                    else:
                        text = self._flat(cell)
                        hanging[len(cells)] = text if _count(cell, f"{TABLE}number-rows-spanned") > 1 else ""
                        cells.append(text)
            copies = _count(row, f"{TABLE}number-rows-repeated") if any(cells) else 1
            limits.check_cells(copies * len(cells))
            yield from (list(cells) for _ in range(copies))

    def _flat(self, parent: Element) -> str:
        return one_line(" ".join(map(self._text, _within(parent, *_PARAGRAPHS))))

    def _text(self, element: Element) -> str:
        pieces = (self._piece(child) + _spaced(child.tail) for child in element)
        text = _spaced(element.text) + "".join(pieces)
        look = self._looks.get(element.get(f"{TEXT}style-name"))
        if look is None or not text.strip():
            return text
        if look.get(f"{TEXT}display") == "none":
            return ""
        if look.get(f"{STYLE}text-line-through-style", "none") != "none":
            return struck_out(text)
        # Keeps an exponent from joining the number before it.
        raised = not look.get(f"{STYLE}text-position", "0").startswith(("0", "-", "sub"))
        return f"^{text}" if raised and text[0].isdigit() else text

    def _piece(self, child: Element) -> str:
        if child.tag == f"{TEXT}note":
            return f"[{child.findtext(f'{TEXT}note-citation')}]"
        if child.tag in _UNSEEN or (str(child.tag).startswith(DRAW) or not isinstance(child.tag, str)):
            return ""
        return _CHARACTERS.get(child.tag) or self._text(child)


def _spaced(text: str | None) -> str:
    """A line's end in the XML is only a space."""
    return (text or "").replace("\n", " ")
