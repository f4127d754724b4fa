"""The Auto-Index: a slider over the five levels, and the ten cells that it sets."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QSlider

from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.agents.words import ACTIONS, CELLS, LEVEL_SENTENCES
from psos.app.ui.controls import Choice, pill
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Label, card, column, led_by, row, set_kind
from psos.core.governance.autonomy import LEVELS, TABLE, Autonomy, Cell, choices
from psos.core.identity.profile import Action

ROW_HEIGHT, HANDLE = 54, 22


class _Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.setMaximum(len(LEVELS) - 1)
        self.setPageStep(1)
        self.setTracking(False)  # the levels that a drag passes are never in force
        self.setInvertedAppearance(True)
        self.setInvertedControls(True)
        self.setAccessibleName("Auto-Index level")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedSize(HANDLE + 2, ROW_HEIGHT * (len(LEVELS) - 1) + HANDLE)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the page must never raise the level


class _Level(QFrame):
    clicked = Signal()

    def __init__(self, level: int) -> None:
        super().__init__()
        name = Label(f"{level} · {LEVELS[level]}", "strong")
        layout = column(None, name, Label(LEVEL_SENTENCES[level], "muted"), None, spacing=0)
        layout.setContentsMargins(12, 0, 12, 0)
        self.setLayout(layout)
        self.setFixedHeight(ROW_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self.clicked.emit()


class AutoIndexTab(AgentTab[tuple[Autonomy, tuple[Action, ...]]]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._rulebook, self._slider = desk.host.rulebook, _Slider()
        self._levels = [_Level(level) for level in range(len(LEVELS))]
        for level, line in enumerate(self._levels):
            line.clicked.connect(partial(self._slider.setValue, level))
        self._slider.sliderMoved.connect(self._point_at)
        self._slider.valueChanged.connect(self._set_level)
        self._cells = {
            action: Choice(ACTIONS[action], {c: CELLS[c] for c in choices(action)}) for action in TABLE
        }
        self._marks = {action: pill("", "neutral") for action in TABLE}
        for action, cell in self._cells.items():
            cell.setFixedWidth(250)
            cell.activated.connect(partial(self._set_cell, action))
        rows = (led_by(Label(ACTIONS[a]), self._marks[a], self._cells[a], spacing=12) for a in TABLE)
        levels = row(self._slider, column(*self._levels, spacing=0))
        levels.setStretch(1, 1)
        meaning = "This never adds a permission, and your constitution holds at every level."
        kept = "What you make stricter stays so when the level changes. What you loosen is reset."
        cards = (
            card("How often it asks", Label(meaning, "muted"), levels),
            card("Each kind of action", Label(kept, "muted"), column(*rows, spacing=6)),
        )
        self.setLayout(column(self.problem, *cards, spacing=16))

    def load(self) -> tuple[Autonomy, tuple[Action, ...]]:
        permissions = self._rulebook.profiles.get(self.agent).scope.permissions
        return self._rulebook.autonomy(self.agent), permissions

    def present(self, found: tuple[Autonomy, tuple[Action, ...]]) -> None:
        autonomy, permissions = found
        with QSignalBlocker(self._slider):
            self._slider.setValue(autonomy.level)
        self._point_at(autonomy.level)
        for action, cell in autonomy.cells.items():
            barred = action not in permissions
            mark = "No permission" if barred else "Adjusted" if action in autonomy.adjusted else ""
            self._cells[action].choose(cell)
            self._cells[action].setAccessibleDescription(mark)
            self._marks[action].say(mark)
            self._marks[action].setToolTip("It is refused, whatever is chosen here." if barred else "")
            set_kind(self._marks[action], "neutral" if barred else "wary")

    def _point_at(self, chosen: int) -> None:
        self._slider.setAccessibleDescription(f"{LEVELS[chosen]}. {LEVEL_SENTENCES[chosen]}")
        for level, line in enumerate(self._levels):
            set_kind(line, "pointed" if level == chosen else "")

    def _set_level(self, level: int) -> None:
        self._point_at(level)
        self.change(partial(self._rulebook.set_level, self.agent, level))

    def _set_cell(self, action: Action, *_: object) -> None:
        self.change(partial(self._rulebook.set_cell, self.agent, action, Cell(self._cells[action].value())))
