"""Forgetting and moving documents, together with all that derives from them."""

import threading
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from psos.text.counting import counted
from psos.vault.chats import Chats, Derived
from psos.vault.derivatives import Derivative, Derivatives
from psos.vault.library.documents import Document, Documents
from psos.vault.library.library import Library, is_under
from psos.vault.rows import TurnRow
from psos.vault.vault import Domain, Vault


@dataclass(frozen=True)
class Loss:
    """What forgetting would remove, to be shown before it is done."""

    documents: Sequence[Document]
    answers: Sequence[Derived]
    copies: Sequence[tuple[Document, str]] = ()  # a path goes, and its document stays under another
    domain: str = ""
    chats: int = 0
    dossiers: Sequence[Derivative] = ()  # tasks, drafts, memories and the like

    @property
    def paths(self) -> list[str]:
        return [
            *(path for document in self.documents for path in document.paths),
            *(path for _, path in self.copies),
        ]

    def __str__(self) -> str:
        parts = [f"the {self.domain} domain"] if self.domain else []
        parts.append(counted(len(self.documents), "document"))
        parts += [counted(self.chats, "chat")] if self.chats else []
        parts += [f"{counted(len(self.answers), 'answer')} in your chats"] if self.answers else []
        parts += [counted(count, kind) for kind, count in Counter(d.kind for d in self.dossiers).items()]
        return ", ".join(parts)


class Custody:
    def __init__(self, vault: Vault, library: Library, chats: Chats) -> None:
        self._vault, self._library, self._chats = vault, library, chats
        self.derivatives = Derivatives(vault)
        self._lock = threading.RLock()  # no answer is saved in the middle of a move or a removal

    def loss_of(self, documents: Sequence[Document]) -> Loss:
        return self._derived(documents, [document.id for document in documents])

    def loss_of_paths(self, roots: Sequence[str], domains: Sequence[str] = ()) -> Loss:
        whole, copies = [], []
        for document in self._library.under(roots, domains):
            named = [path for path in document.paths if any(is_under(path, root) for root in roots)]
            if len(named) == len(document.paths):
                whole.append(document)
            else:
                copies += [(document, path) for path in named]
        return replace(self.loss_of(whole), copies=copies)

    def loss_of_domain(self, name: str) -> Loss:
        if name in self._vault.damaged:
            # Its list of documents is unreadable, so every answer from a document that is nowhere else goes.
            known = {document.id for document in self._library.documents()}
            return replace(self._derived((), self.drawn_on() - known), domain=name)
        domain = self._vault.domain(name)
        documents = Documents(domain).all()
        chats = sum(chat.domain == domain.name for chat in self._chats.find())
        loss = self.loss_of(documents)
        dossiers = list(dict.fromkeys([*loss.dossiers, *self.derivatives.kept_in(domain)]))
        return replace(loss, domain=domain.name, chats=chats, dossiers=dossiers)

    def drawn_on(self) -> set[str]:
        """The documents that something derives from."""
        return self._chats.all_sources() | self.derivatives.all_sources()

    def forget(self, shown: Loss) -> None:
        """Reckoned afresh, as documents may have moved, and answers been given, since the loss was shown.

        Answers go first: after a crash in between, the document is still there to be forgotten again.
        """
        with self._lock:
            loss = (
                self.loss_of_domain(shown.domain)
                if shown.domain
                else self.loss_of(self._current(shown.documents))
            )
            self._chats.erase([*loss.answers, *self._chats.linking_to([d.id for d in loss.dossiers])])
            self.derivatives.erase(loss.dossiers)
            if not loss.domain:
                for document, path in shown.copies:
                    self._library.unlink(self._library.document(document.id), path)
                self._library.remove(loss.documents)
                return
            if loss.domain not in self._vault.damaged:
                self._library.release(self._vault.domain(loss.domain))
            self._vault.shred(loss.domain)

    def move(self, documents: Collection[Document], target: Domain) -> None:
        """Chats that quote a document follow it into a compartment. A crash leaves two copies, never none."""
        with self._lock:
            moving = [document for document in self._current(documents) if document.domain != target.name]
            if target.compartment:
                following = self.loss_of(moving)
                for chat in {derived.chat for derived in following.answers}:
                    self._follow(chat, target)
                for dossier in following.dossiers:
                    self.derivatives.follow(dossier.id, target)
            for document in moving:
                self.inherit(document.id, self._library.copy(document, target))
            self._library.remove(moving)

    def unquote(self, dossier: str) -> None:
        """Before a memory or a task is deleted: remove the answers that were read from it."""
        with self._lock:
            self._chats.erase(self._chats.linking_to([dossier]))

    def inherit(self, former: str, heir: str) -> None:
        """What derives from one document now derives from another, which has taken its place."""
        self._chats.inherit(former, heir)
        self.derivatives.inherit(former, heir)

    def keep(self, turn: TurnRow, sources: Collection[str]) -> None:
        """Save an answer with its sources, which may have been moved or forgotten while it was written."""
        with self._lock:
            homes = self._library.homes(sources)
            if len(homes) < len(sources):
                turn.reply, turn.details, homes = "", None, {}
            for compartment in {domain for domain in homes.values() if domain.compartment}:
                self._follow(turn.chat, compartment)
            self._chats.save(turn, homes)

    def _derived(self, documents: Sequence[Document], ids: Collection[str]) -> Loss:
        return Loss(documents, self._chats.derived_from(ids), dossiers=self.derivatives.of(ids))

    def _follow(self, chat: str, compartment: Domain) -> None:
        if not self._vault.domain(self._chats.get(chat).domain).compartment:
            self._chats.move(chat, compartment)

    def _current(self, documents: Collection[Document]) -> list[Document]:
        ids = [document.id for document in documents]
        return (
            [found for domain in self._vault.domains() for found in Documents(domain).all(ids)] if ids else []
        )
