from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from psos.app.desktop.bell import Wish
from psos.app.host import Host
from psos.app.ui.desktop.notices import Notices
from psos.app.ui.desktop.quick import Quick
from psos.app.ui.desktop.resident import Resident
from psos.app.ui.window import Window
from tests.app.ui.conftest import Owner
from tests.scripted import install_models


@pytest.fixture
def said(monkeypatch):
    notices = []
    monkeypatch.setattr(Notices, "say", lambda _, notice: notices.append(notice))
    return notices


@pytest.fixture
def start(qtbot, themed, fitted, places, made, engine, said, monkeypatch):
    """Starts the program on a desktop that has a tray."""
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: True)
    with closing(Host(places, made[0])) as host:
        install_models(host)
    engine.spans = ["940 euros"]

    def start(wish=Wish.OPEN):
        qtbot.addWidget(window := Window(places), before_close_func=Window.quit)
        owner = Owner(qtbot, window)
        owner.resident = Resident(places, window)
        owner.resident.begin(wish)
        return owner

    return start


@pytest.fixture
def at_quick(qtbot):
    def at_quick():
        (quick,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, Quick) and w.isVisible())
        qtbot.waitUntil(quick.isActiveWindow)
        return Owner(qtbot, quick)

    return at_quick
