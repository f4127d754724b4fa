"""Writes and reads the chores' files with parsers other than the product's. Equal input, equal bytes."""

import csv
import io
import re
import textwrap
import zipfile
from collections.abc import Sequence
from contextlib import closing

import docx
import openpyxl
import pypdfium2
from reportlab.pdfgen.canvas import Canvas

Rows = Sequence[Sequence[object]]


def _timeless(package: io.BytesIO) -> bytes:
    """Office files record when they were saved, in the archive and in their properties."""
    out = io.BytesIO()
    with zipfile.ZipFile(package) as source, zipfile.ZipFile(out, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == "docProps/core.xml":
                content = re.sub(rb"\d{4}-\d\d-\d\dT[\d:]+Z", b"2024-01-01T00:00:00Z", content)
            target.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def write_document(name: str, lines: Sequence[str]) -> bytes:
    out = io.BytesIO()
    if name.lower().endswith(".pdf"):
        canvas = Canvas(out, invariant=True)
        text = canvas.beginText(60, 780)
        for line in lines:
            text.textLines(textwrap.wrap(line, 80, break_on_hyphens=False))
        canvas.drawText(text)
        canvas.save()
        return out.getvalue()
    if name.lower().endswith(".docx"):
        document = docx.Document()
        for line in lines:
            document.add_paragraph(line)
        document.save(out)
        return _timeless(out)
    return "".join(f"{line}\n" for line in lines).encode()


def write_table(name: str, rows: Rows, delimiter: str = ",", encoding: str = "utf-8") -> bytes:
    if name.lower().endswith(".xlsx"):
        book, out = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append(list(row))
        book.save(out)
        return _timeless(out)
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def read_document(name: str, content: bytes) -> str:
    if name.lower().endswith(".pdf"):
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            return "\n".join(page.get_textpage().get_text_bounded() for page in pdf)
    if name.lower().endswith(".docx"):
        document = docx.Document(io.BytesIO(content))
        cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
        return "\n".join([*(paragraph.text for paragraph in document.paragraphs), *cells])
    return decode(content)


def read_tables(name: str, content: bytes) -> list[list[list[str]]]:
    """Every way to read it: each sheet of a workbook, or a text under each usual delimiter."""
    if name.lower().endswith(".xlsx"):
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
        return [[[str(cell) for cell in row if cell is not None] for row in sheet.values] for sheet in book]
    return [list(csv.reader(io.StringIO(decode(content), newline=""), delimiter=mark)) for mark in ",;\t"]
