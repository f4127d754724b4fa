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
    examples: dict[str, str]  # by label: one on each line

    @classmethod
    def of(cls, release: Release) -> Self:
        return cls.model_validate(release.settings["health"])
