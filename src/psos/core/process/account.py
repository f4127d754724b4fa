"""An account of one task: a commentary, a review, a tutorial or an audit."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from psos.records import Record
from psos.vault.dossiers import Dossier


class Way(StrEnum):
    REVIEW = "review"
    TUTORIAL = "tutorial"
    AUDIT = "audit"
    COMMENTARY = "commentary"


class Sentence(Record):
    text: str
    about: tuple[str, ...]  # the entries of the log that bear it out
    shown: tuple[str, ...] = ()  # lines of those entries, as they are
    is_setback: bool = False


class Section(Record):
    heading: str
    sentences: tuple[Sentence, ...]


class Account(Dossier):
    """Its parent is the task that it tells of. A newer one of the same way takes its place."""

    kind = "account of a task"
    way: Way
    agent: str  # that wrote it
    request: str
    sections: tuple[Section, ...]
    dropped: int = 0  # sentences that the log did not bear out

    @property
    def title(self) -> str:
        return self.request

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for section in self.sections for sentence in section.sentences]


def account_id(task: str, way: Way) -> str:
    return f"{way}-{task}"


def as_lines(sections: Sequence[Section], linked: bool = False) -> Iterator[str]:
    """Shown lines are indented, so that no line of a file can pass for one of the account's."""
    for at, section in enumerate(sections):
        yield from ("", section.heading)[not at :]
        for sentence in section.sentences:
            yield f"  {sentence.text}" + f"  [{', '.join(sentence.about)}]" * linked
            yield from (f"      {part}" for line in sentence.shown for part in line.splitlines() or [""])
