"""Builders of small sample files."""

import io
import textwrap
import zipfile

import openpyxl
from docx import Document
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def pdf(pages: list[str], **options) -> bytes:
    """A page for each text. Long lines are wrapped, and an empty line is a gap between paragraphs."""

    def page(text):
        lines = [part for line in text.split("\n") for part in textwrap.wrap(line, 90) or [""]]
        return lambda canvas: draw_lines(canvas, lines)

    return drawn_pdf([page(text) for text in pages], **options)


def drawn_pdf(pages, **options) -> bytes:
    """Each page is a function that draws on a ReportLab canvas."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=A4, invariant=True, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def draw_lines(canvas, lines, x=72, y=720, size=10, font="Helvetica"):
    canvas.setFont(font, size)
    for number, line in enumerate(lines):
        canvas.drawString(x, y - number * size * 1.25, line)


def draw_scan(canvas):
    canvas.drawImage(ImageReader(io.BytesIO(photo())), 0, 0, *A4)


def photo(kind="PNG") -> bytes:
    return saved(Image.new("L", (60, 80), 200), format=kind)


def docx(paragraphs) -> bytes:
    """A paragraph that starts with "# " is a heading, and a list of rows is a table."""
    document = Document()
    for block in paragraphs:
        if not isinstance(block, str):
            table = document.add_table(0, len(block[0]))
            for row in block:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        elif block.startswith("# "):
            document.add_heading(block[2:])
        else:
            document.add_paragraph(block)
    return saved(document)


def xlsx(sheets: dict[str, list[list]], formats: dict[str, str] | None = None) -> bytes:
    """`formats` gives number formats by column letter."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for letter, code in (formats or {}).items():
            for cell in sheet[letter]:
                cell.number_format = code
    return saved(book)


def saved(document, **options) -> bytes:
    buffer = io.BytesIO()
    document.save(buffer, **options)
    return buffer.getvalue()


def rezipped(data: bytes, member: str, change) -> bytes:
    """A Word or Excel file in which `change` has rewritten the text of one member."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            if name != member:
                new.writestr(name, old.read(name))
        new.writestr(member, change(old.read(member).decode() if member in old.namelist() else ""))
    return buffer.getvalue()
