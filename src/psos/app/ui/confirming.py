"""Whoever sits at an open window must know the passphrase to change the ways in, or to take data out."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.secrets import NewPassphrase
from psos.app.ui.widgets import field
from psos.progress import Watch

T = TypeVar("T")


def with_passphrase(
    parent: QWidget,
    desk: Desk,
    title: str,
    parts: Sequence[QWidget],
    verb: str,
    prepare: Callable[[], Callable[[], T]],
    then: Callable[[T], object],
    new: NewPassphrase | None = None,
) -> None:
    """`prepare` reads the form on the UI thread, and returns the work to do off it."""
    current = field("Current passphrase", secret=True)

    def submit(form: Form) -> None:
        if new and new.problem():
            return form.complain(new.problem())
        typed, work = current.text(), prepare()

        def confirm_and_work(_: Watch) -> T:
            desk.host.security.confirm(typed)
            return work()

        def done(result: T) -> None:
            form.finish()
            then(result)

        form.agree.setEnabled(False)
        desk.background.run(confirm_and_work, done, form.complain)
        return None

    Form(parent, title, [*parts, current, *([new] if new else [])], verb, submit)
    current.setFocus()
