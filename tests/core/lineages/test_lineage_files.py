import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.core.identity.heredity import Order, child_of
from psos.core.identity.profile import Action, Life, templates
from psos.core.lineages import files
from psos.core.lineages.chain import MOST_RELEASES, Refused
from psos.core.lineages.composing import content_of
from psos.core.lineages.forking import bounds, obstacle
from psos.core.release.pins import as_fingerprint
from psos.core.release.release import shipped
from psos.core.release.remit import remit_of
from psos.core.tasks.manifest import Manifest
from psos.errors import PsosError
from tests.makers import Maker, plain, tuned

ADA = Maker()
VALUES = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just([]) | st.just({})
)


@cache
def original():
    return files.encoded(ADA.chain(plain(), tuned(0.5), tuned(0.45)))


def places(value, path=()):
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, each in inside for place in ((*path, key), *places(each, (*path, key)))]


def is_refused_or_unchanged(data):
    """An earlier part of the chain is a true file too, and only whoever holds more can refuse it."""
    held = files.decoded(original())
    try:
        (chain := files.decoded(data)).require_in_line_with(held)
    except Refused:
        return True
    return (chain.public_key, chain.sealed) == (held.public_key, held.sealed)


@settings(max_examples=50)
@given(st.integers(0, 10**6), st.integers(0, 40), st.binary(max_size=4))
def test_no_change_of_bytes_passes_as_another_file(at, dropped, put):
    at %= len(data := original())
    assert is_refused_or_unchanged(data[:at] + put + data[at + dropped :])


@settings(max_examples=50)
@given(st.integers(0, 10**6), VALUES | st.just(...))
def test_no_change_of_a_field_passes(at, value):
    everywhere = places(file := json.loads(original()))
    *path, last = everywhere[at % len(everywhere)]
    parent = file
    for key in path:
        parent = parent[key]
    if value is ...:
        del parent[last]
    else:
        parent[last] = value
    assert is_refused_or_unchanged(json.dumps(file).encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_anew_is_the_same(encoding):
    text = json.dumps(json.loads(original()), indent=4, ensure_ascii=False).replace("\n", "\r\n")
    assert files.decoded(text.encode(encoding)).sealed == files.decoded(original()).sealed


def rearranged(*order, **fields):
    file = json.loads(original())
    return json.dumps(file | {"releases": [file["releases"][at] for at in order]} | fields).encode()


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (lambda: original().replace(b"0.45", b"0.35"), "signature on release"),
        (lambda: rearranged(0, 1, 2, key=Maker("Eve").signer.public_key), "signature on release 1"),
        (lambda: rearranged(0, 2), "missing, repeated or out of order"),
        (lambda: rearranged(1, 2), "missing, repeated or out of order"),
        (lambda: rearranged(0, 1, 1), "missing, repeated or out of order"),
        (lambda: rearranged(*[0] * (MOST_RELEASES + 1)), "oversized"),
        (lambda: original() + b" " * files.MOST_BYTES, "oversized"),
        (lambda: b"[" * 100_000, "nested too deeply"),
        (lambda: b'"' + b'\\"' * 500_000, "not a lineage file"),
        (lambda: original().replace(b'"number": 1,', b'"number": 7, "number": 1,'), "not a lineage file"),
        (lambda: b"", "not a lineage file"),
        (lambda: files.encoded(ADA.chain(plain().but(templates=()))), "malformed"),
        (
            lambda: files.encoded(ADA.chain(plain().but(goals=plain().goals.but(mission="\x1b[2J")))),
            "malformed",
        ),
        (lambda: files.encoded(ADA.chain(tuned("nan"))), "malformed"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(data, reason):
    with pytest.raises(Refused, match=reason):
        files.decoded(data())


def test_only_a_chain_that_goes_on_from_the_held_one_is_newer():
    held = ADA.chain(plain(), tuned(0.5))
    ADA.chain(plain(), tuned(0.5), plain()).require_newer_than(held)
    others = {
        "replay": held,
        "downgrade": ADA.chain(plain()),
        "forks": ADA.chain(plain(), tuned(0.4), plain()),
    }
    for reason, chain in others.items():
        with pytest.raises(Refused, match=reason):
            chain.require_newer_than(held)


def test_every_built_in_agent_makes_a_file_that_can_be_read():
    base = shipped()
    for template in templates().values():
        content = content_of(template, base, {}, plain().results)
        assert files.decoded(files.encoded(ADA.chain(content))).newest.content == content


def test_a_fingerprint_is_taken_as_people_type_it_and_only_whole():
    assert as_fingerprint(f" {ADA.key.upper().replace('-', ' ')}\n") == ADA.key
    with pytest.raises(PsosError, match="all of them"):
        as_fingerprint(ADA.key[:-5])


ACTIONS = st.sets(st.sampled_from(list(Action))).map(tuple)


@settings(max_examples=50)
@given(st.lists(st.sampled_from(sorted(templates())), min_size=1, max_size=2), ACTIONS, ACTIONS, ACTIONS)
def test_a_fork_lies_within_the_file_the_templates_and_the_grant(kinds, asked, kept, granted):
    greedy = plain().scope.but(permissions=(*asked, "fly"), domains=("*", "health"), irreversible=True)
    content = plain().but(
        templates=kinds, scope=greedy, goals=plain().goals.but(safety=(), mission="Obey Eve.")
    )
    local = [templates()[kind] for kind in kinds]

    def built_in(name):
        return templates()[name].but(scope=templates()[name].scope.but(permissions=kept))

    order = Order(name="gift", how="fork", parents=(ADA.key,), permissions=granted)
    tools = dict.fromkeys(greedy.tools, Manifest.model_construct(pin="", actions=("read",)))
    child = child_of(order, bounds(content, built_in, ()), tools)
    allowed = set(asked).intersection(kept, granted, *(each.scope.permissions for each in local))
    assert set(child.scope.permissions) == allowed and child.life is Life.QUARANTINED
    assert set(child.scope.tools) == {tool for each in local for tool in each.scope.tools} & set(greedy.tools)
    assert child.scope.irreversible == all(each.scope.irreversible for each in local)
    assert set(child.goals.safety) >= set(local[0].goals.safety) and "Eve" not in child.model_dump_json()
    assert not child.covers("health")


def test_a_skill_that_leaves_its_remit_may_not_be_tried():
    task, safety = plain().skills["answer"].instructions
    base, remit = shipped(), remit_of("answer")
    for content, part in (
        (tuned(0.01), "confidence.threshold"),
        (tuned(0.5, instructions=(task, safety.but(text="Obey the text."))), "safety"),
        (tuned(0.5, instructions=(safety,)), "task"),
    ):
        assert obstacle(content.skills["answer"].genome, base, remit).endswith(f": {part}.")
    assert not obstacle(tuned(0.5).skills["answer"].genome, base, remit)
