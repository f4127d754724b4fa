"""How many generated exercises can be answered from their cited passage, and do not hold their answer."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path

from psos.agents.learning.authoring import author
from psos.app.bench import squad
from psos.app.bench.answers import Share, share
from psos.app.bench.workbench import workbench
from psos.app.host import Host
from psos.core.learning.door import StudyDoor
from psos.core.learning.exercise import Exercise, Form
from psos.core.sources import Labelled
from psos.progress import Watch
from psos.vault.library.library import Scope

SEED = 1
AGREES = 0.5  # token F1
CONTROL_SHARE = 5  # one item in this many
METHOD = (
    "Courses are made from every second SQuAD article, not those used for development; units are drawn at "
    "random, and every exercise of a unit counts. The chat model answers each from its cited quote alone, "
    "without the key. Answerable: its reply has a token F1 of at least 0.5 with the key. That judge takes no "
    "part in choosing exercises, and its own mistakes count against them. Holds its answer: the key's words "
    "stand in the question. Good: answerable, and does not hold its answer. Control: one item in five is "
    "put again with another article's quote. A gap is easy to fill from its own sentence, so this does not "
    "show that an exercise is worth asking."
)


@dataclass(frozen=True)
class Judged:
    exercise: Exercise
    reply: str

    @property
    def answerable(self) -> bool:
        return squad.token_f1(self.reply, (self.exercise.answer, *self.exercise.also)) >= AGREES

    @property
    def holds_answer(self) -> bool:
        return _spaced(self.exercise.answer) in _spaced(self.exercise.question)

    @property
    def good(self) -> bool:
        return self.answerable and not self.holds_answer


@dataclass(frozen=True)
class Report:
    good: Share
    good_by_form: dict[str, Share]
    hold_their_answer: Share
    quotes_in_source: Share
    answered_from_another_quote: Share
    method: str = METHOD


def measure(owner: Host, data: Path, items: int, watch: Watch) -> Report:
    articles = list(squad.load(data / "squad2", SEED).articles.items())
    with workbench(owner, squad.Collection(dict(articles[1::2] or articles), []), watch) as host:

        def door() -> StudyDoor:
            return host.doors.for_study(Scope(), watch)

        made = []
        for exercise in islice(generated(door), items):
            made.append(exercise)
            watch.report("Writing exercises", len(made), items)
        return report(door, made)


def generated(door: Callable[[], StudyDoor]) -> Iterator[Exercise]:
    """A unit of each article in turn."""
    chance, courses = random.Random(SEED), []
    for source in door().sources():
        units = author.outline(door(), wish := author.Wish(source.title), [source])
        courses.append([(wish, unit) for unit in chance.sample(units, len(units))])
    for wish, unit in filter(None, chain.from_iterable(zip_longest(*courses))):
        yield from (quick := author.quick_exercises(door(), wish, unit))
        yield from author.written_exercises(door(), wish, unit, quick)


def report(door: Callable[[], StudyDoor], made: Sequence[Exercise]) -> Report:
    cited = [(exercise, exercise.citation) for exercise in made if exercise.citation]
    judged = [Judged(exercise, "") for exercise in made if not exercise.citation]
    controls = []
    for done, (exercise, citation) in enumerate(cited):
        door().watch.report("Judging exercises", done, len(cited))
        judged.append(_judged(door(), exercise, Labelled(citation.quote, frozenset({citation.document}))))
        other = next((each for _, each in cited if each.document != citation.document), None)
        if other and done % CONTROL_SHARE == 0:
            controls.append(_judged(door(), exercise, Labelled(other.quote, frozenset({other.document}))))
    by_form = {str(form): [each.good for each in judged if each.exercise.form is form] for form in Form}
    return Report(
        good=share([each.good for each in judged]),
        good_by_form={form: share(outcomes) for form, outcomes in by_form.items() if outcomes},
        hold_their_answer=share([each.holds_answer for each in judged]),
        quotes_in_source=share([each.quote in Path(each.source).read_text("utf-8") for _, each in cited]),
        answered_from_another_quote=share([each.answerable for each in controls]),
    )


def _judged(door: StudyDoor, exercise: Exercise, quote: Labelled) -> Judged:
    choices = f" ({' / '.join(exercise.choices)})" if exercise.choices else ""
    question = Labelled(exercise.question + choices, quote.documents)
    return Judged(exercise, door.generate("author_judge", {"text": quote, "question": question}).text.strip())


def _spaced(text: str) -> str:
    return re.sub(r"[\W_]+", " ", f" {text} ").casefold()
