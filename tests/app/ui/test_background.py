import threading

import shiboken6
from PySide6.QtCore import QObject

from psos.app.ui.background import Background, Latest


def test_results_for_a_deleted_page_go_nowhere(qtbot):
    page, go, results = QObject(), threading.Event(), []
    background = Background(page)
    background.run(lambda watch: go.wait(), results.append)
    shiboken6.delete(page)
    go.set()
    background._threads[0].join()
    qtbot.wait(50)
    assert results == []


def test_a_slow_old_request_never_overwrites_a_newer_one(qtbot):
    page, go, results = QObject(), threading.Event(), []
    background = Background(page)
    latest = Latest(background)
    latest.run(lambda watch: go.wait() and "old", results.append)
    latest.run(lambda watch: "new", results.append)
    qtbot.waitUntil(lambda: bool(results))
    go.set()
    qtbot.waitUntil(lambda: not background._threads)
    assert results == ["new"]
