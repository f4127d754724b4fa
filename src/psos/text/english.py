"""Tells English prose from that of any other language, by its commonest words."""

import re

COMMONEST = frozenset(
    "the of and to is are that for with this it be by from you we they have has not at or will which".split()  # noqa: SIM905
)
ENGLISH_SHARE = 0.08  # of the words; English prose has about three times as many
FEWEST_WORDS = 6  # in lower case, on one line of prose
FEWEST_LETTERS = 20
LATIN_END = "\u024f"
WORD = re.compile(r"[^\W\d_]+")
NOT_PROSE = re.compile(r"[{}=|]|: [^;]*; [^;:]+: ")  # code, and the rows of a table


def is_english(text: str) -> bool | None:
    """None for what is no prose, such as a table or a list of names."""
    letters = "".join(WORD.findall(text))
    if sum(letter > LATIN_END for letter in letters) > max(FEWEST_LETTERS, len(letters) / 2):
        return False
    lines = (WORD.findall(line) for line in text.splitlines() if not NOT_PROSE.search(line))
    words = [word for line in lines if sum(map(str.islower, line)) >= FEWEST_WORDS for word in line]
    if len(words) < 2 * FEWEST_WORDS:
        return None
    return sum(word.lower() in COMMONEST for word in words) >= ENGLISH_SHARE * len(words)
