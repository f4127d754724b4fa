"""Asks for a ChatGPT export and its domain, and shows the import's progress above the chat."""

from pathlib import Path

from PySide6.QtWidgets import QFrame

from psos.app.chatting.importing import STAGE, Imported
from psos.app.ui.controls import DomainChoice
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing, listing, pick_file
from psos.app.ui.library.indexing import Indexing
from psos.app.ui.widgets import Button, Label, ProgressRow, column, frame, led_by
from psos.progress import Progress, Watch

STOPPED = "The import is stopped. What came in so far stays, and importing again goes on from there."


class Importing(QFrame):
    def __init__(self, desk: Desk, indexing: Indexing) -> None:
        super().__init__()
        self.setProperty("kind", "bar")
        self._desk, self._indexing, self._outcome = desk, indexing, Imported()
        self._running: Watch | None = None
        self._progress, self._summary = ProgressRow(self._cancel), Label()
        self._details = Button("Details", self._show_details, "quiet")
        dismiss = Button("", self.hide, "quiet", "x", "Dismiss")
        self._result = frame(led_by(self._summary, self._details, dismiss))
        self.setLayout(column(self._progress, self._result, margin=12))
        self.hide()

    def choose(self) -> None:
        kinds = "ChatGPT exports (*.zip conversations*.json)"
        pick_file(self.window(), "Choose your ChatGPT export", self.offer, kinds)

    def offer(self, export: Path) -> None:
        if self._running:
            self._desk.background.complain("An import is going on already.")
            return
        domains = DomainChoice(self._desk.overview.domains)
        advice = Label(
            f"Each conversation in “{export.name}” becomes a chat that you can go on with, and a document "
            "that questions are answered from. They are kept, encrypted, in the domain that you choose.",
            "muted",
        )
        start = closing(lambda: self._start(export, domains.value()))
        Form(self.window(), "Import from ChatGPT", [advice, domains], "Import", start)

    def _start(self, export: Path, domain: str) -> None:
        self._result.hide()
        self._progress.report(Progress(STAGE))
        self.show()
        self._running = self._desk.background.run(
            lambda watch: self._desk.host.chat_import.chatgpt(export, watch, domain),
            lambda outcome: self._rest(str(outcome), outcome),
            lambda problem: self._rest(problem or STOPPED, Imported()),
            self._progress.report,
        )

    def _cancel(self) -> None:
        if self._running:
            self._running.cancel()

    def _rest(self, summary: str, outcome: Imported) -> None:
        self._running, self._outcome = None, outcome
        self._progress.hide()
        self._summary.say(summary)
        self._details.setVisible(bool(outcome.failed))
        self._result.show()
        self._desk.refresh()
        self._indexing.resume()

    def _show_details(self) -> None:
        lines = listing([str(failure) for failure in self._outcome.failed])
        Form(self.window(), "What was not read", [lines], "Close", cancellable=False)
