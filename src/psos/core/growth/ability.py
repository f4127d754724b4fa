"""A node of the capability graph."""

import re
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum

from psos.core.learning.courses import LEARNING_DOMAIN
from psos.core.tasks.manifest import Manifest
from psos.errors import PsosError
from psos.text.terms import fold, terms
from psos.vault.dossiers import Dossier


class Area(StrEnum):
    KNOWLEDGE = "knowledge"
    SKILL = "skill"
    JUDGEMENT = "judgement"
    PRODUCTIVITY = "productivity"
    CREATIVITY = "creativity"
    HEALTH_SUPPORT = "health support"
    WELLBEING = "wellbeing"
    RELATIONSHIPS = "relationships"
    TIME = "time"
    MONEY = "money"


class Emphasis(Dossier):
    """What the owner can set on any node.

    For a unit it is all that is stored, as a child of the course. It has no room for a document's words.
    """

    kind = "ability setting"
    domain: str = LEARNING_DOMAIN
    area: Area = Area.KNOWLEDGE
    target: float = 0.8  # the share of answers to get right alone
    critical: bool = False
    critical_since: float = 0.0
    needs: tuple[str, ...] = ()  # the abilities that the owner says it builds on
    tools: tuple[str, ...] = ()  # the kinds of task that use it
    snoozed_until: float = 0.0


class Ability(Emphasis):
    kind = "ability"
    name: str
    course: str = ""
    unit: str = ""  # without one, the whole course feeds it
    # One that stands for a unit is made afresh from its course, and is never stored.
    automatic: bool = False
    follows: tuple[str, ...] = ()  # the units that the curriculum puts before it

    @property
    def title(self) -> str:
        return self.name

    @property
    def prerequisites(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.follows, *self.needs)))


def resting_on(ability: str, graph: Collection[Ability]) -> set[str]:
    """It, and all that build on it at any remove. To build on one of them would close a circle."""
    found, newest = {ability}, {ability}
    while newest := {one.id for one in graph if not newest.isdisjoint(one.prerequisites)} - found:
        found |= newest
    return found


def one_line(typed: str, what: str, most: int) -> str:
    line = " ".join(typed.split())
    if not 0 < len(line) <= most:
        raise PsosError(f"{what} has 1 to {most} characters.")
    return line


def area_named(typed: str) -> Area:
    spellings = {area.replace(" ", ""): area for area in Area} | {"judgment": Area.JUDGEMENT}
    if area := spellings.get(re.sub(r"[\W_]", "", fold(typed))):
        return area
    raise PsosError(f"There is no area “{typed}”. There are: {', '.join(Area)}.")


def share_typed(typed: str) -> float:
    """From "80", "80 %" or "0.8"."""
    if not (found := re.fullmatch(r"(\d*[.,]?\d+)\s*(%?)", typed.strip())):
        raise PsosError("A target is a percentage, such as 80.")
    number = float(found[1].replace(",", "."))
    return number / 100 if found[2] or number > 1 else number


def tools_named(typed: Iterable[str], tools: Mapping[str, Manifest]) -> tuple[str, ...]:
    """By their names or their summaries."""
    known = {fold(words): tool.name for tool in tools.values() for words in (tool.name, tool.summary)}
    try:
        return tuple(dict.fromkeys(known[fold(words.strip())] for words in typed))
    except KeyError as unknown:
        raise PsosError(
            f"There is no kind of task “{unknown.args[0]}”. There are: {', '.join(tools)}."
        ) from None


def suggested_tools(name: str, tools: Mapping[str, Manifest]) -> tuple[str, ...]:
    wording = re.sub(r"\d", "", fold(name))  # "Biology 101" is no sum
    stems = set(terms(wording))
    return tuple(
        tool.name for tool in tools.values() if tool.cues.search(wording) or stems & set(terms(tool.name))
    )
