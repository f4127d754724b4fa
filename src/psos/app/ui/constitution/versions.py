"""The signed versions, and what each changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from psos.app.ui.constitution.words import Difference, Domains, compared
from psos.app.ui.controls import Choice, pill
from psos.app.ui.tabs import scroll_to
from psos.app.ui.widgets import Button, Label, Part, clear, column, frame, row
from psos.app.wording import moment
from psos.core.governance.charter import Edition

AT_FIRST = 10
AGAINST = {"before": "the version before it", "now": "the version in force"}


@dataclass(frozen=True)
class Shelf:
    editions: dict[int, Edition | None]  # oldest first; None if its signature is not valid
    in_force: Edition | None
    problem: str  # why none is in force
    domains: Domains


def differences_view(differences: Sequence[Difference], otherwise: str) -> QFrame:
    parts: list[Part] = [
        column(
            Label(difference.clause, "strong"),
            *(Label(f"−  {entry}", "dropped", selectable=True) for entry in difference.dropped),
            *(Label(f"+  {entry}", "added", selectable=True) for entry in difference.added),
            spacing=2,
        )
        for difference in differences
    ]
    return frame(column(*(parts or [Label(otherwise, "muted")]), spacing=12))


class Versions(QWidget):
    def __init__(self, bring_back: Callable[[Edition], object]) -> None:
        super().__init__()
        self._bring_back, self._cards = bring_back, column(spacing=12)
        self._shelf, self._shown, self._wanted = Shelf({}, None, "", {}), AT_FIRST, 0
        self._against, self._more = (
            Choice("Compare each version with", AGAINST),
            Button("Show older versions", self._extend),
        )
        self._against.activated.connect(lambda: self.present(self._shelf))
        top = row(Label("Compare each with", "muted", wrap=False), self._against, None)
        self.setLayout(column(top, self._cards, row(self._more, None), spacing=16))

    def reveal(self, version: int) -> None:
        self._wanted = version
        self.present(self._shelf)

    def present(self, shelf: Shelf) -> None:
        self._shelf, newest_first = shelf, list(shelf.editions)[::-1]
        if self._wanted in newest_first:
            self._shown = max(self._shown, newest_first.index(self._wanted) + 1)
        clear(self._cards)
        for version in newest_first[: self._shown]:
            self._cards.addWidget(made := self._card(version))
            if version == self._wanted:
                scroll_to(made)
                self._wanted = 0
        self._more.setVisible(len(newest_first) > self._shown)

    def _extend(self) -> None:
        self._shown += AT_FIRST
        self.present(self._shelf)

    def _card(self, version: int) -> QFrame:
        shelf, heading = self._shelf, Label(f"Version {version}", "heading", wrap=False)
        if not (edition := shelf.editions[version]):
            return frame(row(heading, pill("Its signature is not valid", "bad"), None, margin=18), "card")
        back = Button("Bring back…", partial(self._bring_back, edition), name=f"Bring back version {version}")
        signed = Label(f"Signed {moment(edition.signed)}", "small", wrap=False)
        top = row(
            heading, signed, None, pill("In force", "good") if edition == shelf.in_force else back, spacing=12
        )
        earlier = [found for number, found in shelf.editions.items() if found and number < version]
        other = shelf.in_force if self._against.value() == "now" else next(reversed(earlier), None)
        changes = compared(other.constitution, edition.constitution, shelf.domains) if other else []
        same = f"The same as version {other.version}." if other else "There is none to compare it with."
        if other == edition:
            same = "Agents follow this one."
        elif version == 1 and not other:
            same = "The rules that this vault began with."
        return frame(column(top, differences_view(changes, same), margin=18), "card")
