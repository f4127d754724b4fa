from collections import Counter

import numpy as np
import pytest

from psos import resources
from psos.agents.routing import examples
from psos.agents.routing.classifier import Classifier
from psos.agents.routing.naming import called_on
from psos.agents.routing.settings import Settings
from psos.core.identity.profile import Profile, templates
from psos.core.release.release import shipped
from psos.core.routing.gates import Domains, obstacle
from psos.core.tasks.manifest import specialists_tools

AGENTS = [*templates().values(), Profile(name="grant"), Profile(name="grant-two", title="Reef (old)")]


def test_every_sort_has_requests_and_a_built_in_agent_unless_it_is_refused():
    demands = Settings.of(shipped()).demands(specialists_tools())
    counts = Counter(label for _, label in examples.written())
    assert counts.keys() == demands.keys() and min(counts.values()) >= 10
    for label, demand in demands.items():
        takers = [a for a in templates().values() if not obstacle(a, demand, Domains((), ("personal",)))]
        assert len(takers) == (demand.line not in ("outside", "agents")), label


def test_no_practice_case_is_among_the_examples():
    cases = "\n".join(resources.load("cases/routing")["requests"].values()).lower().splitlines()
    assert not {text.lower() for text, _ in examples.written()}.intersection(cases)


def test_the_classifier_learns_from_words_and_from_vectors():
    features, vectors = [[{"red"}], [{"blue"}], [{"any"}], [{"any"}]], np.eye(4, 2, -2, np.float32)
    made = Classifier.fitted(features * 9, np.tile(vectors, (9, 1)), [0, 1, 2, 3] * 9, [1.0] * 36)
    assert [np.argmax(made.chances(*given)) for given in zip(features, vectors, strict=True)] == [0, 1, 2, 3]
    assert made.rarity("any") < made.rarity("red") < made.rarity("unseen")


@pytest.mark.parametrize(
    ("request_", "name"),
    [
        ("@grant list the files", "grant"),
        ("@Grant-Two: list the files", "grant-two"),
        ("list the files @grant", "grant"),
        ("Please ask the grant agent to list the files", "grant"),
        ("have my grant two agent list the files", "grant-two"),
        ("Reef (old) agent, list the files", "grant-two"),
        ("list the files, using the Daily Working agent.", "daily"),
    ],
)
def test_an_agent_can_be_called_on_in_several_ways(request_, name):
    assert called_on(request_, AGENTS) == (name, "list the files")


@pytest.mark.parametrize(
    "request_",
    ["Email ann@grant.org", "Ask the grant office", "What did the daily agent do?", "@grants are due"],
)
def test_to_mention_an_agent_is_not_to_call_on_it(request_):
    assert called_on(request_, AGENTS) == ("", request_)
