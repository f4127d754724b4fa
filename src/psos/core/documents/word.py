"""A Word file, built from named styles so that the owner can restyle it."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.section import WD_ORIENTATION
from docx.enum.style import WD_STYLE_TYPE as STYLE
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor, Twips

from psos.core.documents import blocks
from psos.core.documents.blocks import Code, Line, Paragraph, Place, Run, Runs, Table
from psos.core.documents.word_parts import INDENT, Footnotes, Lists, elements, field
from psos.errors import PsosError

_PAGE, _MARGIN = (Mm(210), Mm(297)), Mm(22)
_SHADE = '<w:shd w:val="clear" w:color="auto" w:fill="F1F3F5"/>'
_MOST_COLUMNS = 63  # as in Word
_MOST_UPRIGHT_COLUMNS = 7
_LETTER, _CELL_PADDING = Pt(6), Pt(12)
_ALIGNMENTS = {"left": ALIGN.LEFT, "center": ALIGN.CENTER, "right": ALIGN.RIGHT}
_LONGEST_TITLE = 255


def write(markdown: str, notes: Sequence[str]) -> bytes:
    content = blocks.read(markdown, len(notes))
    columns = max((len(block.alignments) for block in content if isinstance(block, Table)), default=0)
    if columns > _MOST_COLUMNS:
        raise PsosError(f"A table in Word has at most {_MOST_COLUMNS} columns. Save it as .xlsx instead.")
    document = _blank(blocks.title(content), sideways=columns > _MOST_UPRIGHT_COLUMNS)
    footnotes = Footnotes(notes)
    writer = _Writer(document, footnotes)
    for block in content:
        writer.add(block)
    if footnotes.uncited:
        writer.add(Paragraph((Run(blocks.SOURCES),), heading=2))
        for note in footnotes.uncited:
            writer.add(Paragraph((Run(note),)))
    footnotes.add_to(document)
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def _blank(title: str, sideways: bool) -> Any:
    document: Any = docx.Document()
    # The template names its own author and a date in 2013, and asks for Word 2010's layout.
    document.core_properties._element.clear()
    document.core_properties.title = title[:_LONGEST_TITLE]
    for mode in document.settings.element.xpath("w:compat/*[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
    page = document.sections[0]
    page.page_width, page.page_height = _PAGE[::-1] if sideways else _PAGE
    page.orientation = WD_ORIENTATION.LANDSCAPE if sideways else WD_ORIENTATION.PORTRAIT
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    page.footer.paragraphs[0].alignment = ALIGN.CENTER
    page.footer.paragraphs[0]._p.extend(elements(field("PAGE", "1")))
    _add_styles(document.styles)
    return document


def _add_styles(styles: Any) -> None:
    def paragraph_style(name: str, size: float, space: float) -> Any:
        style = styles.add_style(name, STYLE.PARAGRAPH)
        style.base_style, style.font.size = styles["Normal"], Pt(size)
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(space), 1
        return style

    styles["Normal"].font.name = "Calibri"
    styles["Normal"].paragraph_format.space_after = Pt(8)
    for level, size in enumerate((20, 15, 12.5, 11, 11, 11), 1):
        heading = styles[f"Heading {level}"]
        heading.font.size, heading.font.color.rgb = Pt(size), RGBColor(0x1F, 0x3A, 0x5F)
        heading.paragraph_format.space_before, heading.paragraph_format.space_after = Pt(14), Pt(5)
    code = paragraph_style("Code", 9.5, 8)
    code.font.name = "Consolas"
    code.element.pPr.insert(0, *elements(_SHADE))
    paragraph_style("Table Text", 10, 2).paragraph_format.space_before = Pt(2)
    paragraph_style("Footnote Text", 9, 2)
    styles.add_style("Footnote Reference", STYLE.CHARACTER).font.superscript = True
    link = styles.add_style("Hyperlink", STYLE.CHARACTER).font
    link.underline, link.color.rgb = True, RGBColor(0x0B, 0x57, 0xD0)


class _Writer:
    def __init__(self, document: Any, footnotes: Footnotes) -> None:
        self._document = document
        self._footnotes = footnotes
        self._lists = Lists(document)
        self._after_table = False

    def add(self, block: blocks.Block) -> None:
        match block:
            case Paragraph():
                self._paragraph(block)
            case Code():
                self._placed("Code", block.place).add_run(block.text)
            case Table():
                self._table(block)
            case Line():
                border = '<w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1" w:color="C8CCD2"/></w:pBdr>'
                self._document.add_paragraph()._p.get_or_add_pPr().extend(elements(border))
        self._after_table = isinstance(block, Table)

    def _placed(self, style: str, place: Place) -> Any:
        paragraph = self._document.add_paragraph()
        # By its id, as python-docx searches all styles for each name.
        paragraph._p.style = style.replace(" ", "")
        if place.depth or place.quotes:
            paragraph.paragraph_format.left_indent = Twips(INDENT * (place.depth + place.quotes))
        if self._after_table:
            paragraph.paragraph_format.space_before = Pt(12)
        return paragraph

    def _paragraph(self, block: Paragraph) -> None:
        style = "List Paragraph" if block.item else "Quote" if block.place.quotes else "Normal"
        paragraph = self._placed(f"Heading {block.heading}" if block.heading else style, block.place)
        if block.item:
            self._lists.number(paragraph, block.item, block.place.depth)
        self._fill(paragraph, block.runs)

    def _fill(self, paragraph: Any, runs: Runs, bold: bool = False) -> None:
        for place, run in enumerate(runs):
            if run.note:
                paragraph._p.extend(self._footnotes.mark(run.note, bool(place and runs[place - 1].note)))
                continue
            written = paragraph.add_run(run.text)
            for name, on in (("bold", run.bold or bold), ("italic", run.italic), ("strike", run.struck)):
                if on:
                    setattr(written.font, name, True)
            if run.code:
                written.font.name = "Consolas"
            if run.link:
                written._r.style = "Hyperlink"
                target = self._document.part.relate_to(
                    run.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True
                )
                paragraph._p.extend(elements(f'<w:hyperlink r:id="{target}"/>'))
                paragraph._p[-1].append(written._r)

    def _table(self, block: Table) -> None:
        if self._after_table:
            self._document.add_paragraph()  # or Word joins the two
        table = self._document.add_table(0, len(block.alignments), "Table Grid")
        texts = [[blocks.plain(cell) for cell in column] for column in zip(*block.rows, strict=True)]
        needed = [max(map(len, " ".join(column).split()), default=1) for column in texts]
        wanted = [max(1, *map(len, column)) for column in texts]
        widths = blocks.fitted(
            [letters * _LETTER + _CELL_PADDING for letters in needed],
            [letters * _LETTER + _CELL_PADDING for letters in wanted],
            self._document.sections[0].page_width - 2 * _MARGIN,
        )
        for column, width in zip(table.columns, widths, strict=True):
            column.width = int(width)
        for number, cells in enumerate(block.rows):
            row = table.add_row()
            if not number:
                row._tr.get_or_add_trPr().extend(elements("<w:tblHeader/>"))
            for cell, runs, side in zip(row.cells, cells, block.alignments, strict=True):
                paragraph = cell.paragraphs[0]
                paragraph._p.style, paragraph.alignment = "TableText", _ALIGNMENTS[side]
                self._fill(paragraph, runs, bold=not number)
                if not number:
                    cell._tc.get_or_add_tcPr().extend(elements(_SHADE))
