import pytest

from psos.app.drafts import Draft
from psos.app.finding.hits import Kind
from psos.core.growth.goals import Goal
from psos.core.learning.card import Card, Occasion
from psos.core.learning.course import Course, Lesson, Outline, Unit
from psos.core.learning.exercise import Exercise
from psos.core.learning.sitting import Sitting
from psos.core.schedule.scheduler import local_now
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import lookup
from tests.calendars import calendar, event, read_in_this_process
from tests.kept import keep, keep_chat


@pytest.fixture
def find(host):
    def find(query, *domains, limit=5):
        groups = host.finder.find(query, domains, limit, Watch())
        return {group.kind: [hit.title for hit in group.hits] for group in groups}

    return find


def test_one_word_is_found_in_every_kind_of_record(host, find, add, do, write, monkeypatch):
    read_in_this_process(monkeypatch)
    add("notes.txt", "The train to Zürich leaves at noon.")
    add("zurich-map.txt", "Streets.")
    keep_chat(host, "Trains", "Where to?", "To Zürich.")
    do("Rename a.txt to zurich.txt")
    host.today.add("todo", "book ZURICH")
    host.memories.add("I live in Zürich.")
    keep(host, Draft(name="Letter", text="Greetings from Zürich"))
    keep(host, Goal(text="Move to Zürich"))
    course = keep(host, Course(name="Cities", aim="know Zürich"))
    keep(
        host, Unit(parent=course.id, position=0, outline=Outline(name="Lakes"), lesson=Lesson(text="Zürich"))
    )
    file = write("a.ics", calendar(event("Fair", "DTSTART:20200304T120000", "LOCATION:Zürich")))
    host.calendars.add(file, local_now().date(), Watch())
    assert find("zuri") == {
        Kind.DOCUMENT: ["zurich-map.txt", "notes.txt"],
        Kind.CHAT: ["Trains"],
        Kind.TASK: ["Rename a.txt to zurich.txt"],
        Kind.ITEM: ["book ZURICH"],
        Kind.MEMORY: ["I live in Zürich."],
        Kind.DRAFT: ["Letter"],
        Kind.GOAL: ["Move to Zürich"],
        Kind.COURSE: ["Cities"],
        Kind.LESSON: ["Lakes"],
        Kind.EVENT: ["Fair"],
    }
    assert find("zurich noon") == {Kind.DOCUMENT: ["notes.txt"]}
    assert find("urich") == {}
    assert list(find("imaging")) == [Kind.AGENT]


def test_operators_and_signs_are_words(host, find, add):
    text = 'Salt AND pepper, in "C++" near(the) 東京タワー'
    add("one.txt", text)
    add("two.txt", "Salt in C, or 100 of it")
    keep_chat(host, "Chat", "Say it", text)
    for query in ("salt AND", "C++", "near(", '"pepper"', "京タ"):
        assert find(query) == {Kind.DOCUMENT: ["one.txt"], Kind.CHAT: ["Chat"]}, query
    assert find('"') == {Kind.CHAT: ["Chat"]}
    for query in ("%", "_", "*", "salt NOT", "\\", "\0", "\udc80", " "):
        assert find(query) == {}, query


def test_a_long_document_does_not_crowd_out_the_others(find, add, monkeypatch):
    monkeypatch.setattr(lookup, "RANKED", 2)
    add("short.txt", "One walrus.")
    add("long.txt", "\n\n".join(f"Walrus {number} swims far. " * 40 for number in range(12)))
    assert sorted(find("walrus")[Kind.DOCUMENT]) == ["long.txt", "short.txt"]
    assert len(find("walrus", limit=1)[Kind.DOCUMENT]) == 1


def test_a_compartment_is_searched_only_when_it_is_named(host, find, add):
    add("labs.txt", "Ferritin is low.", "health")
    keep_chat(host, "Labs", "My ferritin?", "Low.", "health")
    host.today.add("todo", "ask about ferritin", "health")
    assert find("ferritin") == {}
    assert set(find("ferritin", "health")) == {Kind.DOCUMENT, Kind.CHAT, Kind.ITEM}


def test_no_key_and_no_reserved_question_can_be_found(host, find):
    course = keep(host, Course(name="Cells"))
    for state, question in (("new", "What makes energy?"), ("reserved", "What stores energy?")):
        exercise = Exercise(question=question, answer="mitochondria", solution="respiration")
        keep(host, Card(parent=course.id, state=state, exercise=exercise))
    assert find("energy") == {Kind.CARD: ["What makes energy?"]}
    assert find("mitochondria") == find("respiration") == {}


def test_what_an_exam_has_closed_is_not_found(host, find, add):
    sources = frozenset({add("cells.txt", "Ribosomes build proteins.").id})
    course = keep(host, Course(name="Biology"))
    lesson = Lesson(text="Ribosomes are small.")
    keep(host, Unit(parent=course.id, position=0, outline=Outline(name="Parts"), lesson=lesson))
    keep(host, Draft(text="On ribosomes", sources=sources))
    keep_chat(host, "Homework", "Go on", "Ribosomes.", sources=sources)
    assert len(find("ribosomes")) == 4
    exam = Sitting(parent=course.id, state="examining", occasion=Occasion.EXAM, turns=(), sources=sources)
    keep(host, exam.but(subject=("What builds proteins?",)))
    assert find("ribosomes") == find("cells") == {}
    with pytest.raises(PsosError, match="exam"):
        find("proteins")


def test_the_command_needs_no_model_and_says_where_a_hit_is(psos, made, write):
    psos("add", file := write("lease.txt", "Rent\n\nThe deposit is 900 euros."))
    (hit,) = psos("find", "deposit", "--json").json
    assert (hit["kind"], hit["source"], hit["excerpt"]) == (
        "document",
        str(file),
        "The deposit is 900 euros.",
    )
    assert psos("find", "deposit", "--kind", "chat").output == ["Nothing found."]
    assert psos("find", "x" * 201).status == 1
