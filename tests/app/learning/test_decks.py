import json
import time

import pytest

from psos.app.learning.starter import start
from psos.core.learning.anki import arrival
from psos.core.learning.anki.package import COLLECTIONS
from psos.core.learning.card import Card, Occasion, Review
from psos.core.learning.course import Course, Unit
from psos.core.learning.exercise import BLANK, Exercise, Form
from psos.core.learning.recall import Grade
from psos.core.sources import Citation
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from tests.anki_packages import BASIC, CLOZE, CREATED, DAY, REVERSED, TYPED, Deck, altered, media_in, query

CARDS = "SELECT id, nid, did, ord, type, queue, due, ivl, factor, data FROM cards ORDER BY id"
LOG = "SELECT id, cid, ease, ivl, lastIvl, factor, time, type FROM revlog"
NOTES = "SELECT id, guid, mid, mod, tags, flds FROM notes"


@pytest.fixture
def spanish():
    deck = Deck(media={"a dog.png": b"dog", "bark.mp3": b"woof"})
    studied = {"type": 2, "queue": 2, "due": 30, "ivl": 20, "factor": 2500}
    deck.note(1, BASIC, 'dog <img src="a%20dog.png">', "<b>perro</b>[sound:bark.mp3]", **studied)
    deck.note(2, REVERSED, "cat", "gato", ords=(0, 1))
    deck.note(3, TYPED, "to be", "ser", did=6, **studied | {"queue": -1, "data": '{"s":12.5,"d":4.0}'})
    deck.note(4, CLOZE, "Yo {{c1::soy}} de {{c2::Lima}}", "", ords=(0, 1), did=6)
    deck.answer(10, 1, 1, kind=0).answer(10, 2, 3).answer(10, 5, 0, kind=4).answer(10, 10, 3)
    return deck.answer(30, 3, 4).answer(990, 4, 3)


@pytest.fixture
def bring(host, tmp_path):
    def bring(deck, container="collection.anki21", **options):
        path = deck.save(tmp_path / "in.apkg", container) if isinstance(deck, Deck) else deck
        return host.decks.bring_in(path, Watch(), **options)

    return bring


@pytest.fixture
def send(host, tmp_path):
    def send(name="Spanish"):
        path = tmp_path / "out.apkg"
        return host.decks.send_out(host.courses.get(name), path, Watch()), path

    return send


def family(host, name="Spanish"):
    return host.courses.family(host.courses.get(name))


def cards(host, name="Spanish"):
    return {card.exercise.question: card for card in family(host, name).all(Card)}


def counts(moved):
    return moved.notes, moved.cards, moved.reviews


def study(host, card, at, name="Spanish"):
    review = Review(card=card.id, made=at, grade=Grade.GOOD, alone=True, right=True, seconds=2)
    card = card.but(state="seen", recall=card.recall.after(Grade.GOOD, at))
    family(host, name).put(card, review)
    return card


def edit(host, question, **changes):
    card = cards(host)[question]
    changes = {name.removeprefix("new_"): value for name, value in changes.items()}
    family(host).put(card.but(edited=True, exercise=card.exercise.but(**changes)))


@pytest.mark.parametrize("container", COLLECTIONS)
def test_each_container_gives_the_same_course(host, bring, spanish, container):
    moved = bring(spanish, container)
    course, found = host.courses.get(moved.course), cards(host)
    assert (course.name, course.origin, course.domain, counts(moved)) == (
        "Spanish",
        "anki",
        "learning",
        (4, 6, 6),
    )
    assert {
        question: (card.exercise.form, card.exercise.answer, card.state) for question, card in found.items()
    } == {
        "dog": (Form.FLASH, "perro (sound: bark.mp3)", "seen"),
        "cat": (Form.FLASH, "gato", "new"),
        "gato": (Form.FLASH, "cat", "new"),
        "to be": (Form.SHORT, "ser", "suspended"),
        f"Yo {BLANK} de Lima": (Form.CLOZE, "soy", "new"),
        f"Yo soy de {BLANK}": (Form.CLOZE, "Lima", "new"),
    }
    assert host.courses.kept.attachment(course.id, *found["dog"].question_images) == b"dog"
    units = family(host).all(Unit)
    assert [(unit.title, unit.state, unit.taught) for unit in units] == [
        (n, "ready", True) for n in ("Spanish", "Verbs")
    ]
    assert course.units == tuple(unit.id for unit in units) and found["to be"].unit == units[1].id
    assert any("not played" in warning for warning in moved.warnings)


