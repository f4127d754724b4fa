"""Reduces what was typed to what was said."""

import re
import unicodedata

from psos.agents.learning.marking.numerals import in_digits
from psos.text.terms import fold, terms

ARTICLES = frozenset(("a", "an", "the"))
NEGATORS = frozenset(("not", "no", "never", "neither", "nor", "none", "nothing", "nobody", "without"))
# They add nothing to an answer. Words of direction and degree are not among them.
_LITTLE = """a an the it its they them their he him his she her we you your i this that these those there
which who what is are was were be been being am do does did has have had would will can
of in on at by to for from with as and so because
called named known answer word term name course definitely actually just indeed"""
LITTLE = frozenset(_LITTLE.split())

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_PLAIN = str.maketrans(f"{_RAISED}−–—‑⁄’‘´“”º×·∙÷", "0123456789-----/'''\"\"°***/")
_SOFTENER = r"i (?:think|guess|believe|reckon)|i(?:'d| would) say|maybe|perhaps|probably"
_OPENING = re.compile(
    rf"(?:(?:{_SOFTENER}|u+m+|h+m+|ok(?:ay)?|well(?=,)|(?:i'?m |i am )?(?:pretty|fairly|quite) sure"
    r"|(?:i'?m |i am )?not (?:\w+ )?(?:sure|certain)(?=,| but)|i do(?:n'?t| not) know(?=,| but)|but"
    r"|(?:(?:the|my) )?(?:(?:final|correct|right) )?answer(?: is| would be|(?=:))"
    r"|that(?= it| the)|it's|it is(?! not))"
    r"\b[ ,:.]*)*",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf"(?:,? \(?(?:{_SOFTENER})\)?|, right)?[ .?!;]{{0,9}}$", re.IGNORECASE)
_TOKEN = re.compile(
    r"(?:(?<![\w-])-)?\d+(?:\.\d+)?(?:st|nd|rd|th)?(?![^\W\d])|[^\W_]+(?:\+\+|[+#](?!\w))?|[!<>]?=+|[<>+*^]"
)
_ROMAN = re.compile(
    r"(?<=\w )(?:(?i:x{0,2}(?:ix|iv|vi{1,3}|i{2,3})|x[xvi]|xx[vi])|[VX]|I(?! [a-z]|'))\b(?!-)"
)
_CONTRACTED = (
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b|(?:(?<=\bis)|(?<=\bdo)|(?<=\b(?:are|was|did|has))|(?<=\b(?:does|were)))nt\b", " not"),
    (r"'(?:s|re|ll|ve|m|d)\b", ""),
    (r"&", " and "),
    (r"(?<=\d{3}0)s\b", ""),
    (r"\ba(?=$|[,.;)]| (?:is|and|or)\b)", "A"),  # the letter, as in "vitamin A"
    (r"%|\bper cent\b", " percent"),
    (r"(?<=\d),(?=\d{3}\b)|(?<=\b[a-z])\.(?=[a-z]\b)", ""),
)


def tidy(text: str) -> str:
    """In plain characters, on one line, without emphasis or enclosing quotes."""
    text = re.sub(f"[{_RAISED}]+", r"^\g<0>", text)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text).replace("—", " - ").translate(_PLAIN)
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    text = "".join(letter for letter in text if unicodedata.category(letter) not in ("Cf", "Cs"))
    text = "; ".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    return re.sub(r"""^(\*\*|["'`$])(.+)\1\.?$""", r"\2", text)


def bare(text: str) -> str:
    """Without "I think it's" and its kin, unless there is nothing else."""
    opening = _OPENING.match(text)
    return _CLOSING.sub("", text[opening.end() if opening else 0 :], count=1) or text


def tokens(text: str) -> list[str]:
    """Folded words, numbers and signs. "VIII", "eighth" and "8th" are all "8"."""
    text = fold(in_digits(_ROMAN.sub(_arabic, text)))
    for pattern, plain in _CONTRACTED:
        text = re.sub(pattern, plain, text)
    return [re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", token) for token in _TOKEN.findall(text)]


def words_of(text: str) -> list[str]:
    return [word for word in tokens(text) if word not in ARTICLES]


def content(text: str) -> list[str]:
    return [token for token in tokens(text) if token not in LITTLE]


def stem(token: str) -> str:
    return "".join(terms(token)) if token.isalpha() else token


def stems(text: str) -> list[str]:
    return [stem(token) for token in content(text)]


def is_negative(text: str) -> bool:
    return not NEGATORS.isdisjoint(tokens(text))


def is_figure(token: str) -> bool:
    return token.lstrip("-")[:1].isdecimal()


def _arabic(numeral: re.Match[str]) -> str:
    values = [{"i": 1, "v": 5, "x": 10}.get(letter, 1) for letter in numeral[0].lower()]
    return str(sum(-own if own < later else own for own, later in zip(values, [*values[1:], 0], strict=True)))
