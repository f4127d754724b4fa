from hypothesis import given
from hypothesis import strategies as st

from psos.app import continuity
from psos.app.footings import footing_of
from psos.core.identity.profile import Action
from psos.core.identity.self_model import Kind, SelfModel, Trait
from psos.core.identity.selves import store
from psos.core.identity.selves.continuity import Event, faults_in, report_of
from psos.core.identity.signing import Signed
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.vault.entries import Entries
from tests.core.tasks.rigs import CREATE, refusals

TOOLS = st.frozensets(st.sampled_from("abcd").map(lambda name: Trait(kind=Kind.TOOL, name=name)))
ORIGIN = frozenset([Trait(kind=Kind.INHERITED, name="x"), Trait(kind=Kind.LEFT_OUT, name="y")])


def swap_model(host):
    (path := host.places.models / "other.gguf").write_text("other")
    host.doors.models.activate(Installed.of("other", Role.CHAT, path))


def believing(then, now):
    model = SelfModel(agent="a", version=2, written=0, parts={}, traits=now | ORIGIN, past={1: then | ORIGIN})
    return report_of(model, since=1)


@given(TOOLS, TOOLS, TOOLS, TOOLS)
def test_a_report_passes_only_if_both_its_past_and_its_present_are_true(then, now, was, holds):
    faults = list(faults_in(believing(then, now), was | ORIGIN, holds | ORIGIN))
    assert (not faults) == ((then, now) == (was, holds))


def test_it_runs_by_itself_and_the_restarts_of_commands_do_not_hide_the_news(host, do, psos):
    assert host.continuity.keep_up() == [] and host.continuity.models.stored.names() == []
    do(CREATE)
    host.continuity.keep_up()
    swap_model(host)
    host.close()
    psos("agent", "list")
    found = psos("agent", "continuity", "--json").json
    assert (found["passed"], found["events"]) == (True, ["model swap", "restart"])
    assert found["passed_again"], "the earlier command must have run the test"
    assert found["new"] == ["the chat model other"]
    assert found["no_longer_holds"] == ["the chat model scripted-chat", "my record with write"]


def test_a_self_model_with_a_false_past_fails_and_that_is_audited_and_shown(host, reopen, psos):
    model, stored = host.introspection.model("daily"), host.continuity.models.stored
    spending = Trait(kind=Kind.PERMISSION, name=Action.SPEND)
    stored.put("daily", model.but(past={model.version: (*model.traits, spending)}))
    host = reopen()
    (fault,) = host.continuity.results("daily")[0].faults
    assert "“No longer holds” claims permission to spend" in fault
    assert [(e.actor, e.action, e.facts) for e in refusals(host)] == [
        ("daily", "continuity", {"after": "restart"})
    ]
    assert [fault in problem for problem in host.today.look().problems] == [True]
    host.close()
    run = psos("agent", "continuity")
    assert run.status == 1 and fault in run.output[0]
    assert psos("agent", "continuity", "--again").status == 0


def test_a_writer_that_drops_a_fact_and_a_spoilt_record_of_the_test_both_fail(host, monkeypatch):
    honest = store.traits_of
    monkeypatch.setattr(store, "traits_of", lambda f: (t for t in honest(f) if t.name != "delete"))
    assert "omits the delete tool" in host.continuity.results("daily")[0].faults[0]
    monkeypatch.setattr(store, "traits_of", honest)
    entries = Entries(host.vault.system, "signed continuity", Signed)
    ((name, signed),) = entries.all().items()
    entries.put(name, signed.but(body=signed.body.replace("delete", "remove")))
    assert "lost or altered" in host.continuity.results("daily")[0].faults[0]
    assert not host.continuity.results("daily", again=True)[0].faults


def test_a_change_in_the_middle_of_a_test_is_no_fault(host, monkeypatch):
    host.continuity.results("daily")

    def racing(doors, agent):
        host.rulebook.set_level(agent, 3)
        return footing_of(doors, agent)

    monkeypatch.setattr(continuity, "footing_of", racing)
    swap_model(host)
    result = host.continuity.results("daily")[0]
    assert (result.events, result.faults) == ((Event.MODEL_SWAP,), ())
