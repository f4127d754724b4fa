"""The constitution as it is being edited: an editor for each of its fields, on two sheets."""

from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from psos.app.ui.constitution import editors
from psos.app.ui.constitution.consent import ConsentEditor
from psos.app.ui.constitution.editors import Editor
from psos.app.ui.constitution.words import Domains
from psos.app.ui.controls import pill
from psos.app.ui.desk import Desk
from psos.app.ui.widgets import Label, Part, card, column, frame, row
from psos.core.governance.budgets import Amounts
from psos.core.governance.constitution import Constitution, Guidance, Rules

PLACES, TOOLS = ("folders", "closed", "read_only"), ("tools_off", "tools_ask")
CARDS = {"Files and folders": PLACES, "Tools": TOOLS, "Web and mail": ("hosts", "recipients")}
HINTS = {
    "folders": "Type a folder, or choose one",
    "closed": "A folder or a name",
    "read_only": "A folder or a name",
    "hosts": "Such as example.org or *.example.org",
    "recipients": "Such as anna@example.org or *@example.org",
    "values": "Such as: plain words, and my privacy",
    "goals": "Such as: finishing my thesis by June",
    "never": "Such as: flatter me",
    "trades": "Such as: slower is fine if it is more careful",
}


class Draft(QObject):
    edited = Signal()

    def __init__(self, parent: QObject, desk: Desk) -> None:
        super().__init__(parent)
        self._desk, self._consent = desk, ConsentEditor()
        self._rules = {name: self._editor(name) for name in Rules.model_fields}
        self._guidance = {
            name: editors.TextEditor(name, HINTS.get(name, "")) for name in Guidance.model_fields
        }
        self._editors: dict[str, Editor] = {**self._rules, **self._guidance, "consent": self._consent}
        self._signed = {name: editor.value() for name, editor in self._editors.items()}
        for editor in self._editors.values():
            editor.edited.connect(self.edited)
        self.rules_sheet, self.guidance_sheet = self._rules_sheet(), self._guidance_sheet()

    @property
    def is_edited(self) -> bool:
        return any(editor.value() != self._signed[name] for name, editor in self._editors.items())

    def parts(self) -> dict[str, object]:
        return {
            "rules": {name: editor.value() for name, editor in self._rules.items()},
            "guidance": {name: editor.value() for name, editor in self._guidance.items()},
            "consent": self._consent.value(),
        }

    def rest_on(self, signed: Constitution, domains: Domains) -> None:
        """A clause that the owner is editing keeps their edit. The others follow what was signed."""
        untouched = [name for name, editor in self._editors.items() if editor.value() == self._signed[name]]
        self._consent.know(domains)
        self._signed = self._values(signed)
        self._fill({name: self._signed[name] for name in untouched})

    def discard(self) -> None:
        self._fill(self._signed)

    def _fill(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            if self._editors[name].value() != value:
                self._editors[name].fill(value)
        self.edited.emit()

    def _values(self, constitution: Constitution) -> dict[str, Any]:
        parts = constitution.model_dump(mode="json")
        return {**parts["rules"], **parts["guidance"], "consent": self._consent.known(parts["consent"])}

    def _editor(self, name: str) -> Editor:
        if name in TOOLS:
            return editors.ToolEditor(name, self._desk.host.doors.records.tools)
        match Rules.model_fields[name].default:
            case Amounts():
                return editors.BudgetEditor(name)
            case int():
                return editors.CountEditor(name)
            case str():
                return editors.LineEditor(name)
        return editors.ListEditor(self._desk, name, HINTS.get(name, ""), folders=name in PLACES)

    def _rules_sheet(self) -> QWidget:
        left = dict(self._rules)
        cards = [card(title, column(*map(left.pop, names), spacing=20)) for title, names in CARDS.items()]
        budgets = [left.pop(name) for name in list(left) if isinstance(left[name], editors.BudgetEditor)]
        return _sheet(
            "Rules that code enforces",
            pill("Enforced", "good"),
            "These are checked before every action, whatever a model or a document says.",
            *cards,
            card("What each domain may be used for", self._consent),
            card("Limits", column(*left.values(), row(*budgets, spacing=32), spacing=20)),
        )

    def _guidance_sheet(self) -> QWidget:
        return _sheet(
            "Guidance for the model",
            pill("Not enforced", "wary"),
            "Guidance is not enforced: the model reads it, and may fail to follow it. "
            "What must hold belongs under Rules.",
            frame(column(*self._guidance.values(), spacing=18, margin=20), "card"),
        )


def _sheet(title: str, standing: Label, meaning: str, *cards: Part) -> QWidget:
    heading = column(
        row(Label(title, "heading", wrap=False), standing, None), Label(meaning, "muted"), spacing=4
    )
    return frame(column(heading, *cards, spacing=16))
