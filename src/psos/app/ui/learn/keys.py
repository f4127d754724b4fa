"""Buttons that show the key that presses them, and focus that outlasts a redrawing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QSizePolicy, QWidget

from psos.app.ui.controls import pill
from psos.app.ui.widgets import Button, Label, row

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
# These reach the widget that has the focus, so they are shown and not bound.
FOCUS_KEYS = ("Enter", "Space", "Esc")


def bind(widget: QWidget, action: Callable[[], object], *keys: str) -> None:
    """For as long as the widget is in sight and enabled. A key that is held down counts once."""
    for key in keys:
        QShortcut(QKeySequence(key), widget, action).setAutoRepeat(False)


def keycap(key: str, kind: str = "keycap") -> Label:
    made = pill(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText), kind)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setMinimumWidth(22)
    return made


class KeyButton(Button):
    def __init__(self, text: str, key: str, action: Callable[[], object], kind: str = "") -> None:
        super().__init__(text, action, kind)
        self.setProperty("keyed", True)
        self.setAccessibleDescription(f"Key: {key}")
        self._cap = keycap(key, "keycap-light" if kind == "primary" else "keycap")
        layout = row(None, self._cap)
        layout.setContentsMargins(0, 0, 8, 0)
        self.setLayout(layout)
        if key not in FOCUS_KEYS:
            bind(self, action, key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Or a key that is held down would run through a sitting."""
        if not (event.isAutoRepeat() and event.key() in (*ENTER, Qt.Key.Key_Space)):
            super().keyPressEvent(event)

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(max(22, self._cap.sizeHint().width()) + 6, 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class Option(Button):
    """A wide button whose words wrap. It shows the first of its keys."""

    def __init__(self, text: str, action: Callable[[], object], *keys: str) -> None:
        super().__init__("", action, "option")
        self.setAccessibleName(text)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        layout = row(*map(keycap, keys[:1]), Label(text), spacing=12, margin=11)
        layout.setStretch(layout.count() - 1, 1)
        self.setLayout(layout)
        bind(self, action, *keys)


@contextmanager
def keeping_focus(view: QWidget) -> Iterator[None]:
    """Around the remaking of a view's parts. The focus returns to the part of the same name."""
    focused = view.window().focusWidget()
    if not (focused and view.isAncestorOf(focused)):
        yield
        return
    name = focused.accessibleName()
    focused.clearFocus()  # or Qt would pass it on, and scroll there
    yield
    parts = (part for part in view.findChildren(type(focused)) if part.isVisibleTo(view))
    next((part for part in parts if part.accessibleName() == name), view).setFocus()
