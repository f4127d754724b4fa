"""The Agents page: who an agent is, how often it asks, what it remembers, and what it can do."""

from typing import Any

from PySide6.QtGui import QShowEvent

from psos.app.host import Host
from psos.app.ui.agents.auto_index import AutoIndexTab
from psos.app.ui.agents.dashboard import DashboardTab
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
from psos.app.wording import shortened
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.links import Link


class AgentsPage(Tabs):
    def __init__(self, desk: Desk) -> None:
        profile, memory, tools = ProfileTab(desk), MemoryTab(desk), ToolsTab(desk)
        self._workshop = WorkshopTab(desk)
        self._tabs: dict[str, AgentTab[Any]] = {
            "Profile": profile,
            "Auto-Index": AutoIndexTab(desk),
            "Memory": memory,
            "Tools": tools,
            "Servers": ServersTab(desk),
            "Workshop": self._workshop,
            "Self-report": SelfReportTab(desk),
            "Dashboard": DashboardTab(desk),
        }
        self._agents = Choice("Agent")
        super().__init__("Agents", self._tabs, self._agents)
        self._profile, self._memory, self._tools = profile, memory, tools
        self._feed = Feed(self, desk, lambda _: _titles(desk.host), self._offer)
        self._agents.activated.connect(self._turn_to_agent)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.refresh()

    def reveal(self, link: Link) -> None:
        if link.kind in ("agent", "workshop", "memory"):  # any other is of the agent in sight
            self._agents.choose(DEFAULT_AGENT if link.kind == "memory" else link.id.partition(" ")[0])
        self._turn_to_agent()
        if link.kind == "workshop":
            self.turn_to(self._workshop)
            self._workshop.reveal(link)
        elif link.kind == "memory":
            self.turn_to(self._memory)
            self._memory.reveal(link.id)
        elif link.kind == "tool":
            self.turn_to(self._tools)
            self._tools.reveal(link.id)
        else:
            self.turn_to(self._profile)
            if link.kind == "release":
                self._profile.reveal_release()

    def _offer(self, titles: dict[str, str]) -> None:
        self._agents.offer(titles, DEFAULT_AGENT)
        self._turn_to_agent()

    def _turn_to_agent(self) -> None:
        for tab in self._tabs.values():
            tab.turn_to(self._agents.value() or DEFAULT_AGENT)


def _titles(host: Host) -> dict[str, str]:
    profiles = host.rulebook.profiles
    courses = {course.agent: f"Course: {shortened(course.name, 40)}" for course in host.courses.all()}
    others = {name: profiles.get(name).title or name for name in profiles.names() if name not in courses}
    return others | courses
