"""Conversation practice in a language that is being learnt."""

from collections.abc import Sequence

from psos.core.door import Door
from psos.records import Record


class Correction(Record):
    said: str
    better: str
    verified: bool  # by a dictionary; otherwise only the model says so


class Exchange(Record):
    reply: str  # the partner's next line
    corrections: tuple[Correction, ...] = ()


def converse(
    door: Door, language: str, topic: str, words: Sequence[str], history: Sequence[tuple[str, str]], said: str
) -> Exchange:
    """`history` holds what the learner said and the partner replied. An empty `said` opens the talk."""
    return Exchange(reply=door.generate("chat", {"message": said or f"{language}: {topic}"}).text.strip())
