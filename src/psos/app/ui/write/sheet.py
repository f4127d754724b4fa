"""The open draft: its editor and citations, kept in step with the vault."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from psos.app.drafts import UNVERIFIED, Draft
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Label, column, frame, led_by
from psos.app.ui.write.citations import Citations
from psos.app.ui.write.editor import Editor
from psos.app.ui.write.saver import Saver
from psos.app.ui.write.sources import SourceChooser
from psos.errors import explain
from psos.text.counting import counted

SAVE_AFTER_MS = 400
SIDE_BY_SIDE = 740  # from this width, the citations stand beside the editor


class Sheet(QSplitter):
    saved = Signal()

    def __init__(self, desk: Desk, sources: SourceChooser) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=12)
        self._desk, self._sources = desk, sources
        self.draft, self.saver = Draft(), Saver(desk.host.writing)
        self.edits = 0  # tells whether what was read from the vault is older than what is on screen
        self.editor, self._citations = Editor(), Citations(desk)
        self._standing, self._unverified = Label(kind="small"), Label(kind="wary", wrap=False)
        footer = led_by(self._standing, self._unverified)
        footer.setContentsMargins(12, 0, 6, 4)
        self.addWidget(frame(column(self.editor, footer, spacing=2, margin=4), "card"))
        self.addWidget(self._citations)
        self._timer = QTimer(self, singleShot=True, interval=SAVE_AFTER_MS)
        self._timer.timeout.connect(self.save)
        self._known = ""  # the text that the vault has, or is about to get
        self.editor.textChanged.connect(self._typed)

    def open(self, draft: Draft | None) -> None:
        """None begins a new one."""
        self.save()
        self.saver = Saver(self._desk.host.writing, draft.id if draft else None)
        self._known = draft.text if draft else ""
        self.editor.setPlainText(self._known)
        self.edits += 1
        self.describe(draft or Draft())

    def abandon(self) -> None:
        """The draft has been removed, so nothing of it may be saved or stay on screen."""
        self.saver = Saver(self._desk.host.writing)
        self.open(None)

    def describe(self, draft: Draft) -> None:
        """Shows all that is known of the draft but its text, for which the editor is the authority."""
        self.draft, text = draft, self.editor.text
        self._citations.fill(draft.cited(text))
        self._unverified.say(UNVERIFIED if draft.unverified else "")
        kept = f"{counted(len(text.split()), 'word')} · saved in {draft.domain}"
        self._standing.say(kept if self.saver.draft else "")

    def save(self) -> None:
        self._timer.stop()
        if (saver := self.saver).behind:
            self._desk.background.run(lambda _: saver.store(), lambda _: self.saved.emit())

    def save_now(self) -> None:
        """On this thread, because the vault may be sealed the moment that this returns."""
        self._timer.stop()
        try:
            self.saver.store()
        except Exception as error:
            self._desk.background.complain(explain(error))

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = event.size().width() >= SIDE_BY_SIDE
        wanted = Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical
        if wanted != self.orientation() or not event.oldSize().isValid():
            self.setOrientation(wanted)
            self.setSizes([2000, 1000] if wide else [2200, 1000])
        super().resizeEvent(event)

    def _typed(self) -> None:
        if (text := self.editor.text) == self._known:  # only its colours have changed
            return
        self._known, self.edits = text, self.edits + 1
        self.saver.note(text, self._sources.scope)
        # Not restarted, or steady typing would never be saved.
        if not self._timer.isActive():
            self._timer.start()
