import itertools

import pytest

from psos.core.tasks.task import Contract, Task
from psos.errors import PsosError
from psos.vault import dossiers, migrations
from psos.vault.dossiers import Dossier, Dossiers, digest_of
from psos.vault.library.library import Scope
from psos.vault.store import Store
from tests.core.tasks.rigs import kill_at, stored


class Card(Dossier):
    kind = "card"
    text: str = "private"


@pytest.fixture
def cards(host):
    return Dossiers(host.vault, Card)


@pytest.fixture
def family(add, cards):
    """Makes a document, a card drawn from it, and that card's child with an attachment."""

    def family(name="b.txt"):
        document = add(name, f"Text of {name}")
        card = cards.add(Card(sources={document.id}))
        cards.attach((child := cards.add(Card(parent=card.id))).id, [b"private bytes"])
        return document, card, child

    return family


def holds_any(host, domain):
    return "private" in stored(host.vault.domain(domain).store, "dossier", "attachment")


@pytest.fixture
def custody(host):
    return host.librarian.custody


def test_what_derives_from_a_document_is_shown_goes_with_it_and_stays_gone(host, cards, family, custody):
    document, card, _ = family()
    loss = custody.loss_of([document])
    assert "1 card" in str(loss)
    custody.forget(loss)
    assert not holds_any(host, "personal")
    for write in (cards.save, cards.add):
        with pytest.raises(PsosError, match="has been removed"):
            write(card)


def test_what_derives_from_a_domain_goes_with_it_wherever_it_is_kept(host, cards, family, custody):
    custody.move([family()[0]], host.vault.domain("work"))
    assert len(cards.all()) == 2
    cards.add(Card(domain="work"))
    loss = custody.loss_of_domain("work")
    assert "2 cards" in str(loss)
    custody.forget(loss)
    assert cards.all() == []


def test_a_dossier_follows_its_document_into_a_compartment_even_after_a_kill(
    host, cards, family, custody, tmp_path
):
    health = host.vault.domain("health")
    for point in itertools.count():
        document, card, child = family(f"{point}.txt")
        fetch = cards.attachments(child.id)
        with kill_at(point, tmp_path / "nowhere") as deaths:
            custody.move([document], health)
        custody.move([document], health)
        assert (cards.get(card.id).domain, holds_any(host, "personal")) == ("health", False), point
        assert fetch(digest_of(b"private bytes")) == b"private bytes"
        if not deaths:
            break


def test_a_move_cut_short_between_copy_and_deletion_is_finished_by_the_next(host, cards, custody):
    inside, outside = (cards.add(Card(id="one", domain=name)) for name in ("health", "personal"))
    assert (cards.all(), outside.domain) == ([inside], "personal")
    custody.derivatives.follow("one", host.vault.domain("health"))
    assert (cards.all(), holds_any(host, "personal")) == ([inside], False)
    cards.add(outside)
    cards.remove("one")
    assert cards.all() == []


def test_a_dossier_that_comes_to_draw_on_a_compartment_moves_there(host, add, cards, family):
    _, card, child = family()
    sources = frozenset([add("scan.txt", "Blood count", "health").id])
    assert cards.save(card.but(sources=sources)).domain == cards.add(Card(sources=sources)).domain == "health"
    assert (cards.get(child.id).domain, holds_any(host, "personal")) == ("health", False)


def test_a_save_that_races_a_removal_does_not_bring_it_back(host, cards, monkeypatch):
    card, home_of = cards.add(Card()), dossiers.home_of

    def found_and_then_removed(vault, dossier):
        if home := home_of(vault, dossier):
            dossiers.delete_from(home, [dossier])
        return home

    monkeypatch.setattr(dossiers, "home_of", found_and_then_removed)
    with pytest.raises(PsosError, match="has been removed"):
        cards.save(card)
    assert cards.all() == []


def test_a_task_that_includes_a_compartment_is_kept_there(host, do):
    host.family.let_read("daily", "health", True)
    assert do("Calculate 2 + 2", scope=Scope(domains=("work", "health"))).domain == "health"
    host.vault.add_domain("therapy", compartment=True)
    with pytest.raises(PsosError, match="only one compartment"):
        do("Calculate 2 + 2", domain="therapy", scope=Scope(domains=("health",)))


FIRST_ROWS = """;
INSERT INTO document VALUES ('d1', 'digest', 'b', '2026-01-02', 4, '[0]', '["Cost"]', '');
INSERT INTO location VALUES ('/z/b.txt', 'd1'), ('/a/b.txt', 'd1');
INSERT INTO chat VALUES ('c1', 'Old', 2, '{}');
INSERT INTO turn VALUES ('t1', 'c1', 2, 'Second', '', NULL), ('t2', 'c1', 1, 'First', '', NULL)
"""


def test_a_vault_from_before_dossiers_keeps_its_documents_and_chats_and_can_hold_tasks(host, reopen):
    domain = host.vault.domain("personal")
    key = host.vault.keys.domain_key(domain.id)
    host.close()
    domain.store.path.unlink()
    Store(domain.store.path, key, [migrations.DOMAIN[0] + FIRST_ROWS], new=True).close()
    host = reopen()
    (document,) = host.librarian.library.documents()
    assert (document.paths, document.pages, document.columns) == (("/z/b.txt", "/a/b.txt"), (0,), ("Cost",))
    assert [turn.question for turn in host.conversations.turns("c1")] == ["First", "Second"]
    task = Task(agent="daily", contract=Contract(request="x"), sources={document.id})
    assert host.tasks.get(host.doors.records.tasks.add(task).id) == task
