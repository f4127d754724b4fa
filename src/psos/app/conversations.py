"""Saved chats: which domain each is kept in, and the tasks and documents that go with it."""

from dataclasses import replace
from functools import partial

from psos.agents.answering.answer import Answer
from psos.app.asking import Asked, checked
from psos.app.chatting.talk import Setup, Talk
from psos.app.replying import OnDraft, Replying, Said
from psos.app.tasks import Brief
from psos.core.inference.ahead import Ahead
from psos.core.tasks.task import State
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.titles import titled
from psos.vault import imported
from psos.vault.chats import Chat, Chats
from psos.vault.custody import Custody
from psos.vault.dossiers import home_of
from psos.vault.library.library import Library
from psos.vault.rows import TurnRow
from psos.vault.vault import DEFAULT_DOMAIN, Domain, Vault, home_for


class Conversations(Talk):
    def __init__(
        self, vault: Vault, chats: Chats, library: Library, custody: Custody, replying: Replying
    ) -> None:
        super().__init__(replying.doors, chats)
        self._vault, self._library, self._custody, self._replying = vault, library, custody, replying

    def find(self, query: str = "", limit: int | None = None, watch: Watch | None = None) -> list[Chat]:
        return self._chats.find(query, limit, watch)

    def rename(self, chat: str, title: str) -> None:
        if not title.strip():
            raise PsosError("A chat's name cannot be empty.")
        self._chats.change(chat, title=titled(title))

    def delete(self, chat: str) -> None:
        """Its tasks stay in Activity, where they can still be undone, but none goes on waiting.

        An imported chat's transcript is forgotten, since it holds the same words.
        """
        tasks = self._replying.tasks
        for task in filter(None, map(tasks.find, self._chats.tasks(chat))):
            if task.is_open and task.state is not State.WORKING:
                tasks.cancel(task.id)
        if found := [one for home in self._vault.domains() if (one := imported.transcript_in(home, chat))]:
            transcripts = [self._library.document(document) for _, document in found]
            self._custody.forget(self._custody.loss_of(transcripts))
        self._chats.delete(chat)

    def read_ahead(self, chat: str | None, typed: str, setup: Setup, watch: Ahead) -> None:
        """Of a message that has not been sent, so nothing is stored."""
        history = self._history(self._remembered(chat), setup) if chat else []
        home = self._chats.get(chat).domain if chat else DEFAULT_DOMAIN
        brief = Brief(setup.workspace, setup.mode, setup.agent, home, setup.scope)
        self._replying.read_ahead(Said(checked(typed, setup.general), brief, setup.general, history), watch)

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

    def _reply(
        self, row: TurnRow, earlier: list[TurnRow], setup: Setup, watch: Watch, on_draft: OnDraft
    ) -> Asked:
        history, domain = self._history(earlier, setup), self._chats.get(row.chat).domain
        follows = self._answer_in(earlier[-1]).task if earlier else ""
        brief = Brief(setup.workspace, setup.mode, setup.agent, domain, setup.scope, follows)
        said = Said(row.question, brief, setup.general, history, self._vault.domain(domain).compartment)
        said = replace(said, homes=partial(self._homes, row.chat, earlier))
        return self._replying.reply(said, watch, on_draft, partial(self._follow_agent, row.chat))

    def _homes(self, chat: str, earlier: list[TurnRow]) -> list[str]:
        """Of a chat's words: its own domain, and that of each memory which an earlier reply may repeat."""
        links = (link for row in earlier for link in self._answer_in(row).links if link.kind == "memory")
        homes = (home_of(self._vault, memory) for memory in {link.id for link in links})
        return [self._chats.get(chat).domain, *(home.name for home in homes if home)]

    def _keep(self, row: TurnRow, sources: frozenset[str]) -> None:
        self._custody.keep(row, sources)

    def _passed_on(self, answer: Answer, agent: str) -> None:
        if answer.route:
            self._replying.dispatch.router.settle(answer.route, agent, True)
