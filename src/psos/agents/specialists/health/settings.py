"""The health agent's settings, read from its release."""

from typing import Self

from psos.core.release.release import Release
from psos.records import Record


class Settings(Record):
    sharpness: float
    smoothing: float
    wording: float
    urgent: float
    beyond: float
    nearest: float
    change: float
    glossary: str
    examples: dict[str, str]  # by label: one on each line

    @classmethod
    def of(cls, release: Release) -> Self:
        own = release.settings["health"]
        assert isinstance(own, dict)
        return cls.model_validate({**own, "glossary": release.settings["health_glossary"]})
