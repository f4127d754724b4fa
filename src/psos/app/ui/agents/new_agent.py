"""The form that makes an agent, with a preview of what it inherits and what is left out."""

from collections.abc import Callable
from functools import partial

import shiboken6
from PySide6.QtWidgets import QCheckBox, QWidget

from psos.app.ui.agents.access import Ticks
from psos.app.ui.agents.lineage_file import LineageFile, fit
from psos.app.ui.background import Latest
from psos.app.ui.controls import Choice, TextBox, fact
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.tabs import work_for
from psos.app.ui.widgets import Label, column, field, frame, row, scrolling
from psos.core.identity.heredity import Order
from psos.core.identity.profile import DEFAULT_AGENT, Profile, agent_name, templates
from psos.errors import PsosError

WAYS = {"clone": "Clone", "recombine": "Combine", "derive": "Start afresh as", "fork": "From a file"}
NEEDS_A_TOOL = "It can do only what its parents can. Once it is made, you can give it the tools of a server."
UNNAMED = "a-new-agent-yet-to-be-named"


class NewAgent(QWidget):
    def __init__(self, desk: Desk, goal: str, made: Callable[[str], object]) -> None:
        super().__init__()
        self._desk, self._made, self._previews = desk, made, Latest(desk.background)
        self._agents: dict[str, str] = {}
        self._name = field("Name, such as Grant")
        self._goal = TextBox(
            "Its subject", "Such as: my grant on coral reefs. Requests about it go to this agent.", 2
        )
        self._goal.setPlainText(goal)
        self._how, self._first, self._second = Choice("How", WAYS), Choice("Parent"), Choice("Second parent")
        self._domains, self._once = (
            Ticks("Only", self._preview),
            QCheckBox("Retire it after one finished task"),
        )
        self._file = LineageFile(desk, self._preview, in_full=False)
        self._domains.present({domain.name: False for domain in desk.overview.domains})
        self._inherited, self._left_out, self._refusal = (
            Label(kind="small"),
            Label(kind="small"),
            Label(kind="error"),
        )
        sides = (("It inherits", self._inherited), ("Left out", self._left_out))
        halves = row(
            *(column(Label(title, "strong"), said, None, spacing=4) for title, said in sides), spacing=16
        )
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        heritage = scrolling(column(self._refusal, frame(halves), None))
        heritage.setAccessibleName("What it inherits")
        heritage.setFixedHeight(190)
        parts = (
            fact("Name", self._name),
            fact("Its subject", self._goal),
            fact("Made by", row(self._how, self._first, self._second, None), self._file),
            fact(
                "Only these domains",
                self._domains,
                Label("With none ticked, all that its parents share.", "small"),
            ),
            fact("", self._once),
        )
        self.setLayout(column(*parts, frame(row(), "rule"), heritage))
        self.setMinimumWidth(820)
        for choice in (self._how, self._first, self._second):
            choice.activated.connect(self._preview)
        self._second.hide()
        self._file.hide()
        self._domains.show()
        desk.background.run(lambda _: desk.host.rulebook.profiles.all(), self._offer)

    def submit(self, form: Form) -> None:
        def finish() -> None:
            form.finish()
            self._made(agent_name(order.name))

        if not (order := self._order()).name:
            return form.complain("Give it a name.")
        host, file = self._desk.host, self._file
        make = partial(host.foundry.make, order)
        if order.how == "fork":
            if file.lack() or not file.chain:
                return form.complain(file.lack())
            make = partial(host.lineages.taking.fork, order, file.chain, file.to_pin())
        form.agree.setEnabled(False)
        return work_for(self._desk, make, finish, form.complain)

    def _offer(self, agents: list[Profile]) -> None:
        if shiboken6.isValid(self):
            self._agents = {a.name: a.title for a in agents if a.takes_requests}
            self._preview()

    def _order(self) -> Order:
        how = self._how.value()
        return Order.model_validate(
            {
                "name": self._name.text().strip(),
                "how": how,
                "parents": [self._first.value(), *[self._second.value()] * (how == "recombine")],
                "goal": self._goal.toPlainText(),
                "domains": self._domains.chosen(),
                "is_ephemeral": self._once.isChecked(),
            }
        )

    def _preview(self, *_: object) -> None:
        shipped = {name: template.title for name, template in templates().items()}
        self._first.offer(shipped if self._how.value() == "derive" else self._agents, DEFAULT_AGENT)
        self._second.offer(self._agents, "imaging")
        self._second.setVisible(self._how.value() == "recombine")
        order, foundry = self._order().but(name=UNNAMED, goal=""), self._desk.host.foundry
        self._file.setVisible(is_fork := order.how == "fork")
        self._first.setVisible(not is_fork)
        taking, chain = self._desk.host.lineages.taking, self._file.chain

        def child(_: object) -> Profile | str:
            try:
                if is_fork:
                    return taking.preview_fork(order, chain, chain.key) if chain else ""
                return foundry.preview(order)
            except PsosError as error:
                return str(error)

        self._previews.run(child, self._show)

    def _show(self, child: Profile | str) -> None:
        if shiboken6.isValid(self):
            origin = None if isinstance(child, str) else child.origin
            self._refusal.say(child if isinstance(child, str) else "")
            self._inherited.say("\n".join(f"• {line}" for line in origin.inherited) if origin else "")
            self._left_out.say("\n".join(f"• {line}" for line in origin.left_out) if origin else "")


def make_agent(parent: QWidget, desk: Desk, made: Callable[[str], object], goal: str = "") -> None:
    fields = NewAgent(desk, goal, made)
    fit(
        Form(
            parent, "New agent", [Label(NEEDS_A_TOOL * bool(goal), "muted"), fields], "Make it", fields.submit
        )
    )
