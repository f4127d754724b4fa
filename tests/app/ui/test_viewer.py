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
