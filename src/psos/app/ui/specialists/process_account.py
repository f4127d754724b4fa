"""An account's sections, each sentence with the record that bears it out."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from psos.app.ui.dialogs import listing
from psos.app.ui.widgets import Label, column, frame, led_by
from psos.core.process.account import Section, Sentence

SHORT_LINES = 8
SOURCE_WIDTH = 130


def section_card(section: Section, linked: bool = True) -> QFrame:
    lines = (_sentence(sentence, linked) for sentence in section.sentences)
    return frame(column(Label(section.heading, "heading"), *lines, spacing=8, margin=16), "card")


def _sentence(sentence: Sentence, linked: bool) -> QWidget:
    said = Label(sentence.text, "caution" if sentence.is_setback else "", selectable=True)
    words = column(said, *([_shown(sentence.shown)] if sentence.shown else []), spacing=4)
    if not linked:
        return frame(words)
    first, *others = sentence.about
    source = Label(f"{first} and {len(others)} more" if others else first, "small")
    source.setAccessibleName(f"From the record: {', '.join(sentence.about)}")
    source.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
    source.setFixedWidth(SOURCE_WIDTH)
    return frame(led_by(words, source, spacing=12))


def _shown(lines: Sequence[str]) -> QWidget:
    if len(lines) > SHORT_LINES:
        view = listing(lines)
        view.setProperty("kind", "exact")
        return view
    label = Label("\n".join(lines), "muted", selectable=True)
    label.setContentsMargins(16, 0, 0, 0)
    return label
