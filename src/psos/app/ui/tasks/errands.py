"""The work that the owner has set going on tasks. It outlives the card or the dialog that started it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from psos.app.ui.background import Background
from psos.progress import Watch


class Errands(QObject):
    changed = Signal(str)  # work on this task has begun or ended

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self._background = background
        self._watches: dict[str, Watch] = {}

    def run(
        self, task: str, work: Callable[[Watch], object], done: Callable[[object], object] = lambda _: None
    ) -> None:
        def ended(result: object) -> None:
            self.release(task, watch)
            done(result)

        def failed(problem: str) -> None:
            self.release(task, watch)
            self._background.complain(problem)

        watch = self._background.run(work, ended, failed)
        self.adopt(task, watch)

    def adopt(self, task: str, watch: Watch) -> None:
        if self._watches.get(task) is not watch:
            self._watches[task] = watch
            self.changed.emit(task)

    def release(self, task: str, watch: Watch) -> None:
        if self._watches.get(task) is watch:
            del self._watches[task]
        self.changed.emit(task)

    def is_running(self, task: str) -> bool:
        return task in self._watches

    def cancel(self, task: str) -> None:
        if watch := self._watches.get(task):
            watch.cancel()
