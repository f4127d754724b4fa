"""The Agents page: the whole family and its messages and, one click deeper, one agent."""

from functools import cached_property

from PySide6.QtWidgets import QStackedWidget, QWidget

from psos.app.ui.agents.details import Details
from psos.app.ui.agents.family import FamilyTab
from psos.app.ui.agents.messages import MessagesTab
from psos.app.ui.agents.new_agent import make_agent
from psos.app.ui.desk import Desk
from psos.app.ui.tabs import Tabs, Usher
from psos.app.ui.widgets import Button, column
from psos.core.links import Link


class AgentsPage(Usher):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._screens = desk, QStackedWidget()
        tabs: dict[str, QWidget] = {"Family": FamilyTab(desk, self.open_agent), "Messages": MessagesTab(desk)}
        self._overview = Tabs("Agents", tabs, Button("New agent", self._make, "primary", "plus"))
        self._screens.addWidget(self._overview)
        self.setLayout(column(self._screens))
        self.first = self._overview

    @cached_property
    def details(self) -> Details:
        self._screens.addWidget(details := Details(self._desk, lambda: self._turn_to(self._overview)))
        return details

    def open_agent(self, agent: str) -> None:
        self.reveal(Link(kind="agent", id=agent))

    def reveal(self, link: Link) -> None:
        if link.kind == "foundry":
            self._turn_to(self._overview)
            self._make(link.id)
        else:
            self.details.reveal(link)
            self._turn_to(self.details)

    def _make(self, goal: str = "") -> None:
        """With a `goal` that no agent covers, what the new one needs next is a tool."""

        def made(agent: str) -> None:
            self.open_agent(agent)
            if goal:
                self.details.show_servers()

        make_agent(self, self._desk, made, goal)

    def _turn_to(self, screen: QWidget) -> None:
        self._screens.setCurrentWidget(screen)
        self.first = screen
        screen.setFocus()
