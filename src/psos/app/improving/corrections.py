"""“This is wrong”: each correction is a case to practise on, and a fault of the version that served."""

import hashlib
import threading
from contextlib import suppress
from dataclasses import dataclass

from psos.agents.answering.answer import Status
from psos.agents.answering.fact_check import is_copied
from psos.agents.tasks.grouping import OTHER
from psos.app.chatting.talk import Turn
from psos.app.doors import Doors
from psos.core.evaluation.case import Aspect, Case, Place
from psos.core.evaluation.casebook import Casebook
from psos.core.evaluation.run import Candidate
from psos.core.governance.audit import OWNER
from psos.core.learning.card import Overruling
from psos.core.learning.closure import Closure, is_on
from psos.core.learning.course import Course
from psos.core.learning.exercise import Verdict
from psos.core.release.probation import Probation
from psos.core.release.version import Version
from psos.core.sources import Excerpt
from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.text.terms import words
from psos.vault.chats import Chats
from psos.vault.dossiers import Dossiers
from psos.vault.entries import Entries
from psos.vault.library.library import Scope

CORRECTABLE = (Status.ANSWERED, Status.DECLINED)
MOST_RIGHT_CHARS = 300
PASSAGES_SEARCHED = 5


class _Fault(Record):
    """That one thing has been counted. It holds none of the owner's text."""

    skill: str
    release: str


@dataclass(frozen=True)
class Noted:
    case: Case
    rolled_back: Version | None = None

    def __str__(self) -> str:
        back = " The new version made too many mistakes, so the one before it is back."
        return f"Noted. I will practise on it.{back if self.rolled_back else ''}"


