"""One agent: who it is, what it may reach, how often it asks, what it remembers, and what it can do."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent

from psos.app.host import Host
from psos.app.ui.agents.access import AccessTab
from psos.app.ui.agents.auto_index import AutoIndexTab
from psos.app.ui.agents.dashboard import DashboardTab
from psos.app.ui.agents.lineage import LineageTab
from psos.app.ui.agents.memory import MemoryTab
from psos.app.ui.agents.profile import ProfileTab
from psos.app.ui.agents.self_report import SelfReportTab
from psos.app.ui.agents.servers import ServersTab
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.agents.tools import ToolsTab
from psos.app.ui.agents.workshop import WorkshopTab
from psos.app.ui.controls import Choice
from psos.app.ui.desk import Desk, Feed
from psos.app.ui.tabs import Tabs
from psos.app.ui.widgets import Button
from psos.app.wording import shortened
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.links import Link


class Details(Tabs):
    def __init__(self, desk: Desk, back: Callable[[], object]) -> None:
        self._desk, self._agent = desk, DEFAULT_AGENT
        profile, memory, tools = ProfileTab(desk), MemoryTab(desk), ToolsTab(desk)
        self._workshop = WorkshopTab(desk)
        self._tabs: dict[str, AgentTab[Any]] = {
            "Profile": profile,
            "Access": AccessTab(desk),
            "Auto-Index": AutoIndexTab(desk),
            "Memory": memory,
            "Tools": tools,
            "Servers": ServersTab(desk),
            "Workshop": self._workshop,
            "Lineage": LineageTab(desk),
            "Self-report": SelfReportTab(desk),
            "Dashboard": DashboardTab(desk),
        }
        self._agents = Choice("Agent")
        super().__init__("Agent", self._tabs, self._agents, Button("All agents", back, "", "caret-left"))
        self._bar.setProperty("kind", "tight")
        self._profile, self._memory, self._tools = profile, memory, tools
        self._feed = Feed(self, desk, lambda _: _titles(desk.host), self._offer)
        self._agents.activated.connect(lambda: self._turn_to_agent(self._agents.value()))

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def reveal(self, link: Link) -> None:
        if link.kind == "memory":
            self._desk.background.run(
                lambda _: _keeper(self._desk.host, link.id), lambda agent: self._show_memory(agent, link.id)
            )
            return
        # Any other link is of the agent in sight.
        if link.kind in ("agent", "workshop", "lineage"):
            self._turn_to_agent(link.id.partition(" ")[0])
        if link.kind == "workshop":
            self.turn_to(self._workshop)
            self._workshop.reveal(link)
        elif link.kind == "lineage":
            self.turn_to(self._tabs["Lineage"])
        elif link.kind == "tool":
            self.turn_to(self._tools)
            self._tools.reveal(link.id)
        else:
            self.turn_to(self._profile)
            if link.kind == "release":
                self._profile.reveal_release()

    def show_servers(self) -> None:
        self.turn_to(self._tabs["Servers"])

    def _show_memory(self, agent: str, memory: str) -> None:
        self._turn_to_agent(agent)
        self.turn_to(self._memory)
        self._memory.reveal(memory)

    def _offer(self, titles: dict[str, str]) -> None:
        self._agents.offer(titles)
        self._turn_to_agent(self._agent if self._agent in titles else DEFAULT_AGENT)

    def _turn_to_agent(self, agent: str) -> None:
        self._agent = agent
        self._agents.choose(agent)
        for tab in self._tabs.values():
            tab.turn_to(agent)


def _keeper(host: Host, memory: str) -> str:
    return next((found.keeper for found in host.memories.all() if found.id == memory), DEFAULT_AGENT)


def _titles(host: Host) -> dict[str, str]:
    courses = {course.agent: f"Course: {shortened(course.name, 40)}" for course in host.courses.all()}
    others = {agent.name: agent.title for agent in host.rulebook.profiles.all() if agent.name not in courses}
    return others | courses
