"""The Agents page: who an agent is, how often it asks, what it remembers, and what it can do."""

from PySide6.QtWidgets import QWidget

from psos.app.ui.agents.auto_index import AutoIndexTab
from psos.app.ui.agents.memory import MemoryTab
from psos.app.ui.agents.profile import ProfileTab
from psos.app.ui.agents.self_report import SelfReportTab
from psos.app.ui.agents.tools import ToolsTab
from psos.app.ui.desk import Desk
from psos.app.ui.tabs import Tabs
from psos.core.links import Link


class AgentsPage(Tabs):
    def __init__(self, desk: Desk) -> None:
        profile, memory, tools = ProfileTab(desk), MemoryTab(desk), ToolsTab(desk)
        views: dict[str, QWidget] = {
            "Profile": profile,
            "Auto-Index": AutoIndexTab(desk),
            "Memory": memory,
            "Tools": tools,
            "Self-report": SelfReportTab(desk),
        }
        super().__init__("Agents", views)
        self._profile, self._memory, self._tools = profile, memory, tools

    def reveal(self, link: Link) -> None:
        if link.kind == "memory":
            self.turn_to(self._memory)
            self._memory.reveal(link.id)
        elif link.kind == "tool":
            self.turn_to(self._tools)
            self._tools.reveal(link.id)
        else:
            self.turn_to(self._profile)
            if link.kind == "release":
                self._profile.reveal_release()
