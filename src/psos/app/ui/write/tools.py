"""The row of things to do with a draft, and the small questions that they ask first."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from psos.app.ui.dialogs import Form, closing, pick_target
from psos.app.ui.widgets import Button, MenuButton, add_action, field, row
from psos.app.writing import FORMATS

MANNERS = ("More formal", "Friendlier", "Simpler")
LANGUAGES = ("English", "French", "German", "Spanish")


class Tools(QWidget):
    rewrite_wanted = Signal(str)  # how
    shorten_wanted = Signal()
    translation_wanted = Signal(str)  # the language
    restore_wanted = Signal()
    export_wanted = Signal(object, bool)  # the path, and whether the owner agreed to overwrite it

    def __init__(self, title: Callable[[], str]) -> None:
        super().__init__()
        self._title = title
        self.restorable = False
        revisers = (
            MenuButton("Rewrite", self._offer_manners),
            Button("Shorten", self.shorten_wanted.emit),
            MenuButton("Translate", self._offer_languages),
        )
        for button in revisers:
            button.setToolTip("Works on the selected words, or else on the whole text")
        self.setLayout(row(*revisers, None, MenuButton("Export", self._offer_formats)))

    def _offer_manners(self, menu: QMenu) -> None:
        want = self.rewrite_wanted.emit
        add_action(menu, "Clearer, without mistakes", partial(want, ""))
        for manner in MANNERS:
            add_action(menu, manner, partial(want, manner.lower()))
        add_action(menu, "Another way…", partial(self._ask, "Rewrite", "How, such as “more direct”", want))
        if self.restorable:
            menu.addSeparator()
            add_action(menu, "Back to the text before the model's last change", self.restore_wanted.emit)

    def _offer_languages(self, menu: QMenu) -> None:
        want = self.translation_wanted.emit
        for language in LANGUAGES:
            add_action(menu, language, partial(want, language))
        add_action(menu, "Another language…", partial(self._ask, "Translate", "Language", want))

    def _offer_formats(self, menu: QMenu) -> None:
        for ending, name in FORMATS.items():
            add_action(menu, f"{name}…", partial(self._pick_file, ending))

    def _ask(self, verb: str, question: str, then: Callable[[str], object]) -> None:
        typed = field(question)
        Form(self.window(), verb, [typed], verb, closing(lambda: then(typed.text())))

    def _pick_file(self, ending: str) -> None:
        def chosen(file: Path) -> None:
            # The dialog has asked about overwriting only the very name that it returns.
            named = file.suffix.lower()[1:] in FORMATS
            self.export_wanted.emit(file if named else Path(f"{file}.{ending}"), named)

        stem = " ".join(re.findall(r"[\w-]+", self._title())) or "Draft"
        kinds = f"{FORMATS[ending]} (*.{ending})"
        pick_target(self, "Export the draft", chosen, f"{stem}.{ending}", kinds)
