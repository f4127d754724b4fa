"""A course's cards, to search, edit and reject."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QTableWidgetItem

from psos.app.ui import theme
from psos.app.ui.learn.card_editor import edit_card
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.learn.pane import Pane
from psos.app.ui.tasks.parts import Table
from psos.app.ui.widgets import Button, Label, column, field, led_by, tooltip
from psos.app.wording import moment, shortened
from psos.core.learning.card import Card
from psos.core.learning.course import Course
from psos.text.counting import counted

LISTED, CELL_CHARS = 300, 300
TYPING_PAUSE_MS = 250
STATES = {"new": "New", "rejected": "Rejected", "suspended": "Suspended", "stale": "Source changed"}
SET_ASIDE = ("rejected", "suspended")


class CardList(Pane[list[Card]]):
    def __init__(self, classroom: Classroom, course: Course) -> None:
        super().__init__(classroom)
        self._curriculum, self._course, self._cards = classroom.school.curriculum, course, list[Card]()
        self._query, search = "", field("Search the cards")
        search.setClearButtonEnabled(True)
        self._list = Table("Cards", ("Question", "Answer", "State"))
        self._list.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
        self._list.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._list.setFixedHeight(380)
        header = self._list.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, 180)
        header.resizeSection(2, 130)
        self._edit, self._reject = Button("Edit", self._offer_editing), Button("Reject", self._toggle)
        self._note = Label(kind="small")
        self.setLayout(column(led_by(search, self._edit, self._reject), self.problem, self._list, self._note))
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)
        search.textChanged.connect(self._find)
        self._list.activated.connect(self._offer_editing)
        self._list.currentCellChanged.connect(self._enable)
        QShortcut(QKeySequence("Del"), self._list, self._toggle, context=Qt.ShortcutContext.WidgetShortcut)

    def load(self) -> list[Card]:
        return self._curriculum.cards(self._course, self._query, LISTED)

    def present(self, found: list[Card]) -> None:
        chosen, self._cards = self._chosen, found
        self._list.setRowCount(len(found))
        for at, card in enumerate(found):
            state = STATES.get(card.state) or f"Due {moment(card.recall.due, short=True)}"
            for place, text in enumerate((card.exercise.question, card.exercise.answer, state)):
                self._list.setItem(at, place, cell := QTableWidgetItem(shortened(text, CELL_CHARS)))
                cell.setToolTip(tooltip(cell.text()))
                if card.state not in ("new", "seen"):
                    cell.setForeground(QColor(theme.colours().muted))
        self._list.selectRow(
            next((at for at, card in enumerate(found) if chosen and card.id == chosen.id), 0)
        )
        self._enable()
        count = (
            f"The first {LISTED}. Search for the others"
            if len(found) == LISTED
            else counted(len(found), "card")
        )
        self._note.say(f"{count}. Questions that are kept for an exam are not shown.")

    @property
    def _chosen(self) -> Card | None:
        return self._cards[at] if 0 <= (at := self._list.currentRow()) < len(self._cards) else None

    def _find(self, query: str) -> None:
        self._query = query
        self._pause.start()

    def _enable(self) -> None:
        card = self._chosen
        self._reject.rename("Restore" if card and card.state in SET_ASIDE else "Reject")
        for button in (self._edit, self._reject):
            button.setEnabled(bool(card))

    def _offer_editing(self) -> None:
        if card := self._chosen:
            edit_card(self, self.desk, self._course, card.id, card.exercise, self.desk.refresh)

    def _toggle(self) -> None:
        if card := self._chosen:
            self.desk.change(
                lambda: self._curriculum.reject(self._course, card.id, card.state not in SET_ASIDE)
            )
