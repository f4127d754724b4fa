import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.app.tasks import Brief
from psos.core.governance.autonomy import TABLE, Autonomy, Cell, choices, strictest
from psos.core.governance.policy import Denied
from psos.core.identity import foundry
from psos.core.identity.contact import State
from psos.core.identity.heredity import Order, child_of
from psos.core.identity.profile import Action, Life, templates
from psos.core.tasks.manifest import shipped_tools, specialists_tools
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

TOOLS = shipped_tools() | specialists_tools()
DOMAINS = ("personal", "work", "health", "added later")
OPERATIONS = st.tuples(
    st.lists(st.integers(0, 99), min_size=1, max_size=3),
    st.lists(st.sampled_from(DOMAINS), unique=True),
    st.sets(st.sampled_from(Action), max_size=3),
    st.sampled_from(DOMAINS),
)


def clone(host, name="grant", parent="daily", **more):
    return host.foundry.make(Order(name=name, how="clone", parents=(parent,), **more))


@given(st.lists(OPERATIONS, max_size=8))
def test_no_chain_of_operations_widens_anything(operations):
    family = list(templates().values())
    for picks, domains, without, closed in operations:
        parents = [family[pick % len(family)] for pick in picks]
        granted = tuple(set(Action) - without)
        order = Order(name="x", how="recombine", parents=(), domains=domains, permissions=granted)
        child = child_of(order, parents, TOOLS)
        for parent in parents:
            assert (
                set(child.scope.permissions)
                == set(child.scope.permissions) & set(parent.scope.permissions) - without
            )
            assert all(parent.covers(name) for name in DOMAINS if child.covers(name))
            assert child.scope.irreversible <= parent.scope.irreversible
            assert set(parent.goals.safety) <= set(child.goals.safety)
        assert "health" in domains or not child.covers("health")
        assert not domains or all(name in domains for name in DOMAINS if child.covers(name))
        family += [child, child.but(scope=child.scope.but(domains_out=(*child.scope.domains_out, closed)))]


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from(list(TABLE))), min_size=1, max_size=3))
def test_a_child_asks_at_least_as_often_as_each_parent(settings):
    parents = [Autonomy(level=level).adjusting(action, Cell.NO) for level, action in settings]
    for action, cell in strictest(parents).cells.items():
        assert all(choices(action).index(cell) <= choices(action).index(p.cells[action]) for p in parents)


def test_no_chain_carries_a_credential_a_key_a_memory_or_a_state(host):
    host.rulebook.add_web_account("example.org", "a-secret-token")
    host.memories.add("My locker is number 4471")
    host.family.set_state("daily", State.CONNECTED)
    line = [host.rulebook.profiles.get("daily"), clone(host)]
    host.family.lend("grant", "example.org", True)
    line.append(host.foundry.make(Order(name="both", how="recombine", parents=("grant", "daily"))))
    line.append(host.foundry.make(Order(name="fresh", how="derive", parents=("daily",))))
    line.append(clone(host, "again", "both"))
    assert len({agent.public_key for agent in line}) == len(line)
    for child in line[2:]:
        with pytest.raises(Denied, match="may not use that account"):
            host.rulebook.credentials.lease("example.org", child.name, "act")
        assert not host.doors.open(Scope(), Watch(), child.name).memories()
        assert host.family.member(child.name).contact.state is State.SAME_OWNER_ONLY
    assert host.doors.open(Scope(), Watch(), "daily").memories()


def test_a_new_token_does_not_lend_an_account_again(host):
    host.rulebook.add_web_account("example.org", "a-secret-token")
    host.family.lend("daily", "example.org", False)
    host.rulebook.add_web_account("example.org", "another-token")
    assert host.family.member("daily").accounts == ()


def test_a_template_does_not_give_back_what_the_owner_took_away(host):
    host.rulebook.permit("daily", Action.NETWORK, False)
    host.family.let_read("daily", "finance", False)
    child = host.foundry.make(Order(name="fresh", how="derive", parents=("daily",)))
    assert Action.NETWORK not in child.scope.permissions
    assert not child.covers("finance")
    assert "Permissions: network" in child.origin.left_out


def test_an_agent_that_the_owner_did_not_make_does_nothing_until_activated(host, add, do):
    add("lease.txt", "The rent is 940 euros.")
    assert clone(host, by="daily").life is Life.QUARANTINED
    with pytest.raises(Denied, match="quarantined"):
        host.asking.ask("What is the rent?", Scope(), Watch(), agent="grant")
    assert do("List the files", agent="grant").state == "blocked"
    assert "quarantined" in host.family.send("grant", "daily", "Hello").reason
    with pytest.raises(PsosError, match="cannot be a parent"):
        clone(host, "second", "grant")
    host.foundry.activate("grant")
    assert do("List the files", agent="grant").state == "done"


def test_quotas_hold_and_a_name_is_never_used_twice(host, monkeypatch):
    monkeypatch.setattr(foundry, "QUOTA", 2)
    monkeypatch.setattr(foundry, "MOST_PROPOSED", 1)
    clone(host, "a", by="daily")
    with pytest.raises(PsosError, match="wait for you"):
        clone(host, "b", by="daily")
    assert clone(host, "Grant Project").name == "grant-project"
    with pytest.raises(PsosError, match="quota"):
        clone(host, "c")
    host.family.retire("a")
    for name in ("A", "daily", "owner", "upstream", "", "a/b", "course-1"):
        with pytest.raises(PsosError, match="name"):
            clone(host, name)
    clone(host, "c")
    with pytest.raises(PsosError, match="quota"):
        host.foundry.activate("a")


def test_an_ephemeral_agent_retires_after_its_deliverable(host, do):
    clone(host, is_ephemeral=True)
    assert do("Show missing.txt", agent="grant").state != "done"
    assert do("List the files", agent="grant").state == "done"
    assert "retired" in do("List the files", agent="grant").summary


def test_retiring_ends_what_waits_and_a_clone_of_the_teacher_is_no_idle_course_agent(host, do):
    clone(host, "tutor", "learning")
    host.courses.retire_idle_agents()
    assert host.rulebook.profiles.get("tutor").life is Life.ACTIVE
    clone(host)
    waiting = do("Delete a.txt", agent="grant")
    host.family.retire("grant")
    assert (waiting.state, host.tasks.get(waiting.id).state) == ("waiting", "blocked")


def test_an_agent_for_one_domain_works_and_reads_there_alone(host, add, engine, folder):
    engine.spans = ["940 euros"]
    add("lease.txt", "The rent is 940 euros.")
    clone(host, domains=("work",))
    assert host.asking.ask("What is the rent?", Scope(), Watch(), agent="grant").answer.status == "declined"
    task = host.tasks.start("List the files", Brief(str(folder), agent="grant"), Watch())
    assert (task.state, task.domain) == ("done", "work")


def test_the_command_previews_without_making_and_then_makes(psos, made):
    ordered = ("agent", "create", "both", "--recombine", "daily", "imaging", "--without", "write")
    assert "Left out:" in psos(*ordered, "--preview").output[0]
    child = psos(*ordered, "--json").json
    listed = {agent["name"]: agent for agent in psos("agent", "list", "--json").json}
    assert set(listed) == {"daily", "learning", "process", "imaging", "health", "development", "both"}
    shared = set(listed["daily"]["permissions"]) & set(listed["imaging"]["permissions"])
    assert (child["active"], set(child["permissions"])) == (True, shared - {"write"})
    assert [name for name, agent in listed.items() if "health" in agent["domains"]] == ["health"]
