"""How much a key is worth asking for: by its kind, its rarity, and how the document dwells on it."""

import math
import re
from collections.abc import Sequence

from psos.agents.learning.authoring import lexicon
from psos.agents.learning.authoring.checks import holds
from psos.agents.learning.authoring.key import Key, Kind
from psos.agents.learning.authoring.settings import Settings, Tongue
from psos.agents.learning.authoring.statements import Shape, Statement
from psos.text.terms import terms

_OF_KIND = {Kind.YEAR: 1.9, Kind.DATE: 1.7, Kind.NUMBER: 2.0, Kind.NAME: 1.6}
DEFINED, CELL, NUMBER_WORD, LAST_RESORT = 3.2, 2.0, 1.0, 0.1
EVERYWHERE = 12  # uses, from which a key is the document's subject and too easily guessed
_AND = r"(?:and|or|und|oder|y|o|et|ou)"


class Scales:
    def __init__(self, statements: Sequence[Statement], tongue: Tongue, settings: Settings) -> None:
        self._tongue, self._settings = tongue, settings
        self._said = "".join(f" {' '.join(terms(statement.text))} " for statement in statements)

    def worth(self, key: Key, text: str, statement: Statement) -> float:
        """Nothing, for a trivial word."""
        if statement.shape is Shape.ROW:
            return CELL
        uses = self._said.count(f" {' '.join(terms(key.text))} ") or 1
        aside = text.count("(", 0, key.start) > text.count(")", 0, key.start)
        subject = holds(f"{statement.excerpt.source.title} / {statement.heading}", key.text)
        doubts = aside + is_listed(key, text, self._tongue) + (subject or uses >= EVERYWHERE)
        return self._in_itself(key, min(math.log2(uses), 2)) * 0.5**doubts

    def _in_itself(self, key: Key, recurring: float) -> float:
        said, code = key.text.replace("-", " ").split(), self._tongue.code
        if key.defined or (key.kind is Kind.YEAR and not key.start):  # as in a timeline
            return DEFINED
        if key.kind is Kind.NAME:
            known_to_all = len(said) == 1 and lexicon.rarity(key.text, code) < self._settings.rare
            return _OF_KIND[key.kind] + 0.25 * recurring + 0.4 * (len(said) > 1) - 0.6 * known_to_all
        if key.kind is not Kind.TERM:
            return NUMBER_WORD if key.text.isalpha() else _OF_KIND[key.kind]
        rarity = min(3.5, max(lexicon.rarity(word, code) for word in said))
        if rarity + 0.25 * recurring + 0.2 * (len(said) > 1) < self._settings.rare:
            return LAST_RESORT * rarity * (rarity >= self._settings.everyday)
        technical = self._settings.technical
        if len(said) == 1:
            vague = rarity < technical + 0.7 * bool(self._tongue.abstract.search(key.text))
            return (0.45 * rarity + 0.25 * recurring) * (0.65 if vague else 1)
        # "Destructive incursions" is a turn of phrase, and "circuit switching" is a term.
        in_passing = not recurring and lexicon.rarity(said[0], code) < technical
        return 0.45 * (rarity + recurring) * (0.6 if in_passing else 1)


def is_listed(key: Key, text: str, tongue: Tongue) -> bool:
    """One of several, so that another might fill its place as well."""
    before, after = text[: key.start], text[key.end :]
    joined = re.search(rf"\b{_AND} (?:\w{{1,3}} )?$", before)
    joins = re.match(rf"(?:, [\w -]{{1,25}})*,? {_AND} ", after)
    named = key.kind is not Kind.NUMBER and not key.defined
    return named and bool(joined or joins or tongue.examples.search(before[-60:]))
