"""All that a unit's lesson and exercises are made from. It is the same each time, so they agree."""

from collections.abc import Sequence
from dataclasses import dataclass

from psos.agents.learning.authoring import statements, vocabulary, worked
from psos.agents.learning.authoring.facts import Fact, facts_in
from psos.agents.learning.authoring.settings import Settings, Tongue
from psos.agents.learning.authoring.statements import Shape, Statement
from psos.agents.learning.authoring.vocabulary import Entry
from psos.agents.learning.authoring.wish import Wish
from psos.core.door import Door
from psos.core.learning.course import Outline
from psos.core.sources import Excerpt
from psos.errors import PsosError

AROUND_CHARS = 12_000  # on each side of a unit: where its wrong choices come from


@dataclass(frozen=True)
class Material:
    settings: Settings
    tongue: Tongue
    language: str  # the one that is being learnt
    statements: Sequence[Statement]
    facts: Sequence[Fact]  # that the lesson teaches, the best first
    entries: Sequence[Entry]
    around: Sequence[Fact]

    @property
    def listings(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.shape is Shape.CODE]


def of_unit(door: Door, wish: Wish, unit: Outline) -> Material:
    source = next((each for each in door.sources() if each.document == unit.stretches[0].document), None)
    if source is None:
        raise PsosError(f"The document behind “{unit.name}” is no longer in the library.")
    spans = [range(stretch.start, stretch.end) for stretch in unit.stretches]
    first, last = spans[0].start - AROUND_CHARS, spans[-1].stop + AROUND_CHARS
    passages = [passage for passage in door.passages(source) if first < passage.end and passage.start < last]
    return of_passages(passages, spans, wish, Settings.of(door))


def of_passages(
    passages: Sequence[Excerpt], spans: Sequence[range], wish: Wish, settings: Settings
) -> Material:
    around = statements.read(passages, settings)
    inside = [statement for statement in around if any(statement.start in span for span in spans)]
    if wish.language:
        entries = vocabulary.entries_in(inside, wish.language, settings)
        return Material(
            settings, settings.tongue_named(wish.language), wish.language, inside, (), entries, ()
        )
    tongue = settings.tongue_of(statement.text for statement in around if statement.shape is not Shape.CODE)
    nearby = facts_in(around, tongue, settings)
    aim = set(tongue.content(wish.aim))
    # The numbers of a worked example are no facts.
    telling = set(inside).difference(*worked.examples(inside))
    own = [fact for fact in nearby if fact.statement in telling]
    own.sort(key=lambda fact: -fact.worth - 0.3 * len(aim.intersection(tongue.content(fact.text))))
    return Material(settings, tongue, "", inside, own[: settings.lesson_facts], (), nearby)
