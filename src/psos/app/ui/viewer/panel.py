"""A document's name and facts, above its pages or its text."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QStackedLayout

from psos.app.facsimiles import Quoted
from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.viewer.pages import PageView
from psos.app.ui.viewer.text import TextView
from psos.app.ui.widgets import Button, Label, column, led_by, tooltip

CHANGED = "The document has changed, and no longer holds this quote."


class Viewer(QFrame):
    shown = Signal(bool)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("kind", "viewer")
        self.setMinimumWidth(300)
        self._desk, self._loads = desk, Latest(desk.background)
        self._opened: Quoted | None = None
        self._title, self._facts = Label(kind="heading"), Label(kind="small")
        self._warning = Label(kind="wary")
        self._words, self.pages, self._views = TextView(), PageView(desk), QStackedLayout()
        self.text = self._words.text
        self._switch = Button("Show text", lambda: self._turn_to(pictures=not self.pages.isVisible()), "link")
        close = Button("", self.dismiss, "quiet", "x", "Close the document (Esc)")
        header = column(led_by(self._title, close), led_by(self._facts, self._switch), spacing=0)
        self.setLayout(layout := column(header, self._warning, self._views, spacing=12, margin=18))
        layout.setStretch(2, 1)
        for view in (self._words, self.pages):  # only now, or the first would flash up as a window
            self._views.addWidget(view)
        QShortcut(QKeySequence("Esc"), self, self.dismiss)
        self.pages.failed.connect(self._fall_back)
        desk.view_wanted.connect(self._open)
        desk.changed.connect(self._follow_library)
        self.hide()

    def dismiss(self) -> None:
        self._loads.drop()
        self._opened = None
        self._words.clear()
        self.pages.clear()
        self.hide()
        self.shown.emit(False)

    def _open(self, document: str, start: int, quote: str) -> None:
        host = self._desk.host
        self._loads.run(
            lambda _: host.facsimiles.open(host.librarian.library.document(document), quote, start),
            lambda opened: self._show(opened, quote_gone=bool(quote.strip()) and not opened.marked),
        )

    def _show(self, opened: Quoted, quote_gone: bool) -> None:
        self._opened, document = opened, opened.document
        page = f"page {opened.page} · " if document.pages and opened.marked else ""
        self._title.say(document.work or document.name)
        self._title.setToolTip(tooltip(document.paths[0]))
        self._facts.say(f"{page}{document.year or document.dated} · {document.domain}")
        self._warning.say(CHANGED if quote_gone else document.warning)
        self._switch.setVisible(opened.has_pictures)
        self._turn_to(opened.has_pictures)
        self.show()
        self.shown.emit(True)
        self._words.present(opened)
        self.pages.clear()
        if opened.has_pictures:
            self.pages.present(opened)

    def _turn_to(self, pictures: bool) -> None:
        self._views.setCurrentWidget(self.pages if pictures else self._words)
        self._switch.rename("Show text" if pictures else "Show page")

    def _fall_back(self, reason: str) -> None:
        self._warning.say(reason)
        self._turn_to(pictures=False)

    def _follow_library(self) -> None:
        """The pages are drawn from the file as it now is, so an edited one is opened again."""
        if not (opened := self._opened):
            return
        now = next((each for each in self._desk.overview.documents if each.id == opened.document.id), None)
        if not now:
            self.dismiss()
        elif now.digest != opened.document.digest:
            self._open(now.id, opened.marked.start, opened.text[opened.marked.start : opened.marked.stop])
