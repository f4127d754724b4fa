"""What every chat does, wherever it is kept: questions in context, edits, and answers kept as they stream."""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.follow_up import Exchange
from psos.app.asking import MAX_MESSAGE_CHARS, MAX_QUESTION_CHARS, Asked, checked
from psos.app.doors import Doors
from psos.app.replying import OnDraft
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.learning.closure import Closure, is_on
from psos.core.sources import Labelled
from psos.core.tasks.task import Mode
from psos.errors import Cancelled, PsosError, explain
from psos.progress import Watch
from psos.records import Record
from psos.vault.chats import Chats
from psos.vault.library.library import IN_AN_EXAM, Scope
from psos.vault.rows import TurnRow

SAVE_EVERY_SECONDS = 0.5
REMEMBERED_TURNS = 32  # at least, and fewer than twice as many


class Setup(Record):
    scope: Scope = Scope()
    general: bool = False  # talk to the model alone, without documents
    workspace: str = ""  # the folder that its tasks work in
    mode: Mode = Mode.DELEGATE
    agent: str = ""  # that gets every message, in place of the router's choice


@dataclass(frozen=True)
class Turn:
    id: str
    chat: str
    question: str
    answer: Answer
    asked: float = 0.0
    parent: str = ""  # the turn before it
    aside: bool = False  # in a branch that is not in sight
    versions: tuple[str, ...] = ()  # where the chat branches: this turn and those beside it, oldest first
    is_private: bool = False


Show = Callable[[Turn], None]