def test_history_becomes_reviews_and_recall_keeps_ankis_due_day(host, bring, spanish):
    bring(spanish)
    dog, verb = cards(host)["dog"], cards(host)["to be"]
    reviews = sorted((r for r in family(host).all(Review) if r.card == dog.id), key=lambda r: r.made)
    assert [(r.grade, r.right, r.days, r.occasion) for r in reviews] == [
        (grade, grade > 1, days, Occasion.IMPORTED) for grade, days in ((1, None), (3, 1), (3, 8))
    ]
    assert (dog.recall.due, dog.recall.last) == (CREATED + 30 * DAY, reviews[-1].made)
    assert (verb.recall.stability, verb.recall.difficulty) == (12.5, 4)


def test_anki_gets_back_what_it_gave(host, bring, send, spanish, tmp_path):
    came = bring(spanish)
    went, path = send()
    assert counts(went) == counts(came) == counts(bring(path, name="Copy"))
    for sql in (NOTES, CARDS, LOG):
        assert query(path, sql) == query(tmp_path / "in.apkg", sql)
    assert media_in(path) == spanish.media
    kind = json.loads(*query(path, "SELECT models FROM col")[0])[str(REVERSED)]
    assert (kind["css"], kind["tmpls"][1]["qfmt"]) == (".card {}", "{{Back}}")
    assert [event.action for event in host.audit.latest(20) if event.action.endswith("port")] == [
        *("import", "export", "import")
    ]


def test_importing_twice_or_importing_an_export_changes_nothing(host, bring, send, spanish):
    bring(spanish)
    study(host, cards(host)["dog"], CREATED + 40 * DAY)
    before = cards(host), family(host).count(Review)
    assert counts(bring(spanish, "collection.anki21b")) == counts(bring(send()[1])) == (0, 0, 0)
    assert (cards(host), family(host).count(Review)) == before and len(host.courses.all()) == 1


def test_a_later_export_is_merged_with_what_was_studied_here(host, bring, send, spanish, tmp_path):
    bring(old := spanish.save(tmp_path / "old.apkg"))
    here = study(host, cards(host)["dog"], CREATED + 40 * DAY)
    spanish.decks |= {5: "Español", 7: "Español::Food"}
    spanish.note(5, BASIC, "bread", "pan", did=7).answer(10, 35, 1).answer(20, 35, 3)
    spanish.note(2, REVERSED, "cat", "el gato", mod=2, type=2, queue=2, due=50)
    spanish.cards[30] |= {"queue": 2, "mod": 9}
    assert counts(bring(spanish)) == (1, 1, 2)
    assert counts(bring(old)) == (0, 0, 0)
    found = cards(host)
    assert (found["cat"].exercise.answer, found["cat"].recall.due) == ("el gato", CREATED + 50 * DAY)
    assert (
        found["dog"].recall.last == here.recall.last and found["dog"].recall.stability < here.recall.stability
    )
    assert found["to be"].state == "seen" and len(host.courses.get("Spanish").units) == 3
    assert [row[2] for row in query(send()[1], LOG) if row[1] == 10] == [1, 3, 0, 3, 1, 3]


def test_a_whole_collection_adds_to_each_course_that_it_has_notes_of(host, bring, spanish):
    bring(spanish)
    bring(Deck(decks={5: "French"}).note(8, BASIC, "dog", "chien"))
    moved = bring(spanish.note(8, BASIC, "dog", "chien").answer(80, 1, 3))
    assert counts(moved) == (0, 0, 0) and "“French”" in moved.warnings[-1]
    assert (len(cards(host)), family(host, "French").count(Review)) == (6, 1)


def test_a_later_package_may_reuse_a_file_name_and_change_a_note_type(host, bring, send, spanish):
    bring(spanish)
    later = Deck(media={"a dog.png": b"other"}, types={BASIC: (["A", "Word"], [("{{Word}}", "{{A}}")])})
    bring(later.note(9, BASIC, "lobo", 'wolf <img src="a dog.png">'))
    course = host.courses.get(bring(send()[1], name="Copy").course)
    pictures = [cards(host, "Copy")[question].question_images[0] for question in ("dog", "wolf")]
    assert [host.courses.kept.attachment(course.id, one) for one in pictures] == [b"dog", b"other"]


def test_a_card_that_cannot_be_shown_is_suspended_here_but_not_in_anki(host, bring, send):
    moved = bring(Deck().note(1, BASIC, '<img src="gone.png">', "a"))
    assert cards(host)[""].state == "suspended" and len(moved.warnings) == 2
    assert query(send()[1], "SELECT queue FROM cards") == [(0,)]


