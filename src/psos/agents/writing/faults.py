"""What can be wrong with a revised piece. Each check gives the owner's reason, or "" if it passes."""

import re

from psos.agents.answering.settings import Language
from psos.agents.writing.particulars import figures_beyond, names_beyond
from psos.text.terms import words

PREAMBLE = re.compile(
    r"(?i)\W*(?:sure|certainly|of course|okay|here(?: is|'s|’s| are)|hier ist|voici|aquí (?:está|tienes)"
    r"|(?:the )?(?:rewritten|revised|shortened|shorter|translated|translation))\b"
)
REFUSAL = re.compile(r"(?i).*\b(?:as an ai|language model|can(?:not|'t) (?:translate|rewrite|shorten))\b")
IMPLIED_NO = re.compile(
    r"(?i)\b(?:un(?!til|der|it)\w{4,}|in(?:correct|valid|suffic|eligib|complete)\w*|impossible|yet|fail\w*"
    r"|lack\w*|prohibit\w*|forbid\w*|refus\w*|refrain|avoid|nothing|nobody|only|(?:ca|do|wo|is|did|does)nt)\b"
)
SAME_WORDS = 0.8  # of a translation that is no translation


def of_rewriting(before: str, after: str, language: Language, manner: str = "") -> str:
    english = language.is_english(f"{before} {after}")
    if fault := _of_any(before, after) or _of_particulars(before, after, english, True, manner):
        return fault
    if len(after) > 2 * len(before) + 80:
        return "the model added too much"
    other_language = language.is_english(before) != language.is_english(after)
    if other_language and len(words(before)) > 8 and _shared(before, after) < 0.3:
        return "the model changed the language or the meaning"
    for one, other in ((before, after), (after, before)):
        if _denies(one, language) and not (_denies(other, language) or IMPLIED_NO.search(other)):
            return "the model added or lost a “not”"
    return ""


def of_shortening(before: str, after: str, language: Language) -> str:
    return "it came out no shorter" if len(after) >= len(before) else of_rewriting(before, after, language)


def of_translation(before: str, after: str) -> str:
    if fault := _of_any(before, after):
        return fault
    # A line of names, such as an address, is the same in every language.
    if _shared(before, after) > SAME_WORDS and any(word.islower() for word in before.split()):
        return "it came back untranslated"
    # The bounds are wide, as Chinese takes a quarter of the characters that English does.
    if not len(before) / 6 <= len(after) <= 5 * len(before) + 20:
        return "the translation was far too long or too short"
    return _of_particulars(before, after, english=False, spelled=False)


def _of_any(before: str, after: str) -> str:
    if not words(after):
        return "the model wrote nothing"
    # "Here is the key" can be honest work. With a new colon, it introduces something.
    if (PREAMBLE.match(after) and after.count(":") > before.count(":")) or (
        REFUSAL.match(after) and not REFUSAL.match(before)
    ):
        return "the model talked about the text instead"
    return ""


def _of_particulars(before: str, after: str, english: bool, spelled: bool, allowed: str = "") -> str:
    for verb, text, known in (("lost", before, after), ("made up", after, f"{before}\n{allowed}")):
        if beyond := figures_beyond(text, known, spelled) or names_beyond(text, known, english):
            return f"the model {verb} “{beyond[0]}”"
    return ""


def _denies(text: str, language: Language) -> bool:
    return not language.negations.isdisjoint(words(text))


def _shared(before: str, after: str) -> float:
    said = [word for word in words(after) if not word.isdigit()]
    return sum(map(set(words(before)).__contains__, said)) / (len(said) or 1)
