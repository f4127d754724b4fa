"""The tutor's settings and wordings, read from its release."""

import functools
import re
import zlib
from collections.abc import Iterator
from string import Template

from psos import resources
from psos.agents.answering.settings import Language
from psos.core.door import Door
from psos.records import Record


class Tutoring(Record):
    ladder: tuple[tuple[str, ...], ...]
    other_ways: tuple[str, ...]
    last_resorts: tuple[str, ...]
    misses_to_stall: int
    longest_quote: int
    borne_out: float
    preamble: re.Pattern[str]
    wants_answer: re.Pattern[str]
    lost: re.Pattern[str]
    wants_help: re.Pattern[str]
    reason: re.Pattern[str]
    remark: re.Pattern[str]
    wordings: dict[str, tuple[str, ...]]

    def worded(self, name: str, seed: str, **values: str) -> Iterator[str]:
        """Each wording of that name that has all its values. The seed decides which comes first."""
        templates = [Template(each) for each in self.wordings[name]]
        first = zlib.crc32(seed.encode(errors="replace")) % len(templates)
        for template in templates[first:] + templates[:first]:
            if all(
                0 < len(values.get(each, "")) <= self.longest_quote for each in template.get_identifiers()
            ):
                yield template.substitute(values)


class Settings(Record, extra="ignore"):
    tutoring: Tutoring
    language: Language


def settings_of(door: Door | None) -> Settings:
    return Settings.model_validate(door.release.settings) if door else _shipped()


@functools.cache
def _shipped() -> Settings:
    return Settings.model_validate(resources.load("settings/tutoring") | resources.load("settings/language"))
