import io
import textwrap

import pytest
from PIL import Image, ImageChops

from psos.vault.library.readers.facsimile import Wanted
from tests import files, scans
from tests.files import draw_lines
from tests.scans import RENT


def yellow(facsimile):
    """The box around what is highlighted, as shares of the picture."""
    picture = Image.open(io.BytesIO(facsimile.png))
    red, _, blue = picture.split()
    box = ImageChops.subtract(red, blue).getbbox()
    return pytest.approx([at / side for at, side in zip(box, picture.size * 2, strict=True)], abs=0.02)


def test_a_quote_is_highlighted_in_its_own_column_and_not_where_it_stands_again():
    def page(canvas):
        for at, line in enumerate(textwrap.wrap(f"{RENT} {RENT}", 45)):
            for x in (72, 310):
                draw_lines(canvas, [line], x, 720 - 12 * at)

    drawn = Wanted(page=1, quote=RENT, before=f"{RENT} {RENT} ").draw("a.pdf", files.drawn_pdf([page]))
    assert len(drawn.marks) == len(RENT.split())
    assert yellow(drawn) == [310 / 595, 113 / 842, 512 / 595, 149 / 842]


def test_the_highlight_turns_with_the_page():
    def page(canvas):
        canvas.setPageRotation(90)
        draw_lines(canvas, ["Rent"], 100, 300)

    assert yellow(Wanted(page=1, quote="Rent").draw("a.pdf", files.drawn_pdf([page]))) == [
        297 / 595, 100 / 842, 309 / 595, 121 / 842,
    ]  # fmt: skip


def test_a_scan_shows_at_once_and_then_upright_with_its_quote(monkeypatch):
    monkeypatch.setenv("PSOS_OCR_LANGUAGES", "eng")
    data = files.drawn_pdf([scans.page(scans.picture().rotate(-90, expand=True))])
    wanted = Wanted(page=1, quote="The tenant pavs")
    assert wanted.but(with_ocr=False).draw("a.pdf", data).needs_ocr
    assert yellow(wanted.draw("a.pdf", data)) == [20 / 330, 26 / 110, 92 / 330, 38 / 110]