class Corrections:
    def __init__(self, doors: Doors, chats: Chats, probation: Probation) -> None:
        self._doors, self._chats, self._probation, self._vault = doors, chats, probation, doors.records.vault
        self._cases, self._faults = Dossiers(self._vault, Case), Entries(self._vault.system, "fault", _Fault)
        self._lock = threading.RLock()

    def all(self) -> list[Case]:
        """Newest first. Those on the subject of an exam are left out while it lasts."""
        closure = Closure(self._vault)
        subject, closed = closure.subject(), closure.documents()
        return [
            case
            for case in reversed(self._cases.all())
            if case.origin == "correction" and not (closed & case.sources or is_on(subject, case.title))
        ]

    def remove(self, correction: str) -> Case:
        """With all that learned from it. It no longer counts against its version, but a rollback stands."""
        with self._lock:
            if not (case := self._cases.find(correction.strip().lower())) or case.origin != "correction":
                raise PsosError(f"There is no correction “{correction}”.")
            for pupils in (Dossiers(self._vault, Candidate), Dossiers(self._vault, Version)):
                for pupil in pupils.all():
                    if case.id in pupil.taught:
                        pupils.remove(pupil.id)
            self._cases.remove(case.id)
            self._pardon(case.id)
        self._doors.governance.audit.record(OWNER, "remove correction", case=case.id)
        return case

    def of_answer(
        self, turn: Turn, scope: Scope, watch: Watch, right: str = "", is_missing: bool = False
    ) -> Noted:
        """With the `right` answer, or that the documents hold none, or neither. `scope` is the chat's."""
        answer, right = turn.answer, " ".join(right.encode(errors="replace").decode().split())
        _require_correctable(turn, right, is_missing)
        question, home = answer.understood_as or turn.question, self._chats.get(turn.chat).domain
        sources = set(self._chats.sources(turn.chat, [turn.id])[turn.id])
        found = self._holding(right, question, scope, watch) if right else None
        leads = [found.source.document] if found else []
        leads += [citation.document for citation in (*answer.citations, answer.nearest) if citation]
        homes = self._doors.library.homes(leads)
        if not self._vault.domain(
            home
        ).compartment:  # practice searches one domain, so it goes to its source's
            home = next((homes[lead].name for lead in leads if lead in homes), home)
        case = Case(
            id=correction_of(turn.id),
            domain=home,
            skill="answer",
            aspect=Aspect.MISSING if is_missing else Aspect.HARD,
            given={"question": question},
            expected=(right,) if right else (),
            mistaken=(answer.text,) if answer.status is Status.ANSWERED else (),
            place=Place(document=leads[0], start=found.start, end=found.end) if found else None,
            sources=frozenset(sources.union(homes)),
        )
        return self._note(case, answer.release)

    def of_task(self, task_id: str, at: int = 0, tool: str = "") -> Noted:
        """Of the step `at`, from 0. `tool` is the one that was meant, or "other" if none can do it."""
        task, tools = self._doors.records.tasks.get(task_id), [*self._doors.records.tools.parsed, OTHER]
        if not task.steps:
            raise PsosError("This task has no plan, so there is no step to correct.")
        if not 0 <= at < len(task.steps):
            raise PsosError(f"This task's steps are numbered from 1 to {len(task.steps)}.")
        if (meant := tool.strip().lower()) and meant not in tools:
            raise PsosError(f"There is no tool “{tool}”. There are: {', '.join(tools)}.")
        if meant == (used := task.steps[at].tool or OTHER) == OTHER:
            raise PsosError("That is what the task says already.")
        case = Case(
            id=_name("step", task.id, str(at)),
            domain=task.domain,
            parent=task.id,
            skill="plan",
            aspect=Aspect.MISSING if meant == OTHER else Aspect.HARD,
            given={"request": task.steps[at].words},
            expected=() if meant in ("", OTHER) else (meant,),
            mistaken=() if used in (meant, OTHER) else (used,),
            sources=task.sources,
        )
        # A task is one use, so it is one fault however many of its steps were wrong.
        siblings = [_name("step", task.id, str(other)) for other in range(len(task.steps))]
        return self._note(case, "" if any(map(self._faults.get, siblings)) else task.release)

    def of_mark(self, course: Course, ruling: Overruling) -> None:
        """A mark that left it to the owner was no mistake, and code is marked by its tests."""
        exercise, was, name = ruling.exercise, ruling.was, _name("mark", ruling.id)
        if exercise.tests:
            return
        if was.by == "owner":  # a change of mind
            self._pardon(name)
        case = Case(
            id=name,
            domain=course.domain,
            parent=course.id,
            skill="mark",
            aspect=Aspect.SOUND if ruling.verdict is Verdict.CORRECT else Aspect.FLAWED,
            given={"question": exercise.question, "reference": exercise.answer, "answer": ruling.answer},
            expected=(ruling.verdict.value,),
            sources=ruling.sources,
        )
        self._note(case, "" if was.verdict is Verdict.UNSURE else was.release)

    def _holding(self, right: str, question: str, scope: Scope, watch: Watch) -> Excerpt | None:
        """Where the right answer stands, so that the correction goes with that document too."""
        with suppress(PsosError):  # it is kept also without a model, or while agents are stopped
            found = self._doors.open(scope, watch).search(f"{question} {right}", PASSAGES_SEARCHED).passages
            return next((s for f in found for s in f.passage.sentences() if is_copied(right, s.text)), None)
        return None

    def _note(self, case: Case, release: str) -> Noted:
        """It takes the place of what the owner said before. Without a `release`, no fault is counted."""
        case, home = case.but(origin="correction"), self._vault.domain(case.domain)
        with self._lock:
            for earlier in Casebook(self._vault, home).all(case.skill):
                contradicts = earlier.given == case.given and earlier.content != case.content
                if contradicts and earlier.origin == "correction":
                    self._cases.remove(earlier.id)
            if (own := self._cases.find(case.id)) and (own.content, own.domain) != (case.content, home.name):
                self._cases.remove(own.id)
            case = Casebook(self._vault, home).add(case) or case
            self._doors.governance.audit.record(OWNER, "correct", case=case.id, skill=case.skill)
            if not release or self._faults.get(case.id):
                return Noted(case)
            self._faults.put(case.id, _Fault(skill=case.skill, release=release))
        with suppress(PsosError):  # while an activation is unknown nothing may change; the fault is kept
            return Noted(case, self._probation.faulted(case.skill, release))
        return Noted(case)

    def _pardon(self, name: str) -> None:
        with self._lock:
            if fault := self._faults.get(name):
                self._faults.remove(name)
                self._probation.pardoned(fault.skill, fault.release)


def _require_correctable(turn: Turn, right: str, is_missing: bool) -> None:
    if turn.answer.status not in CORRECTABLE:
        raise PsosError("Only an answer from your documents, or a refusal to give one, can be corrected.")
    if right and is_missing:
        raise PsosError("Give the right answer, or say that your documents hold none, but not both.")
    if len(right) > MOST_RIGHT_CHARS or (right and not words(right)):
        raise PsosError(f"Give the right answer in a few words, up to {MOST_RIGHT_CHARS} characters.")
    is_declined = turn.answer.status is Status.DECLINED
    if (is_missing and is_declined) or (right and words(right) == words(turn.answer.text)):
        raise PsosError("That is what the answer says already.")


def correction_of(turn: str) -> str:
    """The id that the correction of an answer has, if there is one."""
    return _name("answer", turn)


def _name(*thing: str) -> str:
    """The same for the same thing, so that it has one correction."""
    return hashlib.sha256(" ".join(thing).encode()).hexdigest()[:10]
