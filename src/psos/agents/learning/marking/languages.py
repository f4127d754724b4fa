"""Answers in a language that is being learnt, where an accent or an ending is what is being tested."""

import re

from rapidfuzz.distance import OSA

from psos.agents.learning.marking.spelling import dictionary
from psos.agents.learning.marking.verdicts import GUESSES, MISSPELT, RIGHT, WRONG, unsure, wrong
from psos.core.learning.exercise import Mark
from psos.text.terms import fold

ENDING = 4  # letters
_DICTIONARIES = {"spanish": "es", "french": "fr", "german": "de", "italian": "it", "portuguese": "pt"}
_DICTIONARIES |= {"dutch": "nl", "russian": "ru", "english": "en"}
_OTHERS = """latin greek polish czech swedish danish norwegian finnish hungarian romanian turkish catalan
irish welsh ukrainian arabic hebrew hindi japanese chinese mandarin korean vietnamese indonesian swahili"""
_NAME = "|".join(sorted({*_DICTIONARIES, *_OTHERS.split()} - {"english"}))
_TASK = r"translat\w+|say|word|write|spell|put|conjugat\w+|plural|feminine|tense|participle|form|complete"
_ASKING = (
    rf"\b(?:translat\w+|put)\b.*\b(?:into|to) ({_NAME})\b",
    rf"\b({_NAME})(?: (?:word|phrase|verb|translation|equivalent))? for\b",
    rf"\b({_NAME}) (?:translation|plural|equivalent) of\b",
    rf"\b(?:{_TASK})\b.*\b(?:in|the) ({_NAME})(?=\W*$|[:,]| verb| noun| adjective| sentence)",
    rf"^(?:in )?({_NAME})[:,].*\b(?:{_TASK})\b",
    rf"[\"'] in ({_NAME})\b",
)
_ARTICLES = "el la los las un una le les l une der die das ein eine il lo gli o a os as um uma de het een"
_DROPPED_SUBJECTS = "yo tú él ella nosotros nosotras vosotros ellos ellas usted io noi voi eu nós"


def language_asked_for(question: str) -> str:
    """The one that a question such as "What is the French for…" wants its answer in, if any."""
    if re.search(r"(?i)\b(?:in|into|to) english\b|\bmean\b", question):
        return ""
    found = (re.search(pattern, question, re.IGNORECASE) for pattern in _ASKING)
    return next((each[1].title() for each in found if each), "")


def mark_foreign(language: str, question: str, key: str, answer: str) -> Mark:
    """No model is asked, since a small one cannot tell a synonym from a mistake."""
    wanted, said = _words(key), _words(answer)
    if "or" in said and "or" not in wanted:
        return GUESSES
    frame = {*_words(question), "is", "it", "s", "you", "say", "would", "be"} - {*wanted, "not"}
    if quoted := re.search(r"""(?<!\w)["'](.+)["'](?!\w)""", answer) if len(said) > len(wanted) else None:
        said = _words(quoted[1]) if set(said) - set(_words(quoted[1])) <= frame else said
    while "is" in said and said[0] in frame:
        said = said[1:]
    if len(said) == len(wanted):
        return _word_by_word(language, wanted, said)
    longer, shorter = sorted((wanted, said), key=len, reverse=True)
    if shorter and longer[1:] == shorter and longer[0] in _DROPPED_SUBJECTS.split():
        return RIGHT
    if shorter and longer[1:] == shorter and longer[0] in _ARTICLES.split():
        return RIGHT if longer is said else unsure("The article is missing.")
    is_close = len(wanted) > 2 and len(set(wanted) & set(said)) >= len(wanted) / 2
    return unsure("It is worded differently from the key.") if is_close else WRONG


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s!-/:-@¿¡«»。、！？]+", text.casefold().replace("œ", "oe"))


def _word_by_word(language: str, wanted: list[str], said: list[str]) -> Mark:
    differing = [(own, typed) for own, typed in zip(wanted, said, strict=True) if own != typed]
    if not differing:
        return RIGHT
    if any(fold(own) == fold(typed) for own, typed in differing):
        return wrong("Check the accents.")
    if all(_is_slip(language, own, typed) for own, typed in differing):
        return MISSPELT
    if any(own[:3] == typed[:3] and own[-ENDING:] != typed[-ENDING:] for own, typed in differing):
        return wrong("Check the endings.")
    may_be_synonym = len(differing) == 1 and len(wanted) > 2 and OSA.distance(*differing[0]) > 3
    return unsure("It is worded differently from the key.") if may_be_synonym else WRONG


def _is_slip(language: str, wanted: str, typed: str) -> bool:
    """One slip inside a word, which makes no other word. In a short word, only two letters swapped."""
    accented = [[letter for letter in word if not letter.isascii()] for word in (wanted, typed)]
    code = _DICTIONARIES.get(
        language.lower(), language.lower()[:2] if len(language.split("-")[0]) == 2 else ""
    )
    return (
        OSA.distance(wanted, typed) == 1
        and (len(wanted) >= 8 or sorted(wanted) == sorted(typed))
        and (wanted[0], wanted[-ENDING:]) == (typed[0], typed[-ENDING:])
        and accented[0] == accented[1]
        and code in _DICTIONARIES.values()
        and typed not in dictionary(code)
    )
