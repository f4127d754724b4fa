"""How near a request is to the subject of an agent that the owner made."""

import math
from collections.abc import Callable, Sequence

from psos.agents.routing.reading import Reading
from psos.agents.routing.settings import Subject
from psos.core.identity.profile import Profile
from psos.text.chains import Matrix
from psos.text.terms import terms, words

Embed = Callable[[Sequence[str]], Matrix]


def subject_of(agent: Profile, settings: Subject) -> str:
    """The telling words of its name, its title and the owner's goal for it."""
    said = words(f"{agent.name} {agent.title} {agent.goals.owner}")
    return " ".join(dict.fromkeys(word for word in said if not settings.vague.issuperset(terms(word))))


def nearness(agent: Profile, reading: Reading, vector: Matrix, settings: Subject) -> float:
    """From 0 to 1. `vector` is that of its subject. A shared word counts by how rare it is in requests."""
    shared = reading.terms.intersection(terms(subject_of(agent, settings)))
    name = set(terms(agent.name)) - settings.vague
    evidence = sum(reading.rarity(term) ** 2 for term in shared) + bool(name and name <= shared)
    odds = settings.bias + settings.nearness * float(reading.vector @ vector) + settings.shared * evidence
    return (1 + math.tanh(odds / 2)) / 2
