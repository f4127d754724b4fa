"""Reads a Word file from its XML, since python-docx passes over insertions, text boxes and footnotes."""

import io
import re
from collections.abc import Iterator
from itertools import groupby

import docx
from docx.opc.constants import RELATIONSHIP_TYPE as RELATION
from docx.opc.part import Part
from docx.oxml.parser import parse_xml

from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import credits, kinds
from psos.vault.library.readers.characters import one_line
from psos.vault.library.readers.draft import Draft, struck_out
from psos.vault.library.readers.tables.cells import Cell, repeated
from psos.vault.library.readers.word.markup import Element, W, by_id, find, is_on, setting
from psos.vault.library.readers.word.numbering import Numbering

_UNSEEN = {
    *(W + tag for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")),
    # A second copy of a text box, for older programs.
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_TEXT = {f"{W}t", "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"}
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_REFERENCES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_HEADING_STYLE = re.compile(r"heading (\d)|title", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\W*(?:page|seite|página)?[\W\d]*(?:(?:of|von|de|sur) \d+)?", re.IGNORECASE)
_BODY_TEXT = "9"  # the outline level that means "not a heading"
_WIDEST_SPAN = 63  # as in Word


def read(name: str, data: bytes) -> Content:
    document = docx.Document(io.BytesIO(data))
    draft = Draft()
    writer = _Writer(draft, document.part)
    writer.margins(RELATION.HEADER)
    writer.blocks(document.element.body)
    writer.margins(RELATION.FOOTER)

    # Where a file has no properties, python-docx makes them up with today's date.
    has_properties = any(
        link.reltype == RELATION.CORE_PROPERTIES for link in document.part.package.rels.values()
    )
    saved = document.core_properties.modified if has_properties else None
    content = draft.content(document.core_properties.title, saved.date() if saved else None)
    if not content.text and any(link.reltype == RELATION.IMAGE for link in document.part.rels.values()):
        raise Unreadable(kinds.ONLY_PICTURES)
    return content.but(authors=credits.authors_in([document.core_properties.author]))


def _related(part: Part, relation: str) -> list[Element]:
    links = (link for link in part.rels.values() if link.reltype == relation and not link.is_external)
    return [parse_xml(link.target_part.blob) for link in links]


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost visible elements with these tags, through whatever wraps them."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, *tags)


class _Writer:
    def __init__(self, draft: Draft, part: Part) -> None:
        def first(relation: str) -> Element | None:
            return next(iter(_related(part, relation)), None)

        self._draft = draft
        self._part = part
        self._styles = by_id(first(RELATION.STYLES), "style", "styleId")
        self._numbering = Numbering(first(RELATION.NUMBERING))
        self._notes = {
            "footnote": by_id(first(RELATION.FOOTNOTES), "footnote", "id"),
            "endnote": by_id(first(RELATION.ENDNOTES), "endnote", "id"),
        }
        self._note_count = 0
        self._pending_notes: list[tuple[int, Element]] = []
        self._in_list = False

    def margins(self, relation: str) -> None:
        """Letterheads and footers, once each."""
        texts = (
            one_line(self._text(paragraph))
            for root in _related(self._part, relation)
            for paragraph in self._paragraphs(root)
        )
        self._draft.paragraph(
            "\n".join(text for text in dict.fromkeys(texts) if not _PAGE_NUMBER.fullmatch(text))
        )

    def blocks(self, parent: Element) -> None:
        for block in _within(parent, f"{W}p", f"{W}tbl"):
            if block.tag == f"{W}tbl":
                self._table(block)
            else:
                self._paragraph(block)
                for box in _within(block, f"{W}txbxContent"):
                    self.blocks(box)
            # A note follows its paragraph, so that one passage holds both.
            notes, self._pending_notes = self._pending_notes, []
            for number, note in notes:
                self._draft.paragraph(f"[{number}] {self._flat(note)}")

    def _paragraph(self, paragraph: Element) -> None:
        text = self._text(paragraph).strip()
        if not text:
            return
        label, depth = self._label(paragraph)
        level = self._heading_level(paragraph)
        if level:
            self._draft.heading(f"{label} {text}", level)
        elif label:
            self._draft.paragraph(f"{'  ' * depth}{label} {text}", attached=self._in_list)
        else:
            self._draft.paragraph(text)
        self._in_list = bool(label) and not level

    def _table(self, table: Element) -> None:
        self._in_list = False
        rows = [row for row in _within(table, f"{W}tr") if find(row, "trPr/del") is None]
        cells = [list(_within(row, f"{W}tc")) for row in rows]
        lays_out = all(len(row) < 2 for row in cells) or table.find(f".//{W}tbl") is not None
        if lays_out or len(rows) < 2:
            for row in cells:
                for cell in row:
                    self.blocks(cell)
        else:
            self._draft.table(self._grid(rows), headed=is_on(rows[0], "trPr/tblHeader"))

    def _grid(self, rows: list[Element]) -> Iterator[list[Cell]]:
        above: list[str] = []
        for row in rows:
            texts = [""] * min(int(setting(row, "trPr/gridBefore") or 0), _WIDEST_SPAN)
            for cell in _within(row, f"{W}tc"):
                merged = find(cell, "tcPr/vMerge") is not None and setting(cell, "tcPr/vMerge") != "restart"
                texts.append(
                    repeated(above[len(texts)]) if merged and len(texts) < len(above) else self._flat(cell)
                )
                texts += [""] * (min(int(setting(cell, "tcPr/gridSpan") or 1), _WIDEST_SPAN) - 1)
            above = texts
            yield list(texts)

    def _paragraphs(self, parent: Element) -> Iterator[Element]:
        for paragraph in _within(parent, f"{W}p"):
            yield paragraph
            yield from self._paragraphs(paragraph)

    def _flat(self, parent: Element) -> str:
        return one_line(
            " ".join(f"{self._label(each)[0]} {self._text(each)}" for each in self._paragraphs(parent))
        )

    def _text(self, paragraph: Element) -> str:
        runs = _within(paragraph, f"{W}r", *_TEXT)
        visible = (run for run in runs if not is_on(run, "rPr/vanish"))
        parts = []
        for struck, group in groupby(visible, key=lambda run: is_on(run, "rPr/strike")):
            text = "".join(map(self._run, group))
            parts.append(struck_out(text) if struck and text.strip() else text)
        return "".join(parts)

    def _run(self, run: Element) -> str:
        if run.tag in _TEXT:
            return run.text or ""
        text = ""
        for child in run:
            if child.tag in _TEXT:
                text += child.text or ""
            elif child.tag in _REFERENCES:
                text += self._note_mark(child)
            elif child.tag == f"{W}ruby":
                text += self._text(child)
            else:
                text += _CHARACTERS.get(child.tag, "")
        # Keeps an exponent from joining the number before it.
        return f"^{text}" if text[:1].isdigit() and setting(run, "rPr/vertAlign") == "superscript" else text

    def _note_mark(self, reference: Element) -> str:
        note = self._notes[_REFERENCES[reference.tag]].pop(reference.get(f"{W}id", ""), None)
        if note is None:
            return ""
        self._note_count += 1
        self._pending_notes.append((self._note_count, note))
        return f"[{self._note_count}]"

    def _lineage(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style, and the styles that this is based on."""
        lineage = [paragraph]
        style = self._styles.get(setting(paragraph, "pPr/pStyle"))
        while style is not None and style not in lineage:
            lineage.append(style)
            style = self._styles.get(setting(style, "basedOn"))
        return lineage

    def _inherited(self, paragraph: Element, path: str) -> str:
        return next(filter(None, (setting(source, path) for source in self._lineage(paragraph))), "")

    def _label(self, paragraph: Element) -> tuple[str, int]:
        list_id = self._inherited(paragraph, "pPr/numPr/numId")
        if not list_id:
            return "", 0
        depth = min(int(self._inherited(paragraph, "pPr/numPr/ilvl") or 0), 8)
        return self._numbering.next_label(list_id, depth), depth

    def _heading_level(self, paragraph: Element) -> int:
        if outline := self._inherited(paragraph, "pPr/outlineLvl"):
            return 0 if outline == _BODY_TEXT else int(outline) + 1
        # Built-in styles are stored under their English names, whatever language Word runs in.
        named = _HEADING_STYLE.fullmatch(self._inherited(paragraph, "name"))
        return int(named[1] or 1) if named else 0
