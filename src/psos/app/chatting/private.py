"""A chat that stores nothing.

Its turns and files are in a vault of its own, in memory. Its doors are marked as private, so that no task
starts, no use is counted, and the audit log says only that an agent acted. Its messages name no home, so
they never go to a model server.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from psos.agents.answering.answer import Answer
from psos.app.asking import Asked, Asking
from psos.app.chatting.attachments import Attached, attached, require_files
from psos.app.chatting.talk import Setup, Talk
from psos.app.dispatch import Dispatch
from psos.app.replying import OnDraft, Replying, Said
from psos.app.routing import Router
from psos.app.tasks import Brief
from psos.core.release.probation import Probation
from psos.progress import Watch
from psos.vault.chats import Chats
from psos.vault.custody import Custody
from psos.vault.library.intake import Intake
from psos.vault.library.library import Library
from psos.vault.rows import TurnRow
from psos.vault.scratch import ScratchVault
from psos.vault.vault import DEFAULT_DOMAIN

TITLE = "Private chat"


def _off_the_record(replying: Replying, probation: Probation, library: Library) -> Replying:
    governance = replace(replying.doors.governance, is_private=True)
    doors = replace(replying.doors, governance=governance, library=library, served=set())
    asking, dispatch = Asking(doors, probation), Dispatch(doors, Router(doors))
    return replace(replying, doors=doors, asking=asking, dispatch=dispatch)


class PrivateChat(Talk):
    is_private = True

    def __init__(self, replying: Replying, probation: Probation) -> None:
        self._scratch = ScratchVault(replying.doors.records.vault)
        super().__init__(replying.doors, Chats(self._scratch))
        self.files = Library(self._scratch)
        self._from_library = _off_the_record(replying, probation, replying.doors.library)
        self._from_files = _off_the_record(replying, probation, self.files)

    def attach(self, chat: str | None, paths: Sequence[Path], setup: Setup, watch: Watch) -> Attached:
        require_files(paths)
        custody = Custody(self._scratch, self.files, self._chats)
        intake = Intake(self._scratch, self.files, custody, self._doors.records.read)
        result = attached(self.files, setup, [intake.add(paths, watch, DEFAULT_DOMAIN)])
        if embedder := self._doors.lineup(watch).searcher_if_any():
            self.files.embed_backlog(embedder, watch, False)
        return result

    def close(self) -> None:
        self.files.close()
        self._scratch.close()

    def _prepared(self, chat: str | None, question: str, setup: Setup) -> str:
        if not chat:
            return self._chats.create(self._scratch.domain(DEFAULT_DOMAIN), TITLE, setup.model_dump_json()).id
        self._chats.change(chat, setup=setup.model_dump_json())
        return chat

    def _rows(self, chat: str, start: int = 0, stop: int | None = None) -> list[TurnRow]:
        """Nothing outside knows of this chat, so it looks for itself whether a source has been forgotten."""
        sources = self._chats.all_sources()
        if gone := sources.difference(self.files.homes(sources), self._doors.library.homes(sources)):
            self._chats.erase(self._chats.derived_from(gone))
        return super()._rows(chat, start, stop)

    def _reply(
        self, row: TurnRow, earlier: list[TurnRow], setup: Setup, watch: Watch, on_draft: OnDraft
    ) -> Asked:
        replying = self._from_files if self.files.homes(setup.scope.documents) else self._from_library
        brief = Brief(agent=setup.agent, scope=setup.scope)
        said = Said(row.question, brief, setup.general, self._history(earlier, setup), is_private=True)
        return replying.reply(said, watch, on_draft, lambda taken: None)

    def _keep(self, row: TurnRow, sources: frozenset[str]) -> None:
        self._chats.save(row, sources)

    def _passed_on(self, answer: Answer, agent: str) -> None:
        """The router learns nothing from it."""
