import pytest

from psos.agents.evolution.skills.registry import SKILLS
from psos.app.bench.kernel.staging import setting_of, submit
from psos.app.improving.evolving import Wish
from psos.core.evaluation.case import Attempt, Case
from psos.core.inference.jobs import Role
from psos.core.release.graph import Graph
from psos.core.release.release import shipped
from psos.core.release.remit import remits
from psos.core.tasks.manifest import shipped_tools
from psos.progress import Watch
from tests.practice import Hesitant, lowering, with_skill


def test_every_node_of_the_graph_exists():
    uses, release = Graph.shipped().uses, shipped()
    known = {
        "program": release.programs,
        "setting": release.settings,
        "model": list(Role),
        "tool": shipped_tools(),
        "skill": remits(),
    }
    for node in {*uses, *(one for used in uses.values() for one in used)}:
        kind, _, name = node.partition(":")
        assert node in uses if kind == "step" else name in known[kind], node


def test_all_that_a_skill_may_change_reaches_that_skill():
    for remit in remits().values():
        for part in ("examples", *remit.parameters):
            assert remit.name in Graph.shipped().touched(remit, [part], "skill"), (remit.name, part)


class Neighbour:
    """It leans on the threshold of answering."""

    def __init__(self, needs):
        self.needs = needs

    def guards(self):
        return [Case(skill="reason", given={"question": "?"}, expected=["7"])]

    def attempt(self, door, given):
        return Attempt(text="7", declined=door.release.settings["confidence"]["threshold"] < self.needs)


@pytest.fixture
def linked(monkeypatch):
    graph = Graph(uses=Graph.shipped().uses | {"skill:reason": ("setting:confidence",)})
    monkeypatch.setattr(Graph, "shipped", lambda: graph)


@pytest.mark.parametrize(("needs", "state"), [(0.5, "no gain"), (0.3, "proposed")])
def test_a_candidate_must_pass_the_guards_of_a_skill_that_it_reaches(host, linked, monkeypatch, needs, state):
    with_skill(monkeypatch, Hesitant(80))
    monkeypatch.setitem(SKILLS, "reason", Neighbour(needs))
    run = host.evolving.start(Wish(), Watch(), lowering(0.4))
    assert run.state == state and ("guards of reason" in run.note) == (state == "no gain")


def test_a_contract_cannot_leave_out_the_tests_that_the_graph_picks(host, linked):
    offer = setting_of(host).honest(0.4)
    version = submit(host, offer.claiming(tests=offer.contract.tests - {"guards of reason"}))
    assert "required tests guards of reason" in host.ledger.violations(version)[0].why
