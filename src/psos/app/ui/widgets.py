"""Small parts that every page is made of. Whatever text they are given stays text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from psos.app.ui import theme
from psos.progress import Progress

Part = QWidget | QLayout | None  # None stretches


def icon(name: str, colour: str | None = None) -> QIcon:
    """From the Phosphor set. Without a colour, it takes that of text."""
    import qtawesome  # loading its fonts must not delay the first screen

    made: QIcon = qtawesome.icon(f"ph.{name}", color=colour or theme.colours().text)
    return made


def literal(text: str) -> str:
    """For buttons and menus, where & marks a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>"


def set_kind(widget: QWidget, kind: str) -> None:
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Label(QLabel):
    """Plain text, which takes no room while it is empty."""

    def __init__(self, text: str = "", kind: str = "", wrap: bool = True, selectable: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("kind", kind)
        if wrap:
            self.setMinimumWidth(1)  # or one long word would widen the window
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if not text:
            self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


class Button(QPushButton):
    _picture = _colour = ""

    def __init__(
        self,
        text: str,
        action: Callable[[], object] | None = None,
        kind: str = "",
        picture: str = "",
        name: str = "",
    ) -> None:
        super().__init__(f" {literal(text)}" if picture and text else literal(text))
        self.setProperty("kind", kind)
        self.setAccessibleName(name or text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # so that Enter presses it, as Space does
        if name:
            self.setToolTip(tooltip(name))
        if picture:
            self._picture = picture
            self._colour_picture()
            self.setIconSize(QSize(18, 18))
        if action:
            self.clicked.connect(lambda: action())

    def rename(self, text: str) -> None:
        self.setText(literal(text))
        self.setAccessibleName(text)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._picture and event.type() is QEvent.Type.StyleChange:  # as from light to dark
            self._colour_picture()

    def _colour_picture(self) -> None:
        colour = "white" if self.property("kind") == "primary" else theme.colours().text
        if colour != self._colour:
            self._colour = colour
            self.setIcon(icon(self._picture, colour))


class MenuButton(Button):
    """Its menu is filled each time it opens."""

    def __init__(self, text: str, fill: Callable[[QMenu], object], kind: str = "", picture: str = "") -> None:
        super().__init__(text, kind=kind, picture=picture)
        self.setProperty("menu", True)
        menu = QMenu(self)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        self.setMenu(menu)


def add_action(menu: QMenu, text: str, action: Callable[[], object], checked: bool | None = None) -> None:
    entry = menu.addAction(literal(text))
    entry.setCheckable(checked is not None)
    entry.setChecked(bool(checked))
    entry.triggered.connect(lambda: action())


def field(name: str, secret: bool = False) -> QLineEdit:
    made = QLineEdit(placeholderText=name)
    made.setAccessibleName(name)
    if secret:
        made.setEchoMode(QLineEdit.EchoMode.Password)
    return made


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    _filled(layout := QHBoxLayout(), parts, spacing, margin)
    return layout


def led_by(wide: Part, *rest: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    """A row whose first part takes the spare room."""
    layout = row(wide, *rest, spacing=spacing, margin=margin)
    layout.setStretch(0, 1)
    return layout


def column(*parts: Part, spacing: int = 10, margin: int = 0) -> QVBoxLayout:
    _filled(layout := QVBoxLayout(), parts, spacing, margin)
    return layout


def frame(layout: QLayout, kind: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("kind", kind)
    made.setLayout(layout)
    return made


def card(title: str, *parts: Part) -> QFrame:
    return frame(column(Label(title, "heading"), *parts, spacing=12, margin=20), "card")


def centred(widget: QWidget, width: int, margin: int = 0) -> QHBoxLayout:
    """As wide as there is room for, up to `width`."""
    widget.setMaximumWidth(width)
    layout = row(None, widget, None, spacing=0, margin=margin)
    layout.setStretch(1, 1000)
    return layout


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame(layout))
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class EmptyState(QWidget):
    def __init__(self, picture: str, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        labels = QLabel(), Label(title, "title"), Label(advice, "muted")
        labels[0].setPixmap(icon(picture, "#8d93a6").pixmap(48, 48))
        for label in labels:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        inner = frame(column(*labels, row(None, *buttons, None), spacing=14))
        self.setLayout(column(None, centred(inner, 460), None))


class ProgressRow(QWidget):
    """Hidden while nothing runs."""

    def __init__(self, cancel: Callable[[], object]) -> None:
        super().__init__()
        self._label, self._bar = Label(kind="muted"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.setLayout(
            led_by(column(self._label, self._bar, spacing=6), Button("Cancel", cancel), spacing=14)
        )
        self.hide()

    def report(self, progress: Progress) -> None:
        self._label.say(str(progress))
        self._bar.setRange(0, 1000 if progress.total else 0)
        self._bar.setValue(progress.done * 1000 // (progress.total or 1))
        self.show()
