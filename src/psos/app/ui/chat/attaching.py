"""Reads the files that are attached to the open chat, and says what became of them."""

from collections.abc import Callable
from pathlib import Path, PurePath

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from psos.app.chatting.attachments import Attached
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Label, ProgressRow, column
from psos.progress import Progress, Watch
from psos.text.counting import capped, counted

MOST_NAMED = 3


class Attaching(QWidget):
    attached = Signal(object)
    given_up = Signal()  # it was stopped, or not every file could be read

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._watch: Watch | None = None
        self._progress, self._told = ProgressRow(lambda: self._give_up("")), Label(kind="small")
        self._problems = Label(kind="error", selectable=True)
        self.setLayout(column(self._progress, self._told, self._problems, spacing=4, margin=4))
        self.hide()

    @property
    def is_busy(self) -> bool:
        return self._watch is not None

    def start(self, attach: Callable[[Watch], Attached], is_private: bool) -> None:
        if self._watch:
            self._problems.say("One moment: the last files are still being read.")
            return

        def done(result: Attached) -> None:
            self._desk.refresh()
            if self._watch is watch:
                self._rest(_told(result, is_private), _problems(result))
                if result.failed:
                    self.given_up.emit()
                self.attached.emit(result)

        self._rest("", "")
        self._progress.report(Progress("Reading files"))
        self.show()
        self._watch = watch = self._desk.background.run(
            attach,
            done,
            lambda problem: self._give_up(problem) if self._watch is watch else None,
            lambda progress: self._progress.report(progress) if self._watch is watch else None,
        )

    def drop(self) -> None:
        if self._watch:
            self._watch.cancel()
        self._rest("", "")

    def _give_up(self, problem: str) -> None:
        self.drop()
        self._rest("", problem)
        self.given_up.emit()

    def _rest(self, told: str, problems: str) -> None:
        self._watch = None
        self._progress.hide()
        self._told.say(told)
        self._problems.say(problems)
        self.setVisible(bool(told or problems))


def _told(result: Attached, is_private: bool) -> str:
    if not (documents := result.documents):
        return ""
    what = f"“{documents[0].name}”" if len(documents) == 1 else counted(len(documents), "file")
    domains = " and ".join(sorted({document.domain for document in documents}))
    kept = "Held in memory until this chat ends." if is_private else f"Kept in your library, in {domains}."
    notes = (f"{PurePath(note.path).name}: {note.reason}" for note in result.notes[:MOST_NAMED])
    return "\n".join([f"Attached {what}. {kept}", *notes])


def _problems(result: Attached) -> str:
    lines = [f"{Path(problem.path).name}: {problem.reason}" for problem in result.failed]
    return "\n".join(capped(lines, MOST_NAMED))
