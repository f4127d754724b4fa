"""Adds files from anywhere in the window, and shows the progress under every page."""

import os
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtWidgets import QCheckBox, QFrame

from psos.app.ui.controls import DomainChoice
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing, file_kinds, listing, pick_files, pick_folder
from psos.app.ui.widgets import Button, EmptyState, Label, ProgressRow, column, field, frame, led_by
from psos.core.inference.jobs import Role
from psos.errors import Cancelled
from psos.progress import Progress, Watch
from psos.text.counting import counted
from psos.vault.library.intake import Outcome
from psos.vault.library.readers.formats import SUFFIXES
from psos.vault.vault import DEFAULT_DOMAIN

REFRESH_SECONDS = 3


class Indexing(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setProperty("kind", "bar")
        self._desk, self._librarian = desk, desk.host.librarian
        self._requests: deque[Callable[[Watch], Outcome]] = deque()
        self._running: Watch | None = None
        self._called_off: Watch | None = None  # by the owner, and not by Stop or by sealing
        self._embedding = self.is_fetching = False
        self._outcome, self._refreshed = Outcome(), 0.0
        self.domain = DEFAULT_DOMAIN  # offered first
        self._progress, self.summary = ProgressRow(self._cancel), Label()
        self._details = Button("Details", self._show_details, "quiet")
        self._paused = frame(
            led_by(Button("Resume", self.resume), Button("Discard the rest", self._discard, "quiet"))
        )
        self._result = frame(
            led_by(self.summary, self._details, self._paused, Button("", self.hide, "quiet", "x", "Dismiss"))
        )
        self.setLayout(column(self._progress, self._result, margin=12))
        self.hide()

    def buttons(self) -> tuple[Button, Button]:
        return (
            Button("Add files", self.pick_files, picture="file-plus"),
            Button("Add a folder", self.pick_folder, "primary", "folder-plus"),
        )

    def pick_files(self) -> None:
        pick_files(self, "Add files", self.offer, file_kinds("Documents", SUFFIXES))

    def pick_folder(self) -> None:
        pick_folder(self, "Add a folder", lambda folder: self.offer([folder]))

    def watch_folder(self) -> None:
        pick_folder(self, "Watch a folder", lambda folder: self.offer([folder], watched=True))

    def invitation(self) -> EmptyState:
        advice = "Drop a folder or files here: PDFs, scans, Office files, notes, books, web pages or e-mail."
        return EmptyState("folder-open", "Add your documents", advice, *self.buttons())

    def offer(self, paths: list[Path], usual: str = "", watched: bool = False) -> None:
        """Ask where these belong, then add them. Watching is never assumed, as it also follows deletions."""
        domains, collection = DomainChoice(self._desk.overview.domains), field("Collection (optional)")
        domains.choose(usual or self.domain)
        watching = QCheckBox("Watch this folder: follow its edits, renames and deletions")
        watching.setChecked(watched)

        def add() -> None:
            # The default leaves files that are already in the library where they are.
            is_default = domains.value() == DEFAULT_DOMAIN and not self._desk.host.vault.damaged
            domain, name = None if is_default else domains.value(), collection.text().strip()
            self._report(Progress("Looking for documents"))
            if watching.isChecked():
                self._queue(partial(self._watch, paths[0], domain, name))
            else:
                self._queue(lambda watch: self._librarian.add(paths, watch, domain, name))

        what = f"“{paths[0].name}”" if len(paths) == 1 else counted(len(paths), "item")
        advice = Label("An encrypted copy is kept in the domain that you choose.", "muted")
        form = Form(
            self.window(), f"Add {what}", [advice, domains, collection, watching], "Add", closing(add)
        )
        watching.setVisible(watched)
        if len(paths) == 1:
            self._desk.background.run(
                lambda _: paths[0].is_dir(),
                lambda is_dir: watching.setVisible(is_dir) if shiboken6.isValid(form) else None,
            )

    def resume(self) -> None:
        self._queue(self._librarian.intake.resume)
        self._desk.host.follower.start()

    def search_with(self, model: str) -> None:
        def fetch(watch: Watch) -> Outcome:
            try:
                self._desk.host.models.add(model, watch, Role.SEARCH)
            finally:
                self.is_fetching = False
            return Outcome()

        self.is_fetching = True
        self._report(Progress("Starting"))
        self._queue(fetch)

    def _watch(self, folder: Path, domain: str | None, collection: str, watch: Watch) -> Outcome:
        """Off the UI thread. Cancel ends the watching too, or the reading would only go on unseen."""
        try:
            return self._librarian.watching.watch(folder, watch, domain, collection)
        except Cancelled:
            if watch is self._called_off:
                self._librarian.watching.unwatch(os.path.realpath(folder))
            raise

    def _queue(self, request: Callable[[Watch], Outcome]) -> None:
        self._requests.append(request)
        if not self._running:
            self._outcome = Outcome()
            self._next()
        elif self._embedding:
            self._running.cancel()  # new files come first; embedding goes on after them

    def _next(self) -> None:
        run, self._embedding = self._desk.background.run, not self._requests
        if self._requests:
            self._running = run(self._requests.popleft(), self._read, self._interrupted, self._report)
        else:
            self._running = run(
                self._librarian.finish, lambda _: self._ended(), self._interrupted, self._report
            )

    def _report(self, progress: Progress) -> None:
        self.show()
        self._result.hide()
        self._progress.report(progress)
        if not self._embedding and time.monotonic() - self._refreshed > REFRESH_SECONDS:
            self._refreshed = time.monotonic()
            self._desk.refresh()

    def _read(self, outcome: Outcome) -> None:
        for name, files in vars(self._outcome).items():
            files.extend(getattr(outcome, name))
        self._desk.refresh()
        self._next()

    def _ended(self) -> None:
        if self._requests:
            self._next()
        else:
            self._rest("" if self._outcome == Outcome() else str(self._outcome), paused=False)

    def _interrupted(self, problem: str) -> None:
        if self._embedding and self._requests:
            return self._next()
        self._requests.clear()
        self.is_fetching = False
        self._desk.refresh()
        return self._rest(
            problem or "Indexing is paused. What was read so far is found by its words.", paused=True
        )

    def _rest(self, summary: str, paused: bool) -> None:
        self._running, outcome = None, self._outcome
        self._progress.hide()
        self.summary.say(summary)
        self._details.setVisible(bool(outcome.failed or outcome.notes or outcome.skipped))
        self._paused.setVisible(paused)
        self._result.show()
        self.setVisible(bool(summary))

    def _cancel(self) -> None:
        self._called_off = self._running
        if self._running:
            self._running.cancel()

    def _discard(self) -> None:
        self.hide()
        self._desk.change(self._librarian.intake.drop_waiting)

    def _show_details(self) -> None:
        problems = (*self._outcome.failed, *self._outcome.notes, *self._outcome.skipped)
        lines = [f"{Path(problem.path).name}\n{problem.reason}\n" for problem in problems]
        Form(self.window(), "What was not read", [listing(lines)], "Close", cancellable=False)
