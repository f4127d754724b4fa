"""Looks a term up, and shows where the explanation is from."""

from PySide6.QtWidgets import QWidget

from psos.agents.specialists.health.explaining import Explanation
from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.specialists.health_parts import source_button
from psos.app.ui.widgets import Button, Label, card, clear, column, field, led_by
from psos.errors import PsosError
from psos.progress import Watch

HOW = "I look in your records first, and then in a small general glossary. If neither has it, I say so."


class TermsView(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._lookups = desk, Latest(desk.background)
        self._term, self._problem = field("A term, such as eGFR"), Label(kind="error", selectable=True)
        self._term.returnPressed.connect(self._look_up)
        self._found = column()
        asking = led_by(self._term, Button("Explain", self._look_up, "primary"))
        self.setLayout(column(asking, Label(HOW, "small"), self._problem, self._found))
        desk.changed.connect(self._renew)

    def _renew(self) -> None:
        """A record that it quotes may have been forgotten."""
        if self._found.count():
            self._look_up()

    def _look_up(self) -> None:
        typed = self._term.text()

        def explain(watch: Watch) -> Explanation | str:
            try:
                return self._desk.host.health.explain(typed, watch) if typed.strip() else ""
            except PsosError as error:
                return str(error)

        self._lookups.run(explain, self._present)

    def _present(self, found: Explanation | str) -> None:
        clear(self._found)
        self._problem.say(found if isinstance(found, str) else "")
        if isinstance(found, str):
            return
        quotes = [
            led_by(Label(f"“{' '.join(quote.text.split())}”"), source_button(self._desk, quote))
            for quote in found.quotes
        ]
        if found.origin == "records":
            parts = [Label("Your records explain it:", "muted")]
        else:
            parts = [
                Label(found.text.removeprefix(f"{found.term}: "), selectable=True),
                Label(found.caution, "caution"),
            ]
            parts.append(Label("Where your records use it:" if quotes else "", "muted"))
        self._found.addWidget(card(found.term, *parts, *quotes))
