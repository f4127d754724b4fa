"""The Write page: which draft is open, and the one piece of writing that the model is doing."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from psos.agents.writing.drafting import checked
from psos.agents.writing.revising import Show
from psos.app.drafts import Draft
from psos.app.ui.background import Latest
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Button, column, field, frame, row
from psos.app.ui.write.draft_list import DraftList
from psos.app.ui.write.editor import Passage
from psos.app.ui.write.outcome import Outcome
from psos.app.ui.write.sheet import Sheet
from psos.app.ui.write.sources import SourceChooser
from psos.app.ui.write.tools import Tools
from psos.app.writing import Proposal
from psos.progress import Watch

Revise = Callable[[str, str, Watch, Show], Proposal]  # given the draft and the words to work on


class WritePage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._writing = desk, desk.host.writing
        self._lists, self._loads = Latest(desk.background), Latest(desk.background)
        self._working: Watch | None = None
        self._drafted = ""  # the last text that Draft wrote, which Draft may replace while it is untouched
        self.drafts, self.sources = DraftList(desk, self.begin), SourceChooser(desk)
        self.sheet = Sheet(desk, self.sources)
        self.editor = self.sheet.editor
        self.brief = field("What to write")
        self.brief.setPlaceholderText("What to write, such as “a letter about the deposit”")
        self._draft_button = Button("Draft", self._draft, "primary")
        self.tools, self.outcome = Tools(lambda: self.sheet.draft.title), Outcome(self._stop, self.editor.add)
        asking = column(self.brief, row(self.sources, None, self._draft_button), spacing=8, margin=10)
        main = column(frame(asking, "card"), self.tools, self.outcome, self.sheet, spacing=12, margin=18)
        main.setStretch(3, 1)
        self.setLayout(row(self.drafts, main, spacing=0))
        self.setFocusProxy(self.brief)
        self._connect()
        self._allow()

    def begin(self) -> None:
        if not self._working:
            self._loads.drop()
            self._present(None)
            self._reload()
            self.brief.setFocus()

    def make_room(self, viewer_open: bool) -> None:
        self.drafts.setVisible(not viewer_open)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def hideEvent(self, event: QHideEvent) -> None:
        self.sheet.save_now()

    def _connect(self) -> None:
        writing, tools = self._writing, self.tools
        self.brief.returnPressed.connect(self._draft)
        self.editor.textChanged.connect(self._allow)
        self.drafts.opened.connect(self.open)
        self.sheet.saved.connect(self._reload)
        self._desk.changed.connect(self._reload)
        tools.rewrite_wanted.connect(
            lambda how: self._revise(lambda draft, text, *rest: writing.rewrite(draft, text, how, *rest))
        )
        tools.shorten_wanted.connect(lambda: self._revise(writing.shorten))
        tools.translation_wanted.connect(
            lambda into: self._revise(lambda draft, text, *rest: writing.translate(draft, text, into, *rest))
        )
        tools.restore_wanted.connect(
            lambda: self.editor.replace(Passage(0, self.editor.text), self.sheet.draft.before)
        )
        tools.export_wanted.connect(self._export)
        QShortcut(QKeySequence.StandardKey.New, self, self.begin)

    def open(self, draft: str) -> None:
        leaving = self.sheet.saver

        def load(_: Watch) -> Draft:
            leaving.store()
            return self._writing.get(draft)

        self._lists.drop()
        self._loads.run(load, self._present)

    def _present(self, draft: Draft | None) -> None:
        if draft and (self._working or draft.id == self.sheet.saver.draft):
            return
        self.sheet.open(draft)
        self._drafted = ""
        self.brief.setText(draft.brief if draft else "")
        self.brief.setCursorPosition(0)
        self.sources.choose(self.sheet.draft.scope)
        self.outcome.dismiss()
        self._reload()

    def _reload(self) -> None:
        """The open draft may have been changed by a command, or erased with a document that it cites."""
        if not self.isVisible() and not self.sheet.draft.sources:  # forgotten words must not wait here
            return
        saver, edits = self.sheet.saver, self.sheet.edits
        known, settled = saver.draft, not saver.behind

        def load(_: Watch) -> tuple[list[Draft], Draft | None]:
            drafts = self._writing.all()
            return drafts, self._writing.get(known) if known and any(d.id == known for d in drafts) else None

        def loaded(found: tuple[list[Draft], Draft | None]) -> None:
            drafts, draft = found
            if saver is self.sheet.saver and draft:
                if settled and edits == self.sheet.edits and draft.text != self.editor.text:
                    self.editor.replace(Passage(0, self.editor.text), draft.text)
                self.sheet.describe(draft)
            elif saver is self.sheet.saver and known:
                self._stop()
                self.sheet.abandon()
                self._present(None)
            self.drafts.fill(drafts, self.sheet.saver.draft)
            self._allow()

        self._lists.run(load, loaded)

    def _draft(self) -> None:
        brief, scope, saver, text = self.brief.text(), self.sources.scope, self.sheet.saver, self.editor.text
        untouched = Passage(0, text) if text and text == self._drafted else None

        def work(watch: Watch, show: Show) -> Proposal:
            asked = checked(brief)
            # The draft is created first, since the owner may type in it while the model writes.
            return self._writing.draft(saver.created(scope), asked, scope, watch, show)

        self._run(work, self.editor.selection() or untouched, drafting=True)

    def _revise(self, revise: Revise) -> None:
        passage, saver = self.editor.selection() or Passage(0, self.editor.text), self.sheet.saver
        self._run(lambda watch, show: revise(saver.created(None), passage.text, watch, show), passage)

    def _run(
        self, work: Callable[[Watch, Show], Proposal], passage: Passage | None, drafting: bool = False
    ) -> None:
        if self._working:
            return
        background, saver = self._desk.background, self.sheet.saver

        def done(proposal: Proposal) -> None:
            if watch.cancelled or saver is not self.sheet.saver:
                return failed("")
            self.outcome.tell(proposal.warnings)
            if not passage:
                self.editor.add(proposal.text)
            elif proposal.text != passage.text and not self.editor.replace(passage, proposal.text):
                self.outcome.offer(proposal.text, proposal.warnings)
            self._drafted = proposal.text if drafting else ""
            self.sheet.describe(proposal.draft)
            self.sheet.save()
            return self._rest()

        def failed(problem: str) -> None:
            self.outcome.tell([problem or "Stopped. Your text is as it was."])
            self._rest()

        def stream(text: str) -> None:
            background.post(lambda: self.outcome.stream(text))

        self.outcome.begin()
        watch = self._working = background.run(lambda w: work(w, stream), done, failed, self.outcome.report)
        self._allow()

    def _export(self, path: Path, overwrite: bool) -> None:
        saver = self.sheet.saver
        self._desk.background.run(
            lambda _: self._writing.export(saver.created(None), path, overwrite),
            lambda _: self.outcome.tell([f"Exported to {path}."], "card"),
        )

    def _stop(self) -> None:
        if self._working:
            self._working.cancel()

    def _rest(self) -> None:
        self._working = None
        self._allow()
        self._reload()

    def _allow(self) -> None:
        idle, written = not self._working, not self.editor.document().isEmpty()
        self.drafts.setEnabled(idle)
        self._draft_button.setEnabled(idle)
        self.tools.setEnabled(idle and written)
        self.tools.restorable = bool(self.sheet.draft.before)
