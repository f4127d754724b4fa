from hypothesis import given
from hypothesis import strategies as st

from psos.text.terms import words


@given(st.text("aZ9_+# -.'"))
def test_plain_text_has_the_same_words_beside_another_script(text):
    assert words(f"{text} я") == [*words(text), "я"]
