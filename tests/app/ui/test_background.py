import threading

import shiboken6
from PySide6.QtCore import QObject

from psos.app.ui.background import Background, Latest, Trickle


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
    qtbot.waitUntil(lambda: background.is_idle)
    assert results == ["new"]


def test_of_quick_news_the_first_and_the_newest_are_shown_and_what_is_urgent_does_not_wait(qtbot):
    page, shown = QObject(), []
    trickle = Trickle(Background(page), shown.append, pause_ms=60_000)
    trickle.offer(1)
    qtbot.waitUntil(lambda: shown == [1])
    trickle.offer(2)
    trickle.offer(3, urgent=True)
    qtbot.waitUntil(lambda: shown == [1, 3])


def test_the_last_progress_comes_before_the_result(qtbot):
    page, heard = QObject(), []

    def work(watch):
        for done in range(100):
            watch.report("Counting", done)

    Background(page).run(work, heard.append, progress=lambda progress: heard.append(progress.done))
    qtbot.waitUntil(lambda: None in heard)
    assert heard[-2:] == [99, None]
