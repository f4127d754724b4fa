"""What a message is sent with: the documents to ask, the folder, the way of working, and the agent."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStyle, QStyleOptionButton, QStylePainter, QWidget

from psos.app.chatting.talk import Setup
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import pick_folder
from psos.app.ui.widgets import MenuButton, add_action, literal, row, tooltip
from psos.app.wording import MODES
from psos.text.counting import counted
from psos.vault.library.documents import Document
from psos.vault.library.library import Scope

NAME_WIDTH = 200
MOST_FILES_LISTED = 10
ANY_AGENT = "Any agent"


class _Chip(MenuButton):
    """Shortens its text where room is short, as beside an open document."""

    def say(self, text: str, meaning: str) -> None:
        self.setText(f" {literal(text)}")
        self.setToolTip(tooltip(meaning))
        self.setAccessibleDescription(meaning)

    def minimumSizeHint(self) -> QSize:
        return QSize(64, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        option, lacking = QStyleOptionButton(), self.sizeHint().width() - self.width()
        self.initStyleOption(option)
        if lacking > 0:
            room = self.fontMetrics().horizontalAdvance(self.text()) - lacking
            option.text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        painter.drawControl(QStyle.ControlElement.CE_PushButton, option)
        painter.end()


class Choices(QWidget):
    changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self.setup = desk, Setup()
        self._attached: dict[str, str] = {}  # their names, which the library may not know
        self._scope = _Chip("What to ask", self._offer_scopes, "quiet", "books")
        self._folder = _Chip("Folder to work in", self._offer_folders, "quiet", "folder")
        self._mode = _Chip("Way of working", self._offer_modes, "quiet")
        self._agent = _Chip("Who takes it", self._offer_agents, "quiet", "robot")
        for chip in (self._scope, self._folder, self._agent):  # a button would refuse to shrink
            chip.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._is_narrow = False
        self.setLayout(row(self._scope, self._folder, self._mode, self._agent, None, spacing=0))

    def choose(self, setup: Setup) -> None:
        self.setup, folder = setup, setup.workspace
        self._scope.say(self._described(setup), f"What to ask: {self._described(setup)}")
        no_folder, any_agent = ("", "") if self._is_narrow else ("No folder", ANY_AGENT)
        name = self._elided(Path(folder).name or folder)
        self._folder.say(name or no_folder, f"I work in {folder}" if folder else "Choose a folder to work in")
        self._mode.say(MODES[setup.mode][0], ": ".join(MODES[setup.mode]))
        title = self._desk.overview.agents.get(setup.agent, setup.agent)
        self._agent.say(
            self._elided(title) or any_agent, f"Each message goes to: {title or 'the agent that fits'}"
        )
        self.changed.emit()

    def ask_only(self, scope: Scope, attached: list[Document]) -> None:
        self._attached |= {document.id: document.name for document in attached}
        self.choose(self.setup.but(scope=scope, general=False))

    def set_private(self, private: bool) -> None:
        """A private chat has no tasks."""
        self._attached = {}
        self._folder.setVisible(not private)
        self._mode.setVisible(not private)
        self.choose(self.setup)

    def set_narrow(self, narrow: bool) -> None:
        """What is left at its default then shows only its icon."""
        if narrow != self._is_narrow:
            self._is_narrow = narrow
            self.choose(self.setup)

    def work_in(self, folder: Path | None) -> None:
        self.choose(self.setup.but(workspace=str(folder or "")))

    def pick_folder(self) -> None:
        pick_folder(self, "Choose a folder to work in", self.work_in)

    def _elided(self, name: str) -> str:
        return self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, NAME_WIDTH)

    def _described(self, setup: Setup) -> str:
        scope = setup.scope
        if setup.general:
            return "General chat, unverified"
        if scope.documents:
            names = list(self._files(scope).values())
            return f"Only {self._elided(names[0] if len(names) == 1 else counted(len(names), 'file'))}"
        if scope.collection:
            return f"Collection: {scope.collection}"
        if len(scope.domains) > 1:
            return f"All documents, with {scope.domains[-1]}"
        return f"Only {scope.domains[0]}" if scope.domains else "All documents"

    def _files(self, scope: Scope) -> dict[str, str]:
        names = self._attached | {document.id: document.name for document in self._desk.overview.documents}
        return {document: names[document] for document in scope.documents if document in names}

    def _leave_out(self, document: str) -> None:
        rest = tuple(other for other in self.setup.scope.documents if other != document)
        self.choose(self.setup.but(scope=self.setup.scope.but(documents=rest) if rest else Scope()))

    def _offer_scopes(self, menu: QMenu) -> None:
        for document, name in list(self._files(self.setup.scope).items())[:MOST_FILES_LISTED]:
            add_action(menu, f"Leave out {self._elided(name)}", partial(self._leave_out, document))
        menu.addSeparator()
        overview, plain = self._desk.overview, self.setup.but(scope=Scope(), general=False)
        usual = tuple(domain.name for domain in overview.domains if not domain.compartment)
        wider = [Scope(domains=(*usual, domain.name)) for domain in overview.domains if domain.compartment]
        groups = (
            [plain.but(scope=scope) for scope in (Scope(), *wider)],
            [plain.but(scope=Scope(domains=(domain.name,))) for domain in overview.domains],
            [plain.but(scope=Scope(collection=name)) for name in overview.collections],
            [plain.but(general=True)],
        )
        for group in groups:
            for setup in group:
                add_action(menu, self._described(setup), partial(self.choose, setup), setup == self.setup)
            menu.addSeparator()
        add_action(menu, "Pick files in the Library…", lambda: self._desk.page_wanted.emit("Library"))

    def _offer_folders(self, menu: QMenu) -> None:
        add_action(menu, "Choose a folder…", self.pick_folder)
        add_action(menu, "No folder", partial(self.work_in, None), not self.setup.workspace)

    def _offer_agents(self, menu: QMenu) -> None:
        for name, title in ({"": ANY_AGENT} | self._desk.overview.agents).items():
            add_action(
                menu, title, partial(self.choose, self.setup.but(agent=name)), name == self.setup.agent
            )

    def _offer_modes(self, menu: QMenu) -> None:
        for mode, words in MODES.items():
            choose = partial(self.choose, self.setup.but(mode=mode))
            add_action(menu, ": ".join(words), choose, mode is self.setup.mode)
