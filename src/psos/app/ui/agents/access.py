"""What one agent may reach: domains, other agents, hosts and accounts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QCheckBox

from psos.app.family import Member
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.agents.words import STATES
from psos.app.ui.controls import Choice, Flow
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.tabs import work_for
from psos.app.ui.widgets import Button, Label, card, column, field, frame, led_by, literal, row
from psos.core.identity.contact import UPSTREAM, State
from psos.core.identity.profile import HEALTH, Life


@dataclass(frozen=True)
class Reach:
    member: Member
    domains: list[str]
    parties: list[str]
    accounts: list[str]


class Ticks(Flow):
    """A box for each name. The boxes stay for as long as the names do, and so does the focus."""

    def __init__(self, meaning: str, ticked: Callable[[str, bool], object]) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self._meaning, self._ticked = meaning, ticked

    def present(self, names: Mapping[str, bool]) -> None:
        if list(names) != list(self.boxes):
            self.boxes = {name: QCheckBox(f"{literal(name)}  ") for name in names}
            for name, box in self.boxes.items():
                box.setAccessibleName(f"{self._meaning} {name}")
                box.clicked.connect(partial(self._tell, name))
            self.hold(self.boxes.values())
        for name, box in self.boxes.items():
            box.setChecked(names[name])

    def chosen(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]

    def _tell(self, name: str, *_: object) -> None:
        self._ticked(name, self.boxes[name].isChecked())


class AccessTab(AgentTab[Reach]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._family = family = desk.host.family
        self._domains, self._parties = Ticks("Reads", self._let_read), Ticks("Allow", self._list_parties)
        self._accounts = Ticks(
            "Lend", lambda name, on: self.change(partial(family.lend, self.agent, name, on))
        )
        self._state = Choice("State with the broker", {state: words for state, (words, _) in STATES.items()})
        self._state.activated.connect(
            lambda: self.change(partial(family.set_state, self.agent, State(self._state.value())))
        )
        self._meaning, self._refusal, self._lending = (
            Label(kind="muted"),
            Label(kind="error"),
            Label(kind="small"),
        )
        self._hosts = field("Hosts, such as example.org, *.example.edu")
        self._hosts.returnPressed.connect(self._list_hosts)
        hosts = led_by(self._hosts, Button("Save hosts", self._list_hosts))
        self._allowlist = frame(column(Label("Its allowlist", "strong"), self._parties, hosts, self._refusal))
        self._retire = Button("Retire this agent…", self._offer_to_retire, "danger")
        compartments = Label("A compartment is opened only for a request that you make about it.", "small")
        parts = (
            card("What it may read", self._domains, compartments),
            card("Whom it talks to", row(self._state, None), self._meaning, self._allowlist),
            card("Accounts that it may use", self._accounts, self._lending),
        )
        self.setLayout(column(self.problem, *parts, row(self._retire, None), spacing=16))

    def load(self) -> Reach:
        host, members = self.desk.host, self._family.members()
        others = (m.profile for m in members if m.profile.name != self.agent)
        return Reach(
            self._family.member(self.agent),
            [domain.name for domain in host.vault.domains()],
            [
                *(agent.name for agent in others if agent.takes_requests),
                UPSTREAM,
            ],
            list(host.rulebook.credentials.accounts()),
        )

    def present(self, found: Reach) -> None:
        member, contact = found.member, found.member.contact
        self._domains.present({name: name in member.reads for name in found.domains})
        self._parties.present({name: name in contact.parties for name in (*found.parties, *contact.parties)})
        self._accounts.present({name: name in member.accounts for name in found.accounts})
        self._lending.say(
            "No child inherits one." if found.accounts else "You have none. Add them in Settings."
        )
        self._state.choose(contact.state)
        self._meaning.say(STATES[contact.state][1])
        self._allowlist.setVisible(contact.state is State.ALLOWLIST)
        if not self._hosts.hasFocus():
            self._hosts.setText(", ".join(contact.hosts))
        self._retire.setVisible(
            member.profile.life is not Life.RETIRED and not member.profile.is_for_a_course
        )

    def _let_read(self, domain: str, allowed: bool) -> None:
        work = partial(self.change, partial(self._family.let_read, self.agent, domain, allowed))
        if domain != HEALTH or not allowed:
            return work()
        self._domains.boxes[domain].setChecked(False)
        advice = Label(
            "It can then read your health notes when you include them in a request, and other agents "
            "can hand them to it. You can take this back at any time."
        )
        Form(
            self,
            f"Let {self.agent} read your health notes?",
            [advice],
            "I consent",
            closing(work),
            danger=True,
        )
        return None

    def _list_parties(self, *_: object) -> None:
        hosts = self.found.member.contact.hosts if self.found else ()
        self.change(partial(self._family.set_allowlist, self.agent, self._parties.chosen(), hosts))

    def _list_hosts(self) -> None:
        hosts = self._hosts.text().replace(",", " ").replace(";", " ").split()
        work = partial(self._family.set_allowlist, self.agent, self._parties.chosen(), hosts)
        work_for(self.desk, work, lambda: self._refusal.say(""), self._refusal.say)

    def _offer_to_retire(self) -> None:
        advice = Label(
            "It takes no more work, and its open tasks end. Its records stay, and you can bring it back."
        )
        retire = closing(partial(self.desk.change, partial(self._family.retire, self.agent)))
        Form(self, f"Retire {self.agent}?", [advice], "Retire", retire, danger=True)
