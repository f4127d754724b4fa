"""A view of courses, which follows their preparation."""

from typing import TypeVar

from PySide6.QtGui import QHideEvent

from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.tabs import Loaded

T = TypeVar("T")


class Pane(Loaded[T]):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__(classroom.desk)
        self.classroom = classroom
        classroom.preparing.changed.connect(self.refresh)

    def hideEvent(self, event: QHideEvent) -> None:
        self.drop_load()  # it may be on its way to being deleted
