"""The pane that a draft is edited in."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QSyntaxHighlighter, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from psos.agents.writing.marks import MARK, UNVERIFIED
from psos.app.ui import theme


@dataclass(frozen=True)
class Passage:
    """Words of the editor, as they were when the model was given them."""

    start: int
    text: str


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Marks(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for mark in MARK.finditer(text):
            look, colours = QTextCharFormat(), theme.colours()
            look.setForeground(QColor(colours.wary if mark[0] == UNVERIFIED else colours.accent))
            if mark[0] == UNVERIFIED:
                look.setBackground(QColor(colours.wary_tint))
            self.setFormat(_units(text[: mark.start()]), len(mark[0]), look)


class Editor(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("Your draft")
        self.setAcceptDrops(False)  # a dropped file is for the library
        self.setPlaceholderText(
            "Say above what to write, and press Draft. Or type or paste your own text here, "
            "to have it rewritten, shortened or translated. It is saved as you type."
        )
        self.setStyleSheet("QPlainTextEdit { font-size: 16px; }")
        self.setMinimumHeight(110)
        self.document().setDocumentMargin(12)
        self._marks = _Marks(self.document())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange and not self.document().isEmpty():
            self._marks.rehighlight()  # the theme may have changed
        super().changeEvent(event)

    @property
    def text(self) -> str:
        # The plain text that Qt offers would lose each no-break space.
        return _lines(self.document().toRawText())

    def selection(self) -> Passage | None:
        cursor = self.textCursor()
        if not cursor.selectedText().strip():
            return None
        before = self.text.encode("utf-16-le", "surrogatepass")[: 2 * cursor.selectionStart()]
        return Passage(len(before.decode("utf-16-le", "surrogatepass")), _lines(cursor.selectedText()))

    def replace(self, passage: Passage, text: str) -> bool:
        """As one step of undo. It refuses if the owner has changed those words meanwhile."""
        now, start = self.text, passage.start
        if not now.startswith(passage.text, start):
            if now.count(passage.text) != 1:
                return False
            start = now.index(passage.text)
        self._write(start, start + len(passage.text), text)
        return True

    def add(self, text: str) -> None:
        """As a new paragraph at the end, and one step of undo."""
        now = self.text
        gap = "\n" * max(0, 2 - (len(now) - len(now.rstrip("\n")))) if now.strip() else ""
        self._write(len(now), len(now), gap + text)

    def _write(self, start: int, end: int, text: str) -> None:
        now, cursor = self.text, QTextCursor(self.document())
        cursor.setPosition(_units(now[:start]))
        cursor.setPosition(_units(now[:end]), QTextCursor.MoveMode.KeepAnchor)
        cursor.beginEditBlock()
        cursor.insertText(text)
        cursor.endEditBlock()


def _lines(raw: str) -> str:
    return raw.replace("\u2029", "\n").replace("\u2028", "\n")
