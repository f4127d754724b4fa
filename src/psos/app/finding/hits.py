"""What a search finds, and which words of each kind of record it may look at."""

from dataclasses import dataclass
from enum import StrEnum

from psos.app.drafts import Draft
from psos.core.development.habit import Habit
from psos.core.growth.goals import Goal
from psos.core.imaging.report import Report
from psos.core.learning.card import Card
from psos.core.learning.course import Course, Unit
from psos.core.memory.memory import Memory
from psos.core.process.account import Account
from psos.core.schedule.agenda import Item
from psos.core.tasks.task import Task
from psos.vault.dossiers import Dossier


class Kind(StrEnum):
    """In the order of a search. Those that may take long come last."""

    DOCUMENT = "document"
    EVENT = "event"
    ITEM = "todo"
    MEMORY = "memory"
    DRAFT = "draft"
    GOAL = "goal"
    HABIT = "habit"
    AGENT = "agent"
    COURSE = "course"
    LESSON = "lesson"
    TASK = "task"
    REVIEW = "review"
    REPORT = "report"
    CHAT = "chat"
    CARD = "card"

    @property
    def heading(self) -> str:
        irregular = {
            Kind.ITEM: "To-dos and reminders",
            Kind.MEMORY: "Memories",
            Kind.REPORT: "Imaging reports",
        }
        return irregular.get(self, f"{self.capitalize()}s")


@dataclass(frozen=True)
class Hit:
    kind: Kind
    id: str
    title: str
    excerpt: str = ""
    domain: str = ""
    at: float | None = None  # when it was made, or takes place
    parent: str = ""  # such as a lesson's course
    turn: str = ""  # of a chat
    source: str = ""  # a document's path
    page: int | None = None
    start: int = 0  # where `quote` is in the document
    quote: str = ""


@dataclass(frozen=True)
class Group:
    kind: Kind
    hits: list[Hit]
    has_more: bool


@dataclass(frozen=True)
class Shelf:
    shape: type[Dossier]
    fields: tuple[str, ...] = ()  # besides its title
    unseen: tuple[str, ...] = ()  # the states in which no page shows it


# No field that holds an answer key may be named here.
SHELVES = {
    Kind.ITEM: Shelf(Item, unseen=("done",)),
    Kind.MEMORY: Shelf(Memory),
    Kind.DRAFT: Shelf(Draft, ("text", "brief")),
    Kind.GOAL: Shelf(Goal),
    Kind.HABIT: Shelf(Habit),
    Kind.COURSE: Shelf(Course, ("aim",)),
    Kind.LESSON: Shelf(Unit, ("lesson.text",)),
    Kind.TASK: Shelf(Task, ("summary", "replies")),
    Kind.REVIEW: Shelf(Account, ("sections",)),
    Kind.REPORT: Shelf(Report, ("summary",)),
    Kind.CARD: Shelf(Card, ("exercise.question",), unseen=("reserved", "rejected", "stale")),
}
