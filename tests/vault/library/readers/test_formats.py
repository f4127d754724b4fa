import io
import subprocess
import sys
import time
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits
from psos.vault.library.readers.characters import tidy
from psos.vault.library.readers.formats import SUFFIXES, read
from tests import files

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def zipped(member):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(member, "x")
    return buffer.getvalue()


@pytest.mark.parametrize("suffix", [".txt", ".md", ".html", ".csv"])
@pytest.mark.parametrize("text", ["Café Müller, 12 €", "Señor Núñez\npagó\n\nen Málaga", "£12"])
def test_text_saved_by_windows_reads_like_utf8(suffix, text):
    expected = read(f"a{suffix}", text.encode())
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert read(f"a{suffix}", text.replace("\n", "\r\n").encode(encoding)) == expected
    assert all(word in expected.text for word in text.replace(",", "").split())


def test_names_in_capitals_and_other_scripts_are_read():
    assert read("家賃 é.TXT", "東京の家賃".encode()).text == "東京の家賃"
    assert read("COSTS.CSV", b"Shop,Cost\nMill,5").tables


def test_text_is_composed_and_free_of_controls():
    assert read("a.txt", "Cafe\u0301\0 \x1b[31moﬃce\x1b[0m\xa012".encode()).text == "Café office 12"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(max_codepoint=0x400) | st.characters(categories=["Cs", "Mn"])))
def test_tidy_text_can_be_stored_and_stays_as_it_is(text):
    result = tidy(text)
    assert b"\0" not in result.encode()
    assert unicodedata.is_normalized("NFC", result)
    assert tidy(result) == result


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", files.pdf(["Rent is due."])),
        ("a.doc", files.docx(["Rent is due."])),
        ("a.pdf", files.xlsx({"A": [["Rent is due."]]})),
        ("a.xls", b"<html><body><p>Rent is due.</p>"),
        ("NOTES", b"Rent is due."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_whose_extension_lies_is_read_as_what_it_is(name, data):
    assert read(name, data).text == "Rent is due."


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.pdf", b"", "empty"),
        ("blank.txt", b" \r\n", "no text"),
        ("old.doc", OLD_OFFICE, "old Word file.*Save it as .docx"),
        ("old.docx", OLD_OFFICE + "WordDocument".encode("utf-16-le"), "old Word file"),
        ("locked.xlsx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("rich.doc", b"{\\rtf1 Rent}", "RTF"),
        ("page.jpg", files.photo("JPEG")[:200], "damaged"),
        ("page.png", b"<html>Not found", "web page"),
        ("page.jpg", b"\0\0\0\x18ftypheic", "HEIC photo.*Save it as JPEG"),
        ("login.pdf", b"<!DOCTYPE html><p>Sign in", "web page"),
        ("half.docx", files.docx(["Rent"])[:5000], "cut short"),
        ("broken.xlsx", zipped("xl/workbook.xml"), "damaged"),
        ("talk.odp", zipped("content.xml"), "presentation"),
        (
            "deep.docx",
            files.rezipped(files.docx([]), "word/document.xml", lambda _: "<a>" * 3000),
            "too deeply",
        ),
        ("all.zip", zipped("a.txt"), "Unpack it"),
        ("program.txt", bytes(range(256)) * 4, "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, data)


def test_a_file_or_an_archive_above_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", limits.MIB)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * limits.MIB)
    with pytest.raises(Unreadable, match="larger than the limit of 1 MiB"):
        read("a.txt", b"a" * (limits.MIB + 1))
    with pytest.raises(Unreadable, match="unpacks to more than the limit of 2 MiB"):
        read("a.docx", files.rezipped(files.docx([]), "word/document.xml", lambda _: " " * 3 * limits.MIB))


def test_twenty_megabytes_on_one_line_are_all_read():
    text = "Café au lait. " * 1_400_000 + "The end."
    start = time.process_time()
    assert read("a.txt", text.encode()).text == text
    assert time.process_time() - start < 10


def test_listing_the_suffixes_loads_no_parser():
    assert {".pdf", ".docx", ".xlsx", ".csv", ".md", ".txt", ".html", ".eml"} <= SUFFIXES
    code = "import sys, psos.vault.library.readers.formats; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pypdfium2", "docx", "openpyxl", "bs4", "markdown_it"} & set(loaded.split())
