"""How near a request is to the subject of an agent that the owner made."""

from collections.abc import Callable

import numpy as np

from psos.agents.answering.settings import logistic
from psos.agents.routing.reading import Reading
from psos.agents.routing.settings import Subject
from psos.core.identity.profile import Profile
from psos.text.chains import Matrix
from psos.text.terms import terms, words


def nearness(
    agent: Profile, reading: Reading, embed: Callable[[str], Matrix], settings: Subject
) -> float | None:
    """From 0 to 1, or None for a built-in agent. A shared word counts by how rare it is in requests."""
    if not agent.origin:
        return None
    if not (subject := _subject(agent, settings)):
        return 0.0
    shared = set(terms(reading.text)) & set(terms(subject))
    name = set(terms(agent.name)) - settings.vague
    evidence = sum(reading.rarity(term) ** 2 for term in shared) + settings.name * bool(
        name and name <= shared
    )
    cosine = float(np.sum(reading.vector * embed(subject)))
    return logistic(settings.bias + settings.nearness * cosine + settings.shared * evidence)


def _subject(agent: Profile, settings: Subject) -> str:
    """The telling words of its name, its title and the owner's goal for it."""
    said = (word for word in words(f"{agent.name} {agent.title} {agent.goals.owner}") if word[1:])
    return " ".join(dict.fromkeys(word for word in said if not settings.vague.issuperset(terms(word))))
