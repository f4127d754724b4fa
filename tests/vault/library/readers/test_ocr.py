import textwrap
import time
from contextlib import closing, suppress
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from PIL import Image, ImageChops, ImageOps

from psos.errors import Cancelled
from psos.progress import Watch
from psos.vault.library.content import NoWords, Unreadable
from psos.vault.library.readers import limits, picture, process
from psos.vault.library.readers.formats import read
from psos.vault.library.readers.ocr import layout, tesseract
from psos.vault.library.readers.ocr.scans import read_pages
from psos.vault.library.readers.process import ReaderProcess
from tests import files, scans
from tests.files import draw_lines, draw_scan, saved
from tests.scans import RENT

NOTICE = "Either party may end the lease with three months of notice, which has to be given in writing."


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("PSOS_OCR_LANGUAGES", "eng")


@pytest.fixture
def program(monkeypatch, tmp_path):
    """Puts a script in Tesseract's place."""

    def install(script, languages="eng"):
        listing = f'[ "$1" = --list-langs ] && printf "%s\\n" Languages: {languages} && exit'
        (tmp_path / "tesseract").write_text(f"#!/bin/sh\n{listing}\n{script}\n")
        (tmp_path / "tesseract").chmod(0o700)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=":")

    return install


def test_a_scanned_page_among_typed_ones_is_read_with_its_number():
    pages = [lambda canvas: draw_lines(canvas, ["One."]), scans.page(scans.picture().rotate(180))]
    content = read("a.pdf", files.drawn_pdf(pages))
    assert (content.text, content.pages, content.warning) == (f"One.\n\n{RENT}", (0, 6), "")


def test_each_page_of_a_tiff_is_read_and_a_blank_one_named():
    rest = [Image.new("L", (200, 200), 255), ImageOps.invert(scans.picture(text=NOTICE))]
    sideways = scans.picture().rotate(90, expand=True)
    content = read("fax.TIF", saved(sideways, format="TIFF", save_all=True, append_images=rest))
    assert content.text == f"{RENT}\n\n{NOTICE}"
    assert content.pages == (0, len(RENT) + 2, len(RENT) + 2)
    assert content.warning == "Page 2 is a picture without text."


def test_a_tilted_photo_in_shadow_is_read_by_its_columns():
    def draw(canvas):
        for x, text in ((15, RENT), (175, NOTICE)):
            draw_lines(canvas, textwrap.wrap(text, 29), x, 80)

    page = scans.picture(draw).rotate(2, Image.Resampling.BILINEAR, fillcolor=255)
    shadow = Image.linear_gradient("L").rotate(90).resize(page.size).point(lambda shade: 90 + shade // 2)
    assert (
        read("a.pdf", saved(ImageChops.multiply(page, shadow), format="WEBP")).text == f"{RENT}\n\n{NOTICE}"
    )


def test_pictures_are_taken_as_a_viewer_shows_them():
    page = Image.linear_gradient("L").resize((40, 60))
    (exif := Image.Exif())[0x0112] = 6
    for data in (
        saved(page.rotate(90, expand=True), format="PNG", exif=exif),
        saved(Image.fromarray(np.asarray(page, np.uint16) * 257), format="PNG"),
        saved(Image.merge("LA", (Image.new("L", page.size), ImageOps.invert(page))), format="PNG"),
    ):
        with picture.opened(data) as file:
            assert picture.page_picture(file, 1).convert("L").tobytes() == page.tobytes()


def test_a_holiday_photo_is_no_document_even_with_a_sign_in_it():
    scene = Image.fromarray(np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8)).resize(
        (800, 600)
    )
    scene.paste(scans.picture(text="Hotel Bella Vista").crop((60, 90, 460, 180)), (200, 100))
    with pytest.raises(NoWords, match="no text"):
        read("beach.jpg", saved(scene, format="JPEG"))


