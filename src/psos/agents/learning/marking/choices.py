"""Questions with a fixed set of answers: yes or no, and multiple choice."""

import re
from collections.abc import Callable, Sequence
from string import ascii_lowercase

from psos.agents.learning.marking.verdicts import DENIED, GUESSES, RIGHT, WRONG, unsure, wrong
from psos.agents.learning.marking.wording import NEGATORS, is_negative, stems, tokens
from psos.core.learning.exercise import Mark, Verdict

_YES = r"yes|yeah|yep|yup|true|correct|of course|sure|absolutely|definitely|certainly|indeed|[yt]$"
_NO = (
    r"(?:\w+ly |of course )not|not (?:true|correct|at all|really)"
    r"|no way|nope|nah|no|false|untrue|incorrect|wrong|never|[nf]$"
)
_CLAUSE = r"it|they|he|she|you|because|since|as|the|a|an|or|and|but|yes|no|true|false"
_SIDE = re.compile(
    rf"(?:(?:that|this|the statement)(?: is|'s) )?(?:(?P<no>{_NO})|{_YES})"
    rf"(?:$|[,.;:!] ?| -| (?=(?:{_CLAUSE})\b))",
    re.IGNORECASE,
)
_BOTH_SIDES = re.compile(r"(?:yes|no|true|false)(?: (?:or|and|maybe|well|actually))* (?:yes|no|true|false)")
_LABEL = re.compile(r"(?:^|(?<=\s))\(?([A-Ha-h])[).:] ")
_PICK = re.compile(
    r"(?:(?:option|choice|letter|number) )?[(#]?([a-h]|\d)(?:\)|$|[.:,](?= )|(?= [-(]| because))[ -]*(.*)",
    re.I,
)


def side(text: str) -> bool | None:
    """Whether it opens with a yes, or with a no."""
    found = _SIDE.match(text)
    return not found["no"] if found else None


def mark_side(question: str, key: str, answer: str) -> Mark | None:
    """For a key that opens with a yes or a no."""
    words, is_bare = tokens(answer), len(tokens(key)) == 1
    if _BOTH_SIDES.fullmatch(" ".join(words[:5])) or words[:1] in (["maybe"], ["both"], ["either"]):
        return GUESSES
    taken = side(answer)
    if taken is None and len(words) > 1 and not is_negative(question) and _echoes(answer, question):
        taken = not is_negative(answer)
    if taken is None:
        return None
    if taken != side(key):
        return WRONG
    adds = set(stems(answer)[1:]) - NEGATORS - set(stems(question))
    if not is_bare and not adds and re.search(r"(?i)\b(?:why|explain|justify|reason)", question):
        return wrong("Give the reason too.")
    return RIGHT if is_bare or not adds else None


def _echoes(answer: str, question: str) -> bool:
    """As "They are not" does, or the question made into a statement."""
    own = [word for word in stems(answer) if word not in NEGATORS]
    return not own or own == stems(question)[-len(own) :]


def offered(question: str) -> tuple[str, ...]:
    """The choices that a question lists as "A) … B) …"."""
    labels = list(_LABEL.finditer(question))
    if len(labels) < 2 or not ascii_lowercase.startswith("".join(label[1].lower() for label in labels)):
        return ()
    ends = [*(label.start() for label in labels[1:]), len(question)]
    texts = (question[label.end() : end] for label, end in zip(labels, ends, strict=True))
    return tuple(re.sub(r"[ ,;.?]*(?: or)?$", "", text.strip()) for text in texts)


def mark_choice(
    choices: Sequence[str], key: str, answer: str, same: Callable[[str, str], Mark | None]
) -> Mark | None:
    """`same` marks an answer against the text of one choice."""
    wanted, picked = _picked(choices, key, same), _picked(choices, answer, same)
    if len(wanted) != 1:
        return None
    if len(picked) > 1:
        return GUESSES
    if picked:
        return RIGHT if picked == wanted else WRONG
    words = tokens(answer)
    if all(len(word) == 1 or word in ("or", "and", "not", "either", "maybe", "both") for word in words):
        if "not" in words:
            return DENIED
        return GUESSES if len(words) > 1 else wrong("That is not one of the choices.")
    return same(choices[wanted.pop()], answer) or unsure("That is none of the choices as they are written.")


def _picked(choices: Sequence[str], text: str, same: Callable[[str, str], Mark | None]) -> set[int]:
    """A choice's own text comes first, as it may be a number or a letter."""
    for plain in (str, str.casefold):
        if exact := [n for n, choice in enumerate(choices) if plain(choice.rstrip(".")) == plain(text)]:
            return {exact[0]}
    if label := _PICK.fullmatch(text):
        index = int(label[1]) - 1 if label[1].isdecimal() else ord(label[1].lower()) - ord("a")
        is_value = label[1].isdecimal() and any(tokens(choice)[:1] == [label[1]] for choice in choices)
        if 0 <= index < len(choices) and not is_value:
            rest = label[2].strip("() ")
            also = _picked(choices, re.sub("^(?:or|and) ", "", rest), same) if 0 < len(rest) < 200 else set()
            return {index} | also
    marks = {n: mark for n, choice in enumerate(choices) if (mark := same(choice, text))}
    return {n for n, mark in marks.items() if mark.verdict is Verdict.CORRECT}
