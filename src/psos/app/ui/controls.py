"""Controls for pages that scroll. None of them answers the mouse wheel, so scrolling never changes a rule."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QPlainTextEdit, QSizePolicy, QSpinBox, QWidget

from psos.app.ui.widgets import Button, Label, Part, column, frame, icon, row
from psos.records import Record
from psos.vault.vault import Domain

GAP = 6


class Choice(QComboBox):
    def __init__(self, name: str, options: dict[str, str] | None = None) -> None:
        """`options` gives the words for each value."""
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.offer(options or {})

    def offer(self, options: dict[str, str], usual: str = "") -> None:
        """What was chosen stays so, if it is still on offer."""
        if list(options) != [self.itemData(at) for at in range(self.count())]:
            chosen = self.value() if self.value() in options else usual
            self.clear()
            for value, words in options.items():
                self.addItem(words, str(value))
            self.choose(chosen)

    def value(self) -> str:
        return self.currentData() or ""

    def choose(self, value: str) -> None:
        self.setCurrentIndex(max(0, self.findData(str(value))))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class DomainChoice(Choice):
    """Where something is to be kept."""

    def __init__(self, domains: Iterable[Domain]) -> None:
        closed = " (searched only when you include it)"
        super().__init__("Domain", {one.name: one.name + closed * one.compartment for one in domains})


class Number(QDoubleSpinBox):
    """A number that it cannot show exactly is kept exactly, until the owner changes it."""

    def __init__(self, name: str, decimals: int) -> None:
        super().__init__(decimals=decimals, maximum=1e12)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setGroupSeparatorShown(True)
        self.setFixedWidth(130)
        self._exact = self._shown = 0.0

    def fill(self, number: float) -> None:
        self.setValue(min(number, self.maximum()))
        self._exact, self._shown = number, self.value()

    def exact(self) -> float:
        return self._exact if self.value() == self._shown else self.value()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TextBox(QPlainTextEdit):
    def __init__(self, name: str, hint: str = "", lines: int = 3) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=hint)
        self.setProperty("kind", "box")
        self.setAccessibleName(name)
        self.setFixedHeight(20 + lines * self.fontMetrics().lineSpacing())


class Flow(QWidget):
    """Sets its parts in lines, like words."""

    def __init__(self, parts: Iterable[QWidget] = ()) -> None:
        super().__init__()
        self._parts: list[QWidget] = []
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.hold(parts)

    def hold(self, parts: Iterable[QWidget]) -> None:
        for old in self._parts:
            old.hide()
            old.deleteLater()
        self._parts = list(parts)
        for part in self._parts:
            part.setParent(self)
            part.show()
        if self.parent() or not self._parts:
            self.setVisible(bool(self._parts))
        self._arrange()
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(1, max((part.sizeHint().height() for part in self._parts), default=0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        for part, place in zip(self._parts, self._places(self.width()), strict=True):
            part.setGeometry(place)

    def _places(self, width: int) -> Iterator[QRect]:
        x, y, height = 0, 0, self.sizeHint().height()
        for part in self._parts:
            wide = min(part.sizeHint().width(), width)
            if x and x + wide > width:
                x, y = 0, y + height + GAP
            yield QRect(x, y, wide, height)
            x += wide + GAP


class Fold(QWidget):
    """Keeps details one click away."""

    def __init__(self, title: str, *parts: Part) -> None:
        super().__init__()
        self.button, self._inside = Button(title, kind="fold", picture="caret-right"), frame(column(*parts))
        self._inside.setContentsMargins(28, 0, 0, 8)
        self._inside.hide()
        self.button.setCheckable(True)
        self.button.toggled.connect(self._unfold)
        self.setLayout(column(self.button, self._inside, spacing=4))

    def _unfold(self, wanted: bool) -> None:
        self._inside.setVisible(wanted)
        self.button.setIcon(icon("caret-down" if wanted else "caret-right"))


def whole_number(record: type[Record], name: str) -> QSpinBox:
    """For one field of a record, with its title, its bounds and its default."""
    shape = record.model_json_schema()["properties"][name]
    number = QSpinBox(minimum=shape["minimum"], maximum=shape["maximum"], value=shape["default"])
    number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    number.setAccessibleName(shape["title"])
    number.setMinimumWidth(80)
    return number


def pill(text: str, kind: str) -> Label:
    made = Label(text, kind, wrap=False)
    made.setFixedHeight(22)
    return made


def fact(name: str, *parts: Part) -> QWidget:
    """A name, with what is said of it alongside."""
    label = Label(name, "muted")
    label.setFixedWidth(130)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    said = column(*parts, None, spacing=4)
    layout = row(label, said, spacing=14)
    layout.setStretch(1, 1)
    return frame(layout)
