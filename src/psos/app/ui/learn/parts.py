"""Pieces of a lesson, a question and a dialogue. All text in them stays text."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QWidget

from psos.app.ui.chat.markdown import MarkdownView
from psos.app.ui.controls import Fold, pill
from psos.app.ui.desk import Desk
from psos.app.ui.quote_card import QuoteCard
from psos.app.ui.widgets import Label, column, frame, row, tooltip
from psos.core.learning.course import Unit
from psos.core.learning.exercise import Exercise, Form
from psos.core.learning.sitting import Turn
from psos.core.sources import Citation
from psos.text.counting import counted

UNVERIFIED = "The model wrote this without a source, so it may be wrong."
PICTURE_WIDTH, PICTURE_HEIGHT = 600, 340
INDENT = 56


def unverified() -> Label:
    badge = pill("Unverified", "wary")
    badge.setToolTip(tooltip(UNVERIFIED))
    badge.setAccessibleDescription(UNVERIFIED)
    return badge


def standing(turn: Turn) -> Label:
    if turn.is_unsure:
        return pill("For you to judge", "wary")
    if turn.is_right:
        return pill("Right, on your own", "good") if turn.at_once else pill("Right, with help", "wary")
    if turn.shown:
        return pill("Answer shown", "neutral")
    return pill("Not right", "bad") if turn.answer or turn.own_grade else pill("Not answered", "neutral")


def meter(name: str, done: int, total: int) -> QProgressBar:
    bar = QProgressBar(textVisible=False, maximum=max(1, total), value=done)
    bar.setAccessibleName(name)
    return bar


def quote(desk: Desk, cited: Citation, number: str = "") -> QuoteCard:
    view = partial(desk.view_wanted.emit, cited.document, cited.start, cited.quote)
    return QuoteCard(cited.source, cited.page, cited.dated, cited.quote, view, number)


def lesson(desk: Desk, unit: Unit) -> list[QWidget]:
    text, citations = MarkdownView(), unit.lesson.citations
    body = frame(column(text), "lesson")
    text.say(unit.lesson.text)
    quotes = [quote(desk, cited, f"[{number}] ") for number, cited in enumerate(citations, 1)]
    return [body, *([Fold(counted(len(quotes), "citation"), *quotes)] if quotes else [])]


def written(text: str, form: Form, kind: str = "") -> Label:
    return Label(text, "program" if form is Form.PYTHON else kind, selectable=True)


def key(desk: Desk, exercise: Exercise, images: list[QImage]) -> Iterator[QWidget]:
    """The answer, with its working and its source."""
    also = f"Also right: {'; '.join(exercise.also)}" if exercise.also else ""
    parts = (
        Label("Answer", "small"),
        written(exercise.answer, exercise.form, "answer"),
        *map(picture, images),
        Label(also, "small"),
        Label(exercise.solution, "muted", selectable=True),
    )
    yield frame(column(*parts, spacing=4))
    if exercise.citation:
        yield quote(desk, exercise.citation)


def mine(text: str, form: Form = Form.SHORT) -> QFrame:
    """What the owner said."""
    words = written(text, form)
    words.setWordWrap(len(text) > 60)  # or Qt would fold even three words
    layout = row(None, frame(column(words, margin=10), "mine"))
    layout.setStretch(1, 1000 * words.wordWrap())
    layout.setContentsMargins(INDENT, 0, 0, 0)
    return frame(layout)


def theirs(speaker: str, text: str, about: str = "") -> QFrame:
    said = column(Label(speaker, "source"), Label(about, "muted"), Label(text, selectable=True), spacing=4)
    said.setContentsMargins(14, 10, 14, 12)
    layout = row(frame(said, "theirs"))
    layout.setContentsMargins(0, 0, INDENT, 0)
    return frame(layout)


def decoded(data: bytes) -> QImage:
    """For any thread. It is null if the data is no picture."""
    image = QImage.fromData(data)
    if image.width() <= PICTURE_WIDTH and image.height() <= PICTURE_HEIGHT:
        return image
    how = (Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
    return image.scaled(PICTURE_WIDTH, PICTURE_HEIGHT, *how)


def picture(image: QImage) -> QLabel:
    if image.isNull():
        return Label("This card has a picture that cannot be shown.", "muted")
    shown = QLabel()
    shown.setPixmap(QPixmap.fromImage(image))
    shown.setMinimumWidth(1)
    shown.setAccessibleName("The card's picture")
    return shown
