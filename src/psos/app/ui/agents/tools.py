"""An agent's tools: what each is for, what it may do, how it is checked, and how well it has worked."""

from PySide6.QtWidgets import QFrame

from psos.app.introspection import ToolState
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.agents.words import ACTIONS
from psos.app.ui.controls import pill
from psos.app.ui.desk import Desk
from psos.app.ui.tabs import scroll_to
from psos.app.ui.widgets import Label, clear, column, frame, row, set_kind

FAMILIES = {
    "files": "Inside files",
    "filing": "Filing",
    "figures": "Tables and sums",
    "outside": "Web and mail",
}


class ToolsTab(AgentTab[list[ToolState]]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._cards, self._count, self._wanted = column(spacing=16), Label(kind="muted"), ""
        self.setLayout(column(self.problem, self._count, self._cards, spacing=16))

    def reveal(self, tool: str) -> None:
        self._wanted = tool
        self.renew()

    def load(self) -> list[ToolState]:
        return self.desk.host.introspection.tools(self.agent)

    def present(self, found: list[ToolState]) -> None:
        ready = sum(not state.hindrance for state in found)
        self._count.say(
            f"{ready} of {len(found)} tools are ready. Ask in Chat, and the agent picks the ones that fit."
            if found
            else "This agent has no tools, and so can change none of your files."
        )
        clear(self._cards)
        for family in dict.fromkeys(state.manifest.family for state in found):
            states = [state for state in found if state.manifest.family == family]
            heading = row(Label(FAMILIES.get(family, family.capitalize()), "heading"), margin=10)
            self._cards.addWidget(
                frame(column(heading, *map(self._row, states), spacing=0, margin=10), "card")
            )
        self._wanted = ""

    def _row(self, state: ToolState) -> QFrame:
        tool = state.manifest
        record = "Not tried yet" if state.chance is None else f"{state.chance:.0%} likely to work"
        top = row(
            Label(tool.summary, "strong", wrap=False),
            Label(tool.name, "small", wrap=False),
            None,
            Label(record, "small", wrap=False),
            pill("Not now", "wary") if state.hindrance else pill("Ready", "good"),
        )
        may = ", ".join(ACTIONS[action].lower() for action in tool.actions) or "nothing outside the task"
        facts = Label(f"May: {may}  ·  Result: {tool.effects}  ·  Check: {tool.check}", "small")
        example = Label(f"Try: {tool.example}", selectable=True)
        made = frame(column(top, example, facts, Label(state.hindrance, "caution"), spacing=3, margin=10))
        if tool.name == self._wanted:
            set_kind(made, "pointed")
            scroll_to(made)
        return made
