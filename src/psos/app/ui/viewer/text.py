"""A document's text, with a quote highlighted."""

from bisect import bisect_right

from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from psos.app.facsimiles import Quoted
from psos.app.ui import theme
from psos.app.ui.widgets import Button, column, frame, row
from psos.text.sentences import HEADING, LINE

PART_CHARS = 60_000  # laid out at a time, so that a huge document opens at once


class TextView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._opened: Quoted | None = None
        self._start = 0
        self._pinned = False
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
        self.setLayout(column(self.text, self._paging, spacing=12))

    def present(self, opened: Quoted) -> None:
        self._opened = opened
        self._lay_out(opened.marked.start - PART_CHARS // 2 if opened.marked.stop > PART_CHARS else 0)

    def clear(self) -> None:
        self._opened = None
        self.text.clear()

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


class _Typesetter:
    def __init__(self, cursor: QTextCursor, opened: Quoted) -> None:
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
