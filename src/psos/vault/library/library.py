"""The documents of all domains, as one library."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import product
from pathlib import PurePath

from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.vault.library.documents import Document, Documents
from psos.vault.library.search import Place, Results, Withheld, search
from psos.vault.library.vectors import Embedder, Only, Vectors
from psos.vault.vault import Domain, Vault

MAX_COLLECTION_NAME = 80
FIRST_CHARS = 2_000_000  # about 700 pages
IN_AN_EXAM = "That is closed while your exam lasts. Finish it on the Learn page, or with `psos exam`."


class Scope(Record):
    """Which documents a question may draw on. Each field narrows it further."""

    domains: tuple[str, ...] = ()  # () is all but the compartments
    collection: str = ""
    documents: tuple[str, ...] = ()


def is_under(path: str, root: str) -> bool:
    return path == root or path.startswith(root.rstrip(os.sep) + os.sep)


def collection_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= MAX_COLLECTION_NAME:
        raise PsosError(f"A collection's name has 1 to {MAX_COLLECTION_NAME} characters.")
    return name


class Library:
    def __init__(self, vault: Vault) -> None:
        self.closed: Callable[[], Collection[str]] = frozenset  # the documents of an exam that is being sat
        self._vault = vault
        self._vectors: dict[str, Vectors] = {}
        self._retired = ""  # the embedder that has just been replaced

    def domains(self, scope: Scope) -> list[Domain]:
        return self._vault.chosen(scope.domains)

    def documents(self, scope: Scope | None = None) -> list[Document]:
        """Those in a scope or, without one, all: compartments too, and those whose files were deleted."""
        domains = self.domains(scope) if scope else self._vault.domains()
        only = scope.documents or None if scope else None
        found = [document for domain in domains for document in Documents(domain).all(only)]
        if scope and not only:
            found = [document for document in found if not document.deleted]
        if scope and scope.collection:
            found = [document for document in found if scope.collection in document.collections]
        return sorted(found, key=lambda document: document.name.casefold())

    def count(self, scope: Scope) -> int:
        return sum(
            Documents(p.domain).count() if p.only is None else len(p.only) for p in self._places(scope)
        )

    def document(self, document: str) -> Document:
        for domain in self._vault.domains():
            if found := Documents(domain).all([document]):
                return found[0]
        raise PsosError("That document is no longer in the library.")

    def at(self, paths: Collection[str]) -> list[Document]:
        wanted = set(paths)
        return [document for document in self.documents() if not wanted.isdisjoint(document.paths)]

    def homes(self, documents: Collection[str]) -> dict[str, Domain]:
        """Where each of these documents is now. One that is gone is left out."""
        domains = self._vault.domains() if documents else []
        return {document.id: domain for domain in domains for document in Documents(domain).all(documents)}

    def collections(self) -> dict[str, int]:
        return dict(
            sorted(Counter(name for document in self.documents() for name in document.collections).items())
        )

    def added_from(self, root: str, domains: Sequence[str] = ()) -> list[Document]:
        """From this file or folder. A folder reaches into a compartment only if that is named."""
        reached = {domain.name for domain in self._vault.chosen(domains)}
        return [
            document
            for document in self.documents()
            if (root in document.paths and not domains)
            or (document.domain in reached and any(is_under(path, root) for path in document.paths))
        ]

    def under(self, roots: Sequence[str], domains: Sequence[str] = ()) -> list[Document]:
        found: dict[str, Document] = {}
        for root in roots:
            if not (inside := self.added_from(root, domains)):
                raise PsosError(self._nothing_from(root, domains))
            found |= {document.id: document for document in inside}
        return list(found.values())

    def scope_of(self, documents: Collection[Document], domains: tuple[str, ...] = ()) -> Scope:
        """Just these documents. To pick one from a compartment is to include that compartment."""
        domains = domains or tuple(dict.fromkeys(document.domain for document in documents))
        return Scope(domains=domains, documents=tuple(document.id for document in documents))

    def home(self, document: Document) -> Documents:
        return Documents(self._vault.domain(document.domain))

    def opened(self, document: Document) -> Documents:
        """Its home, for showing or using what it says."""
        if document.id in self.closed():
            raise PsosError(IN_AN_EXAM)
        return self.home(document)

    def search(
        self,
        query: str,
        scope: Scope,
        embedder: Embedder | None,
        limit: int,
        withheld: Withheld = lambda passage: False,
    ) -> Results:
        return search(self._places(scope, self.closed()), query, embedder, limit, withheld)

    def collect(self, documents: Collection[Document], collection: str, member: bool = True) -> None:
        for domain, ids in self._by_domain(documents).items():
            Documents(domain).collect(ids, collection_name(collection), member)

    def copy(self, document: Document, target: Domain) -> str:
        return Documents(target).copy_from(self.home(document), document)

    def unlink(self, document: Document, path: str) -> None:
        domain = self._vault.domain(document.domain)
        Documents(domain).unlink(document.id, path)
        self.changed(domain)
        domain.store.purge()

    def remove(self, documents: Collection[Document]) -> None:
        for domain, ids in self._by_domain(documents).items():
            Documents(domain).remove(ids)
            self.changed(domain)
            domain.store.purge()

    def changed(self, domain: Domain) -> None:
        """Passages have gone, so their vectors go from memory too."""
        self.vectors(domain).forget_deleted()

    def release(self, domain: Domain) -> None:
        self._vectors.pop(domain.id, None)

    def backlog(self, embedder: str, reach: int = sys.maxsize, only: Only = None) -> int:
        return sum(self.vectors(domain).backlog(embedder, reach, only) for domain in self._vault.domains())

    def embed_backlog(self, embedder: Embedder, watch: Watch, whole: bool, only: Only = None) -> None:
        """The start of every document comes first, so that one huge file does not hold up the rest."""
        reaches = (FIRST_CHARS, sys.maxsize) if whole else (FIRST_CHARS,)
        done, total = 0, self.backlog(embedder.name, reaches[-1], only)
        for reach, vectors in product(reaches, map(self.vectors, self._vault.domains())):
            while embedder.name != self._retired and (count := vectors.embed_some(embedder, reach, only)):
                done += count
                watch.report("Indexing by meaning", done, max(done, total))

    def unprepared(self, embedder: str) -> int:
        return sum(self.vectors(domain).unprepared(embedder) for domain in self._vault.domains())

    def prepare(self, embedder: Embedder, watch: Watch) -> None:
        """Makes a second index beside the one that serves, until it lacks no passage."""
        while total := self.unprepared(embedder.name):
            done = 0
            for domain in self._vault.domains():
                for count in self.vectors(domain).prepare(embedder):
                    done += count
                    watch.report("Making the new index, while the old one serves", done, max(done, total))

    def switch(self, old: str, new: str) -> None:
        """Whatever still embeds with the old one ends."""
        self._retired = old if old != new else ""
        for domain in self._vault.domains():
            self.vectors(domain).take_up(new)
            self.vectors(domain).drop_prepared()

    def vectors(self, domain: Domain) -> Vectors:
        return self._vectors.setdefault(domain.id, Vectors(domain.store))

    def close(self) -> None:
        self._vectors.clear()

    def _nothing_from(self, root: str, domains: Sequence[str]) -> str:
        name, searched = PurePath(root).name.casefold(), Scope(domains=tuple(domains))
        hints = [
            f" Did you mean {d.paths[0]}?" for d in self.documents(searched) if d.name.casefold() == name
        ]
        where = ", ".join(domain.name for domain in self.domains(searched))
        return f"Nothing in {where} came from {root}.{''.join(hints[:1])}"

    def _places(self, scope: Scope, without: Collection[str] = ()) -> list[Place]:
        def only(domain: Domain) -> list[str] | None:
            if not (scope.collection or scope.documents or without):
                return None
            ids = Documents(domain).ids(scope.collection, scope.documents or None)
            return [document for document in ids if document not in without]

        return [Place(domain, self.vectors(domain), only(domain)) for domain in self.domains(scope)]

    def _by_domain(self, documents: Collection[Document]) -> defaultdict[Domain, list[str]]:
        grouped = defaultdict(list)
        for document in documents:
            grouped[self._vault.domain(document.domain)].append(document.id)
        return grouped
