"""An agent's continuity test: what it says has stayed and changed, and whether the records agree."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame

from psos.app import continuity_wording as wording
from psos.app.ui.controls import Fold, fact, pill
from psos.app.ui.widgets import Button, Label, clear, column, frame, row, set_kind
from psos.core.identity.selves.continuity import Result


class ContinuityCard(QFrame):
    def __init__(self, test_again: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._verdict, self._occasion = pill("", "good"), Label(kind="muted")
        self._body = column(spacing=12)
        again = Button("Test again", test_again, "link")
        top = row(Label("Continuity", "heading", wrap=False), self._verdict, None, again, spacing=10)
        self.setLayout(column(top, self._occasion, self._body, spacing=12, margin=20))

    def present(self, results: Sequence[Result]) -> None:
        latest, *earlier = results
        self._verdict.say(wording.verdict(latest))
        set_kind(self._verdict, "bad" if latest.faults else "good")
        self._occasion.say(f"{wording.occasion(latest)} What it says below was held against the records.")
        clear(self._body)
        if latest.faults:
            said = "\n".join((*latest.faults, wording.MENDED))
            self._body.addWidget(frame(column(Label(said, selectable=True), margin=12), "notice"))
        for heading, text in wording.account(latest).items():
            self._body.addWidget(fact(heading, Label(text, selectable=True)))
        if earlier:
            self._body.addWidget(Fold("Earlier tests", *map(_earlier, earlier)))


def _earlier(result: Result) -> QFrame:
    when = Label(f"{wording.verdict(result)}. {wording.occasion(result)}")
    return frame(column(when, *(Label(line, "small") for line in wording.news(result)), spacing=2))
