"""Exercises that code makes alone, from the words of the lesson."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from psos.agents.learning.authoring import vocabulary
from psos.agents.learning.authoring.checks import holds, is_sound, repeats
from psos.agents.learning.authoring.choices import choices_for
from psos.agents.learning.authoring.facts import Fact
from psos.agents.learning.authoring.key import Key, Kind
from psos.agents.learning.authoring.material import Material
from psos.core.door import Door
from psos.core.learning.exercise import Exercise, Form
from psos.core.sources import Citation, Excerpt

MOST_EXPLAINED, MOST_CHOICES, MOST_OF_A_KIND = 2, 3, 3
LEAST_QUICK = 5


def cited(exercise: Exercise, quote: Excerpt) -> Exercise:
    """What the model wrote about a topic is no document, and is not cited."""
    return exercise.but(citation=Citation.of(quote)) if quote.source.document else exercise


def exercises(door: Door, material: Material) -> list[Exercise]:
    """One for each of the best facts, in the lesson's order."""
    if material.language:
        return list(_language_exercises(material))
    made: dict[int, Exercise] = {}
    kinds = Counter[Kind]()
    for fact in material.facts:
        if len(made) >= _enough(fact, material):
            break
        forms = Counter(exercise.form for exercise in made.values())
        for exercise, key in _ways_to_ask(door, fact, material, forms, kinds):
            if is_sound(exercise, fact.quote.text, material.tongue) and not repeats(exercise, made.values()):
                made[fact.statement.start] = cited(exercise, fact.quote)
                kinds.update([key.kind] if key else [])
                break
    return [made[start] for start in sorted(made)]


def reversals(material: Material, have: Sequence[Exercise]) -> Iterator[Exercise]:
    """What was not asked: the other way round for a fact that is practised, which makes it transfer."""
    for entry in material.entries:
        others = vocabulary.gaps(entry, material.entries, material.language, material.tongue)
        for exercise in others if entry.is_sentence else [vocabulary.recognition(entry)]:
            if not holds(exercise.question, exercise.answer) and not repeats(exercise, have):
                yield cited(exercise.but(transfer=True), entry.statement.quote())
                break
    pairs, asked = [(fact, key) for fact in material.facts for key in fact.keys], set()
    for fact, key in sorted(pairs, key=lambda pair: -pair[1].worth):
        exercise = gap(fact, key).but(transfer=is_practised(fact, have))
        if (
            fact not in asked
            and is_sound(exercise, fact.quote.text, material.tongue)
            and not repeats(exercise, have)
        ):
            asked.add(fact)
            yield cited(exercise, fact.quote)


def is_practised(fact: Fact, have: Sequence[Exercise]) -> bool:
    shown = {fact.quote.text, *(fact.blanked(key) for key in fact.keys)}
    return any(
        {each.question, each.answer, each.citation.quote if each.citation else ""} & shown for each in have
    )


def gap(fact: Fact, key: Key) -> Exercise:
    numeric = re.fullmatch(r"[-−]?\d[\d., ]*", key.text) and key.kind is not Kind.YEAR
    form = Form.NUMERIC if numeric else Form.CLOZE
    return Exercise(form=form, question=fact.blanked(key), answer=key.text, also=also(fact, key))


def also(fact: Fact, key: Key) -> tuple[str, ...]:
    """A number may be given with its unit, or without its grouping."""
    unit = (
        re.match(r" ?(?:%|°[CF]?|[^\W\d]+)", fact.text[key.end :])
        if key.kind is Kind.NUMBER and key.like
        else None
    )
    grouped = re.fullmatch(r"[1-9]\d{0,2}(?:[, ]\d{3})+|[1-9]\d{0,2}(?:\.000|(?:\.\d{3}){2,})", key.text)
    return (*([key.text + unit[0]] if unit else []), *([re.sub(r"\D", "", key.text)] if grouped else []))


def _enough(fact: Fact, material: Material) -> int:
    """A weak fact only makes up a short list."""
    return LEAST_QUICK if fact.worth < material.settings.weak else material.settings.quick


def _ways_to_ask(
    door: Door, fact: Fact, material: Material, forms: Counter[Form], kinds: Counter[Kind]
) -> Iterator[tuple[Exercise, Key | None]]:
    # After one, a definition is better spent on asking for its term.
    room = 1 if any(key.defined for key in fact.keys) else MOST_EXPLAINED + (not fact.keys)
    if fact.explanation and (fact.context or forms[Form.EXPLAIN] < room):
        yield fact.explanation, None
    for key in sorted(
        fact.keys[:3], key=lambda key: key.kind is not Kind.TERM and kinds[key.kind] >= MOST_OF_A_KIND
    ):
        wanted = forms[Form.CHOICE] < min(MOST_CHOICES, forms[Form.CLOZE] + 1)
        if wanted and (choices := choices_for(door, fact, key, material)):
            yield gap(fact, key).but(form=Form.CHOICE, choices=choices, also=()), key
        yield gap(fact, key), key


def _language_exercises(material: Material) -> Iterator[Exercise]:
    asked, entries, sentences = set(), material.entries, 0
    for entry in entries:
        if not entry.is_sentence:
            ways = [vocabulary.recall(entry, entries, material.language)]
        elif (sentences := sentences + 1) <= material.settings.quick:
            ways = list(vocabulary.gaps(entry, entries, material.language, material.tongue))
        else:
            continue
        for exercise in ways:
            if exercise.question not in asked and not holds(exercise.question, exercise.answer):
                asked.add(exercise.question)
                yield cited(exercise, entry.statement.quote())
                break
