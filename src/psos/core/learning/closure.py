"""While an exam lasts, its documents are closed, and no agent talks about its subject."""

import re
from collections.abc import Callable

from psos.core.learning.sitting import Sitting
from psos.errors import PsosError
from psos.text.terms import terms
from psos.vault.dossiers import Dossiers
from psos.vault.library.library import IN_AN_EXAM
from psos.vault.library.vectors import Embedder
from psos.vault.vault import Vault

CLOSE_IN_MEANING = 0.45
SHARED_WORDS = 0.6
SHORTEST_WORD = 4
FIGURE = re.compile(r"\d+(?:[.,]\d+)?")
ASKING_WORDS = frozenset(terms("what which when where does have that this with about from many much tell"))


class Closure:
    def __init__(self, vault: Vault) -> None:
        self._sittings = Dossiers(vault, Sitting)

    def exams(self) -> list[Sitting]:
        return self._sittings.all("examining")

    def documents(self) -> set[str]:
        return {document for exam in self.exams() for document in exam.sources}

    def subject(self) -> list[str]:
        return [text for exam in self.exams() for text in exam.subject]

    def require_another_subject(self, message: str, embedder: Callable[[], Embedder | None]) -> None:
        if (subject := self.subject()) and (
            is_on(subject, message) or _is_close(message, subject, embedder())
        ):
            raise PsosError(IN_AN_EXAM)


def is_on(subject: list[str], message: str) -> bool:
    return any(_shares_words(message, text) for text in subject)


def _shares_words(message: str, text: str) -> bool:
    asked, examined = (
        {term for term in terms(words) if len(term) >= SHORTEST_WORD} - ASKING_WORDS
        for words in (message, text)
    )
    figures = set(FIGURE.findall(message)) & set(FIGURE.findall(text))
    return len(figures) > 1 or len(asked & examined) > SHARED_WORDS * min(len(asked), len(examined))


def _is_close(message: str, subject: list[str], embedder: Embedder | None) -> bool:
    if not embedder:
        return False
    vectors = embedder.embed([message, *subject])
    return bool((vectors[1:] @ vectors[0]).max() >= CLOSE_IN_MEANING)