def test_edits_go_into_the_original_notes_where_they_fit(host, bring, send, spanish):
    bring(spanish)
    edit(host, "dog", new_question="a <dog>")
    edit(host, f"Yo soy de {BLANK}", answer="Quito")
    edit(host, "cat", answer="gata")
    edit(host, "gato", answer="tomcat")
    family(host).put(cards(host)["to be"].but(state="seen"))
    bring(spanish)
    moved, path = send()
    fields = dict(query(path, "SELECT guid, flds FROM notes"))
    assert fields.pop("g1") == 'a &lt;dog&gt;<img src="a%20dog.png">\x1f<b>perro</b>[sound:bark.mp3]'
    assert fields.pop("g4") == "Yo {{c1::soy}} de {{c2::Quito}}\x1f"
    assert sorted(fields.values()) == ["cat\x1fgata", "gato\x1ftomcat", "to be\x1fser"]
    assert query(path, "SELECT queue FROM cards WHERE id = 30") == [(2,)]
    assert (moved.cards, moved.reviews) == (6, 6) and counts(bring(path)) == (0, 0, 0)


def test_a_course_made_here_goes_out_with_its_history_and_comes_back_as_itself(host, bring, send):
    name, now = start(host.courses).name, time.time()
    first, second, third = family(host, name).all(Card, "new", limit=3)
    first = study(host, study(host, first, now - 9 * DAY, name), now - DAY, name)
    study(host, second, now - DAY, name)
    family(host, name).put(study(host, third, now - DAY, name).but(state="rejected"))
    moved, path = send(name)
    assert counts(moved) == (29, 29, 3) == counts(bring(path, name="Copy"))
    assert "15 cards kept unseen" in moved.warnings[0] and "1 review of cards" in moved.warnings[1]
    copy = cards(host, "Copy")[first.exercise.question]
    assert (copy.exercise.form, copy.exercise.answer) == (Form.CLOZE, first.exercise.answer)
    assert copy.recall.stability == pytest.approx(first.recall.stability, abs=0.001)
    assert 0 <= first.recall.due - copy.recall.due < DAY

    host.courses.remove(host.courses.get("Copy"))
    before = cards(host, name)
    assert counts(bring(path)) == (0, 0, 0) and cards(host, name) == before
    card = f"(SELECT cards.id FROM cards JOIN notes ON nid = notes.id WHERE guid = 'psos-{first.id}')"
    altered(path, f"INSERT INTO revlog VALUES ({int(now * 1000)}, {card}, 0, 1, -600, 9, 2500, 900, 1)")
    assert counts(bring(path)) == (0, 0, 1) and counts(send(name)[0]) == (29, 29, 4)
    assert cards(host, name)[first.exercise.question].exercise == first.exercise


def test_a_cards_text_stays_text_and_its_quote_is_on_the_back(host, send):
    citation = Citation(document="d", source="a.txt", dated="2020-01-01", page=None, start=0, quote="1 < 2")
    exercise = Exercise(question="<script>{{c1::x}}", answer="a & b\x1f", citation=citation)
    host.courses.family(host.courses.add(Course(name="Own"))).put(Card(exercise=exercise))
    assert query(send("Own")[1], "SELECT flds FROM notes") == [
        ("&lt;script&gt;&#123;&#123;c1&#58;:x&#125;&#125;\x1fa &amp; b<br><br>“1 &lt; 2”",)
    ]


def test_a_name_or_a_domain_is_never_taken_over(host, bring, spanish):
    host.courses.add(Course(name="Spanish"))
    with pytest.raises(PsosError, match="already a course"):
        bring(spanish, name="spanish")
    assert bring(spanish).course == "Spanish 2"
    with pytest.raises(PsosError, match="in the domain learning"):
        bring(spanish, domain="work")


def test_a_cancelled_import_leaves_no_course(host, spanish, tmp_path, monkeypatch):
    monkeypatch.setattr(arrival, "NOTES_AT_ONCE", 1)
    watch = Watch(lambda step: step.stage == "Importing cards" and step.done == 2 and watch.cancel())
    with pytest.raises(Cancelled):
        host.decks.bring_in(spanish.save(tmp_path / "a.apkg"), watch)
    assert host.courses.all() == []


def test_the_commands_count_what_moved_and_replace_only_a_package(psos, made, spanish, tmp_path):
    package, essay = spanish.save(tmp_path / "in.apkg"), tmp_path / "essay.apkg"
    essay.write_text("mine")
    refused = psos("course", "import", essay)
    assert refused.status == 1 and "essay.apkg is not an Anki package" in refused.errors[0]
    expected = {"course": "Words", "notes": 4, "cards": 6, "reviews": 6}
    assert expected.items() <= psos("course", "import", package, "--name", "Words", "--json").json.items()
    assert expected.items() <= psos("course", "export", "words", package, "--json").json.items()
    for target in (essay, tmp_path / "all.colpkg"):
        assert psos("course", "export", "words", target).status == 1
    assert essay.read_text() == "mine"