def first_remembered(turns: int) -> int:
    """It moves in strides, since a model must read all of a history anew when its start changes."""
    return max(0, turns // REMEMBERED_TURNS - 1) * REMEMBERED_TURNS


class Talk(ABC):
    is_private = False

    def __init__(self, doors: Doors, chats: Chats) -> None:
        self._doors, self._chats = doors, chats
        self._writing: set[str] = set()

    def setup(self, chat: str) -> Setup:
        return Setup.model_validate_json(self._chats.get(chat).setup)

    def length(self, chat: str) -> int:
        """Of the branch in sight, in turns. A chat that is gone has none."""
        return self._chats.length(chat) if self._chats.lookup(chat) else 0

    def turns(self, chat: str, start: int = 0, stop: int | None = None) -> list[Turn]:
        """Of the branch in sight. Answers on the subject of an exam are covered while it lasts."""
        return self._shown(chat, self._rows(chat, start, stop))

    def every_turn(self, chat: str) -> list[Turn]:
        """Of all its branches, oldest first, and covered likewise."""
        return self._shown(chat, self._chats.every_turn(chat))

    def switch(self, chat: str, turn: str) -> None:
        """To the branch that holds this turn."""
        self._chats.switch(chat, turn)

    def say(
        self,
        chat: str | None,
        question: str,
        setup: Setup,
        watch: Watch,
        show: Show = lambda turn: None,
        to: str = "",
        instead_of: str = "",
    ) -> Turn:
        """Without a `chat`, this starts one. The question is kept before any model sees it.

        `to` is an agent for this once. `instead_of` is a turn that this is an edit of: the chat
        branches there, and that turn is set aside with all that followed it.
        """
        question = checked(question, setup.general)
        chat = self._prepared(chat, question, setup)
        row, earlier = self._begin(chat, question, instead_of)
        if to and earlier and earlier[-1].question == question:
            self._passed_on(self._answer_in(earlier[-1]), to)
        return self._answer(row, earlier, setup.but(agent=to or setup.agent), watch, show)

    def retry(
        self,
        chat: str,
        setup: Setup,
        watch: Watch,
        show: Show = lambda turn: None,
        without_documents: bool = False,
    ) -> Turn:
        """Answer the last question again, in place of its answer. `without_documents` holds for this once."""
        if not (rows := self._remembered(chat, but_for=1)):
            raise PsosError("This chat has no question yet.")
        *earlier, row = rows
        if self._answer_in(row).task:
            raise PsosError("That message started a task. To do it again, send it again.")
        once = setup.but(general=setup.general or without_documents)
        self._prepared(chat, row.question, setup)
        if row.imported:  # that answer could not be made again, so it stays in a branch
            row, earlier = self._begin(chat, checked(row.question, once.general), row.id)
        else:
            self._save(row, Answer(), frozenset())
        return self._answer(row, earlier, once, watch, show)

    @abstractmethod
    def _prepared(self, chat: str | None, question: str, setup: Setup) -> str:
        """The chat, made if need be, with this setup."""

    @abstractmethod
    def _reply(
        self, row: TurnRow, earlier: list[TurnRow], setup: Setup, watch: Watch, on_draft: OnDraft
    ) -> Asked: ...

    @abstractmethod
    def _keep(self, row: TurnRow, sources: frozenset[str]) -> None: ...

    @abstractmethod
    def _passed_on(self, answer: Answer, agent: str) -> None:
        """The owner has given the message that got this answer to another agent."""

    def _rows(self, chat: str, start: int = 0, stop: int | None = None) -> list[TurnRow]:
        return self._chats.turns(chat, start, stop)

    def _remembered(self, chat: str, but_for: int = 0) -> list[TurnRow]:
        """The latest turns. `but_for` says how many of the last do not count, as they are being answered."""
        return self._rows(chat, first_remembered(self._chats.length(chat) - but_for))

    def _begin(self, chat: str, question: str, instead_of: str) -> tuple[TurnRow, list[TurnRow]]:
        """A new turn, and those before it."""
        row = TurnRow(id=secrets.token_hex(8), chat=chat, asked=time.time(), question=question)
        row.details = Answer().model_dump_json()
        self._chats.append(row, instead_of)
        return row, [other for other in self._remembered(chat, but_for=1) if other.asked < row.asked]

    def _answer(self, row: TurnRow, earlier: list[TurnRow], setup: Setup, watch: Watch, show: Show) -> Turn:
        turn: Turn
        sources, saved = frozenset[str](), 0.0

        def on_draft(draft: Asked) -> None:
            nonlocal turn, sources, saved
            first_words = not turn.answer.text and (draft.answer.text or not draft.answer.reasoning)
            turn, sources = replace(turn, answer=draft.answer), draft.sources
            if first_words or time.monotonic() - saved > SAVE_EVERY_SECONDS:
                self._save(row, turn.answer, sources)
                saved = time.monotonic()
            show(turn)

        self._writing.add(row.id)
        try:
            show(turn := self._turn(row, self._chats.forks(row.chat)))
            try:
                asked = self._reply(row, earlier, setup, watch, on_draft)
                answer, sources = asked.answer, asked.sources
            except Exception as error:
                if turn.answer.task:  # its own record says how it ended
                    answer = turn.answer
                elif isinstance(error, Cancelled):
                    answer = turn.answer.but(status=Status.STOPPED)
                else:
                    answer = turn.answer.but(status=Status.FAILED, note=explain(error))
            self._save(row, answer, sources)
        finally:
            self._writing.discard(row.id)
        return replace(turn, answer=self._answer_in(row))

    def _save(self, row: TurnRow, answer: Answer, sources: frozenset[str]) -> None:
        row.reply, row.details = answer.text, answer.model_dump_json()
        self._keep(row, sources)

    def _history(self, rows: list[TurnRow], setup: Setup) -> list[Exchange]:
        """Without the answers from a compartment that this question does not include.

        An agent that lives in one has it in every question, and is shown only its own exchanges.
        """
        library, history = self._doors.library, []
        shares = cache(partial(self._doors.share_of, scope=setup.scope))
        drawn_on = self._chats.sources(rows[0].chat, [row.id for row in rows]) if rows else {}
        homes = library.homes(frozenset[str]().union(*drawn_on.values()))
        longest = MAX_MESSAGE_CHARS if setup.general else MAX_QUESTION_CHARS  # an imported one has no limit
        for row in rows:
            answer, sources = self._answer_in(row), drawn_on[row.id]
            agent = answer.agent or DEFAULT_AGENT
            included = library.domains(shares(agent))
            closed = any(d.compartment and d not in included for d in map(homes.get, sources) if d)
            if answer.text and not closed and answer.status is not Status.RECORDED:
                said = "" if answer.status is Status.DECLINED else answer.text
                question = (answer.understood_as or row.question)[:longest]
                history.append(Exchange(question, Labelled(said, sources), agent))
        return history

    def _shown(self, chat: str, rows: list[TurnRow]) -> list[Turn]:
        closure, covered = Closure(self._doors.records.vault), Answer(status=Status.RECORDED, text=IN_AN_EXAM)
        subject, closed, forks = closure.subject(), closure.documents(), self._chats.forks(chat)
        sources = self._chats.sources(chat, [row.id for row in rows]) if subject else {}
        return [
            replace(turn, answer=covered)
            if subject and (closed & sources[turn.id] or is_on(subject, turn.question))
            else turn
            for turn in (self._turn(row, forks) for row in rows)
        ]

    def _turn(self, row: TurnRow, forks: Mapping[str, tuple[str, ...]]) -> Turn:
        place = (row.asked, row.parent, row.aside, forks.get(row.parent, ()))
        return Turn(row.id, row.chat, row.question, self._answer_in(row), *place, self.is_private)

    def _answer_in(self, row: TurnRow) -> Answer:
        answer = Answer.model_validate_json(row.details) if row.details else Answer(status=Status.ERASED)
        if answer.status is Status.WRITING and row.id not in self._writing:
            return answer.but(status=Status.STOPPED)  # the program ended in mid-reply
        return answer
