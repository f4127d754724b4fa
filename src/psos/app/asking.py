"""Puts one question to an agent, and times it."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from psos.agents.answering.agent import AnsweringAgent
from psos.agents.answering.answer import Answer
from psos.agents.answering.follow_up import Exchange
from psos.agents.memory.recollection import links, recollect, with_memories
from psos.app.doors import Doors
from psos.app.improving.failures import failures_counted
from psos.core.identity.profile import DEFAULT_AGENT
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

    def warm_up(self, watch: Watch, agent: str = DEFAULT_AGENT) -> None:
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
        agent: str = DEFAULT_AGENT,
        remembering: bool = False,
    ) -> Asked:
        arrival, first_word, shown = time.perf_counter(), 0.0, ""
        question, door = checked(question, general), self._doors.open(scope, watch, agent)
        self._doors.require_no_exam_on(question, watch)

        def stamped(answer: Answer) -> Asked:
            nonlocal first_word, shown
            now = time.perf_counter() - arrival
            if answer.text and not (shown and answer.text.startswith(shown)):
                first_word, shown = (
                    now,
                    answer.text.split()[0].rstrip(".,"),
                )  # a draft that was withdrawn does not count
            quoted = {citation.document for citation in (*answer.citations, answer.nearest) if citation}
            sources = frozenset(door.derived_from | quoted)
            return Asked(
                answer.but(release=door.release.id), sources, Timing(first_word, now, door.prompt_tokens)
            )

        answering = AnsweringAgent(door, lambda draft: on_draft(stamped(draft)))
        memories = recollect(door, question[:MAX_QUESTION_CHARS]) if remembering else []
        if general:
            known = "".join(f"(You know this about me: {memory.text})\n" for memory in memories)
            return stamped(answering.chat(known + question, history).but(links=links(memories)))
        with failures_counted(self._probation, "answer", door.release.id):
            answer = answering.answer(question, history)
        asked = stamped(with_memories(answer, memories))
        self._probation.used("answer", door.release.id)
        return asked
