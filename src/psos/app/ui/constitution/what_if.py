"""Tries an action on the rules as they are being edited. Nothing is done."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from psos.app.rulebook import Sample, Supposition
from psos.app.ui.background import Latest
from psos.app.ui.constitution.draft import Draft
from psos.app.ui.constitution.words import checked
from psos.app.ui.controls import Choice, fact, pill
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Label, card, clear, column, field, row
from psos.core.governance.policy import Ruling, Verdict
from psos.core.identity.profile import DEFAULT_AGENT
from psos.errors import PsosError
from psos.vault.vault import DEFAULT_DOMAIN

FILE = str(Path("~", "Documents", "notes.txt"))
# The words for each, and what it is tried on until the owner names something.
SAMPLES = {
    Sample.READ: ("read a file", FILE),
    Sample.CREATE: ("create a file", FILE),
    Sample.CHANGE: ("change a file", FILE),
    Sample.DELETE: ("delete a file", FILE),
    Sample.RUN: ("run a command", ""),
    Sample.FETCH: ("fetch a web page", "https://example.org"),
    Sample.MAIL: ("send an e-mail", "anna@example.org"),
    Sample.SPEND: ("spend money", ""),
}
VERDICTS = {
    Verdict.ALLOW: ("It would go ahead", "good"),
    Verdict.ASK: ("It would ask you", "wary"),
    Verdict.DENY: ("It would be refused", "bad"),
}


class WhatIf(QWidget):
    def __init__(self, desk: Desk, draft: Draft) -> None:
        super().__init__()
        self._desk, self._draft, self._trials = desk, draft, Latest(desk.background)
        self._sample = Choice("The action", {sample: words for sample, (words, _) in SAMPLES.items()})
        self._target, self._domain = field("The file or address"), Choice("The task's domain")
        self._rulings = column(spacing=16)
        self._sample.choose(Sample.CHANGE)
        self._sample.currentIndexChanged.connect(self._target.clear)
        for signal in (self._sample.currentIndexChanged, self._domain.activated, self._target.textChanged):
            signal.connect(self._try)
        draft.edited.connect(self._try)
        desk.changed.connect(self._try)
        question = column(
            row(
                Label("…the agent wanted to", wrap=False),
                self._sample,
                Label("for a task in", wrap=False),
                self._domain,
                None,
            ),
            self._target,
        )
        advice = Label("This uses the very rules that guard real actions. Nothing is done.", "small")
        self.setLayout(
            column(card("What would happen if…", question, advice), card("Then", self._rulings), spacing=16)
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._try()

    def _try(self) -> None:
        if not self.isVisible():
            return
        self._domain.offer(
            {domain.name: domain.name for domain in self._desk.overview.domains}, DEFAULT_DOMAIN
        )
        sample, rulebook = Sample(self._sample.value()), self._desk.host.rulebook
        example = SAMPLES[sample][1]
        self._target.setPlaceholderText(example)
        self._target.setVisible(bool(example))
        supposed = Supposition(
            sample, self._target.text().strip() or example, self._domain.value() or DEFAULT_DOMAIN
        )
        drafts = {"With your edits": self._draft.parts()} if self._draft.is_edited else {}

        def judge(parts: dict[str, object] | None) -> Ruling | str:
            try:
                return rulebook.what_if(DEFAULT_AGENT, supposed, checked(parts) if parts else None)
            except PsosError as error:
                return str(error)

        self._trials.run(
            lambda _: {name: judge(parts) for name, parts in (drafts | {"As signed": None}).items()},
            self._present,
        )

    def _present(self, rulings: dict[str, Ruling | str]) -> None:
        clear(self._rulings)
        for name, ruling in rulings.items():
            if isinstance(ruling, str):
                self._rulings.addWidget(fact(name, Label(ruling, "error")))
            else:
                self._rulings.addWidget(
                    fact(name, row(pill(*VERDICTS[ruling.verdict]), None), Label(ruling.why))
                )
