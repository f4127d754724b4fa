"""Every memory, with why it is believed, and the owner's ways to change it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.controls import Choice, Flow, TextBox, pill
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.tabs import scroll_to, work_for
from psos.app.ui.widgets import Button, EmptyState, Label, clear, column, field, frame, led_by, row, set_kind
from psos.app.wording import moment, shortened
from psos.core.links import Link
from psos.core.memory.memory import Memory, Standing
from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.vault import DEFAULT_DOMAIN

AT_FIRST, MOST_LINKS = 30, 8
# Its name, its colour, and the words on the button that has it believed.
STANDINGS = {
    Standing.PROPOSED: ("Waiting for you", "wary", "Confirm"),
    Standing.BELIEVED: ("Believed", "good", "Renew"),
    Standing.SUPERSEDED: ("Replaced", "neutral", "Believe it again"),
    Standing.EXPIRED: ("Expired", "neutral", "Renew"),
    Standing.DOUBTED: ("In doubt", "wary", "Confirm"),
    Standing.REJECTED: ("Turned down", "neutral", "Confirm"),
}


@dataclass(frozen=True)
class Recollection:
    memories: list[Memory]
    tasks: dict[str, str]  # the request of each that a memory points to, if it is still on record
    domains: list[str]


class MemoryTab(AgentTab[Recollection]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._memories, self._cards = desk.host.memories, column(spacing=12)
        self._shown, self._wanted = AT_FIRST, ""
        self._new, self._domain = field("Something to remember"), Choice("Keep it in this domain")
        self._sought, self._refusal = field("Search the memories"), Label(kind="error")
        self._more, self._none = Button("Show older memories", self._extend), Label(kind="muted")
        self._empty = EmptyState(
            "brain", "Nothing is remembered yet", "Add something above, or say “Remember that…” in Chat."
        )
        self._empty.setMinimumHeight(280)
        self._new.returnPressed.connect(self._add)
        self._sought.textChanged.connect(self._list)
        for part in (self._sought, self._more, self._empty):
            part.hide()
        entry = led_by(self._new, self._domain, Button("Remember", self._add, "primary"))
        parts = (self._refusal, self._sought, self._none, self._cards, row(self._more, None), self._empty)
        self.setLayout(column(self.problem, entry, *parts, spacing=14))

    def reveal(self, memory: str) -> None:
        self._sought.clear()
        self._wanted = memory
        self.renew()

    def load(self) -> Recollection:
        host, tasks, agent = self.desk.host, {}, self.desk.host.rulebook.profiles.get(self.agent)
        memories = [memory for memory in self._memories.all() if memory.keeper == agent.name]
        for task in {
            task for m in memories for task in (*m.events[-MOST_LINKS:], *m.contradicts[-MOST_LINKS:])
        }:
            with suppress(PsosError):
                tasks[task] = host.tasks.get(task).title
        return Recollection(memories, tasks, [d.name for d in host.vault.domains() if agent.covers(d.name)])

    def present(self, found: Recollection) -> None:
        self._domain.offer({name: name for name in found.domains}, DEFAULT_DOMAIN)
        self._empty.setVisible(not found.memories)
        self._sought.setVisible(len(found.memories) > 5 or bool(self._sought.text()))
        self._list()

    def _list(self) -> None:
        if not (found := self.found):
            return
        listed = [
            memory for memory in found.memories if fold(self._sought.text().strip()) in fold(memory.text)
        ]
        listed.sort(key=lambda memory: memory.state is not Standing.PROPOSED)
        wanted, self._wanted, ids = self._wanted, "", [memory.id for memory in listed]
        self._shown = max(self._shown, ids.index(wanted) + 1 if wanted in ids else 0)
        gone = "That memory has been deleted." if wanted and wanted not in ids else ""
        self._none.say(gone or ("No memory has those words." if found.memories and not listed else ""))
        clear(self._cards)
        for memory in listed[: self._shown]:
            self._cards.addWidget(made := self._card(memory, found))
            if memory.id == wanted:
                set_kind(made, "pointed")
                scroll_to(made)
        self._more.setVisible(len(listed) > self._shown)

    def _extend(self) -> None:
        self._shown += AT_FIRST
        self._list()

    def _card(self, memory: Memory, found: Recollection) -> QFrame:
        standing, tone, verb = STANDINGS[memory.state]

        def button(words: str, action: Callable[[], object], kind: str = "quiet") -> Button:
            return Button(words, action, kind, name=f"{words.rstrip('…')}: {shortened(memory.text, 60)}")

        waits = memory.state is Standing.PROPOSED
        buttons = [
            button(verb, partial(self._change, self._memories.confirm, memory), "" if waits else "quiet")
        ]
        if waits or not memory.seen:
            words = "Turn down" if waits else "Got it"
            buttons.append(button(words, partial(self._change, self._memories.dismiss, memory)))
        buttons += [
            button("Edit…", partial(self._edit, memory)),
            button("Delete…", partial(self._delete, memory)),
        ]
        until = "expired" if memory.state is Standing.EXPIRED else "until"
        expiry = f"{until} {moment(memory.expires, short=True)}"
        facts = f"{memory.confidence:.0%} sure · {memory.domain} · {expiry}"
        return frame(
            column(
                led_by(Label(memory.text, "strong", selectable=True), pill(standing, tone), spacing=14),
                Label(f"{memory.derivation} It was noted {moment(memory.made)}.", "muted"),
                *self._sources(memory, found),
                led_by(Label(facts, "small"), *buttons, spacing=2),
                spacing=6,
                margin=16,
            ),
            "card",
        )

    def _sources(self, memory: Memory, found: Recollection) -> Iterator[QWidget]:
        def tasks(ids: tuple[str, ...]) -> list[Link]:
            return [
                Link(kind="task", id=task, label=found.tasks[task]) for task in ids if task in found.tasks
            ]

        documents = [
            Button(document.name, partial(self.desk.view_wanted.emit, document.id, 0, ""), "link")
            for document in self.desk.overview.documents
            if document.id in memory.sources
        ]
        rivals = [
            Link(kind="memory", id=other.id, label=other.text)
            for other in found.memories
            if other.id in memory.contradicts or memory.id in other.contradicts
        ]
        for caption, buttons in (
            ("From", [*self.link_buttons(tasks(memory.events)[-MOST_LINKS:]), *documents]),
            ("At odds with", self.link_buttons([*rivals, *tasks(memory.contradicts)][:MOST_LINKS])),
        ):
            if buttons:
                yield Flow([Label(caption, "small", wrap=False), *buttons])

    def _change(self, change: Callable[[str], object], memory: Memory) -> None:
        self.desk.change(partial(change, memory.id))

    def _add(self) -> None:
        def added() -> None:
            self._new.clear()
            self._refusal.say("")

        if text := self._new.text().strip():
            work_for(
                self.desk,
                partial(self._memories.add, text, self._domain.value(), self.agent),
                added,
                self._refusal.say,
            )

    def _edit(self, memory: Memory) -> None:
        box = TextBox("The memory", lines=4)
        box.setPlainText(memory.text)

        def save(form: Form) -> None:
            work_for(
                self.desk,
                partial(self._memories.edit, memory.id, box.toPlainText()),
                form.finish,
                form.complain,
            )

        Form(self, "Edit this memory", [box], "Save", save)

    def _delete(self, memory: Memory) -> None:
        delete = closing(partial(self._change, self._memories.forget, memory))
        Form(self, "Delete this memory for good?", [Label(memory.text)], "Delete", delete, danger=True)
