import shutil
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import text

from psos.app.host import Host
from psos.core.governance.policy import Denied
from psos.core.sources import Labelled, Source
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope


def test_a_made_up_label_opens_nothing_outside_the_scope(host, add):
    allowed, hidden, private = add("a.txt", "One."), add("b.txt", "Two."), add("c.txt", "Three.", "health")
    for scope, document in ((Scope(documents=(allowed.id,)), hidden), (Scope(), private)):
        door = host.doors.open(scope, Watch())
        for reach in (
            door.passages,
            door.sheets,
            lambda source, door=door: door.search("two three", 5, [source]),
        ):
            with pytest.raises(Denied):
                reach(replace(Source.of(document), domain="personal"))
            assert not host.audit.latest(1)[0].allowed


def test_a_spent_budget_stops_the_model(host, engine, monkeypatch):
    small = host.rulebook.charter.policy().but(token_budget=10)
    monkeypatch.setattr(host.rulebook.charter, "policy", lambda: small)
    door = host.doors.open(Scope(), Watch())
    door.generate("chat", {"message": "Hello"})
    with pytest.raises(Denied, match="budget"):
        door.generate("chat", {"message": "Hello again"})
    assert len(engine.jobs) == 1


def test_nothing_happens_if_it_cannot_be_recorded(host, engine):
    door = host.doors.open(Scope(), Watch())
    host.vault.system.close()
    with pytest.raises(PsosError):
        door.generate("chat", {"message": "Hello"})
    assert engine.jobs == []


def test_every_model_call_is_recorded_with_its_release_and_without_the_owners_text(host, add, ask, engine):
    add("lease.txt", "The rent is 940 euros.")
    engine.spans, engine.jobs = ["940 euros"], []
    answer = ask("What is the rent?")
    events = [event for event in host.audit.latest(100) if event.actor == "daily"]
    assert len([e for e in events if e.action == "infer"]) == len(engine.jobs)
    assert {event.facts["release"] for event in events} == {answer.release}
    assert not any(word in repr(host.audit.latest(100)) for word in ("rent", "lease.", "euros"))


TAMPERING = [
    "UPDATE audit SET body = replace(body, 'two', 'six')",
    "DELETE FROM audit WHERE number = 2",
    "DELETE FROM audit WHERE number > 2",
    "DELETE FROM audit",
]


@pytest.mark.parametrize("tampering", TAMPERING)
def test_an_edit_a_gap_and_a_cut_tail_show_even_after_more_records(places, made, host, tampering):
    for action in ("one", "two", "three"):
        host.audit.record("owner", action)
    assert host.audit.verify().ok
    with host.vault.system.writing() as session:
        session.connection().execute(text(tampering))
    assert not host.audit.verify().ok
    host.close()
    with closing(Host(places, made[0])) as reopened:
        assert not reopened.audit.verify().ok


def test_a_lost_anchor_shows_and_a_late_one_does_not(places, made, host):
    anchor = places.home / "audit.head"
    late = anchor.read_bytes()
    host.audit.record("owner", "just before a crash")
    host.close()
    anchor.write_bytes(late)
    with closing(Host(places, made[0])) as reopened:
        assert reopened.audit.verify().ok
    anchor.unlink()
    with closing(Host(places, made[0])) as reopened:
        assert not reopened.audit.verify().ok


def test_every_shipped_program_renders_and_keeps_owners_text_out_of_its_public_part(host):
    for name, program in host.doors.releases.base.programs.items():
        if not program.request:
            continue  # its segments are handed to another program
        prompt = program.render(name, dict.fromkeys(program.names, "$private {text}"))
        assert "$private {text}" in prompt.messages[-1].text
        assert prompt.public == len(prompt.messages) - 1


def test_with_the_keyring_a_folder_put_back_to_an_earlier_day_shows(places, made, engine, keyring, tmp_path):
    made[0].use_keyring(True)
    Host(places, made[0]).close()
    shutil.copytree(places.home, tmp_path / "earlier")
    with closing(Host(places, made[0])) as host:
        assert host.audit.verify().ok
    shutil.copytree(tmp_path / "earlier", places.home, dirs_exist_ok=True)
    with closing(Host(places, made[0])) as host:
        assert not host.audit.verify().ok


def test_a_compartments_text_cannot_enter_a_prompt_of_a_request_without_it(host, add):
    private = Labelled("Three.", frozenset([add("c.txt", "Three.", "health").id]))
    with pytest.raises(Denied, match="compartment"):
        host.doors.open(Scope(domains=("work",)), Watch()).generate("chat", {"message": private})


def test_a_question_leaves_out_the_domains_that_may_not_be_used_for_answers(host, add, amend):
    add("a.txt", "One."), add("b.txt", "Two.", "finance")
    amend(consent={"finance": ["tasks"]})
    assert [source.name for source in host.doors.open(Scope(), Watch()).sources()] == ["a.txt"]
    with pytest.raises(Denied, match="finance domain be used for answers"):
        host.doors.open(Scope(domains=("finance",)), Watch()).sources()


def test_checking_the_audit_log_does_not_hold_up_new_records(host, monkeypatch):
    seal, writer = host.audit._next, threading.Thread(target=host.audit.record, args=("owner", "stop"))

    def sealing(head, body):
        if not writer.ident:
            writer.start()
            writer.join(2)
            assert not writer.is_alive()
        return seal(head, body)

    monkeypatch.setattr(host.audit, "_next", sealing)
    assert host.audit.verify().ok
