"""Wrong choices that could tempt: keys of the same sort, from elsewhere in the document."""

import random
import re
from collections.abc import Sequence

from psos.agents.learning.authoring import lexicon
from psos.agents.learning.authoring.checks import gives_away, holds
from psos.agents.learning.authoring.facts import Fact
from psos.agents.learning.authoring.key import Key, Kind
from psos.agents.learning.authoring.material import Material
from psos.agents.learning.authoring.statements import Shape
from psos.core.door import Door

WRONG = 3
MOST_COMPARED = 24


def choices_for(door: Door, fact: Fact, key: Key, material: Material) -> tuple[str, ...]:
    """With the right one among them; or none, if too few would tempt."""
    if key.kind is Kind.NUMBER or fact.lists(key, material.tongue) or _is_everyday(fact, key, material):
        return ()
    if len(rivals := _rivals(fact, key, material)) < WRONG:
        return ()
    if key.kind is Kind.YEAR:
        rivals.sort(key=lambda year: abs(int(re.sub(r"\D", "", year)) - int(re.sub(r"\D", "", key.text))))
    elif key.kind is not Kind.DATE and key.like != "label" and fact.statement.shape is not Shape.ROW:
        rivals = _tempting(door, key.text, rivals[:MOST_COMPARED], material)
    offered = [key.text]
    for rival in rivals:
        if len(offered) <= WRONG and not any(gives_away(other, rival, material.tongue) for other in offered):
            offered.append(rival)
    random.Random(fact.text).shuffle(offered)
    return tuple(offered) if len(offered) > WRONG else ()


def _is_everyday(fact: Fact, key: Key, material: Material) -> bool:
    """An everyday word has near synonyms, and one of them might be offered as wrong."""
    if key.kind is not Kind.TERM or key.defined or fact.statement.cells:
        return False
    rarity = lexicon.rarity(key.text.split()[-1], material.tongue.code)
    return rarity < material.settings.technical or key.worth < material.settings.weak


def _rivals(fact: Fact, key: Key, material: Material) -> list[str]:
    """The nearest first. What the document says in much the same words might be right as well."""
    tongue, found = material.tongue, []
    asked = set(tongue.content(fact.blanked(key)))
    for other in sorted(material.around, key=lambda each: abs(each.statement.start - fact.statement.start)):
        alike = [each.text for each in other.keys if (each.kind, each.like) == (key.kind, key.like)]
        if alike and (
            other.statement.cells or len(asked & set(tongue.content(other.text))) <= len(asked) / 2
        ):
            found += alike
    cased = (rival for rival in found if fact.statement.cells or _looks(rival, key) == _looks(key.text, key))
    return [rival for rival in dict.fromkeys(cased) if not holds(f"{fact.whole} {fact.quote.text}", rival)]


def _looks(text: str, key: Key) -> tuple[bool, bool]:
    """A choice that looks unlike the others gives itself away."""
    return text[0].isupper(), " " in text and key.like != "label"


def _tempting(door: Door, answer: str, rivals: Sequence[str], material: Material) -> list[str]:
    vectors, settings = door.embed([answer, *rivals]), material.settings
    closeness = dict(zip(rivals, vectors[1:] @ vectors[0], strict=True))
    fitting = [rival for rival in rivals if settings.plausible <= closeness[rival] < settings.synonymous]
    return sorted(fitting, key=lambda rival: -closeness[rival])
