from PySide6.QtGui import QImage, QPainter

from psos.app.ui.viewer.paper import Paper
from tests import files, scans
from tests.scans import RENT


def open_at(owner, path, data, quote):
    path.write_bytes(data)
    owner.add(path)
    desk = owner.workspace.desk
    desk.view_wanted.emit(desk.overview.documents[0].id, 0, quote)
    return owner.workspace.viewer


def is_highlighted(viewer):
    picture = viewer.pages.paper.grab().toImage()
    column = (picture.pixelColor(picture.width() // 3, y) for y in range(picture.height()))
    return any(colour.red() - colour.blue() > 100 for colour in column)


def test_a_pdf_opens_at_the_cited_page_with_the_quote_in_sight(owner, tmp_path):
    viewer = open_at(owner, tmp_path / "lease.pdf", files.pdf(["One.", "Two.\n" * 50 + RENT, "Three."]), RENT)
    owner.wait(lambda: is_highlighted(viewer))
    assert viewer.pages.number.value() == 2
    owner.click("Next page")
    owner.wait(lambda: not is_highlighted(viewer))
    owner.click("Zoom in")
    assert viewer.pages.paper.horizontalScrollBar().maximum() > 0
    owner.click("Show text")
    assert viewer.text.isVisible()
    assert RENT in viewer.text.toPlainText()
    viewer.dismiss()
    assert viewer.pages.paper.image.isNull()


def test_the_page_gets_the_room_that_the_chat_can_spare(owner, tmp_path):
    owner.window.resize(1280, 720)
    viewer = open_at(owner, tmp_path / "lease.pdf", files.pdf([RENT]), RENT)
    owner.wait(viewer.isVisible)
    assert viewer.width() >= 450


def test_the_quote_is_found_on_a_photo(owner, tmp_path, monkeypatch):
    monkeypatch.setenv("PSOS_OCR_LANGUAGES", "eng")
    viewer = open_at(owner, tmp_path / "lease.png", files.saved(scans.picture(), format="PNG"), RENT)
    owner.wait(lambda: is_highlighted(viewer))
    assert "Looking for" not in owner.screen()


def test_a_short_quote_does_not_push_the_ends_of_lines_out_of_sight(qtbot):
    (page := QImage(1000, 1400, QImage.Format.Format_RGB32)).fill("white")
    with QPainter(page) as painter:
        painter.fillRect(100, 100, 800, 300, "black")
    qtbot.addWidget(paper := Paper())
    paper.resize(480, 600)
    paper.show()
    paper.present(page, [(0.1, 0.1, 0.4, 0.12)])
    bar = paper.horizontalScrollBar()
    width = bar.maximum() + bar.pageStep()
    assert 0 < bar.value() <= 0.1 * width
    assert bar.value() + bar.pageStep() >= 0.9 * width
