"""All the agents at a glance: what each may read and do, whom it talks to, and a switch to cut it off."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from psos.app.family import Member
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.agents.web import Web
from psos.app.ui.agents.words import ACTIONS, STATES, sentence
from psos.app.ui.controls import Fold, fact, pill
from psos.app.ui.desk import Desk
from psos.app.ui.switch import Switch
from psos.app.ui.widgets import Button, Label, card, clear, column, frame, row
from psos.app.wording import shortened
from psos.core.broker.message import Fate
from psos.core.identity.contact import OFFLINE, State
from psos.core.identity.profile import HEALTH, Action, Life

TAKEN_AS_READ = (Action.PLAN, Action.RECOVER, Action.CALCULATE, Action.INFER)


@dataclass(frozen=True)
class Gathering:
    members: list[Member]
    talked: set[frozenset[str]]  # the pairs between which a message has lately passed
    courses: dict[str, str]  # by its agent


class FamilyTab(AgentTab[Gathering]):
    def __init__(self, desk: Desk, open_agent: Callable[[str], object]) -> None:
        super().__init__(desk)
        self._open, self._web, self._cards = open_agent, Web(), column(spacing=12)
        key = Label("A line: they may talk, one way if it has an arrow. A bold line: they have.", "small")
        self.setLayout(
            column(self.problem, card("Who talks to whom", self._web, key), self._cards, spacing=12)
        )

    def load(self) -> Gathering:
        host = self.desk.host
        passed = (m for m in host.family.messages() if m.state is Fate.DELIVERED)
        return Gathering(
            host.family.members(),
            {frozenset((message.sender, message.receiver)) for message in passed},
            {course.agent: course.name for course in host.courses.all()},
        )

    def present(self, found: Gathering) -> None:
        focused = next((s.accessibleName() for s in self.findChildren(Switch) if s.hasFocus()), "")
        present = [
            m for m in found.members if m.profile.life is not Life.RETIRED and not m.profile.is_for_a_course
        ]
        self._web.present(present, found.talked)
        clear(self._cards)
        for member in sorted(present, key=lambda member: member.profile.life is Life.ACTIVE):
            self._cards.addWidget(self._card(member, found))
        for title, group in (
            ("Agents of your courses", [m for m in found.members if m.profile.is_for_a_course]),
            ("Retired", [m for m in found.members if m.profile.life is Life.RETIRED]),
        ):
            if group:
                self._cards.addWidget(Fold(title, *(self._card(member, found) for member in group)))
        for switch in self.findChildren(Switch):
            if switch.accessibleName() == focused:
                switch.setFocus()

    def _card(self, member: Member, found: Gathering) -> QFrame:
        agent = member.profile
        title = f"Course: {found.courses[agent.name]}" if agent.name in found.courses else agent.title
        details = Button("Details", partial(self._open, agent.name), "link", name=f"Details of {title}")
        top = row(
            Label(shortened(title, 48), "heading", wrap=False), details, None, *self._controls(member, title)
        )
        off = (Action.NETWORK, Action.MESSAGE) if member.contact.state in OFFLINE else ()
        deeds = tuple(ACTIONS[a].lower() for a in agent.scope.permissions if a not in (*TAKEN_AS_READ, *off))
        facts = (
            fact("Reads", Label(sentence(member.reads, ", ") if member.reads else "No domain.")),
            fact("May", Label(sentence(deeds, ", ") if deeds else "Nothing.")),
            fact("Sends to", Label(_audience(member, found.members))),
        )
        job = Label(agent.goals.owner or agent.goals.mission, "muted")
        return frame(column(top, job, *facts, spacing=5, margin=16), "card")

    def _controls(self, member: Member, title: str) -> list[QWidget]:
        agent, host = member.profile, self.desk.host
        if agent.life is not Life.ACTIVE:
            activate = partial(self.desk.change, partial(host.foundry.activate, agent.name))
            is_new = agent.life is Life.QUARANTINED
            return [
                pill("In quarantine" if is_new else "Retired", "wary" if is_new else "neutral"),
                Button("Activate", activate, "primary" if is_new else "", name=f"Activate {title}"),
            ]
        switch = Switch(f"Cut off {title}", member.contact.state is State.ISOLATED)
        switch.clicked.connect(lambda on: self.change(partial(host.family.cut_off, agent.name, on)))
        return [Label("Cut off", "muted", wrap=False), switch]


def _audience(member: Member, members: list[Member]) -> str:
    active = [other for other in members if other.profile.life is Life.ACTIVE]
    if member.contact.state is State.ISOLATED:
        return STATES[State.ISOLATED][1]
    if len(member.reaches) == len(active) - 1:
        return "All your other agents."
    named = [
        m.profile.name for m in active if m.profile.name in member.reaches and not m.profile.is_for_a_course
    ]
    return (
        f"{', '.join(named)}."
        if named
        else "Nobody, without your consent."
        if HEALTH in member.reads
        else "Nobody."
    )
