"""Shows the record that a search has found, on the page where it is kept."""

from datetime import datetime
from typing import TYPE_CHECKING

from psos.app.finding.hits import Hit, Kind
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.today.calendars import show_day
from psos.core.development.habit import monday_of
from psos.core.learning.course import Course, Unit
from psos.core.links import Link
from psos.vault.dossiers import Dossiers

if TYPE_CHECKING:
    from psos.app.ui.workspace import Workspace

LINKED = {
    Kind.ITEM: "item",
    Kind.MEMORY: "memory",
    Kind.AGENT: "agent",
    Kind.TASK: "task",
    Kind.REVIEW: "review",
    Kind.REPORT: "study",
}


def reveal(workspace: "Workspace", hit: Hit) -> None:
    desk, classroom = workspace.desk, workspace.classroom
    match hit.kind:
        case Kind.DOCUMENT:
            workspace.turn_to("Library")
            desk.view_wanted.emit(hit.id, hit.start, hit.quote)
        case Kind.CHAT:
            workspace.turn_to("Chat")
            workspace.chat.open(hit.id, hit.turn)
        case Kind.DRAFT:
            workspace.turn_to("Write")
            workspace.write.open(hit.id)
        case Kind.EVENT:
            show_day(workspace, desk, datetime.fromtimestamp(hit.at or 0).astimezone().date(), hit.title)
        case Kind.HABIT:
            monday = monday_of(datetime.now().astimezone().date())
            desk.link_wanted.emit(Link(kind="week", id=monday.isoformat()))
        case Kind.GOAL:
            classroom.page_wanted.emit()
            classroom.goals_wanted.emit()
        case Kind.COURSE | Kind.CARD:
            classroom.show_course(hit.parent or hit.id)
        case Kind.LESSON:
            _read(classroom, hit)
        case _:
            desk.link_wanted.emit(Link.model_validate({"kind": LINKED[hit.kind], "id": hit.id}))


def _read(classroom: Classroom, hit: Hit) -> None:
    host = classroom.desk.host

    def load(_: object) -> tuple[Course, Unit]:
        host.courses.require_no_exam(course := host.courses.kept.get(hit.parent))
        return course, Dossiers(host.vault, Unit).get(hit.id)

    def show(found: tuple[Course, Unit]) -> None:
        classroom.read(*found) if found[1].lesson.text else classroom.show_course(hit.parent)

    classroom.desk.background.run(load, show)