def test_without_tesseract_the_message_says_so(monkeypatch):
    monkeypatch.setenv("PATH", "")

    def stamped(canvas):
        draw_scan(canvas)
        draw_lines(canvas, ["Scanned with an app"], y=20)

    for name, data in (("a.png", files.photo()), ("a.pdf", files.drawn_pdf([draw_scan, stamped]))):
        with pytest.raises(Unreadable, match="Tesseract, which is not installed"):
            read(name, data)
    content = read(
        "a.pdf", files.drawn_pdf([lambda canvas: draw_lines(canvas, ["One."]), draw_scan, stamped])
    )
    assert content.warning == f"Pages 2 and 3 are scans, which were not read. {tesseract.MISSING}"


@pytest.mark.parametrize(
    ("installed", "chosen"),
    [
        ("eng osd", "eng"),
        ("deu eng ita osd pol spa", "pol eng ita deu"),
        ("afr amh ara bel deu eng fra ita pol spa", "pol eng deu spa"),
    ],
)
def test_the_languages_are_the_systems_and_a_few_more(program, monkeypatch, installed, chosen):
    program("", installed)
    monkeypatch.delenv("PSOS_OCR_LANGUAGES")
    monkeypatch.setattr("locale.getlocale", lambda: ("pl_PL", "UTF-8"))
    assert tesseract.chosen_languages() == chosen.split()


def test_a_failing_or_hanging_tesseract_and_too_much_to_read_are_named(program, monkeypatch):
    program("exit 1")
    with pytest.raises(Unreadable, match="Tesseract failed"):
        read("a.png", files.photo())
    monkeypatch.setattr(limits, "MAX_SCANS", 1)
    with pytest.raises(Unreadable, match="limit of 1 scanned pages"):
        read("a.pdf", files.drawn_pdf([draw_scan] * 2))
    program("exec sleep 600")
    monkeypatch.setattr(tesseract, "languages", lambda: ["eng"])
    monkeypatch.setattr(limits, "SECONDS_TO_RECOGNISE", 0.1)
    with pytest.raises(Unreadable, match="OCR took longer"):
        read("a.png", files.photo())
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    with pytest.raises(Unreadable, match="megapixels"):
        read("a.png", files.photo())


def test_a_scan_earns_time_by_the_page_and_stopping_ends_tesseract(program, tmp_path, monkeypatch):
    program(f"echo $$ > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/pid; exec sleep 600")
    reports, polls = [], iter(range(1, 10**6))

    class Impatient(Watch):
        def check(self):
            if reports and (tmp_path / "pid").exists() and next(polls) > 3:
                raise Cancelled

    def report(progress):
        reports.append(str(progress))
        later = SimpleNamespace(monotonic=lambda: time.monotonic() + 2 * limits.seconds_to_read(0))
        monkeypatch.setattr(process, "time", later)

    page = Image.new("L", (50, 50))
    pages = saved(page, format="TIFF", save_all=True, append_images=[page])
    with closing(ReaderProcess()) as reader, pytest.raises(Cancelled):
        reader.read("a.tif", pages, Impatient(report))
    assert reports == ["Reading a scan 0%"]
    with suppress(psutil.NoSuchProcess):
        running = psutil.Process(int((tmp_path / "pid").read_text()))
        deadline = time.monotonic() + 10
        while running.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_the_wide_spaces_of_a_typewriter_make_no_columns():
    def draw(canvas):
        draw_lines(
            canvas,
            ["The rent is due monthly. It is paid", "to the owner of the mill, in cash."],
            20,
            75,
            font="Courier",
        )

    [scan] = read_pages([1], lambda _: scans.picture(draw)).values()
    assert [len(row) for row in layout.page_of(scan).rows] == [1, 1]


@pytest.mark.skipif("spa" not in tesseract.languages(), reason="needs Tesseract's Spanish")
def test_a_page_is_read_in_its_own_language(monkeypatch):
    monkeypatch.setenv("PSOS_OCR_LANGUAGES", "eng+spa")
    text = "Para la niña de la casa, el tamaño del jardín era más difícil cada año, según el señor."
    page = scans.picture(lambda canvas: draw_lines(canvas, textwrap.wrap(text, 48), 20, 75, font="Courier"))
    assert read("a.png", saved(page, format="PNG")).text == text
