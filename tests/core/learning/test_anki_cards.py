import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from psos.core.learning.anki.cloze import clozed
from psos.core.learning.anki.collection import DAY, Entry, Note, NoteType, Slip
from psos.core.learning.anki.composing import CLOZE, composed
from psos.core.learning.anki.faces import face_of
from psos.core.learning.anki.markup import marked_up, shown
from psos.core.learning.anki.occlusion import masked
from psos.core.learning.anki.protobuf import Message
from psos.core.learning.anki.schedule import compared, recall_of
from psos.core.learning.anki.writing import distinct
from psos.core.learning.card import Card
from psos.core.learning.exercise import BLANK, Exercise, Form
from psos.core.learning.recall import Grade, Recall
from tests.anki_packages import protobuf


def face(front, back, is_cloze=False, ordinal=0, **fields):
    kind = NoteType(
        id=1,
        name="Type",
        type=int(is_cloze),
        flds=[{"name": name} for name in fields],
        tmpls=[{"name": "Card", "qfmt": front, "afmt": back}],
    )
    note = Note(id=1, guid="g", type=1, tags=" verbs ", fields=tuple(fields.values()))
    return face_of(kind, note, ordinal, "Spanish::Verbs")


def cloze(text, ordinal=0):
    return face("{{cloze:T}}", "{{cloze:T}}<br>{{E}}", True, ordinal, T=text, E="More").exercise


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("a&nbsp;&lt;b&gt; &amp;\n c", "a <b> & c"),
        ("<div>one</div>\n<div>two<br></div><div><br></div><div>three</div>", "one\ntwo\n\nthree"),
        ("<ul><li>a</li><li><b>b</b>c</li></ul>", "• a\n• bc"),
        ("<style>p {}</style><script>x < 1</script>seen<!-- no --><p style='display: none'>key</p>", "seen"),
        ("x<sup>2</sup> H<sub>2</sub>O e<sup>a+b</sup>", "x² H₂O e^(a+b)"),
        ("Code<pre>if x:\n    y</pre>", "Code\nif x:\n    y"),
        ("1 < 2 [sound:a.mp3]", "1 < 2 (sound: a.mp3)"),
        ("<b>" * 3000 + "deep", "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_html_becomes_the_text_that_a_person_sees(markup, text):
    assert shown(markup).text == text


WORDS = st.sampled_from([*"ab<>&:{}[]\\ é\"'", "{{c1::", "}}", "::", "[sound:x]", "&amp;", "<br>", "\n"])
TEXT = st.lists(WORDS, min_size=1, max_size=12).map(lambda parts: f"a{''.join(parts)}z")


@given(TEXT.filter(lambda text: " \n" not in text and "\n\n\n" not in text))
def test_text_that_is_marked_up_reads_the_same(text):
    assert shown(marked_up(text)).text == text


@given(*[TEXT.map(lambda text: "".join(text.replace("\\", "").split())[:50])] * 2)
def test_a_cloze_written_here_is_the_same_cloze_in_anki(before, answer):
    exercise = Exercise(form=Form.CLOZE, question=f"{before} {BLANK}.", answer=answer)
    assert face_of(CLOZE, composed(Card(exercise=exercise), str, 0), 0, "").exercise == exercise


def test_the_answer_does_not_repeat_the_question():
    for back in ("{{FrontSide}}<hr id=answer>{{B}}", "{{F}}<hr id='answer'>{{B}}", "{{F}}<br>{{B}}", "{{B}}"):
        found = face("{{ F }}", back, F='Who? <img src="q.png">', B="Who? Me <img src=a.png>")
        assert (found.exercise.question, found.exercise.answer) == ("Who?", "Who? Me")
        assert (found.question_images, found.answer_images) == (("q.png",), ("a.png",))


def test_an_answer_above_the_line_is_kept():
    assert face("{{F}}", "{{B}}<hr id=answer>note", F="q", B="a").exercise.answer == "a\nnote"


def test_conditions_nest_and_count_a_line_break_as_empty():
    front = "{{#A}}a{{#B}}b{{/B}}{{^B}}-{{/B}}{{/A}}{{^A}}no{{#A}}never{{/A}}{{/A}} {{Subdeck}} {{Tags}}"
    assert face(front, "", A="x", B=" <br>").exercise.question == "a- Verbs verbs"


def test_a_field_is_never_read_as_a_template():
    assert face("{{F}}", "", F="{{B}}", B="key").exercise.question == "{{B}}"


def test_filters_give_nothing_away():
    found = face(
        "{{kanji:W}}{{hint:H}}{{tts ja_JP:W}}", "{{furigana:W}} {{hint:H}}", W="日本[にほん]", H="Japan"
    )
    assert (found.exercise.question, found.exercise.answer) == ("日本", "日本(にほん) Japan")


def test_a_card_to_type_in_is_a_short_answer():
    found = face("{{F}} {{type:B}}", "{{F}}<hr id=answer>{{type:B}}{{E}}", F="dog", B="<b>perro</b>", E="m.")
    assert found.exercise == Exercise(form=Form.SHORT, question="dog", answer="perro", solution="m.")


def test_one_short_gap_is_a_cloze_with_its_hint():
    assert cloze("{{c1::Lima::a city}} is in {{c2::Peru}}") == Exercise(
        form=Form.CLOZE, question=f"{BLANK} (a city) is in Peru", answer="Lima", solution="More"
    )


def test_clozes_nest_and_may_belong_to_several_cards():
    text = "{{c1::New {{c2,3::York::shire}}}} City"
    assert [(one.question, one.answer) for one in (cloze(text, ordinal) for ordinal in range(3))] == [
        (f"{BLANK} City", "New York"),
        *[(f"New {BLANK} (shire) City", "York")] * 2,
    ]


@pytest.mark.parametrize("text", ["{{c1::a}} and {{c1::b}}", "It is {{c1::one two three four five six}}"])
def test_several_gaps_or_a_long_one_are_turned_over(text):
    found = cloze(text)
    assert found.form == Form.FLASH
    assert found.answer == text.replace("{{c1::", "").replace("}}", "") + "\nMore"


def test_an_unclosed_cloze_stays_text():
    assert cloze("{{c1::a}} }} {{c2::b").question == BLANK + " }} {{c2::b"


def test_the_asked_mask_is_drawn_over_the_picture_and_others_only_if_they_hide_too():
    picture = io.BytesIO()
    Image.new("RGB", (100, 100), "black").save(picture, "PNG")
    masks = clozed(
        "{{c1::image-occlusion:rect:left=0:top=0:width=.4:height=.4}}"
        "{{c2::image-occlusion:ellipse:left=.5:top=.5:rx=.2:ry=.2:oi=1}}"
        "{{c3::image-occlusion:polygon:left=.6:top=0:points=.6,0 1,0 1,.4 .6,.4}}",
        1,
    ).deletions
    drawn = Image.open(io.BytesIO(masked(picture.getvalue(), masks, 1)))
    lit = [tuple(part > 128 for part in drawn.getpixel(at)) for at in ((20, 20), (70, 70), (80, 20))]
    assert lit == [(False, False, True), (True, True, True), (False, False, False)]
    assert masked(b"no picture", masks, 1) is None


def entry(day, ease, kind=1, factor=2500, ivl=1):
    return Entry((20_000 + day) * DAY * 1000, ease, ivl, 0, factor, 0, kind)


def test_a_replay_starts_at_the_last_reset_and_passes_over_cramming():
    log = (entry(0, 1), entry(1, 0, 4, 0, 0), entry(2, 3), entry(3, 1, 3, 0), entry(4, 0, 4), entry(9, 4))
    recall = recall_of(Slip(id=1, type=2, due=77, log=log))
    expected = Recall().after(Grade.GOOD, 20_002 * DAY).after(Grade.EASY, 20_009 * DAY)
    assert recall == expected.but(due=77)


@given(
    st.integers(-1, 5),
    st.integers(-(2**62), 2**62),
    st.integers(-(2**31), 2**31),
    st.sampled_from(["", "[]", '{"s": 0, "d": 5}', '{"s": 3, "d": 99}', '{"s": 3, "d": 5}']),
    st.lists(st.builds(entry, st.integers(-(10**7), 10**7), st.integers(0, 5)), max_size=3).map(sorted),
)
def test_any_schedule_can_be_studied_on(stage, due, ivl, data, log):
    recall = recall_of(Slip(id=1, type=stage, due=due, ivl=ivl, data=data, log=tuple(log)))
    assert recall.after(Grade.GOOD, 2e9).due > 2e9


@given(st.lists(st.integers(0, 20)))
def test_ids_are_made_distinct_and_each_wanted_one_is_still_used(wanted):
    given_ids = distinct(wanted)
    assert len(set(given_ids)) == len(wanted) and set(wanted) <= set(given_ids)


def test_an_entry_that_an_export_moved_by_a_millisecond_is_not_new():
    known, later = entry(0, 3), entry(1, 3)
    assert compared([known._replace(id=known.id + 1), later], [known]) == ([later], [])


@given(st.integers(-(2**63), 2**63 - 1), st.text())
def test_protobuf_fields_are_read_and_a_cut_message_is_refused(number, text):
    data = protobuf((255, number), (3, text))
    assert (Message(data).number(255), Message(data).text(3)) == (number, text)
    with pytest.raises(ValueError, match="malformed"):
        Message(data[:-1])
