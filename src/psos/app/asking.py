"""Puts one question to an agent, and times it."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from psos.agents.answering.agent import AnsweringAgent
from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.follow_up import Exchange
from psos.agents.memory.recollection import links, recollect, with_memories
from psos.agents.specialists.health import limits
from psos.agents.specialists.health.on_record import Records
from psos.app.doors import Doors
from psos.app.improving.failures import failures_counted
from psos.app.model_server import credited
from psos.core.door import Door
from psos.core.identity.profile import HEALTH
from psos.core.inference.ahead import Ahead
from psos.core.release.probation import Probation
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

MAX_QUESTION_CHARS = 2000
MAX_MESSAGE_CHARS = 12_000


@dataclass(frozen=True)
class Timing:
    first_token_s: float = 0.0
    total_s: float = 0.0
    prompt_tokens: int = 0


@dataclass(frozen=True)
class Asked:
    answer: Answer
    sources: frozenset[str]  # every document that the answer quotes, or that went into its prompts
    timing: Timing


@dataclass(frozen=True)
class Question:
    text: str
    history: Sequence[Exchange]
    general: bool
    remembering: bool
    arrival: float


def checked(question: str, general: bool = False) -> str:
    limit = MAX_MESSAGE_CHARS if general else MAX_QUESTION_CHARS
    if not question.strip():
        raise PsosError("The message is empty.")
    if len(question) > limit:
        raise PsosError(
            f"That is over {limit:,} characters. Add long text to the library, and ask about it there."
        )
    return question.strip().encode(errors="replace").decode()


class Asking:
    def __init__(self, doors: Doors, probation: Probation) -> None:
        self._doors, self._probation = doors, probation

    def warm_up(self, watch: Watch, agent: str = "") -> None:
        """Load the models and the vector index, so that the first question is as quick as the second."""
        AnsweringAgent(self._doors.open(Scope(), watch, agent)).warm_up()

    def preload(self, watch: Watch, agent: str) -> None:
        """Start loading the chat model, so that it overlaps with a first search."""
        door = self._doors.open(Scope(), watch, agent)

        def load() -> None:
            with suppress(PsosError):  # the question will meet the same trouble, and name it
                AnsweringAgent(door).load()

        threading.Thread(target=load, name="preload", daemon=True).start()

    def ask(
        self,
        question: str,
        scope: Scope,
        watch: Watch,
        on_draft: Callable[[Asked], None] = lambda draft: None,
        history: Sequence[Exchange] = (),
        general: bool = False,
        agent: str = "",
        remembering: bool = False,
        homes: Sequence[str] = (),
    ) -> Asked:
        """Health and other domains have their own readers. If both are asked, the surer answer stands."""
        arrival, question = time.perf_counter(), checked(question, general)
        readers = self._doors.readers(scope, agent)
        self._doors.require_no_exam_on(question, watch)
        found = []
        for reader, share in readers[:1] if general else readers:
            door = self._doors.open(share, watch, reader, homes=homes)
            own = [exchange for exchange in history if exchange.agent == reader]
            found.append(self._ask(door, Question(question, own, general, remembering, arrival), on_draft))
        return max(found, key=lambda a: (a.answer.status is not Status.DECLINED, a.answer.confidence))

    def _ask(self, door: Door, asked: Question, on_draft: Callable[[Asked], None]) -> Asked:
        first_word, shown, question = 0.0, "", asked.text
        is_on_health = HEALTH in door.domains

        def stamped(answer: Answer, by_code: bool = False) -> Asked:
            nonlocal first_word, shown
            now, answer = (
                time.perf_counter() - asked.arrival,
                limits.vetted(answer) if is_on_health and not by_code else answer,
            )
            if answer.text and not (shown and answer.text.startswith(shown)):
                first_word, shown = (
                    now,
                    answer.text.split()[0].rstrip(".,"),
                )  # a draft that was withdrawn does not count
            quoted = {citation.document for citation in (*answer.citations, answer.nearest) if citation}
            sources = frozenset(door.derived_from | quoted)
            return Asked(
                credited(answer, door).but(release=door.release.id, agent=door.agent),
                sources,
                Timing(first_word, now, door.prompt_tokens),
            )

        if is_on_health and (pointer := limits.urgent(door, question)):
            return stamped(Answer(status=Status.DECLINED, text=pointer))
        records = Records.behind(door) if is_on_health and not asked.general else None
        if records and (recorded := records.answer(question)):
            return stamped(recorded, by_code=True)
        if is_on_health and (why := limits.declined(door, question)):
            return stamped(Answer(status=Status.DECLINED, text=why))
        answering = AnsweringAgent(door, lambda draft: on_draft(stamped(draft)))
        memories = recollect(door, question[:MAX_QUESTION_CHARS]) if asked.remembering else []
        if asked.general:
            known = "".join(f"(You know this about me: {memory.text})\n" for memory in memories)
            return stamped(answering.chat(known + question, asked.history).but(links=links(memories)))
        if isinstance(door.watch, Ahead) or self._doors.governance.is_private:  # neither is counted
            return stamped(answering.answer(question, asked.history))
        with failures_counted(self._probation, "answer", door.release.id):
            answer = answering.answer(question, asked.history)
        recorded = records.in_place_of(answer, answer.understood_as or question) if records else None
        given = stamped(with_memories(recorded or answer, memories), by_code=bool(recorded))
        self._probation.used("answer", door.release.id)
        return given
