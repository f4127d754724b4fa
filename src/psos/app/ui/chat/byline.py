"""Above a reply: any pointer to urgent care, then which agent has the message and why."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from psos.agents.answering.answer import Answer, Status
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Button, Label, MenuButton, add_action, column, frame, row
from psos.core.links import Link


class Byline(QWidget):
    def __init__(self, desk: Desk, give: Callable[[str], None]) -> None:
        super().__init__()
        self._desk, self._give, self._agent = desk, give, ""
        self._alert, self._why = Label(kind="strong", selectable=True), Label(kind="small")
        self._notice = frame(column(self._alert, margin=12), "notice")
        self._who = Button("", lambda: desk.link_wanted.emit(Link(kind="agent", id=self._agent)), "link")
        self._other = MenuButton("Give it to", self._offer_agents, "quiet")
        line = row(self._who, self._why, self._other, spacing=6)
        line.setStretch(1, 1)
        self._line = frame(line)
        self.setLayout(column(self._notice, self._line, spacing=6))

    def present(self, answer: Answer, is_last: bool) -> None:
        route = answer.route if answer.route and answer.route.agent else None
        alert = "" if answer.alert == answer.text else answer.alert
        self._alert.say(alert)
        self._notice.setVisible(bool(alert))
        self._line.setVisible(bool(route))
        self._other.setVisible(is_last and answer.status is not Status.WRITING)
        self.setVisible(bool(route or alert))
        if route:
            self._agent = route.agent
            self._who.rename(route.title)
            self._why.say(route.why)

    def _offer_agents(self, menu: QMenu) -> None:
        for name, title in self._desk.overview.agents.items():
            if name != self._agent:
                add_action(menu, title, partial(self._give, name))
