"""A dialog for long work on the whole vault: its progress, and then its result."""

from collections.abc import Callable

import shiboken6
from PySide6.QtWidgets import QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.widgets import Label, ProgressRow, set_kind
from psos.progress import Progress, Watch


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
            form.fit()

    progress.report(Progress("Starting"))
    watch = desk.background.run(
        work,
        lambda said: end(said, ""),
        lambda problem: end(problem, "error"),
        lambda report: progress.report(report) if shiboken6.isValid(progress) else None,
    )
