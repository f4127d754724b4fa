"""The grid of which domain may be used for which purpose."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout

from psos.app.ui.constitution.editors import Editor
from psos.app.ui.constitution.words import PURPOSES, Domains
from psos.app.ui.widgets import Label, clear
from psos.core.governance.constitution import Constitution, Purpose

Consent = dict[str, list[str]]


class ConsentEditor(Editor):
    def __init__(self) -> None:
        super().__init__()
        self._domains: Domains = {}
        self._consent: Consent = {}
        self._filled: Consent = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(10)

    def know(self, domains: Domains) -> None:
        if domains != self._domains:
            self._domains = domains
            self._draw()

    def value(self) -> Consent:
        return self.known(self._consent)

    def known(self, consent: Consent) -> Consent:
        """Without the domains that have been shredded, for which nothing could be signed."""
        return {domain: purposes for domain, purposes in consent.items() if domain in self._domains}

    def fill(self, value: Consent) -> None:
        self._consent, self._filled = dict(value), dict(value)
        self._draw()

    def _purposes(self, domain: str, consent: Consent) -> set[Purpose]:
        return set(Constitution.of({"consent": consent}).purposes(domain, self._domains[domain]))

    def _draw(self) -> None:
        clear(self._grid)
        self._grid.setColumnStretch(0, 2)
        for column, words in enumerate(PURPOSES.values(), 1):
            self._grid.addWidget(Label(words, "small", wrap=False), 0, column, Qt.AlignmentFlag.AlignCenter)
            self._grid.setColumnStretch(column, 1)
        for row, (domain, compartment) in enumerate(self._domains.items(), 1):
            self._grid.addWidget(Label(f"{domain} (compartment)" if compartment else domain), row, 0)
            allowed = self._purposes(domain, self._consent)
            for column, (purpose, words) in enumerate(PURPOSES.items(), 1):
                box = QCheckBox()
                box.setChecked(purpose in allowed)
                box.setAccessibleName(f"Use {domain} for {words.lower()}")
                box.clicked.connect(partial(self._toggle, domain, purpose))
                self._grid.addWidget(box, row, column, Qt.AlignmentFlag.AlignCenter)

    def _toggle(self, domain: str, purpose: Purpose, *_: object) -> None:
        allowed = self._purposes(domain, self._consent) ^ {purpose}
        if allowed != self._purposes(domain, self._filled):
            self._consent[domain] = [purpose.value for purpose in Purpose if purpose in allowed]
        elif domain in self._filled:
            self._consent[domain] = self._filled[domain]
        else:
            del self._consent[domain]
        self.edited.emit()
