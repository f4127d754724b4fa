"""Files that are attached to a chat, so that its questions are answered from them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from psos.app.chatting.talk import Setup
from psos.app.librarian import Librarian
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.chats import Chats
from psos.vault.library.documents import Document
from psos.vault.library.folders import Problem
from psos.vault.library.intake import Outcome
from psos.vault.library.library import Library
from psos.vault.vault import DEFAULT_DOMAIN, home_for

COLLECTION = "Attached to chats"
MOST_FILES = 50  # at once


@dataclass(frozen=True)
class Attached:
    setup: Setup  # with these, and whichever files the chat had before
    documents: list[Document]
    failed: list[Problem]
    notes: list[Problem]


def require_files(paths: Sequence[Path]) -> None:
    if len(paths) > MOST_FILES or any(path.is_dir() for path in paths):
        raise PsosError(
            f"A chat takes up to {MOST_FILES} files at once, and no folder. Add more to the library instead."
        )


def attached(library: Library, setup: Setup, outcomes: Sequence[Outcome]) -> Attached:
    read = {path for outcome in outcomes for path in (*outcome.added, *outcome.unchanged)}
    failed = [problem for outcome in outcomes for problem in outcome.failed]
    if new := library.at(read):
        earlier = [library.document(document) for document in library.homes(setup.scope.documents)]
        scope = library.scope_of({document.id: document for document in (*earlier, *new)}.values())
        home_for("chat", library.domains(scope))  # refuses two compartments
        setup = setup.but(scope=scope, general=False)
    return Attached(setup, new, failed, [note for outcome in outcomes for note in outcome.notes])


@dataclass(frozen=True)
class Attachments:
    """For saved chats. Each file joins the library, where it stays until it is forgotten."""

    librarian: Librarian
    chats: Chats

    def attach(self, chat: str | None, paths: Sequence[Path], setup: Setup, watch: Watch) -> Attached:
        """A new file goes to the chat's domain. One that the library holds stays where it is."""
        require_files(paths)
        library, domain = self.librarian.library, self._domain(chat, setup)
        real = {path: os.path.realpath(path) for path in paths}
        held = {path for document in library.at(real.values()) for path in document.paths}
        known = [path for path in paths if real[path] in held]
        groups = ((known, None, ""), ([path for path in paths if path not in known], domain, COLLECTION))
        outcomes = [self.librarian.add(files, watch, home, name) for files, home, name in groups if files]
        result = attached(library, setup, outcomes)
        if chat:
            self.chats.change(chat, setup=result.setup.model_dump_json())
        self.librarian.embed(watch, False, [document.id for document in result.documents])
        return result

    def _domain(self, chat: str | None, setup: Setup) -> str:
        names = [self.chats.get(chat).domain] if chat else []
        scope = setup.scope.but(domains=(*names, *setup.scope.domains) or (DEFAULT_DOMAIN,))
        return home_for("chat", self.librarian.library.domains(scope)).name
