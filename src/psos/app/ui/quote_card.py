"""A quote with its source, which opens the document when it is clicked."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from psos.app.ui.widgets import Label, column, tooltip
from psos.vault.imported import is_transcript

BOLD = re.compile(r"(?<![\w*])\*\*([^\s*][^*]*)(?<=\S)\*\*(?![\w*])")


class QuoteCard(QFrame):
    def __init__(
        self,
        path: str,
        page: int | None,
        dated: date,
        quote: str,
        show: Callable[[], object],
        number: str = "",
        work: str = "",
    ) -> None:
        super().__init__()
        self._show = show
        name = PurePath(path).name
        if is_transcript(path):
            name, quote = (
                f"From your chat with ChatGPT, unverified: {PurePath(path).stem}",
                BOLD.sub(r"\1", quote),
            )
        facts = (work or name, page and f"page {page}", not work and dated)
        source = number + " · ".join(map(str, filter(None, facts)))
        self.setProperty("kind", "quote")
        self.setAccessibleName(f"Open the source {source}: {quote}")
        self.setToolTip(tooltip(f"Show this in {path}"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setLayout(column(Label(quote), Label(source, "source"), spacing=6, margin=12))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._show()
        else:
            super().keyPressEvent(event)
