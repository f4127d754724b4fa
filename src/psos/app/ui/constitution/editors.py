"""An editor for each kind of clause. What the owner enters is checked when it is signed."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from psos.app.ui.constitution.words import FIELDS, checked, title
from psos.app.ui.controls import Flow, Number, TextBox
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import pick_folder
from psos.app.ui.widgets import (
    Button,
    Label,
    MenuButton,
    Part,
    add_action,
    column,
    field,
    led_by,
    row,
    set_kind,
)
from psos.core.governance.budgets import Amounts
from psos.core.governance.constitution import MAX_GUIDANCE_CHARS
from psos.core.tasks.manifest import Manifest

CHIP_CHARS = 60


class Editor(QWidget):
    edited = Signal()

    @abstractmethod
    def value(self) -> Any: ...

    @abstractmethod
    def fill(self, value: Any) -> None: ...


def _caption(name: str) -> Part:
    return column(Label(title(name), "strong"), Label(FIELDS[name].description or "", "small"), spacing=2)


class _Entries(Editor):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name, self._chips = name, Flow()
        self._entries: list[str] = []

    def value(self) -> list[str]:
        return list(self._entries)

    def fill(self, value: list[str]) -> None:
        self._entries = list(value)
        self._chips.hold(map(self._chip, self._entries))

    def _chip(self, entry: str) -> Button:
        shown = entry if len(entry) <= CHIP_CHARS else f"…{entry[-CHIP_CHARS:]}"
        name = f"Remove {entry} from “{title(self._name)}”"
        return Button(f"{shown}  ×", partial(self._set, entry, False), "chip", name=name)

    def _set(self, entry: str, listed: bool) -> None:
        if not listed:
            self.setFocus()  # or it would leave the page with the chip
        others = [other for other in self._entries if other != entry]
        _Entries.fill(self, [*others, entry] if listed else others)
        self.edited.emit()


class ListEditor(_Entries):
    def __init__(self, desk: Desk, name: str, hint: str, folders: bool) -> None:
        super().__init__(name)
        self._desk, self._typed, self._problem = desk, field(hint), Label(kind="error")
        self._typed.setAccessibleName(title(name))
        self._typed.returnPressed.connect(self._add_typed)
        self._typed.textEdited.connect(self.edited)
        buttons = [Button("Add", self._add_typed, name=f"Add to “{title(name)}”")]
        if folders:
            buttons.append(
                Button("Folder…", self._pick, picture="folder", name=f"Choose a folder for “{title(name)}”")
            )
        self.setLayout(
            column(_caption(name), self._chips, led_by(self._typed, *buttons), self._problem, spacing=8)
        )
        self.setFocusProxy(self._typed)

    def value(self) -> list[str]:
        """With what is typed and not yet added, which the owner surely means too."""
        return [*super().value(), *filter(None, [self._typed.text().strip()])]

    def fill(self, value: list[str]) -> None:
        super().fill(value)
        self._typed.clear()
        self._problem.say("")

    def _pick(self) -> None:
        pick_folder(self, title(self._name), lambda folder: self._add(str(folder)))

    def _add_typed(self) -> None:
        if typed := self._typed.text().strip():
            self._add(typed)

    def _add(self, typed: str) -> None:
        def added(entry: str) -> None:
            if self._typed.text().strip() == typed:
                self._typed.clear()
            self._problem.say("")
            self._set(entry, True)

        self._desk.background.run(
            lambda _: getattr(checked({"rules": {self._name: [typed]}}).rules, self._name)[0],
            added,
            lambda problem: self._problem.say(problem.partition(": ")[2]),
        )


class ToolEditor(_Entries):
    def __init__(self, name: str, tools: Mapping[str, Manifest]) -> None:
        super().__init__(name)
        self._tools, choose = tools, MenuButton("Choose tools", self._offer)
        choose.setAccessibleName(f"Choose tools for “{title(name)}”")
        self.setLayout(column(led_by(_caption(name), choose), self._chips, spacing=8))
        self.setFocusProxy(choose)

    def _offer(self, menu: QMenu) -> None:
        for family in dict.fromkeys(tool.family for tool in self._tools.values()):
            part = menu.addMenu(family.capitalize())
            for tool in (tool for tool in self._tools.values() if tool.family == family):
                listed = tool.name in self._entries
                add_action(
                    part, f"{tool.summary} ({tool.name})", partial(self._set, tool.name, not listed), listed
                )


class LineEditor(Editor):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._line = field("")
        self._line.setAccessibleName(title(name))
        self._line.setFixedWidth(130)
        self._line.textEdited.connect(self.edited)
        self.setLayout(led_by(_caption(name), self._line))

    def value(self) -> str:
        return self._line.text()

    def fill(self, value: str) -> None:
        self._line.setText(value)


class CountEditor(Editor):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._number = Number(title(name), 0)
        self._number.valueChanged.connect(self.edited)
        self.setLayout(led_by(_caption(name), self._number))

    def value(self) -> int:
        return int(self._number.exact())

    def fill(self, value: int) -> None:
        self._number.fill(value)


class BudgetEditor(Editor):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._numbers = {
            what: Number(f"{title(name)}: {title(what)}", 2 if what == "money" else 0)
            for what in Amounts.model_fields
        }
        for number in self._numbers.values():
            number.setFixedWidth(110)
            number.valueChanged.connect(self.edited)
        rows = (led_by(Label(title(what), "muted"), number) for what, number in self._numbers.items())
        self.setLayout(column(_caption(name), *rows, spacing=6))

    def value(self) -> dict[str, float]:
        return {what: number.exact() for what, number in self._numbers.items()}

    def fill(self, value: dict[str, float]) -> None:
        for what, number in self._numbers.items():
            number.fill(value[what])


class TextEditor(Editor):
    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self._box, self._count = TextBox(title(name), hint), Label(kind="small", wrap=False)
        self._exact = self._shown = ""
        self._box.textChanged.connect(self._count_up)
        heading = row(Label(title(name), "strong", wrap=False), None, self._count)
        heading.setAlignment(self._count, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(heading, self._box, spacing=6))

    def value(self) -> str:
        """The box alters line ends and hard spaces, which must not count as an edit."""
        text = self._box.toPlainText()
        return self._exact if text == self._shown else text

    def fill(self, value: str) -> None:
        self._box.setPlainText(value)
        self._exact, self._shown = value, self._box.toPlainText()

    def _count_up(self) -> None:
        length = len(self._box.toPlainText())
        self._count.say(f"{length:,} of {MAX_GUIDANCE_CHARS} characters" if length else "")
        set_kind(self._count, "error" if length > MAX_GUIDANCE_CHARS else "small")
        self.edited.emit()
