"""A document's pages as pictures, one at a time."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractSpinBox, QSpinBox, QWidget

from psos.app.facsimiles import Quoted
from psos.app.ui.desk import Desk
from psos.app.ui.viewer.paper import Paper
from psos.app.ui.widgets import Button, Label, column, row
from psos.progress import Watch
from psos.vault.library.readers.facsimile import Facsimile

NOT_FOUND = "The quote could not be placed on this page. The text shows it."


class PageView(QWidget):
    failed = Signal(str)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._watch = desk, Watch()
        self._opened: Quoted | None = None
        self._is_drawing = False
        self.paper, self._note, self._count = Paper(), Label(kind="small"), Label(kind="muted", wrap=False)
        self.number = QSpinBox(minimum=1)
        self.number.setKeyboardTracking(False)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.number.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.number.setAccessibleName("Page number")
        self.number.valueChanged.connect(self._turn)
        self._back = Button("", self.number.stepDown, "quiet", "caret-left", "Previous page")
        self._on = Button("", self.number.stepUp, "quiet", "caret-right", "Next page")
        smaller = Button("", lambda: self.paper.zoom(-1), "quiet", "magnifying-glass-minus", "Zoom out")
        larger = Button("", lambda: self.paper.zoom(1), "quiet", "magnifying-glass-plus", "Zoom in")
        controls = row(self._back, self.number, self._count, self._on, None, smaller, larger, spacing=4)
        self.setLayout(column(self.paper, self._note, controls, spacing=8))

    def present(self, opened: Quoted) -> None:
        self.clear()
        self.number.setMaximum(len(opened.document.pages))
        self.number.setValue(opened.page)
        self._count.say(f"of {len(opened.document.pages)}")
        self._opened = opened
        self._turn()

    def clear(self) -> None:
        self._watch.cancel()
        self._opened, self._is_drawing, self._watch = None, False, Watch()
        self.paper.present(QImage(), ())

    def _turn(self) -> None:
        self._back.setEnabled(self.number.value() > 1)
        self._on.setEnabled(self.number.value() < self.number.maximum())
        # Cancelling would end the reader's process, which takes longer to start than a page does to draw.
        if not self._is_drawing:
            self._note.say("Drawing the page…" if self.paper.image.isNull() else "")
            self._draw(with_ocr=False)

    def _draw(self, with_ocr: bool) -> None:
        if not (opened := self._opened):
            return
        page, facsimiles = self.number.value(), self._desk.host.facsimiles

        def draw(watch: Watch) -> tuple[Facsimile, QImage]:
            facsimile = facsimiles.draw(opened, page, watch, with_ocr)
            return facsimile, QImage.fromData(facsimile.png)

        self._watch.cancel()
        self._is_drawing = not with_ocr
        watch = self._watch = self._desk.background.run(
            draw,
            lambda drawn: self._show(opened, page, *drawn) if watch is self._watch else None,
            lambda reason: self._fail(reason) if watch is self._watch else None,
        )

    def _show(self, opened: Quoted, page: int, facsimile: Facsimile, image: QImage) -> None:
        self._is_drawing = False
        self.paper.present(image, facsimile.marks)
        if page != self.number.value():
            self._turn()
        elif facsimile.needs_ocr:
            self._note.say("Looking for the quote in the scan…")
            self._draw(with_ocr=True)
        else:
            self._note.say(NOT_FOUND if opened.marked and page == opened.page and not facsimile.marks else "")

    def _fail(self, reason: str) -> None:
        self._is_drawing = False
        self._note.say(reason or "Stopped.")
        self.failed.emit(reason)
