"""A dialog for long work on the whole vault: its progress, and then its result."""

from collections.abc import Callable
from typing import TypeVar

import shiboken6
from PySide6.QtWidgets import QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.widgets import Label, ProgressRow, field, set_kind
from psos.progress import Progress, Watch

T = TypeVar("T")


def work_in_sight(parent: QWidget, desk: Desk, title: str, work: Callable[[Watch], str]) -> None:
    """Closing it, as locking does, lets the work go on. A failure is then told in the window."""
    progress, outcome = ProgressRow(lambda: watch.cancel()), Label(selectable=True)
    form = Form(parent, title, [progress, outcome], "Hide", cancellable=False)

    def end(text: str, kind: str) -> None:
        desk.refresh()
        if not shiboken6.isValid(form):
            desk.background.complain(text if kind == "error" else "")
        elif not text:
            form.finish()
        else:
            progress.hide()
            set_kind(outcome, kind)
            outcome.say(text)
            form.agree.rename("Close")
            form.adjustSize()

    progress.report(Progress("Starting"))
    watch = desk.background.run(
        work,
        lambda said: end(said, ""),
        lambda problem: end(problem, "error"),
        lambda report: progress.report(report) if shiboken6.isValid(progress) else None,
    )


def with_passphrase(
    parent: QWidget,
    desk: Desk,
    title: str,
    parts: list[QWidget],
    verb: str,
    prepare: Callable[[], Callable[[], T]],
    then: Callable[[T], object],
) -> Form:
    """`prepare` reads the form on the UI thread, and returns what to do off it, given the passphrase."""
    passphrase = field("Passphrase", secret=True)

    def submit(form: Form) -> None:
        typed, work = passphrase.text(), prepare()

        def confirm_and_work(_: Watch) -> T:
            desk.host.backups.confirm(typed)
            return work()

        def done(result: T) -> None:
            form.finish()
            then(result)

        form.agree.setEnabled(False)
        desk.background.run(confirm_and_work, done, form.complain)

    form = Form(parent, title, [*parts, passphrase], verb, submit)
    passphrase.setFocus()
    return form
