"""Chats: questions in context, saved as their answers stream."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.follow_up import Exchange
from psos.app.asking import Asked, checked
from psos.app.replying import Replying, Said
from psos.app.tasks import Brief
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.inference.ahead import Ahead
from psos.core.learning.closure import Closure, is_on
from psos.core.sources import Labelled
from psos.core.tasks.task import Mode, State
from psos.errors import Cancelled, PsosError, explain
from psos.progress import Watch
from psos.records import Record
from psos.text.titles import titled
from psos.vault.chats import Chat, Chats
from psos.vault.custody import Custody
from psos.vault.dossiers import home_of
from psos.vault.library.library import IN_AN_EXAM, Library, Scope
from psos.vault.rows import TurnRow
from psos.vault.vault import DEFAULT_DOMAIN, Domain, Vault, home_for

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


def first_remembered(turns: int) -> int:
    """It moves in strides, since a model must read all of a history anew when its start changes."""
    return max(0, turns // REMEMBERED_TURNS - 1) * REMEMBERED_TURNS


class Conversations:
    def __init__(
        self, vault: Vault, chats: Chats, library: Library, custody: Custody, replying: Replying
    ) -> None:
        self._vault, self._chats, self._library, self._replying = vault, chats, library, replying
        self._custody = custody
        self._writing: set[str] = set()

    def find(self, query: str = "", limit: int | None = None, watch: Watch | None = None) -> list[Chat]:
        return self._chats.find(query, limit, watch)

    def setup(self, chat: str) -> Setup:
        return Setup.model_validate_json(self._chats.get(chat).setup)

    def length(self, chat: str) -> int:
        """In turns. One that is gone has none."""
        return self._chats.length(chat) if self._chats.lookup(chat) else 0

    def turns(self, chat: str, start: int = 0, stop: int | None = None) -> list[Turn]:
        """Answers on the subject of an exam are covered while it lasts."""
        closure, covered = Closure(self._vault), Answer(status=Status.RECORDED, text=IN_AN_EXAM)
        subject, closed, rows = closure.subject(), closure.documents(), self._chats.turns(chat, start, stop)
        sources = self._chats.sources(chat, [row.id for row in rows]) if subject else {}
        return [
            Turn(row.id, chat, row.question, covered)
            if subject and (closed & sources[row.id] or is_on(subject, row.question))
            else self._turn(row)
            for row in rows
        ]

    def rename(self, chat: str, title: str) -> None:
        if not title.strip():
            raise PsosError("A chat's name cannot be empty.")
        self._chats.change(chat, title=titled(title))

    def delete(self, chat: str) -> None:
        """Its tasks stay in Activity, where they can still be undone, but none goes on waiting."""
        tasks = self._replying.tasks
        for task in filter(None, map(tasks.find, self._chats.tasks(chat))):
            if task.is_open and task.state is not State.WORKING:
                tasks.cancel(task.id)
        self._chats.delete(chat)

    def say(
        self,
        chat: str | None,
        question: str,
        setup: Setup,
        watch: Watch,
        show: Callable[[Turn], None] = lambda turn: None,
        to: str = "",
    ) -> Turn:
        """Without a `chat`, this starts one. The question is on disk before any model sees it.

        `to` is an agent for this once. If the last message is said again, the router learns from that.
        """
        question = checked(question, setup.general)
        chat = self._prepared(chat, question, setup)
        row = TurnRow(id=secrets.token_hex(8), chat=chat, asked=time.time(), question=question)
        earlier = self._remembered(chat)
        if (
            to
            and earlier
            and earlier[-1].question == question
            and (route := self._turn(earlier[-1]).answer.route)
        ):
            self._replying.dispatch.router.settle(route, to, True)
        return self._answer(row, earlier, setup.but(agent=to or setup.agent), watch, show)

    def read_ahead(self, chat: str | None, typed: str, setup: Setup, watch: Ahead) -> None:
        """Of a message that has not been sent, so nothing is stored."""
        history = self._history(self._remembered(chat), setup.scope) if chat else []
        home = self._chats.get(chat).domain if chat else DEFAULT_DOMAIN
        brief = Brief(setup.workspace, setup.mode, setup.agent, home, setup.scope)
        self._replying.read_ahead(Said(checked(typed, setup.general), brief, setup.general, history), watch)

    def retry(
        self,
        chat: str,
        setup: Setup,
        watch: Watch,
        show: Callable[[Turn], None] = lambda turn: None,
        without_documents: bool = False,
    ) -> Turn:
        """Answer the last question again, in place of its answer. `without_documents` holds for this once."""
        if not (rows := self._remembered(chat, but_for=1)):
            raise PsosError("This chat has no question yet.")
        if self._turn(rows[-1]).answer.task:
            raise PsosError("That message started a task. To do it again, send it again.")
        self._prepared(chat, rows[-1].question, setup)
        once = setup.but(general=setup.general or without_documents)
        return self._answer(rows[-1], rows[:-1], once, watch, show)

    def _prepared(self, chat: str | None, question: str, setup: Setup) -> str:
        """The chat, in the domain where its answers belong. One that has seen a compartment stays in it."""
        home = home_for("chat", self._library.domains(setup.scope))
        if not chat:
            return self._chats.create(home, titled(question), setup.model_dump_json()).id
        current = self._vault.domain(self._chats.get(chat).domain)
        if home.compartment and current.compartment and home != current:
            raise PsosError(f"This chat is kept in {current.name}. Start a new one to ask about {home.name}.")
        self._keep_in(chat, home if home.compartment else current)
        self._chats.change(chat, setup=setup.model_dump_json())
        return chat

    def _keep_in(self, chat: str, home: Domain) -> None:
        """If that is a compartment. The tasks of an agent that may not read it stay where they are."""
        if not home.compartment:
            return
        self._chats.move(chat, home)
        profiles = self._replying.doors.governance.profiles
        for task in filter(None, map(self._replying.tasks.find, self._chats.tasks(chat))):
            if profiles.get(task.agent).covers(home.name):
                self._custody.derivatives.follow(task.id, home)

    def _follow_agent(self, chat: str, brief: Brief) -> None:
        """What is said to an agent that lives in a compartment is kept there."""
        if not self._vault.domain(self._chats.get(chat).domain).compartment:
            share = self._replying.doors.share_of(brief.agent, brief.scope)
            self._keep_in(chat, home_for("chat", self._library.domains(share)))

    def _remembered(self, chat: str, but_for: int = 0) -> list[TurnRow]:
        """The latest turns. `but_for` says how many of the last do not count, as they are answered again."""
        return self._chats.turns(chat, first_remembered(self._chats.length(chat) - but_for))

    def _answer(
        self, row: TurnRow, earlier: list[TurnRow], setup: Setup, watch: Watch, show: Callable[[Turn], None]
    ) -> Turn:
        turn, sources, saved = Turn(row.id, row.chat, row.question, Answer()), frozenset[str](), 0.0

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
            self._save(row, turn.answer, sources)
            show(turn)
            try:
                history = self._history(earlier, setup.scope)
                follows = self._turn(earlier[-1]).answer.task if earlier else ""
                domain = self._chats.get(row.chat).domain
                brief = Brief(setup.workspace, setup.mode, setup.agent, domain, setup.scope, follows)
                said = Said(
                    row.question, brief, setup.general, history, self._vault.domain(domain).compartment
                )
                said = replace(said, homes=partial(self._homes, row.chat, earlier))
                asked = self._replying.reply(said, watch, on_draft, partial(self._follow_agent, row.chat))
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
        return self._turn(row)

    def _homes(self, chat: str, earlier: list[TurnRow]) -> list[str]:
        """Of a chat's words: its own domain, and that of each memory which an earlier reply may repeat."""
        links = (link for row in earlier for link in self._turn(row).answer.links if link.kind == "memory")
        homes = (home_of(self._vault, memory) for memory in {link.id for link in links})
        return [self._chats.get(chat).domain, *(home.name for home in homes if home)]

    def _save(self, row: TurnRow, answer: Answer, sources: frozenset[str]) -> None:
        row.reply, row.details = answer.text, answer.model_dump_json()
        self._custody.keep(row, sources)

    def _history(self, rows: list[TurnRow], scope: Scope) -> list[Exchange]:
        """Without the answers from a compartment that this question does not include.

        An agent that lives in one has it in every question, and is shown only its own exchanges.
        """
        history, shares = [], cache(partial(self._replying.doors.share_of, scope=scope))
        drawn_on = self._chats.sources(rows[0].chat, [row.id for row in rows]) if rows else {}
        homes = self._library.homes(frozenset[str]().union(*drawn_on.values()))
        for row in rows:
            answer, sources = self._turn(row).answer, drawn_on[row.id]
            agent = answer.agent or DEFAULT_AGENT
            included = self._library.domains(shares(agent))
            closed = any(d.compartment and d not in included for d in map(homes.get, sources) if d)
            if answer.text and not closed and answer.status is not Status.RECORDED:
                said = "" if answer.status is Status.DECLINED else answer.text
                history.append(Exchange(answer.understood_as or row.question, Labelled(said, sources), agent))
        return history

    def _turn(self, row: TurnRow) -> Turn:
        answer = Answer.model_validate_json(row.details) if row.details else Answer(status=Status.ERASED)
        if answer.status is Status.WRITING and row.id not in self._writing:
            answer = answer.but(status=Status.STOPPED)  # the program ended in mid-reply
        return Turn(row.id, row.chat, row.question, answer)
