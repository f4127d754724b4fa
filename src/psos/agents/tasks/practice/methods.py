"""How each kind of step is done by hand, read from the agent's release."""

from typing import Self

from psos.core.release.release import Release
from psos.records import Record


class Method(Record):
    question: str
    method: tuple[str, ...]


class Methods(Record):
    sure: float
    tools: dict[str, Method]

    @classmethod
    def of(cls, release: Release) -> Self:
        return cls.model_validate(release.settings["practice"])
