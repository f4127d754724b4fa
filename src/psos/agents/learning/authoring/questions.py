"""The chat model writes a question for a chosen answer, and the reader must find that answer from it."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

from psos.agents.learning.authoring.checks import holds, is_sound, repeats
from psos.agents.learning.authoring.facts import Fact, dangles
from psos.agents.learning.authoring.key import Key, Kind
from psos.agents.learning.authoring.material import Material
from psos.agents.learning.authoring.quick import also, cited, is_practised
from psos.core.door import Door
from psos.core.learning.exercise import Exercise, Form
from psos.core.sources import Labelled

LEAST_TERMS = 3  # a question with fewer is too vague away from its passage
LEAST_WORTH = 0.6
_OF_THE_TEXT = re.compile(r"(?i)\b(?:the (?:text|passage|sentence|answer)|mentioned|you|your)\b")
# A key is a name, a term or a number, so it cannot say what something does.
_OF_A_DEED = re.compile(
    r"(?i)^what (?:(?:do|does|did|can|will) .*\bdo\b|happen"
    r"|(?:is|was) the (?:\w+ )?(?:function|role|job|purpose) of)"
)


def written(door: Door, material: Material, have: Sequence[Exercise]) -> Iterator[Exercise]:
    made, asked = list(have), set()
    fresh = (
        (fact, key)
        for fact, key in _targets(material, have)
        if fact not in asked and not repeats(Exercise(question="", answer=key.text), made)
    )
    for fact, key in islice(fresh, material.settings.attempts):
        if exercise := _on(door, fact, key, material):
            asked.add(fact)
            made.append(cited(exercise.but(transfer=is_practised(fact, have)), fact.quote))
            yield made[-1]


def _on(door: Door, fact: Fact, key: Key, material: Material) -> Exercise | None:
    """None if the model's question fails a check."""
    exercise = proposed(door, "author_question", fact, key, material)
    is_fair = stands_alone(exercise, fact, material) and _keeps_to_its_text(exercise.question, fact, material)
    return exercise if is_fair and _reader_agrees(door, exercise.question, fact, key, material) else None


def askable(fact: Fact, material: Material) -> list[Key]:
    keys = () if fact.statement.cells else fact.keys
    return [key for key in keys if key.worth >= LEAST_WORTH and not fact.lists(key, material.tongue)]


def _targets(material: Material, have: Sequence[Exercise]) -> list[tuple[Fact, Key]]:
    """The best keys first. Facts that are practised and facts that are not take turns."""
    pairs = [(fact, key) for fact in material.facts for key in askable(fact, material)]
    pairs.sort(key=lambda pair: -pair[1].worth)
    unasked = [pair for pair in pairs if not repeats(Exercise(question="", answer=pair[1].text), have)]
    practised = [pair for pair in unasked if is_practised(pair[0], have)]
    turns = zip_longest(practised, [pair for pair in unasked if pair not in practised])
    return [pair for pair in chain.from_iterable(turns) if pair]


def _answers(fact: Fact, key: Key) -> tuple[str, ...]:
    """No gap shows the unit here, so "3 million" must not be asked for as "3"."""
    with_unit = also(fact, key)
    scaled = with_unit and re.search(r"(?:illion|thousand|hundred)$", with_unit[0])
    return with_unit if scaled else (key.text, *with_unit)


def proposed(door: Door, program: str, fact: Fact, key: Key, material: Material) -> Exercise:
    openers = " | ".join(json.dumps(f" {opener}") for opener in material.settings.openers[key.kind])
    sources = [fact.quote.source]
    answer = (also(fact, key) or (key.text,))[0]
    reply = door.generate(
        program,
        {"text": Labelled.of(fact.whole, sources), "answer": Labelled.of(answer, sources)},
        grammar=f'root ::= ({openers}) " " [^\\n?]+ "?"',
    )
    form = Form.NUMERIC if key.kind is Kind.NUMBER and key.text[-1].isdigit() else Form.SHORT
    first, *others = _answers(fact, key)
    return Exercise(form=form, question=reply.text.strip(), answer=first, also=tuple(others))


def stands_alone(exercise: Exercise, fact: Fact, material: Material) -> bool:
    """It is clear away from its passage, invents no name or figure, and does not hold its answer."""
    question, tongue = exercise.question, material.tongue
    if not question.endswith("?") or _OF_THE_TEXT.search(question) or _OF_A_DEED.match(question):
        return False
    return (
        len(tongue.content(question)) >= LEAST_TERMS
        and all(holds(fact.whole, each) for each in re.findall(r"(?<= )[A-Z\d][\w-]*", question))
        and not dangles(question, tongue)
        and is_sound(exercise, fact.quote.text, tongue)
    )


def _keeps_to_its_text(question: str, fact: Fact, material: Material) -> bool:
    tongue = material.tongue
    asked, said = tongue.content(question), set(tongue.content(fact.whole))
    new = [term for term in asked if term not in said and term not in tongue.trivial]
    return len(new) <= (1 - material.settings.grounded) * len(asked)


def _reader_agrees(door: Door, question: str, fact: Fact, key: Key, material: Material) -> bool:
    """In the whole passage, where a loose question finds other answers."""
    text = fact.statement.passage.text
    (span,) = door.point(question, [text])
    found, content = text[span.start : span.end], material.tongue.content
    extra = len(content(found)) - len(content(key.text))
    allowed = 2 if key.kind is Kind.NUMBER else 1
    # With "Limassol on Cyprus", either could be meant.
    rival = key.kind is Kind.NAME and any(holds(found, each.text) for each in fact.keys if each != key)
    same = holds(found, key.text) and extra <= allowed and not rival
    return same and span.margin >= material.settings.margin
