"""One question and its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from psos.agents.answering.answer import Answer, Status
from psos.app.chatting.talk import Turn
from psos.app.improving.checking import CHECKABLE
from psos.app.improving.corrections import CORRECTABLE
from psos.app.ui.chat.byline import Byline
from psos.app.ui.chat.check_view import CheckView
from psos.app.ui.chat.markdown import MarkdownView
from psos.app.ui.chat.question_view import QuestionView
from psos.app.ui.correcting import correct_answer
from psos.app.ui.desk import Desk
from psos.app.ui.quote_card import QuoteCard
from psos.app.ui.tasks.card import TaskCard
from psos.app.ui.widgets import Button, Label, clear, column, frame, row, set_kind, tooltip
from psos.app.wording import FAIRLY_SURE, place, shortened, standing
from psos.core.identity.profile import HEALTH
from psos.core.links import Link
from psos.core.release.release import versions_in
from psos.core.sources import Citation

LINK_CHARS = 44
MOST_LINKS = 6  # more would push the answer out of sight
NOT_IN_THE_LIBRARY = (
    "A file that is attached to a private chat is not in the library. Open it from its folder."
)


@dataclass(frozen=True)
class Actions:
    retry: Callable[[bool], None]  # whether to leave the documents out
    give: Callable[[str, str], None]  # the message, and its new agent
    edit: Callable[[Turn], None]
    switch: Callable[[str], None]  # to the branch of this turn


def goes_on(draft: Answer, later: Answer) -> bool:
    """Whether the later one differs only by more of the words that had begun."""
    has_begun = bool(draft.text) == bool(later.text) and bool(draft.reasoning) == bool(later.reasoning)
    is_alike = draft.but(text=later.text, reasoning=later.reasoning) == later
    return later.status is Status.WRITING and has_begun and is_alike


def _tone(answer: Answer) -> str:
    if answer.status is Status.ANSWERED:
        return "good" if answer.confidence >= FAIRLY_SURE else "wary"
    return "wary" if answer.status in (Status.UNVERIFIED, Status.FAILED, Status.STOPPED) else "neutral"


class TurnView(QWidget):
    def __init__(self, desk: Desk, turn: Turn, actions: Actions, is_last: bool) -> None:
        super().__init__()
        self._desk, self.turn = desk, turn
        self._cited: tuple[Citation, ...] = ()
        self._linked: tuple[Link, ...] = ()
        self._card: TaskCard | None = None
        self._question, retry = QuestionView(turn, actions.edit, actions.switch), actions.retry
        self._byline = Byline(desk, partial(actions.give, turn.question))
        self._understood, self._note = Label(kind="small"), Label(kind="small", selectable=True)
        self._reasoning = Label(kind="muted", selectable=True)
        self._unfold = Button("Reasoning", self._present, "quiet", "caret-right")
        self._unfold.setCheckable(True)
        self._plain, self._markdown = Label(kind="answer", selectable=True), MarkdownView()
        self._activity, self._standing = Label(kind="muted"), Label(kind="neutral", wrap=False)
        self._quotes = column(spacing=8)
        self._copy = Button("", self._copy_answer, "quiet", "copy", "Copy the answer")
        self._again = Button("", lambda: retry(False), "quiet", "arrow-clockwise", "Answer again")
        self._without = Button("Ask the model without documents", lambda: retry(True), "quiet")
        self._checked, self._noted = CheckView(desk), Label(kind="small")
        self._check = Button("Check this", lambda: self._checked.check(self.turn), "quiet")
        self._wrong = Button(
            "This is wrong", lambda: correct_answer(self, desk, self.turn, self._noted.say), "quiet"
        )
        self._release = Button("", self._show_release, "quiet", "git-commit", "The release that answered")
        doubts = row(self._check, self._wrong, self._release, None, spacing=4)
        footer = row(self._standing, self._copy, self._again, self._without, None, spacing=4)
        footer.setAlignment(self._standing, Qt.AlignmentFlag.AlignVCenter)
        self._footer, self._is_last = frame(column(footer, doubts, spacing=0)), is_last
        parts = (
            self._understood,
            row(self._unfold, None),
            self._reasoning,
            self._activity,
            self._plain,
            self._markdown,
        )
        self._links = column(spacing=0)
        below = (self._note, self._quotes, self._links, self._footer, self._noted, self._checked)
        self._answer = frame(column(*parts, *below))
        self._layout = column(self._question, self._byline, self._answer)
        self.setLayout(self._layout)
        self._present()

    def present(self, turn: Turn) -> None:
        if turn.versions != self.turn.versions:
            self._question.present(turn)
        was, self.turn = self.turn.answer, turn
        if turn.answer == was:
            return
        if goes_on(was, turn.answer):
            self._say(turn.answer)
        else:
            self._checked.drop()
            self._noted.say("")
            self._present()

    def give_way(self) -> None:
        """To a later turn with the same task."""
        if self._card:
            self._card.give_way()

    def report(self, activity: str) -> None:
        if self.turn.answer.status is Status.WRITING:
            self._activity.say(f"{activity}…")

    def set_last(self, last: bool) -> None:
        self._is_last = last
        self._present()

    def _present(self) -> None:
        self._byline.present(answer := self.turn.answer, self._is_last)
        if answer.status is Status.TASK:
            return self._show_task(answer.task)
        writing = answer.status is Status.WRITING
        self._understood.say(answer.understood_as and f"Understood as: {answer.understood_as}")
        self._unfold.setVisible(bool(answer.reasoning))
        self._activity.say((self._activity.text() or "Looking…") if writing and not answer.text else "")
        set_kind(self._plain, "" if answer.status is Status.RECORDED else "answer")
        self._say(answer)
        self._note.say(f"{answer.note} This came closest:" if answer.nearest else answer.note)
        set_kind(self._note, "error" if answer.status is Status.FAILED else "small")
        self._cite((answer.nearest,) if answer.nearest else answer.citations)
        self._footer.setVisible(not writing)
        is_referral = answer.status is Status.RECORDED and bool(answer.route) and not answer.release
        self._standing.say("" if answer.status is Status.DECLINED or is_referral else standing(answer))
        set_kind(self._standing, _tone(answer))
        self._copy.setVisible(bool(answer.text) and answer.status is not Status.DECLINED)
        self._again.setVisible(self._is_last)
        self._without.setVisible(
            self._is_last and answer.status is Status.DECLINED and answer.agent != HEALTH
        )
        self._check.setVisible(answer.status in CHECKABLE and bool(answer.text) and not self.turn.is_private)
        self._wrong.setVisible(answer.status in CORRECTABLE and not self.turn.is_private)
        self._release.setVisible(bool(answer.release) and not self.turn.is_private)
        self._release.setToolTip(tooltip(f"Made by release {answer.release}"))
        return self._link(answer.links)

    def _say(self, answer: Answer) -> None:
        # Words taken from documents are shown as they stand. Only the model's own are Markdown.
        own_words = not answer.citations and answer.status not in (Status.DECLINED, Status.RECORDED)
        self._reasoning.say(answer.reasoning if self._unfold.isChecked() else "")
        self._plain.say("" if own_words else answer.text)
        self._markdown.say(answer.text if own_words else "", answer.status is Status.WRITING)

    def _show_release(self) -> None:
        versions = versions_in(release := self.turn.answer.release)
        link = Link(kind="version", id=versions[0]) if versions else Link(kind="release", id=release)
        self._desk.link_wanted.emit(link)

    def _show_task(self, task: str) -> None:
        self._answer.hide()
        if not self._card:
            self._card = TaskCard(self._desk, task, titled=False)
            self._layout.addWidget(self._card)

    def _link(self, links: tuple[Link, ...]) -> None:
        if links == self._linked:
            return
        self._linked = links
        clear(self._links)
        for link in list(dict.fromkeys(links))[-MOST_LINKS:]:
            label = shortened(link.label or f"The {link.kind}", LINK_CHARS)
            button = Button(label, partial(self._desk.link_wanted.emit, link), "link", "arrow-right")
            self._links.addWidget(button, alignment=Qt.AlignmentFlag.AlignLeft)

    def _cite(self, citations: tuple[Citation, ...]) -> None:
        if citations == self._cited:
            return
        self._cited = citations
        clear(self._quotes)
        for number, cited in enumerate(citations, 1):
            show = partial(self._view, cited)
            mark = (
                f"[{number}] "
                if len(citations) > 1
                else "Closest passage: "
                if self.turn.answer.nearest
                else ""
            )
            self._quotes.addWidget(
                QuoteCard(
                    cited.source, cited.page, cited.dated, f"“{cited.quote}”", show, mark, work=cited.work
                )
            )

    def _view(self, cited: Citation) -> None:
        if self.turn.is_private and all(held.id != cited.document for held in self._desk.overview.documents):
            self._desk.background.complain(NOT_IN_THE_LIBRARY)
        else:
            self._desk.view_wanted.emit(cited.document, cited.start, cited.quote)

    def _copy_answer(self) -> None:
        answer = self.turn.answer
        sources = (
            f"[{number}] {place(PurePath(cited.source).name, cited.page)}: “{cited.quote}”"
            for number, cited in enumerate(answer.citations, 1)
        )
        QGuiApplication.clipboard().setText("\n\n".join([answer.text, *sources]))
