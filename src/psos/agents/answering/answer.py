"""An answer, at any point of its making. Chats store it as JSON, so a field is never renamed or dropped."""

from collections.abc import Callable
from enum import StrEnum

from psos.core.links import Link
from psos.core.routing.route import Route
from psos.core.sources import Citation
from psos.records import Record


class Status(StrEnum):
    WRITING = "writing"
    ANSWERED = "answered"
    DECLINED = "declined"
    UNVERIFIED = "unverified"  # general chat
    RECORDED = "recorded"  # read from memories, or from the agent's own records
    TASK = "task"
    STOPPED = "stopped"
    FAILED = "failed"
    ERASED = "erased"  # a document that it derived from was forgotten


class Answer(Record):
    status: Status = Status.WRITING
    text: str = ""
    citations: tuple[Citation, ...] = ()
    nearest: Citation | None = None  # for a declined question: the passage that came closest
    confidence: float = 0.0  # that the answer is right
    note: str = ""  # what was searched, calculated, corrected or left out
    understood_as: str = ""  # a follow-up question, made to stand alone
    reasoning: str = ""
    release: str = ""
    agent: str = ""  # that gave it. One stored without a name is the daily agent's.
    route: Route | None = None  # why that agent
    alert: str = ""  # the pointer to urgent care
    task: str = ""  # the task that the message started
    links: tuple[Link, ...] = ()  # the records that it was read from


Show = Callable[[Answer], None]
