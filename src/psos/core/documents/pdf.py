"""A PDF on A4 paper, with its fonts embedded."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import Any

from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus.doctemplate import LayoutError

from psos.core.documents import blocks, fonts
from psos.core.documents.blocks import Code, Line, Paragraph, Run, Runs, Table
from psos.errors import PsosError

# In points.
_MARGIN, _FRAME_PADDING, _INDENT, _CELL_PADDING = 56, 6, 20, 5
_TEXT, _SMALL, _HEADINGS = 10, 8.5, (19, 14, 11.5, 10, 10, 10)
_NARROWEST_COLUMN = 28
_INK, _ACCENT, _FAINT, _RULE, _SHADE = map(HexColor, ("#1f2328", "#1f3a5f", "#555555", "#c8ccd2", "#f1f3f5"))
_ALIGNMENTS = {"left": 0, "center": 1, "right": 2}


def write(markdown: str, notes: Sequence[str]) -> bytes:
    content = blocks.read(markdown, len(notes))
    tables = [block for block in content if isinstance(block, Table)]
    upright = all(len(table.alignments) < 5 or sum(_widths(table)[0]) <= _room(A4) for table in tables)
    page = A4 if upright else A4[::-1]
    story = [each for block in content for each in _flowables(block, _room(page))]
    if notes:
        story += _flowables(Paragraph((Run(blocks.SOURCES),), heading=2), _room(page))
    for number, note in enumerate(notes, 1):
        text = f'<a name="source{number}"/>' + _markup((Run(f"[{number}] {note}"),))
        story.append(platypus.Paragraph(text, _style(_SMALL, spaceAfter=4)))
    data = io.BytesIO()
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
    document = platypus.SimpleDocTemplate(
        data, pagesize=page, title=blocks.title(content), author="", subject="", creator="", **margins
    )
    try:
        document.build(story or [platypus.Spacer(1, 1)], onLaterPages=_number_page)
    except LayoutError:
        raise PsosError("Part of the document does not fit on a page. Save it as .docx instead.") from None
    return data.getvalue()


def _room(page: tuple[float, float]) -> float:
    return page[0] - 2 * (_MARGIN + _FRAME_PADDING)


def _number_page(canvas: Any, document: Any) -> None:
    canvas.setFont(fonts.choose("1"), _SMALL)
    canvas.setFillColor(_FAINT)
    canvas.drawCentredString(document.pagesize[0] / 2, _MARGIN / 2, str(document.page))


def _style(size: float, **more: Any) -> Any:
    font = fonts.choose("•–")
    usual = {"fontName": font, "bulletFontName": font, "textColor": _INK, "leading": size * 1.4}
    return ParagraphStyle("", fontSize=size, bulletFontSize=size, **usual | more)


def _markup(runs: Runs, bold: bool = False) -> str:
    parts = []
    for run in runs:
        text = fonts.prepared(run.text)
        font = fonts.choose(text, run.bold or bold, run.italic, run.code)
        text = f'<font face="{font}">{escape(text, quote=False)}</font>'.replace("\n", "<br/>")
        if run.struck:
            text = f"<strike>{text}</strike>"
        if run.link or run.note:
            text = f'<a href="{escape(run.link) or f"#source{run.note}"}" color="#0b57d0">{text}</a>'
        parts.append(text)
    return "".join(parts)


def _flowables(block: blocks.Block, room: float) -> Iterator[Any]:
    match block:
        case Paragraph() if block.heading:
            size = _HEADINGS[block.heading - 1]
            style = _style(size, textColor=_ACCENT, spaceBefore=14, spaceAfter=5, keepWithNext=True)
            yield platypus.Paragraph(_markup(block.runs, bold=True), style)
        case Paragraph():
            yield _paragraph(block)
        case Code():
            yield _code(block, room)
        case Table():
            yield _table(block, room)
        case Line():
            yield platypus.HRFlowable(width="100%", color=_RULE, spaceBefore=8, spaceAfter=8)


def _paragraph(block: Paragraph) -> Any:
    indent, bullet = _INDENT * (block.place.depth + block.place.quotes), None
    if block.item:
        bullet = "–•"[block.place.depth % 2] if block.item.number is None else f"{block.item.number}."
    space = 2 if block.item else 8
    style = _style(
        _TEXT, leftIndent=indent, bulletIndent=indent - _INDENT + 2, spaceBefore=space, spaceAfter=space
    )
    if block.place.quotes:
        style.textColor = _FAINT
    runs = (
        tuple(replace(run, italic=not run.italic) for run in block.runs) if block.place.quotes else block.runs
    )
    return platypus.Paragraph(_markup(runs) or "&nbsp;", style, bulletText=bullet)


def _code(block: Code, room: float) -> Any:
    text = fonts.prepared(block.text)
    font = fonts.choose(text + "M", code=True)
    indent = _INDENT * (block.place.depth + block.place.quotes) + _CELL_PADDING
    fits = max(int((room - indent - _CELL_PADDING) / stringWidth("M", font, _SMALL)), 1)
    lines = [
        line[start : start + fits] for line in text.split("\n") for start in range(0, len(line) or 1, fits)
    ]
    style = _style(_SMALL, fontName=font, leftIndent=indent, rightIndent=_CELL_PADDING, backColor=_SHADE)
    style.borderPadding, style.spaceBefore, style.spaceAfter = _CELL_PADDING, 13, 13
    return platypus.XPreformatted(escape("\n".join(lines), quote=False), style)


def _widths(table: Table) -> tuple[list[float], list[float]]:
    """For each column, the width of its longest word and of its longest cell."""
    regular, bold = fonts.choose("M"), fonts.choose("M", bold=True)
    needed: list[float] = []
    wanted: list[float] = []
    for column in zip(*table.rows, strict=True):
        cells = [
            (blocks.plain(runs), bold if not row or any(run.bold or run.code for run in runs) else regular)
            for row, runs in enumerate(column)
        ]
        words = [(word, font) for text, font in cells for word in text.split()]
        for widths, texts in ((needed, words), (wanted, cells)):
            widest = max((stringWidth(text, font, _SMALL) for text, font in texts), default=0)
            widths.append(max(widest + 2 * _CELL_PADDING + 1, _NARROWEST_COLUMN))
    return needed, wanted


def _table(block: Table, room: float) -> Any:
    if len(block.alignments) * _NARROWEST_COLUMN > room:
        raise PsosError("The table has too many columns for a page. Save it as .xlsx instead.")
    styles = [_style(_SMALL, alignment=_ALIGNMENTS[side]) for side in block.alignments]
    rows = [
        [
            platypus.Paragraph(_markup(runs, bold=not number), style)
            for runs, style in zip(row, styles, strict=True)
        ]
        for number, row in enumerate(block.rows)
    ]
    everywhere = (0, 0), (-1, -1)
    look = [
        ("GRID", *everywhere, 0.5, _RULE),
        ("BACKGROUND", (0, 0), (-1, 0), _SHADE),
        ("VALIGN", *everywhere, "TOP"),
        ("LEFTPADDING", *everywhere, _CELL_PADDING),
        ("RIGHTPADDING", *everywhere, _CELL_PADDING),
    ]
    widths = blocks.fitted(*_widths(block), room)
    return platypus.LongTable(
        rows, widths, style=look, repeatRows=1, splitInRow=1, hAlign="LEFT", spaceBefore=8, spaceAfter=10
    )
