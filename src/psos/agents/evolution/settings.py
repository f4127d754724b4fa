"""How the search works, read from its release."""

from typing import Self

from psos.core.door import Door
from psos.records import Record


class Settings(Record):
    population: int
    offspring: int
    cooling: float
    first_cases: int
    most_examples: int
    step: float
    favour: float
    mix: dict[str, float]

    @classmethod
    def of(cls, door: Door) -> Self:
        return cls.model_validate(door.release.settings["evolution"])
