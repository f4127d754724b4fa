"""Patterns that find the owner's words in a text."""

import re

from psos.text.terms import UNSPACED, fold

# A letter or a digit, of a script that puts spaces between its words.
LETTER = rf"[^\W_{UNSPACED}]"
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNT = rf"\d+|{'|'.join(NUMBERS)}"


def whole(words: str) -> str:
    """Finds "cat" and not "category", 12 and not 12.50."""
    before = f"(?<!{LETTER})" if re.match(LETTER, words[0]) else ""
    after = f"(?!{LETTER})" if re.match(LETTER, words[-1]) else ""
    if words[0].isdigit() and not re.fullmatch(r"\d{4}", words):  # the year of 31.12.2025 stands alone
        before += r"(?<!\d\.)"
    if words[-1].isdigit():
        after += r"(?!\.\d)"
    return before + re.escape(words) + after


def as_typed(words: str, texts: list[str]) -> re.Pattern[str]:
    """Whole words as they were typed or, if no text has them so, in any letter case."""
    exact = re.compile(whole(words))
    return exact if any(map(exact.search, texts)) else re.compile(exact.pattern, re.IGNORECASE)


def mention(words: str) -> re.Pattern[str]:
    """For folded text. "invoice" is mentioned by "invoices", and a line may break between two words."""
    folded = fold(words).strip()
    before = f"(?<!{LETTER})" if re.match(LETTER, folded) else ""
    return re.compile(before + r"\s+".join(map(re.escape, folded.split())))


def count_in(word: str | None) -> int:
    """Of what `COUNT` found. One if it found nothing, as in "a week" and "the last line"."""
    if not word:
        return 1
    return int(word) if word.isdigit() else NUMBERS.index(word.lower()) + 1
