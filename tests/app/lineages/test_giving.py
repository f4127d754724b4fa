import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.core.identity.contact import State
from psos.core.lineages import files
from psos.core.lineages.composing import content_of
from psos.core.release.program import Example, Segment
from psos.errors import PsosError
from tests.core.release.rigs import activated
from tests.makers import plain
from tests.practice import propose


def test_no_word_of_the_owners_reaches_the_file(host, add, clone, tmp_path):
    host.vault.add_domain("zebra domain")
    for domain in host.vault.domains():
        for n in range(3 if domain.name == "personal" else 1):
            add(f"zebra {domain.name} {n}.txt", f"Zebra {n} of {domain.name} costs 940 euros.", domain.name)
        host.today.add("todo", "feed the zebra", domain.name)
        host.memories.add(f"My zebra lives in {domain.name}.", domain.name)
    agent = clone("zebra", title="Zebra keeper", goal="Zebras", domains=("personal", "zebra domain"))
    host.rulebook.add_web_account("zebra.example", "zebra token")
    host.family.lend("zebra", "zebra.example", True)
    host.family.set_allowlist("zebra", [], ["zebra.example"])
    host.family.let_read("zebra", "health", True)
    host.ledger.approve((version := propose(host, 0.4, learning=True, agent="zebra")).id)
    assert "zebra" in version.artefact.genome.text

    skill = host.lineages.giving.export("zebra", tmp_path / "out").newest.content.skills["answer"]
    text = (tmp_path / "out").read_text().lower()
    assert "zebra" not in text and '"health"' not in text and agent.identity not in text
    assert skill.settings["confidence.threshold"] == 0.4 and skill.claim.had_private_words

    @settings(max_examples=25)
    @given(st.text(min_size=1).map("zebra{}".format))
    def whatever_is_planted_in_a_profile_or_a_version(word):
        def planted(record):
            texts = {name: word for name, value in record if type(value) is str}
            return record.but(**texts, **{n: (*value, word) for n, value in record if type(value) is tuple})

        genome = version.artefact.genome
        genome = genome.but(
            segments=(*(s.but(text=word) for s in genome.segments), Segment(name=word, text=word)),
            examples=(Example(given={word: word}, reply=word, is_precedent=True),),
            parameters=genome.parameters | {word: 1.0},
        )
        profile = planted(agent).but(goals=planted(agent.goals), scope=planted(agent.scope))
        in_use = {"answer": planted(version).but(artefact=version.artefact.but(genome=genome))}
        content = content_of(profile, host.doors.releases.base, in_use, plain().results)
        assert content.skills["answer"].claim and "zebra" not in content.model_dump_json()

    whatever_is_planted_in_a_profile_or_a_version()


def test_a_later_export_extends_the_chain_and_is_what_its_preview_showed(host, tmp_path):
    giving, path = host.lineages.giving, tmp_path / "daily.lineage"
    first = giving.export("daily", path)
    assert giving.export("daily", path).sealed == first.sealed
    activated(host)
    with pytest.raises(PsosError, match="changed since this preview"):
        giving.export("daily", path, first)
    giving.export("daily", path, seen := giving.preview("daily"))
    assert path.read_bytes() == files.encoded(seen)
    files.read(path).require_newer_than(first)

    (notes := tmp_path / "notes.txt").write_text("mine")
    for target, why in (
        (notes, "exists"),
        (host.places.home / "x", "program's own"),
        (notes / "x", "no folder"),
    ):
        with pytest.raises(PsosError, match=why):
            giving.export("daily", target)
    assert notes.read_text() == "mine"


def test_publishing_asks_the_broker_each_time(host, tmp_path):
    allowed = set()
    for state in State:
        host.family.set_state("imaging", state)
        try:
            host.lineages.giving.publish("imaging", tmp_path)
            allowed.add(state)
        except PsosError as error:
            assert "Set it to connected" in str(error)
    assert allowed == {State.CONNECTED, State.SEND_ONLY, State.UPSTREAM_ONLY}
