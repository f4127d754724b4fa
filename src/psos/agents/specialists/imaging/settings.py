"""The imaging specialist's part of a release's settings."""

import re
from typing import Self

from psos.core.release.release import Release
from psos.records import Record


class Settings(Record):
    clinical: re.Pattern[str]
    gpu: re.Pattern[str]
    other_methods: re.Pattern[str]
    all_files: re.Pattern[str]
    training: re.Pattern[str]
    testing: re.Pattern[str]
    choices: dict[str, dict[str, re.Pattern[str]]]
    numbers: dict[str, tuple[str, ...]]
    roles: dict[str, str]

    @classmethod
    def of(cls, release: Release) -> Self:
        return cls.model_validate(release.settings["imaging"])
