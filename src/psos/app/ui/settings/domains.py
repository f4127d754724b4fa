"""The list of domains: adding one, and shredding one."""

from collections import Counter
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.forgetting import offer_to_forget
from psos.app.ui.widgets import Button, Label, clear, column, field, frame, led_by, row
from psos.text.counting import counted


class DomainSettings(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._rows = desk, column(spacing=2)
        advice = Label(
            "Each domain has its own file and key. A compartment is searched only when you include it.",
            "muted",
        )
        self.setLayout(column(advice, self._rows, row(Button("Add a domain", self._add), None)))
        desk.changed.connect(self._refresh)

    def _refresh(self) -> None:
        overview = self._desk.overview
        sizes = Counter(document.domain for document in overview.documents)
        states = {
            domain.name: ("compartment · " if domain.compartment else "")
            + counted(sizes[domain.name], "document")
            for domain in overview.domains
        }
        clear(self._rows)
        for name, state in (
            states | dict.fromkeys(self._desk.host.vault.damaged, "cannot be opened")
        ).items():
            reckon = partial(self._desk.host.librarian.custody.loss_of_domain, name)
            shred = Button(
                "Shred…", partial(offer_to_forget, self, self._desk, reckon), "quiet", name=f"Shred {name}"
            )
            self._rows.addWidget(
                frame(led_by(Label(name), Label(state, "small", wrap=False), shred, spacing=14))
            )

    def _add(self) -> None:
        name, compartment = field("Name"), QCheckBox("Make it a compartment")

        def submit(form: Form) -> None:
            add = partial(self._desk.host.librarian.add_domain, name.text(), compartment.isChecked())

            def added(_: object) -> None:
                form.finish()
                self._desk.refresh()

            self._desk.background.run(lambda _: add(), added, form.complain)

        Form(self, "Add a domain", [name, compartment], "Add", submit)
