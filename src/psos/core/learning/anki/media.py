"""The media files of a course, by the names that its notes use."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from psos.core.learning.anki.collection import Note
from psos.core.learning.anki.faces import Face
from psos.core.learning.anki.occlusion import masked
from psos.core.learning.card import Card
from psos.vault.dossiers import digest_of


def renamings(incoming: Mapping[str, str], kept: Mapping[str, str]) -> dict[str, str]:
    """New names for the files whose names the course already uses for others."""
    return {
        name: f"{(path := PurePosixPath(name)).stem}-{digest[:8]}{path.suffix}"
        for name, digest in incoming.items()
        # Templates name those that begin with an underscore, so they are replaced instead.
        if kept.get(name, digest) != digest and not name.startswith("_")
    }


def renamed(note: Note, names: Mapping[str, str]) -> Note:
    if not names:
        return note

    def rename(found: re.Match[str]) -> str:
        for spell, read in ((html.escape, html.unescape), (quote, unquote)):
            if new := names.get(read(found[2])):
                return found[1] + spell(new)
        return found[0]

    reference = re.compile(r"""(src=["']?|\[sound:)((?<=")[^"]+|(?<=')[^']+|(?<=:)[^\]]+|[^\s>]+)""")
    return note.but(fields=tuple(reference.sub(rename, field) for field in note.fields))


class Gallery:
    """Finds a card's pictures among the course's attachments."""

    def __init__(self, digests: Mapping[str, str], fetch: Callable[[str], bytes]) -> None:
        self._digests, self._fetch = digests, fetch
        self.missing: set[str] = set()
        self.drawn: list[bytes] = []  # yet to be attached

    def illustrate(self, card: Card, face: Face, number: int) -> tuple[Card, bool]:
        """Also whether it can be asked."""
        front, back = self._found(face.question_images), self._found(face.answer_images)
        can_be_asked = bool(face.exercise.question or front)
        if face.masks:
            if drawn := front and masked(self._fetch(front[-1]), face.masks, number):
                self.drawn.append(drawn)
            front, can_be_asked = ((*front[:-1], digest_of(drawn)), True) if drawn else ((), False)
        return card.but(exercise=face.exercise, question_images=front, answer_images=back), can_be_asked

    def _found(self, sources: Iterable[str]) -> tuple[str, ...]:
        found = []
        for source in sources:
            spellings = (unicodedata.normalize("NFC", name) for name in (source, unquote(source)))
            if digest := next(filter(None, map(self._digests.get, spellings)), None):
                found.append(digest)
            else:
                self.missing.add(source)
        return tuple(found)
