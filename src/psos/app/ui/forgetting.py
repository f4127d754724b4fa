"""Shows what a removal takes with it, before it is done."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from psos.app.moving.backups import STILL_HELD
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing, listing
from psos.app.ui.moving.actions import offer_to_replace
from psos.app.ui.widgets import Label, field
from psos.vault.custody import Loss


def offer_to_forget(parent: QWidget, desk: Desk, reckon: Callable[[], Loss]) -> None:
    desk.background.run(lambda _: reckon(), lambda loss: _confirm(parent, desk, loss))


def _confirm(parent: QWidget, desk: Desk, loss: Loss) -> None:
    lines = [
        *(d.name for d in loss.documents),
        *(f"The answer to “{answer.question}”" for answer in loss.answers),
        *(f"The {dossier.kind} “{dossier.title}”" for dossier in loss.dossiers),
    ]
    parts: list[QWidget] = [Label(f"This removes {loss}, for good. Your original files are not touched.")]
    parts += [listing(lines)] if lines else []
    if not loss.domain:
        forget = closing(lambda: desk.change(lambda: desk.host.librarian.forget(loss)))
        Form(parent, "Remove from the library?", parts, "Remove", forget, danger=True)
        return

    def shredded(_: None) -> None:
        desk.refresh()
        offer_to_replace(parent, desk)

    shred = closing(lambda: desk.background.run(lambda _: desk.host.librarian.forget(loss), shredded))
    name = field(f"Type “{loss.domain}” to confirm")
    form = Form(
        parent, "Shred this domain?", [*parts, Label(STILL_HELD, "strong"), name], "Shred", shred, danger=True
    )
    form.agree.setEnabled(False)
    form.agree.setDefault(True)  # the typed name is the safeguard, and Enter after it must not cancel
    name.setFocus()
    name.textChanged.connect(lambda typed: form.agree.setEnabled(typed.strip().lower() == loss.domain))
