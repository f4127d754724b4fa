"""Shows the model's words as they come, and afterwards what the checks found."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame, QPlainTextEdit

from psos.app.ui.widgets import Button, Label, column, led_by, set_kind
from psos.progress import Progress

MOST_LINES = 5


class Outcome(QFrame):
    """The words stream here and not into the editor, so that the owner can go on typing."""

    def __init__(self, stop: Callable[[], object], add: Callable[[str], object]) -> None:
        super().__init__()
        self._status, self._add_words = Label(), add
        self.words = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.words.setAccessibleName("The model's words and warnings")
        self.words.document().setDocumentMargin(0)
        self.words.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._stop = Button("Stop", stop, "quiet", "stop", "Stop writing")
        self._add = Button("Add at the end", self._accept)
        self._dismiss = Button("", self.dismiss, "quiet", "x", "Dismiss")
        heading = led_by(self._status, self._add, self._stop, self._dismiss)
        self.setLayout(column(heading, self.words, spacing=2, margin=12))
        self.hide()

    def begin(self) -> None:
        self._present("card", "Starting", "", self._stop)

    def report(self, progress: Progress) -> None:
        self._status.say(str(progress))

    def stream(self, text: str) -> None:
        self.words.setPlainText(text)
        self.words.setVisible(bool(text))
        self.words.verticalScrollBar().setValue(self.words.verticalScrollBar().maximum())

    def tell(self, lines: Sequence[str], kind: str = "notice") -> None:
        if lines:
            self._present(kind, lines[0], "\n".join(lines[1:]), self._dismiss)
        else:
            self.dismiss()

    def offer(self, text: str, warnings: Sequence[str]) -> None:
        why = "You changed those words meanwhile, so they stay. This is what the model wrote."
        self._present("notice", " ".join([why, *warnings[:2]]), text, self._add, self._dismiss)

    def dismiss(self) -> None:
        self.words.clear()
        self.hide()

    def _accept(self) -> None:
        self._add_words(self.words.toPlainText())
        self.dismiss()

    def _present(self, kind: str, status: str, words: str, *buttons: Button) -> None:
        set_kind(self, kind)
        self._status.say(status)
        self.words.setPlainText(words)
        self.words.setVisible(bool(words))
        for button in (self._stop, self._add, self._dismiss):
            button.setVisible(button in buttons)
        self.show()

    def _fit(self) -> None:
        lines = min(MOST_LINES, max(1, int(self.words.document().size().height())))
        self.words.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 6)
