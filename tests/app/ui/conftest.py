from contextlib import closing

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QTabBar

from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.app.ui import theme
from psos.app.ui.window import Window
from psos.app.ui.workspace import Workspace
from psos.progress import Watch
from tests.conftest import PASSPHRASE
from tests.scripted import ScriptedEngine, install_models


class Owner:
    """Uses the window by what is on it, and waits for it as a person would."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def visible(self, kind):
        # A layout shows what is added to it by a queued call, which comes before anything is painted.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible()]

    def find(self, kind, name):
        def matching():
            named = [(w, w.accessibleName() or w.text()) for w in self.visible(kind) if w.isEnabled()]
            return [widget for widget, its_name in named if its_name.startswith(name)]

        self.wait(matching)
        return max(matching(), key=lambda widget: widget.window() is not self.window)  # a dialog comes first

    def click(self, name, kind=QAbstractButton):
        widget = self.find(kind, name)
        if isinstance(widget, QAbstractButton):
            widget.click()
        else:
            self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def open_settings(self, tab):
        self.click("Settings")
        bar = self.find(QTabBar, "Parts of Settings")
        bar.setCurrentIndex([bar.tabText(index) for index in range(bar.count())].index(tab))

    def pick(self, button, *path):
        menu = self.find(QAbstractButton, button).menu()
        menu.aboutToShow.emit()
        actions = menu.actions()
        for text in path[:-1]:
            actions = next(
                sub for sub in reversed(menu.findChildren(type(menu))) if sub.title() == text
            ).actions()
        next(action for action in actions if action.text() == path[-1]).trigger()

    def type(self, name, text):
        self.find(QLineEdit, name).setText(text)

    def screen(self):
        return "\n".join(label.text() for label in self.visible(QLabel))

    def sees(self, text):
        self.wait(lambda: text in self.screen())

    def unlock(self, passphrase=PASSPHRASE):
        self.type("Passphrase", passphrase)
        self.click("Unlock")

    @property
    def workspace(self):
        self.wait(lambda: self.visible(Workspace))
        return self.visible(Workspace)[0]

    def add(self, path):
        self.wait(lambda: self.workspace.desk.overview.domains)
        self.workspace.indexing.offer([path])
        self.click("Add")
        self.sees("added")
        self.wait(lambda: self.workspace.desk.overview.documents)

    def work_in(self, folder):
        self.workspace.chat.composer.choices.work_in(folder)

    def ask(self, question):
        box = self.workspace.chat.composer.input
        self.find(QAbstractButton, "Send")
        box.setPlainText(question)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)


@pytest.fixture(scope="session")
def themed(qapp):
    theme.follow_system(qapp)


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """Where the cache is cold, the first window would fit the parser while its test waits by the clock."""
    folder = tmp_path_factory.mktemp("fitting")
    places = Places(folder / "home", folder / "models", hub="http://127.0.0.1:1")
    with closing(Host(places, create_vault(places, PASSPHRASE)[0], ScriptedEngine())) as host:
        install_models(host)
        host.dispatch.warm_up(Watch())


@pytest.fixture
def open_window(qtbot, themed, fitted, places, engine):
    def open_window():
        window = Window(places)
        qtbot.addWidget(window)
        window.show()
        return Owner(qtbot, window)

    return open_window


@pytest.fixture
def owner(open_window, places, made, engine):
    with closing(Host(places, made[0])) as host:
        install_models(host)
    engine.spans = ["940 euros"]
    owner = open_window()
    owner.unlock()
    owner.sees("Add your documents")
    return owner


@pytest.fixture
def folder(owner, tmp_path):
    """The chat's folder, with one file in it."""
    (folder := tmp_path / "desk").mkdir()
    (folder / "a.txt").write_text("keep\n<b>old</b> word\n")
    owner.work_in(folder)
    return folder
