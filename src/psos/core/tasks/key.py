"""What the owner's work is compared with. It is kept apart from the task, so that no view can show it."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import Field

from psos.core.effects.changes import Change
from psos.core.tasks.assignment import Way
from psos.core.tasks.task import Outcome
from psos.records import Record
from psos.vault.dossiers import Dossier


class Seen(Record):
    size: int
    modified: float
    digest: str = ""  # of a file that must be known again under another name
    copy_kept: bool = False


class Key(Dossier):
    """Its parent is the task. It goes when its step is finished."""

    kind = "answer key"
    way: Way
    tool: str = ""  # "" if none was understood to be meant
    outcome: Outcome | None = None
    changes: tuple[Change, ...] = ()  # worked out, and never made
    files: dict[str, Seen] = Field(default_factory=dict)  # before the owner began


@dataclass(frozen=True)
class Since:
    """How the folder's files differ from what a key noted."""

    now: Mapping[str, Seen]
    new: list[str]
    changed: list[str]
    gone: list[str]

    @classmethod
    def of(cls, before: Mapping[str, Seen], now: Mapping[str, Seen]) -> "Since":
        stamps = {path: (seen.size, seen.modified) for path, seen in before.items()}
        return cls(
            now,
            new=[path for path in now if path not in before],
            changed=[p for p, seen in now.items() if p in before and stamps[p] != (seen.size, seen.modified)],
            gone=[path for path in before if path not in now],
        )

    @property
    def written(self) -> list[str]:
        return [*self.new, *self.changed]
