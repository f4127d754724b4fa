"""The broker's log, and a way to try whether a note gets through."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame

from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.controls import Choice, Flow, pill
from psos.app.ui.desk import Desk
from psos.app.ui.tabs import work_for
from psos.app.ui.widgets import Button, EmptyState, Label, clear, column, field, frame, row
from psos.app.wording import moment, shortened
from psos.core.broker.message import Fate, Message
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.learning.courses import LEARNING_AGENT
from psos.core.links import Link

SHOWN = 60
FATES = {
    Fate.SENT: ("On its way", "wary"),
    Fate.DELIVERED: ("Delivered", "good"),
    Fate.REFUSED: ("Refused", "bad"),
}


@dataclass(frozen=True)
class Log:
    messages: list[Message]
    agents: list[str]


class MessagesTab(AgentTab[Log]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._from, self._to, self._text = Choice("From"), Choice("To"), field("A note")
        self._text.returnPressed.connect(self._send)
        self._refusal, self._cards, self._more = Label(kind="error"), column(spacing=10), Label(kind="small")
        self._empty = EmptyState(
            "arrows-left-right",
            "No messages yet",
            "When an agent hands part of a request to another, it shows here, and so does each refusal.",
        )
        self._empty.setMinimumHeight(260)
        self._empty.hide()
        entry = row(
            self._from,
            Label("to", "muted", wrap=False),
            self._to,
            self._text,
            Button("Pass it on", self._send),
        )
        self.setLayout(
            column(self.problem, entry, self._refusal, self._cards, self._more, self._empty, spacing=14)
        )

    def load(self) -> Log:
        agents = self.desk.host.rulebook.profiles.all()
        return Log(
            self.desk.host.family.messages(limit=SHOWN),
            [agent.name for agent in agents if not agent.is_for_a_course],
        )

    def present(self, found: Log) -> None:
        for choice, usual in ((self._from, DEFAULT_AGENT), (self._to, LEARNING_AGENT)):
            choice.offer({name: name for name in found.agents}, usual)
        self._empty.setVisible(not found.messages)
        self._more.say(
            f"The latest {SHOWN}. `psos agent messages` has more." * (len(found.messages) == SHOWN)
        )
        clear(self._cards)
        for message in found.messages:
            self._cards.addWidget(self._card(message))

    def _card(self, message: Message) -> QFrame:
        about = f"{message.type.capitalize()}, {moment(message.made)}"
        about += f", with data from {', '.join(sorted(message.carries))}" * bool(message.carries)
        top = row(
            Label(f"{message.sender} → {message.receiver}", "strong", wrap=False),
            None,
            pill(*FATES[message.state]),
        )
        links = [Link(kind="task", id=message.parent, label="The task")] if message.parent else []
        return frame(
            column(
                top,
                Label(shortened(message.text.strip().splitlines()[0], 240), selectable=True),
                Label(message.reason, "error"),
                Flow([Label(about, "small", wrap=False), *self.link_buttons(links)]),
                spacing=4,
                margin=14,
            ),
            "card",
        )

    def _send(self) -> None:
        def sent() -> None:
            self._text.clear()
            self._refusal.say("")

        work = partial(self.desk.host.family.send, self._from.value(), self._to.value(), self._text.text())
        work_for(self.desk, work, sent, self._refusal.say)
