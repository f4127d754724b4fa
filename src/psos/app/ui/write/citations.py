"""The quotes behind a draft's marks. Each opens its document."""

from functools import partial

from PySide6.QtWidgets import QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.quote_card import QuoteCard
from psos.app.ui.widgets import Label, clear, column, scrolling
from psos.core.sources import Citation


class Citations(QWidget):
    """Hidden while there are none."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._shown = desk, list[tuple[int, Citation]]()
        self._cards = column(spacing=8)
        area = scrolling(column(self._cards, None))
        area.setAccessibleName("Citations")
        self.setLayout(column(Label("Citations", "small"), area, spacing=6))
        self.hide()

    def fill(self, citations: dict[int, Citation]) -> None:
        if (wanted := list(citations.items())) == self._shown:
            return
        self._shown = wanted
        clear(self._cards)
        for number, c in wanted:
            view = partial(self._desk.view_wanted.emit, c.document, c.start, c.quote)
            self._cards.addWidget(QuoteCard(c.source, c.page, c.dated, c.quote, view, f"[{number}] "))
        self.setVisible(bool(wanted))
