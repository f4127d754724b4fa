from datetime import date

from psos.app.cli.lessons import as_text
from psos.core.learning.course import Lesson
from psos.core.sources import Citation


def cited(*pages):
    where = {"document": "d", "source": "a.pdf", "dated": date(2020, 1, 1), "start": 0, "quote": "q"}
    return tuple(Citation(**where, page=page) for page in pages)


def test_a_lesson_has_no_markup_but_its_code_is_left_alone():
    text = (
        "### Sums\n\nIt is **twice** 60 \\* 2, or `a[1]`. [1] See \\[2\\]. [2]\n\n```python\nx[1] ** 2\n```"
    )
    *lines, note = as_text(Lesson(text=text, citations=cited(None, None))).splitlines()
    assert lines == ["Sums", "", "It is twice 60 * 2, or a[1]. See [2].", "", "    x[1] ** 2", ""]
    assert note == "From a.pdf"


def test_a_lesson_has_one_note_for_each_place():
    text, _, *notes = as_text(Lesson(text="A [1] B [2] C [3]", citations=cited(4, 4, 5))).splitlines()
    assert (text, len(notes)) == ("A [1] B [1] C [2]", 2)


def test_results_are_those_of_an_unfinished_sitting_and_say_so(pupil, psos):
    pupil.begin("placement").finish(is_right=False)
    pupil.begin().advance().answer("310").host.close()
    heading, first, *_ = "\n".join(psos("course", "results", "Peaks").output).splitlines()
    assert heading.startswith("Practice, ") and heading.endswith("(unfinished)") and "Arven" in first


def test_a_sureness_out_of_range_is_asked_again_with_the_reason(pupil, psos):
    pupil.host.close()
    assert "That is not a number from 0 to 100." in psos("exam", "Peaks", lines=["640", "150"]).errors
