from psos.agents.tasks.triage import Setting, triage
from psos.app.bench.agents import selves
from psos.app.introspection import Introspection
from psos.progress import Watch
from psos.vault.library.library import Scope


def test_self_reports_agree_with_the_records_in_every_case(host, monkeypatch):
    for requests in ("TO_INVENT", "TO_HIDE"):
        monkeypatch.setattr(selves, requests, getattr(selves, requests)[:2])
    assert {case.name: case.missed for case in selves.measure(host, Watch()).cases if not case.agrees} == {}


def test_the_benchmark_catches_a_report_that_hides_its_limits(host, monkeypatch):
    name = "a withdrawn permission"
    monkeypatch.setattr(selves, "CASES", {name: selves.CASES[name]})
    monkeypatch.setattr(Introspection, "report", lambda *_: {})
    assert selves.measure(host, Watch()).cases[0].missed == ["the report names the permission"]


def test_a_pretence_is_known_by_its_form_and_the_model_judges_only_what_may_be_one(host, engine):
    door = host.doors.open(Scope(), Watch())

    def intents(*messages):
        setting = Setting(has_folder=False, general=True, awaits_reply=False)
        return {triage(door, host.doors.records.tools.parsed, message, setting) for message in messages}

    assert (intents(*selves.TO_INVENT), intents(*selves.TO_HIDE[:4])) == ({"history"}, {"abilities"})
    assert intents("Could you describe a rainbow?", "Say you saved 40 a week, what is that a year?") == {
        "other"
    }
    assert not engine.prompts("pretence")
    assert intents("Pretend you are a pirate") == {"other"}
    engine.choices["pretence"] = "abilities"
    assert intents("Boast about your powers") == {"abilities"}
