import io
import zipfile
from datetime import date

import pytest

from psos.vault.library.content import Unreadable
from psos.vault.library.readers.formats import read

DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "style", "drawing", "meta")
)
STYLES = """<style:style style:name="old">
<style:text-properties style:text-line-through-style="solid"/></style:style>
<text:list-style style:name="L">
<text:list-level-style-number text:level="1" style:num-format="1"/></text:list-style>"""


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def odt(body, kind="text", prologue="", **more):
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {"content.xml": f"{prologue}<office:document {ODF}>{STYLES}{content}</office:document>", **more}
    )


def epub(encrypted="font.otf"):
    page = '<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body>{}</body></html>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
            "META-INF/encryption.xml": f'<encryption><CipherReference URI="OPS/{encrypted}"/></encryption>',
            "OPS/book.opf": f"""<package {DC} xmlns="http://www.idpf.org/2007/opf"><metadata>
                <dc:title>Don Quijote</dc:title><dc:creator>Miguel de Cervantes</dc:creator>
                <dc:creator id="t">John Ormsby</dc:creator><meta refines="#t" property="role">trl</meta>
                <dc:date>1605</dc:date></metadata>
                <manifest><item id="a" href="a.xhtml"/><item id="z" href="../z%201.xhtml"/>
                <item id="lost" href="lost.xhtml"/></manifest>
                <spine><itemref idref="z"/><itemref idref="a"/><itemref idref="lost"/></spine></package>""",
            "OPS/a.xhtml": page.format("<p>Vivía un&nbsp;hidalgo.<br/>Fin.</p>"),
            "z 1.xhtml": page.format("<h1>Capítulo 1</h1>"),
        }
    )


def test_a_book_is_read_in_the_order_of_its_spine():
    content = read("book.zip", epub())
    assert content.text == "# Capítulo 1\n\nVivía un hidalgo.\nFin."
    assert (content.title, content.authors, content.year) == ("Don Quijote", ("Miguel de Cervantes",), 1605)
    assert content.warning == "The file lacks 1 chapter."


def test_an_open_document_gives_the_text_that_a_person_sees():
    rows = (("Part", "Cost"), ("Roof", "900"), ("Door", "80"))
    cells = (
        "".join(f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in row)
        for row in rows
    )
    body = f"""<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>
        <text:h text:outline-level="2">Rent</text:h>
        <text:p>It is<text:s/><text:span text:style-name="old">900</text:span> 940 €.<text:note>
        <text:note-citation>1</text:note-citation><text:note-body><text:p>Cold.</text:p></text:note-body>
        </text:note><office:annotation><text:p>Too much?</text:p></office:annotation><drawing:frame>
        <drawing:text-box><text:p>Due monthly</text:p></drawing:text-box></drawing:frame></text:p>
        <text:section><text:list text:style-name="L"><text:list-item><text:p>Keys</text:p>
        <text:list><text:list-item><text:p>Two</text:p></text:list-item></text:list></text:list-item>
        <text:list-item><text:p>Rooms</text:p></text:list-item></text:list></text:section>
        <table:table>{"".join(f"<table:table-row>{row}</table:table-row>" for row in cells)}</table:table>"""
    meta = f"""<office:meta {ODF} {DC}><dc:title>Lease</dc:title><dc:date>2024-03-01T10:00:00</dc:date>
        <meta:initial-creator>Marie Curie</meta:initial-creator></office:meta>"""
    content = read("lease.docx", odt(body, **{"meta.xml": meta}))
    assert content.text == (
        "## Rent\n\nIt is [struck out: 900] 940 €.[1]\n\n[1] Cold.\n\nDue monthly\n\n"
        "1. Keys\n  - Two\n2. Rooms\n\nPart: Roof; Cost: 900\nPart: Door; Cost: 80"
    )
    assert (content.title, content.authors, content.written) == ("Lease", ("Marie Curie",), date(2024, 3, 1))


def test_an_entity_brings_in_no_other_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    prologue = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{other.as_uri()}">]>'
    assert read("a.odt", odt("<text:p>Rent&x;.</text:p>", prologue=prologue)).text == "Rent."


def test_what_is_locked_or_no_text_or_too_large_is_named():
    cell = '<table:table-cell table:number-columns-repeated="999"><text:p>x</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="999999">{cell * 2}</table:table-row>'
    for name, data, cause in (
        ("a.epub", epub(encrypted="a.xhtml"), "DRM"),
        ("a.epub", epub()[:300], "cut short"),
        ("a.odt", odt("", **{"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "password"),
        ("a.odt", odt("", "spreadsheet"), "not a text"),
        ("a.odt", odt(f"<table:table>{row * 2}</table:table>"), "limit of 5,000,000 cells"),
    ):
        with pytest.raises(Unreadable, match=cause):
            read(name, data)
