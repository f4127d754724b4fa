"""The workshop: tools that an agent or the owner has written, with their code and tests, to decide on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from psos.app import workshop_wording as wording
from psos.app.ui.agents.tab import AgentTab
from psos.app.ui.agents.workshop_form import ToolForm, code_box
from psos.app.ui.controls import Flow, Fold, pill
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.tabs import scroll_to
from psos.app.ui.widgets import (
    Button,
    EmptyState,
    Label,
    ProgressRow,
    clear,
    column,
    frame,
    led_by,
    row,
    set_kind,
)
from psos.app.workshop import Exhibit
from psos.core.links import Link
from psos.core.tasks.task import State, Task
from psos.core.workshop.admission import usage_of
from psos.core.workshop.rack import Standing
from psos.core.workshop.testing import Test
from psos.progress import Progress, Watch

TONES = {Standing.PROPOSED: "wary", Standing.ACTIVE: "good", Standing.FAILED: "bad"}
FIRST = (Standing.PROPOSED, Standing.ACTIVE)


@dataclass(frozen=True)
class Stock:
    exhibits: list[Exhibit]
    domains: list[str]  # in which this agent may keep a tool
    can_write: bool


class WorkshopTab(AgentTab[Stock]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._workshop, self._wanted, self._watch = desk.host.workshop, "", Watch()
        self._cards, self._news, self._links = column(spacing=12), Label(kind="caution"), Flow()
        self._progress = ProgressRow(lambda: self._watch.cancel())
        self._new = Button("New tool…", self._open_form, "primary", "plus")
        self._empty = EmptyState(
            "wrench",
            "No tool has been written yet",
            "Describe one and give a few examples, here or in Chat: “Make a tool that turns a name into "
            "initials: Ada Lovelace -> AL, Alan Turing -> AT, Plato -> P”.",
        )
        self._empty.setMinimumHeight(280)
        self._empty.hide()
        about = "A written tool only computes, with no files, web or clock."
        top = led_by(Label(about, "muted"), self._new, spacing=14)
        parts = (self._progress, self._news, self._links, self._cards, self._empty)
        self.setLayout(column(self.problem, top, *parts, spacing=14))

    def reveal(self, link: Link) -> None:
        self._wanted = link.id.rpartition(" ")[2]
        self.renew()

    def load(self) -> Stock:
        host = self.desk.host
        agent = host.rulebook.profiles.get(self.agent)
        domains = [domain.name for domain in host.vault.chosen(()) if agent.covers(domain.name)]
        return Stock(self._workshop.all(self.agent), domains, self._workshop.can_write(self.agent))

    def present(self, found: Stock) -> None:
        clear(self._cards)
        self._empty.setVisible(not found.exhibits)
        for exhibit in sorted(found.exhibits, key=lambda e: (*FIRST, e.standing).index(e.standing)):
            self._cards.addWidget(made := self._card(exhibit))
            if exhibit.version.id == self._wanted:
                set_kind(made, "pointed")
                scroll_to(made, top=True)
        self._wanted = ""

    def _card(self, exhibit: Exhibit) -> QFrame:
        design, standing = exhibit.version.design, exhibit.standing
        top = led_by(
            Label(design.name, "heading"), pill(wording.STANDINGS[standing], TONES.get(standing, "neutral"))
        )
        code = code_box(f"Code of {design.name}", design.code, editable=False)
        evidence = [code, *(self._test(exhibit, test) for test in Test)]
        if receipts := wording.receipts(exhibit):
            evidence.append(Fold("Receipts", *(Label(line, "small", selectable=True) for line in receipts)))
        is_open = standing is Standing.PROPOSED or exhibit.version.id == self._wanted
        # A test that failed says more than the kernel's word for it.
        problem = next(map(str, exhibit.report.failures), " ".join(exhibit.objections))
        parts = (
            Label(design.description[:1].upper() + design.description[1:], selectable=True),
            Label(wording.origin(exhibit), "small"),
            Label(problem, "error"),
            Label(f"Try in Chat: {usage_of(design)}" if standing is Standing.ACTIVE else "", selectable=True),
            *(evidence if is_open else [Fold("Code and tests", *evidence)]),
            Label(wording.CAUTION if standing is Standing.PROPOSED else "", "muted"),
        )
        return frame(column(top, *parts, row(*self._buttons(exhibit), None), spacing=6, margin=16), "card")

    def _test(self, exhibit: Exhibit, test: Test) -> QWidget:
        results = exhibit.report.of(test)
        lines = (Label(wording.result(exhibit, r), "" if r.ok else "error", selectable=True) for r in results)
        if test is Test.VALID or not all(result.ok for result in results):
            return frame(column(Label(wording.tally(exhibit, test), "strong"), *lines, spacing=4, margin=6))
        return Fold(wording.tally(exhibit, test), *lines)

    def _buttons(self, exhibit: Exhibit) -> list[Button]:
        version, workshop = exhibit.version, self._workshop

        def button(words: str, action: Callable[[], object], kind: str = "quiet") -> Button:
            named = f"{words.rstrip('…')}: {version.design.name}, version {version.design.number}"
            return Button(words, action, kind, name=named)

        def deciding(decide: Callable[[str], object]) -> Callable[[], None]:
            return lambda: self.desk.change(partial(decide, version.id))

        edit = button("New version…", partial(self._open_form, exhibit))
        own = {
            Standing.PROPOSED: lambda: [
                button("Approve", deciding(workshop.approve), "primary"),
                button("Turn down", deciding(workshop.reject), ""),
            ],
            Standing.ACTIVE: lambda: [button("Roll back", deciding(workshop.roll_back))],
        }.get(exhibit.standing, list)()
        return [*own, edit, button("Remove…", partial(self._confirm_removal, exhibit))]

    def _confirm_removal(self, exhibit: Exhibit) -> None:
        remove = closing(lambda: self.desk.change(partial(self._workshop.remove, exhibit.version.id)))
        loss = Label("The code and examples of all its versions are deleted, and no agent can use it.")
        Form(self, f"Remove the {exhibit.version.design.name} tool?", [loss], "Remove", remove, danger=True)

    def _open_form(self, former: Exhibit | None = None) -> None:
        if not (stock := self.found):
            return
        in_use = [e for e in stock.exhibits if e.standing is Standing.ACTIVE]
        binds = bool(former) and any(
            e.version.design.tool == former.version.design.tool for e in in_use if former
        )
        form = ToolForm(self, self.desk, self.agent, stock.domains, stock.can_write, former, binds)
        form.ordered.connect(self._write)
        form.tested.connect(self._point_at)

    def _write(self, task: Task) -> None:
        def work(watch: Watch) -> tuple[Task, Exhibit | None]:
            return self.desk.host.tasks.resume(task.id, watch), self._workshop.made_by(task.id)

        def done(ended: tuple[Task, Exhibit | None]) -> None:
            left, made = ended
            self._end("" if left.state is State.DONE else left.summary, None if made else left)
            if made:
                self._point_at(made)

        self._end("", None)
        self._new.setEnabled(False)
        self._progress.report(Progress("Writing the tool"))
        self._watch = self.desk.background.run(
            work, done, lambda why: self._end(why, task), self._progress.report
        )

    def _end(self, news: str, unfinished: Task | None) -> None:
        self._progress.hide()
        self._new.setEnabled(True)
        self._news.say(news)
        links = [Link(kind="task", id=unfinished.id, label="Open the task")] if unfinished else []
        self._links.hold(self.link_buttons(links))

    def _point_at(self, exhibit: Exhibit) -> None:
        self._wanted, self.found = exhibit.version.id, None
        self.desk.refresh()
