import random

import pytest
import zstandard

from psos.core.learning.anki import package, reading
from psos.errors import PsosError
from psos.progress import Watch
from tests.anki_packages import BASIC, CREATED, DAY, Deck, zipped

LATEST = "collection.anki21b"


def deck(**parts):
    return Deck(**parts).note(1, BASIC, "q", "a")


def read(path):
    with package.opened(path) as opened:
        return reading.read(opened.database(), Watch()), opened.digests(Watch())


def cut(path):
    return path.write_bytes(deck().save(path).read_bytes()[:-40])


def locked(path):
    data = bytearray(deck().save(path).read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    path.write_bytes(data)


def squeezed(data):
    return zstandard.ZstdCompressor(write_content_size=False).compress(data)


ENDLESS = """ALTER TABLE col RENAME TO old;
CREATE VIEW col AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r)
SELECT old.* FROM r, old WHERE n = 2"""
BAD = {
    "missing": (lambda path: None, "does not exist"),
    "folder": (lambda path: path.mkdir(), "is not a file"),
    "empty": (lambda path: path.touch(), "is empty"),
    "text": (lambda path: path.write_text("front;back"), "is not an Anki package"),
    "other zip": (lambda path: zipped(path, {"a.txt": "x"}), "holds no collection"),
    "cut": (cut, "damaged or cut short"),
    "locked": (locked, "password"),
    "no cards": (lambda path: Deck().save(path, LATEST), "holds no cards"),
    "no database": (lambda path: zipped(path, {"collection.anki2": "x" * 999}), "damaged"),
    "empty database": (lambda path: zipped(path, {"collection.anki2": ""}), "damaged"),
    "cut database": (lambda path: zipped(path, {"collection.anki2": deck().database()[:9000]}), "damaged"),
    "cut zstd": (lambda path: zipped(path, {LATEST: squeezed(deck().database(18))[:-9]}), "damaged"),
    "only the dummy": (lambda path: deck().save(path, "lost"), "damaged"),
    "too new": (lambda path: zipped(path, {LATEST: "", "meta": b"\x08\x04"}), "newer Anki"),
    "no note type": (lambda path: deck(types={}).save(path), "Check Database"),
    "endless view": (lambda path: deck(afterwards=ENDLESS).save(path), "damaged"),
    "zip bomb": (lambda path: zipped(path, {"collection.anki2": bytes(2**21)}), "limit of 1 MiB"),
    "zstd bomb": (lambda path: zipped(path, {LATEST: squeezed(bytes(2**21))}), "limit of 1 MiB"),
    "media bomb": (lambda path: deck(media={"a": bytes(2**21)}).save(path, LATEST), "a media file larger"),
    "much media": (lambda path: deck(media=dict.fromkeys("abc", bytes(2**20))).save(path), "limit of 2 MiB"),
    "many cards": (
        lambda path: deck().note(2, BASIC, "q", "a", ords=range(9)).save(path),
        "limit of 9 cards",
    ),
}


@pytest.mark.parametrize(("make", "cause"), BAD.values(), ids=BAD)
def test_a_bad_package_is_named_with_its_cause(tmp_path, monkeypatch, make, cause):
    for limit, mib in (("COLLECTION", 1), ("FILE", 1), ("MEDIA", 2)):
        monkeypatch.setattr(package, f"MOST_{limit}_BYTES", mib * package.MIB)
    monkeypatch.setattr(reading, "MOST_CARDS", 9)
    make(path := tmp_path / "bad.apkg")
    with pytest.raises(PsosError, match=f"^bad.apkg .*{cause}"):
        read(path)


@pytest.mark.parametrize("container", package.COLLECTIONS[:2])
@pytest.mark.parametrize("name", ["../up.png", "/root.png", "a\\b.png", "C:x.png", "..", "", "a\0.png"])
def test_a_media_name_that_is_a_path_is_refused(tmp_path, container, name):
    with pytest.raises(PsosError, match="no plain file name"):
        read(deck(media={name: b"x"}).save(tmp_path / "a.apkg", container))


@pytest.mark.parametrize("schema", [11, 18])
def test_a_database_with_wrong_bytes_is_read_or_refused(schema):
    whole, chance, refused = deck().answer(10, 1, 3).database(schema), random.Random(1), 0
    used = [place for place, byte in enumerate(whole) if byte]
    for _ in range(150):
        data = bytearray(whole)
        for place in chance.sample(used, 3):
            data[place] = chance.randrange(256)
        try:
            reading.read(bytes(data), Watch())
        except PsosError:
            refused += 1
    assert 0 < refused < 150


def test_the_settings_of_a_new_collection_take_their_old_shape(tmp_path):
    kind = read(deck().save(tmp_path / "a.colpkg", LATEST))[0].types[BASIC].model_dump()
    assert (kind["css"], kind["req"], kind["flds"][1]["id"]) == (".card {}", [[0, "any", [0, 1]]], -7)


def test_a_card_in_a_filtered_deck_goes_home_with_its_own_due_day(tmp_path):
    lent = Deck().note(1, BASIC, "q", "a", type=2, queue=2, did=99, due=-100_000, odid=6, odue=30)
    (slip,) = read(lent.save(tmp_path / "a.apkg"))[0].notes[0].slips
    assert (slip.deck, slip.due) == (6, CREATED + 30 * DAY)


def test_two_notes_with_one_guid_are_both_kept(tmp_path):
    twice = deck().note(2, BASIC, "q", "b", guid="g1")
    assert len({note.guid for note in read(twice.save(tmp_path / "a.apkg"))[0].notes}) == 2
