"""Shows a document's text, with a quote highlighted."""

from bisect import bisect_right
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeySequence,
    QShortcut,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from psos.app.ui import theme
from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Button, Label, column, frame, led_by, row, tooltip
from psos.text.sentences import HEADING, LINE
from psos.vault.library.documents import Document

PART_CHARS = 60_000  # laid out at a time, so that a huge document opens at once


@dataclass(frozen=True)
class _Opened:
    document: Document
    text: str
    marked: range


class Viewer(QFrame):
    shown = Signal(bool)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("kind", "viewer")
        self.setMinimumWidth(300)
        self._desk, self._loads = desk, Latest(desk.background)
        self._opened: _Opened | None = None
        self._start = 0
        self._pinned = False
        self._title, self._facts, self._warning = (
            Label(kind="heading"),
            Label(kind="small"),
            Label(kind="wary"),
        )
        self.text = QTextEdit(readOnly=True, undoRedoEnabled=False)
        self.text.setAccessibleName("Document text")
        self.text.verticalScrollBar().rangeChanged.connect(self._keep_in_view)
        self.text.verticalScrollBar().actionTriggered.connect(self._unpin)
        self._earlier = Button(
            "Earlier part", lambda: self._lay_out(self._start - PART_CHARS), "quiet", "caret-left"
        )
        self._later = Button(
            "Later part", lambda: self._lay_out(self._start + PART_CHARS), "quiet", "caret-right"
        )
        self._paging = frame(row(self._earlier, None, self._later))
        close = Button("", self.dismiss, "quiet", "x", "Close the document (Esc)")
        header = led_by(column(self._title, self._facts, spacing=2), close)
        self.setLayout(column(header, self._warning, self.text, self._paging, spacing=12, margin=18))
        QShortcut(QKeySequence("Esc"), self, self.dismiss)
        desk.view_wanted.connect(self._open)
        desk.changed.connect(self._close_if_gone)
        self.hide()

    def dismiss(self) -> None:
        self._loads.drop()
        self._opened = None
        self.text.clear()
        self.hide()
        self.shown.emit(False)

    def _open(self, document_id: str, start: int, quote: str) -> None:
        library = self._desk.host.librarian.library

        def load(_: object) -> tuple[_Opened, bool]:
            document = library.document(document_id)
            text = library.opened(document).text(document_id)
            at = start if text.startswith(quote, start) else text.find(quote)  # it may have been edited since
            return _Opened(document, text, range(at, at + len(quote)) if at >= 0 else range(0)), at < 0

        self._loads.run(load, lambda loaded: self._show(*loaded))

    def _show(self, opened: _Opened, quote_gone: bool) -> None:
        self._opened, document = opened, opened.document
        page = f"page {max(1, bisect_right(document.pages, opened.marked.start))} of {len(document.pages)} · "
        self._title.say(document.name)
        self._title.setToolTip(tooltip(document.paths[0]))
        self._facts.say(f"{page if document.pages else ''}{document.dated} · {document.domain}")
        self._warning.say(
            "The document has changed, and no longer holds this quote." if quote_gone else document.warning
        )
        self.show()
        self.shown.emit(True)
        self._lay_out(opened.marked.start - PART_CHARS // 2 if opened.marked.stop > PART_CHARS else 0)

    def _lay_out(self, start: int) -> None:
        if not (opened := self._opened):
            return
        self._start = start = max(0, start)
        end = min(len(opened.text), start + PART_CHARS)
        self._paging.setVisible(end - start < len(opened.text))
        self._earlier.setEnabled(start > 0)
        self._later.setEnabled(end < len(opened.text))
        self._unpin()
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        cursor.setPosition(_Typesetter(cursor, opened).write(start, end))
        self.text.setTextCursor(cursor)
        self._pinned = True
        self._keep_in_view()

    def _keep_in_view(self) -> None:
        """Qt lays text out bit by bit, and again at each new width, so the quote moves until it has done."""
        if self._pinned:
            bar = self.text.verticalScrollBar()
            bar.setValue(bar.value() + self.text.cursorRect().top() - self.text.viewport().height() // 3)

    def _unpin(self) -> None:
        self._pinned = False

    def _close_if_gone(self) -> None:
        if self._opened and all(d.id != self._opened.document.id for d in self._desk.overview.documents):
            self.dismiss()


class _Typesetter:
    def __init__(self, cursor: QTextCursor, opened: _Opened) -> None:
        self._cursor, self._opened = cursor, opened
        self._mark: int | None = None

    def write(self, start: int, end: int) -> int:
        """Returns where the highlight begins, in Qt's own counting."""
        text, pages, page = self._opened.text, self._opened.document.pages, 0
        self._cursor.beginEditBlock()
        for line in LINE.finditer(text, start, end):
            if (now := bisect_right(pages, line.start())) != page:
                self._page_mark(page := now)
            heading = HEADING.match(text, *line.span())
            self._new_block(14 if heading else 10 if text.endswith("\n\n", 0, line.start()) else 2)
            self._line(heading.end() if heading else line.start(), line.end(), bold=bool(heading))
        self._cursor.endEditBlock()
        return self._mark or 0

    def _new_block(self, space_above: int) -> None:
        block = QTextBlockFormat()
        block.setTopMargin(space_above)
        block.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        if self._cursor.position():
            self._cursor.insertBlock(block, QTextCharFormat())
        self._cursor.setBlockFormat(block)

    def _page_mark(self, page: int) -> None:
        style = QTextCharFormat()
        style.setForeground(QColor(theme.colours().muted))
        self._new_block(22)
        self._cursor.insertText(f"— Page {page} —", style)

    def _line(self, start: int, end: int, bold: bool) -> None:
        plain = QTextCharFormat()
        plain.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        marked = QTextCharFormat(plain)
        marked.setBackground(QColor(theme.colours().marker))
        text, quote = self._opened.text, self._opened.marked
        first, last = (min(max(at, start), end) for at in (quote.start, quote.stop))
        self._cursor.insertText(text[start:first], plain)
        if first < last and self._mark is None:
            self._mark = self._cursor.position()
        self._cursor.insertText(text[first:last], marked)
        self._cursor.insertText(text[last:end], plain)
