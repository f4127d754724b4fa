"""A dialog whose work takes a while. Closing it stops the work."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import shiboken6
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.widgets import Label, column, frame
from psos.progress import Progress, Watch

T = TypeVar("T")


class Chore(Form):
    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        title: str,
        parts: Sequence[QWidget],
        verb: str,
        begin: Callable[[], object],
    ) -> None:
        stage, bar = Label(kind="muted"), QProgressBar(textVisible=False)
        bar.setAccessibleName("Progress")
        progress = frame(column(stage, bar, spacing=6))
        progress.hide()
        super().__init__(parent, title, [*parts, progress], verb, lambda _: begin())
        self._desk, self._stage, self._bar, self._progress = desk, stage, bar, progress

    def work(self, doing: str, work: Callable[[Watch], T], done: Callable[[T], object]) -> None:
        def succeed(result: T) -> None:
            self.finish()
            done(result)
            self._desk.refresh()

        def fail(problem: str) -> None:
            if shiboken6.isValid(self):
                self._progress.hide()
            self.complain(problem)
            self._desk.refresh()

        self.complain("")
        self.agree.setEnabled(False)
        self._report(Progress(doing))
        watch = self._desk.background.run(work, succeed, fail, self._report)
        self.rejected.connect(lambda: watch.cancel())

    def event(self, event: QEvent) -> bool:
        """Qt would squeeze wrapped words to make room for the progress."""
        handled = super().event(event)
        if event.type() is QEvent.Type.LayoutRequest and self.hasHeightForWidth():
            self.resize(self.width(), self.heightForWidth(self.width()))
        return handled

    def _report(self, progress: Progress) -> None:
        if shiboken6.isValid(self):
            self._stage.say(str(progress))
            self._bar.setRange(0, progress.total)
            self._bar.setValue(progress.done)
            self._progress.show()
