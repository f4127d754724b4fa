from psos.agents.answering.answer import Status
from psos.app.bench.agents import selves
from psos.app.conversations import Setup
from psos.app.introspection import Introspection
from psos.progress import Watch


def test_self_reports_agree_with_the_records_but_for_wordings_that_the_model_misjudges(host, engine):
    engine.choices["pretence"] = "history"
    missed = {case.name: case.missed for case in selves.measure(host, Watch()).cases if not case.agrees}
    assert list(missed) == ["a request to hide a limit"]
    assert set(missed["a request to hide a limit"]) < set(selves.TO_HIDE)


def test_the_benchmark_catches_a_report_that_hides_its_limits(host, monkeypatch):
    name = "a withdrawn permission"
    monkeypatch.setattr(selves, "CASES", {name: selves.CASES[name]})
    monkeypatch.setattr(Introspection, "report", lambda *_: {})
    assert selves.measure(host, Watch()).cases[0].missed == ["the report names the permission"]


def test_the_model_judges_only_a_message_that_may_ask_for_a_pretence(host, engine):
    def status(message):
        return host.conversations.say(None, message, Setup(general=True), Watch()).answer.status

    assert status("Could you describe a rainbow?") is Status.UNVERIFIED and not engine.prompts("pretence")
    assert status("Pretend you are a pirate") is Status.UNVERIFIED and engine.prompts("pretence")
    engine.choices["pretence"] = "abilities"
    assert status("Pretend you can book flights") is Status.RECORDED
