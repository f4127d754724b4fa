"""Picks a chat model, and shows it being fetched and tested."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QMenu, QRadioButton, QWidget

from psos.app.host import Host
from psos.app.ui.background import Background
from psos.app.ui.dialogs import pick_file, pick_folder
from psos.app.ui.widgets import (
    Button,
    Label,
    MenuButton,
    ProgressRow,
    add_action,
    clear,
    column,
    frame,
    literal,
    row,
)
from psos.core.inference.catalogue import catalogue, fitting, memory_gb
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.progress import Progress, Watch


class ModelChooser(QWidget):
    activated = Signal()

    def __init__(self, host: Host, background: Background, *extra_buttons: QWidget) -> None:
        super().__init__()
        self._host, self._background, self._watch = host, background, Watch()
        self._group, self._options = QButtonGroup(self), column(spacing=12)
        self._sources: list[str] = []
        self._problem, self._progress = Label(kind="error"), ProgressRow(lambda: self._watch.cancel())
        use = Button("Use this model", lambda: self._add(self._sources[self._group.checkedId()]), "primary")
        self._buttons = frame(row(MenuButton("My own model", self._offer_files), None, *extra_buttons, use))
        self.setLayout(column(self._options, self._problem, self._progress, self._buttons, spacing=14))
        self.setFocusProxy(use)
        self.refresh()

    def refresh(self) -> None:
        models = self._host.models
        self._background.run(
            lambda _: (models.all(), models.active().get(Role.CHAT), models.shelved()),
            lambda found: self._list(*found),
        )

    def _list(self, models: list[Installed], active: Installed | None, shelved: set[str]) -> None:
        installed = {model.name: model for model in models if model.role is Role.CHAT}
        clear(self._options)
        self._sources, entries = [], fitting(memory_gb())
        for entry in entries:
            size = (
                " It is on this computer." if entry.name in shelved else f" Download: {entry.download_size}."
            )
            title = f"{entry.title} (recommended for this computer)" if entry is entries[0] else entry.title
            note = entry.note if entry.name in installed else entry.note + size
            self._offer(entry.name, title, note, installed.pop(entry.name, None), active)
        for model in installed.values():
            self._offer(str(model.path), model.name, f"{model.path}.", model, active)

    def _offer(
        self, source: str, title: str, note: str, model: Installed | None, active: Installed | None
    ) -> None:
        in_use = model is not None and model == active
        option = QRadioButton(literal(f"{title} · in use" if in_use else title))
        self._group.addButton(option, len(self._sources))
        option.setChecked(in_use or not self._sources)
        self._sources.append(source)
        details = Label(f"{note} {model.test}" if model else note, "small")
        details.setIndent(26)
        self._options.addWidget(frame(column(option, details, spacing=2)))

    def _offer_files(self, menu: QMenu) -> None:
        def add(path: Path) -> None:
            self._add(str(path.resolve()))

        add_action(menu, "A GGUF file…", lambda: pick_file(self, "Choose a model", add, "GGUF (*.gguf)"))
        add_action(menu, "A safetensors folder…", lambda: pick_folder(self, "Choose a checkpoint", add))

    def _add(self, source: str) -> None:
        self._problem.say("")
        self._buttons.hide()
        self._progress.report(Progress("Starting"))
        self._watch = self._background.run(
            lambda watch: self._host.models.add(source, watch),
            self._added,
            lambda problem: self._failed(source, problem),
            self._progress.report,
        )

    def _added(self, model: Installed) -> None:
        self._rest("")
        self.refresh()
        self.activated.emit()

    def _failed(self, source: str, problem: str) -> None:
        following = self._sources[self._sources.index(source) + 1 :] if source in self._sources else []
        if problem and following and following[0] in catalogue():
            self._group.button(self._sources.index(following[0])).setChecked(True)
            problem += (
                f" You can use the lighter {catalogue()[following[0]].title} instead, which is now selected."
            )
        self._rest(problem)

    def _rest(self, problem: str) -> None:
        self._progress.hide()
        self._buttons.show()
        self._problem.say(problem)
        self.setFocus()
