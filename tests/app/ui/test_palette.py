from typing import get_args

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton

from psos.app.briefing import Topic
from psos.app.drafts import Draft
from psos.app.finding.hits import Kind
from psos.app.ui.palette import dialog
from psos.app.ui.palette.actions import Action, matching
from psos.app.ui.palette.dialog import Palette
from psos.app.ui.palette.offered import offered
from psos.app.ui.sidebar import Sidebar
from psos.app.ui.today import brief
from psos.app.ui.widgets import icon
from psos.core.growth.goals import Goal
from psos.core.learning.course import Course, Lesson, Outline, Unit
from psos.core.schedule.scheduler import local_now
from tests.calendars import calendar, event, read_in_this_process
from tests.kept import keep, keep_chat

NAMES = ("New chat", "Chat", "Settings", "Stop all agents", "Lock")


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("chat", ["Chat", "New chat"]),
        ("nc", ["New chat"]),
        ("stngs", ["Settings"]),
        ("setitngs", ["Settings"]),
        ("agents st", ["Stop all agents"]),
        ("deposit", []),
        ('"', []),
        ("", list(NAMES)),
    ],
)
def test_a_few_letters_pick_an_action(typed, names):
    assert [action.name for action in matching([Action(name, "", print) for name in NAMES], typed)] == names


def seek(owner, text, *keys):
    owner.click("Search and commands")
    (palette,) = owner.visible(Palette)
    owner.qtbot.keyClicks(palette.box, text)
    for key in keys:
        owner.qtbot.keyClick(palette.box, key)
    return palette


def test_the_keyboard_alone_runs_an_action_and_opens_each_kind_of_hit(owner, write):
    host, workspace, enter = owner.window.host, owner.workspace, Qt.Key.Key_Return
    owner.window.activateWindow()
    owner.wait(owner.window.isActiveWindow)
    workspace.turn_to("Library")
    owner.qtbot.keyClick(owner.window, "n", Qt.KeyboardModifier.ControlModifier)
    assert workspace.chat.isVisible()
    owner.qtbot.keyClick(owner.window, "k", Qt.KeyboardModifier.ControlModifier)
    owner.qtbot.keyClick(owner.visible(Palette)[0].box, Qt.Key.Key_Escape)
    seek(owner, "librar", Qt.Key.Key_Down, Qt.Key.Key_Up, enter)
    assert workspace.library.isVisible()
    owner.add(write("lease.txt", "The deposit is 900 euros."))
    keep_chat(host, "Birds", "Which bird?", "A kestrel.")
    keep(host, Draft(text="Dear walrus"))
    keep(host, Goal(text="Climb Ararat"))
    course = keep(host, Course(name="Rivers"))
    keep(
        host, Unit(parent=course.id, position=0, outline=Outline(name="Danube"), lesson=Lesson(text="Long."))
    )
    seek(owner, "deposit", enter)  # before there is a hit
    owner.wait(lambda: workspace.viewer.isVisible() and "lease.txt" in owner.screen())
    seek(owner, "kestrel", enter)
    owner.sees("Which bird?")
    seek(owner, "walrus", enter)
    owner.wait(lambda: workspace.write.editor.text == "Dear walrus")
    for word in ("Ararat", "Danube"):
        seek(owner, word, enter)
        owner.sees(word)


def test_a_compartment_is_included_by_choice_and_locking_closes_the_palette(owner):
    for number in range(6):
        owner.window.host.today.add("todo", f"ferritin <b>{number}</b>", "health")
    palette = seek(owner, "ferritin")
    owner.sees("Nothing found")
    owner.click("Include health")
    owner.wait(lambda: palette.list.count() == 6)
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Return):  # round to "More"
        owner.qtbot.keyClick(palette.box, key)
    owner.wait(lambda: palette.list.count() == 7)
    owner.window.lock()
    assert not owner.visible(Palette)


def test_every_picture_exists_and_the_sidebar_fits_the_smallest_window(owner):
    names = [dialog.PICTURES[kind] for kind in Kind] + [brief.PICTURES[topic] for topic in get_args(Topic)]
    assert all(not icon(name).isNull() for name in names + [one.picture for one in offered(owner.workspace)])
    assert owner.visible(Sidebar)[0].sizeHint().height() <= owner.window.minimumHeight()


def test_a_dropped_calendar_shows_on_today_follows_its_file_and_is_removed(owner, write, monkeypatch):
    read_in_this_process(monkeypatch)
    days = (f"DTSTART;VALUE=DATE:{local_now():%Y%m%d}", "DURATION:P3D", "DESCRIPTION:Bring boots")
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(write("home.ics", calendar(event("<b>Fair</b>", *days))))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    owner.workspace.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dragged, *buttons))
    owner.click("Add")
    owner.sees("<b>Fair</b>")
    write("home.ics", calendar(event("Regatta", *days)))
    owner.wait(lambda: owner.workspace.today.brief.follow_files() or "Regatta" in owner.screen())
    seek(owner, "regatta", Qt.Key.Key_Return)
    owner.sees("Bring boots")
    owner.click("Close")
    owner.click("Remove the calendar")
    owner.find(QAbstractButton, "Cancel")
    owner.click("Remove")
    owner.sees("Nothing waits for you")
