"""The owner's servers of tools, and which of those tools the chosen agent has."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFrame

from psos.app.ui.agents.servers_forms import add_server, show_tool
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.controls import pill
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.widgets import Button, Label, ProgressRow, clear, column, frame, led_by, row
from psos.app.wording import shortened
from psos.core.servers.server import Server, Standing, visible
from psos.progress import Watch

DESCRIBED_CHARS = 200
WARNINGS = {
    Standing.NEW: ("New", "No agent can have it until you pin it."),
    Standing.CHANGED: ("Changed", "It is not called until you have seen the difference and pinned it again."),
    Standing.GONE: ("Gone", "The server no longer offers it."),
}


class ServersTab(AgentTab[list[tuple[Server, dict[str, tuple[str, ...]]]]]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._servers, self._cards = desk.host.servers, column(spacing=16)
        self._advice, self._news, self._looking = Label(kind="muted"), Label(selectable=True), Watch()
        self._progress = ProgressRow(lambda: self._looking.cancel())
        add = Button("Add a server…", partial(add_server, self, desk), "primary")
        top = led_by(self._advice, add, spacing=20)
        self.setLayout(column(self.problem, top, self._progress, self._news, self._cards, spacing=16))

    def load(self) -> list[tuple[Server, dict[str, tuple[str, ...]]]]:
        return [(server, self._servers.holders(server)) for server in self._servers.all()]

    def present(self, found: list[tuple[Server, dict[str, tuple[str, ...]]]]) -> None:
        self._advice.say(
            "Tick the tools that this agent may use, and ask for them in Chat. Your rules hold for each call."
            if found
            else "A server offers more tools, over the Model Context Protocol (MCP). It is a program on this "
            "computer, or a web address. You have added none."
        )
        clear(self._cards)
        for server, holders in found:
            self._cards.addWidget(self._card(server, holders))

    def _card(self, server: Server, holders: dict[str, tuple[str, ...]]) -> QFrame:
        name = server.name
        top = row(
            Label(name, "heading", wrap=False),
            pill("Outside the sandbox", "wary") if server.url else pill("In the sandbox", "good"),
            None,
            Button("Check", partial(self._look, name), "quiet", name=f"Check {name} for changes"),
            Button("Remove…", partial(self._remove, name), "quiet", name=f"Remove {name}"),
        )
        where = Label(server.where + ", with a token" * server.has_token, "small", selectable=True)
        tools = [self._tool(server, tool, agents) for tool, agents in holders.items()]
        none = Label("" if tools else "It offers no tools.", "muted")
        return frame(column(column(top, where, spacing=2), *tools, none, spacing=14, margin=20), "card")

    def _tool(self, server: Server, name: str, agents: tuple[str, ...]) -> QFrame:
        standing, full_name = server.standing(name), server.full_name(name)
        box = QCheckBox(shortened(name, 50))
        box.setAccessibleName(f"Give {full_name} to this agent")
        box.setChecked(self.agent in agents)
        box.setEnabled(standing is Standing.PINNED or box.isChecked())
        box.toggled.connect(partial(self._give, server.name, name))
        badge, warning = WARNINGS.get(standing, ("", ""))
        verb = "Review" if standing in (Standing.NEW, Standing.CHANGED) else "Details"
        details = Button(
            f"{verb}…",
            partial(show_tool, self, self.desk, server, name),
            "quiet" if verb == "Details" else "",
            name=f"{verb}: {full_name}",
        )
        others = ", ".join(agent for agent in agents if agent != self.agent)
        description = visible((server.pinned.get(name) or server.offered[name]).description)
        said = column(
            Label(shortened(description, DESCRIBED_CHARS), "muted"),
            Label(others and f"Also given to: {others}", "small"),
            Label(warning, "caution"),
            spacing=2,
        )
        said.setContentsMargins(26, 0, 0, 0)
        return frame(column(row(box, pill(badge, "wary"), None, details), said, spacing=0))

    def _give(self, server: str, tool: str, wanted: bool) -> None:
        self.change(
            partial(self._servers.allow if wanted else self._servers.revoke, server, tool, self.agent)
        )

    def _look(self, name: str) -> None:
        def ended(news: str) -> None:
            self._progress.hide()
            self._news.say(news)
            self.refresh()

        def found(server: Server) -> None:
            is_same = all(server.standing(tool) is Standing.PINNED for tool in server.tools)
            ended(f"{name} offers {'just what you pinned' if is_same else 'other tools than you pinned'}.")

        self._looking.cancel()
        self._news.say("")
        work = partial(self._servers.look, name)
        self._looking = self.desk.background.run(work, found, ended, self._progress.report)

    def _remove(self, name: str) -> None:
        remove = closing(lambda: self.change(partial(self._servers.remove, name)))
        said = Label(f"Every agent loses the tools of {name}. Its token, if it has one, is deleted.")
        Form(self, "Remove this server?", [said], "Remove", remove, danger=True)
