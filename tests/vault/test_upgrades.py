"""A vault at each earlier version of its tables opens whole."""

from contextlib import closing

import pytest
import sqlcipher3

from psos.app.chatting.talk import Setup
from psos.app.doctor import examine_vault
from psos.app.host import Host
from psos.core.learning.card import Card
from psos.progress import Watch
from psos.vault import migrations
from psos.vault.library.library import Scope
from psos.vault.sketches import sketch_of
from psos.vault.store import Store
from tests.app.learning.pupil import TEXT, Pupil, height_course

FIRST_WITH_TASKS, FIRST_WITH_CARDS = 2, 3
SHARED_COLUMNS = """
SELECT own.name, group_concat(old.name)
FROM pragma_table_list AS own, pragma_table_info(own.name, 'main') AS old
WHERE own.schema = 'main' AND (own.type = 'table' OR own.name = 'keyword') AND own.name NOT LIKE 'sqlite%'
    AND old.name IN (SELECT name FROM pragma_table_info(own.name, 'newest'))
GROUP BY own.name"""


def take_back(path, key, scripts):
    """Leaves the store as a release with only these scripts would have, with all that its tables hold."""
    newest = path.replace(path.with_suffix(".newest"))
    Store(path, key, scripts, new=True).close()
    with closing(sqlcipher3.connect(path)) as old:
        old.create_function("sketch_of", 1, sketch_of)
        old.execute(f"""PRAGMA key = "x'{key.hex()}'" """)
        old.execute(f"""ATTACH ? AS newest KEY "x'{key.hex()}'" """, (str(newest),))
        for table, shared in old.execute(SHARED_COLUMNS).fetchall():
            columns = f"rowid, {shared}" if table == "keyword" else shared
            old.execute(
                f"INSERT OR IGNORE INTO main.{table} ({columns}) SELECT {columns} FROM newest.{table}"
            )
        old.commit()
    newest.unlink()


def holdings(host, version):
    library, chats = host.librarian.library, host.conversations
    held = {
        "documents": [(d.paths, d.collections, host.librarian.original(d)) for d in library.documents()],
        "found": [hit.passage for hit in host.librarian.search("rent", Scope(), 10, Watch())],
        "chats": [(chat.title, chats.turns(chat.id)) for chat in chats.find()],
    }
    if version >= FIRST_WITH_TASKS:
        held |= {"tasks": host.tasks.recent(), "memories": host.memories.all()}
    if version >= FIRST_WITH_CARDS:
        pupil = Pupil(host, host.courses.get("Peaks"))
        held |= {"cards": pupil.stored(Card), "reviews": pupil.reviews}
    return held


@pytest.mark.parametrize("version", range(1, len(migrations.DOMAIN)))
def test_every_chat_card_and_document_is_still_there(places, made, host, add, do, engine, version):
    add("lease.txt", "The rent is 940 euros.", collection="Flat")
    engine.spans = ["940 euros"]
    chat = host.conversations.say(None, "What is the rent?", Setup(), Watch()).chat
    host.conversations.say(chat, "How much is the rent of the flat?", Setup(), Watch())
    if version >= FIRST_WITH_TASKS:
        do("Remember that I live in Ghent")
    if version >= FIRST_WITH_CARDS:
        Pupil(host, height_course(host, add("peaks.md", TEXT, "learning"))).begin().finish()
    before, vault = holdings(host, version), host.vault
    stores = [
        (d.store.path, vault.keys.domain_key(d.id), migrations.DOMAIN[:version])
        for d in vault.chosen(["personal", "learning"])
    ]
    stores.append((vault.system.path, vault.keys.derived("system store"), migrations.SYSTEM[:version]))
    host.close()
    for store in stores:
        take_back(*store)

    with closing(Host(places, made[0])) as upgraded:
        assert all(before.values())
        assert holdings(upgraded, version) == before
        assert examine_vault(upgraded.vault, upgraded.audit, Watch()).problems == []
        third = upgraded.conversations.say(chat, "What is the rent?", Setup(), Watch())
        assert [turn.answer.text for turn in upgraded.conversations.turns(third.chat)] == ["940 euros"] * 3
