import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.identity.profile import Action, Life, templates
from psos.core.routing.gates import Demand, Domains, obstacle

DAILY, HEALTH = templates()["daily"], templates()["health"]
USUAL = Domains(named=(), ordinary=("personal", "work"))
MAIL = Demand(
    kind="web and mail",
    says="sending mail",
    line="everyday",
    inputs=("a folder",),
    outputs=("messages",),
    tools=("email",),
    permissions=(Action.MESSAGE,),
    irreversible=True,
)
QUESTION = Demand(kind="questions", says="a question", line="everyday")
ON_HEALTH = Demand(kind="health", says="health", line="health", domain="health")


def named(*domains):
    return Domains(domains, USUAL.ordinary)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"task_kinds": ("files",)}, "is for other kinds of work"),
        ({"domains": ()}, "may not use the personal or work domain"),
        ({"domains_out": ("personal", "work")}, "may not use the personal or work domain"),
        ({"inputs": ()}, "does not take a folder"),
        ({"outputs": ("files",)}, "does not make messages"),
        ({"tools": ("fetch",)}, "has no tool for sending mail"),
        ({"permissions": (Action.READ,)}, "has no permission to send a message"),
        ({"irreversible": False}, "may do only what can be undone"),
    ],
)
def test_each_part_of_a_scope_is_a_gate_with_its_reason(change, reason):
    assert not obstacle(DAILY, MAIL, USUAL)
    assert obstacle(DAILY.but(scope=DAILY.scope.but(**change)), MAIL, USUAL) == reason


@pytest.mark.parametrize("life", [Life.QUARANTINED, Life.RETIRED])
def test_only_an_active_agent_passes(life):
    assert obstacle(DAILY.but(life=life), QUESTION, USUAL) == f"is {life}"


def test_the_health_agent_passes_for_health_or_where_the_owner_names_that_domain():
    assert not obstacle(HEALTH, ON_HEALTH, USUAL) and not obstacle(HEALTH, QUESTION, named("health", "work"))
    assert obstacle(HEALTH, QUESTION, USUAL) and obstacle(HEALTH, ON_HEALTH, named("work"))
    assert obstacle(DAILY, QUESTION, named("health")) == "may not use the health domain without your consent"


@given(st.sets(st.sampled_from(["health", "work"])), st.sets(st.sampled_from(["*", "work", "personal"])))
def test_no_agent_without_the_health_domain_passes_for_health(chosen, domains):
    agent = HEALTH.but(scope=HEALTH.scope.but(domains=tuple(domains)))
    assert obstacle(agent, ON_HEALTH, named(*chosen))
