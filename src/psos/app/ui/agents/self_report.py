"""What an agent says of itself, and the eleven parts of its self-model, with links to the records."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QWidget

from psos.app.introspection import Sections
from psos.app.ui.agents.continuity import ContinuityCard
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.controls import Flow, Fold, fact
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Label, card, clear, column, frame, led_by
from psos.core.identity.self_model import Line
from psos.core.identity.selves.continuity import Result

Found = tuple[Sections, Sections, tuple[Result, ...]]


class SelfReportTab(AgentTab[Found]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._report, self._parts = column(spacing=12), column(spacing=2)
        self._folds: dict[str, Fold] = {}
        advice = Label("Code writes every line from the records, and no model has a say in it.", "muted")
        self._continuity = ContinuityCard(self._test_again)
        cards = (
            card("Self-report", advice, self._report),
            self._continuity,
            card("Its model of itself", self._parts),
        )
        self.setLayout(column(self.problem, *cards, spacing=16))

    def load(self) -> Found:
        host, agent = self.desk.host, self.agent
        return (
            host.introspection.report(agent),
            host.introspection.model(agent).parts,
            host.continuity.results(agent),
        )

    def present(self, found: Found) -> None:
        report, parts, tests = found
        self._continuity.present(tests)
        unfolded = {name for name, fold in self._folds.items() if fold.button.isChecked()}
        clear(self._report)
        clear(self._parts)
        for name, lines in report.items():
            self._report.addWidget(fact(name, *self._lines(lines)))
        self._folds = {name: Fold(name, *self._lines(lines)) for name, lines in parts.items()}
        for name, fold in self._folds.items():
            self._parts.addWidget(fold)
            fold.button.setChecked(name in unfolded)

    def _test_again(self) -> None:
        self.change(partial(self.desk.host.continuity.results, self.agent, again=True))

    def _lines(self, lines: tuple[Line, ...]) -> Iterator[QWidget]:
        """Lines that rest on the same records share their links."""
        for links, alike in groupby(lines, lambda line: line.links):
            said = column(*(Label(line.text, selectable=True) for line in alike), None, spacing=4)
            buttons = self.link_buttons(links)
            if len(buttons) == 1:
                yield frame(led_by(said, column(*buttons, None), spacing=12))
            else:
                yield frame(column(said, Flow(buttons), spacing=2))
