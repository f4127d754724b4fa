"""A worked answer, read as steps with the sums and equations in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from psos.agents.learning.tutor.figures import figures, normal
from psos.agents.learning.tutor.notation import Side, chains, unknowns
from psos.text.sentences import sentences

ANNOTATION = re.compile(r"<<([^<>]*)>>")
_LABEL = re.compile(r"(?i)^(?:step \d+[:.)]?|\(?\d{1,2}[.)]|[-*•]|#+)(?: +|$)")
# Stops that `sentences` passes over: after a lone digit, and before a small letter.
_STOP = re.compile(r"(?:(?<=[ =$][0-9]\.)|(?<=[0-9]{2}\.)|(?<=[a-z]{4}\.)|(?<=;))\s+(?=\w)")
_BETWEEN_SUMS = re.compile(r"(?:,? (?:and then|and|then|so)|,) ")
_LETTER = re.compile(r"(?!x ?\d)[^\W\d]")
_RESTATED = re.compile(r"(?i)\b(?:so|is|or)\b")  # "… = 0.5 hours, which is 30 minutes"
_LAST_CLOCK = re.compile(r"\b([0-9]{1,2}:[0-9]{2})[^0-9]*$")
_ANY_UNKNOWN = Fraction(1009, 37)  # two expressions that agree here are taken to be the same
_LATEX = {r"\\(?:times|cdot)": "×", r"\\div": "÷", r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}": r"(\1)/(\2)"}
_LATEX |= {r"\\(?:boxed|text)\{([^{}]*)\}": r"\1", r"\\[()\[\]]|\\(?=[$%])": ""}


@dataclass(frozen=True)
class Sum:
    written: str
    left: Side
    result: Fraction
    result_written: str
    holds: bool

    @property
    def operands(self) -> list[Fraction]:
        return sorted(self.left.numbers)

    @property
    def is_wordy(self) -> bool:
        """So it may have been misread, or may change its units."""
        return any(token.after_words for token in self.left.tokens[1:])

    def is_like(self, other: "Sum") -> bool:
        mine, theirs = ((each.operands, sorted(each.left.signs), each.result) for each in (self, other))
        return mine == theirs


@dataclass(frozen=True)
class Equation:
    written: str
    letter: str
    left: Side
    right: Side

    def gap(self, unknown: Fraction) -> Fraction | None:
        left, right = self.left.value(unknown), self.right.value(unknown)
        return None if left is None or right is None else left - right


@dataclass(frozen=True)
class Step:
    verbatim: str
    text: str  # without a calculator's annotations or a list's numbering
    sums: tuple[Sum, ...]
    equations: tuple[Equation, ...]

    @property
    def values(self) -> list[Fraction]:
        return [figure.value for figure in figures(self.text)]

    @property
    def roots(self) -> list[str]:
        """What it says a letter is, as in "x = 2 or x = 3"."""
        solved = (each for each in self.equations if len(each.left.tokens) == 1 and not each.right.letters)
        return [] if self.sums else [_written(self.text, each.right) for each in solved]

    @property
    def wording(self) -> list[str]:
        return re.findall(r"[^\W\d]{2,}", self.text.lower())


def steps(text: str) -> list[Step]:
    letters, found = unknowns(ANNOTATION.sub("", text)), []
    for verbatim in (piece for line in slices(text) for piece in _listed(line)):
        plain = _plain(verbatim)
        read = [(plain, chain) for chain in chains(plain, letters)]
        sums = [each for said, chain in read for each in _sums(said, chain)]
        for note in ANNOTATION.findall(verbatim):
            noted = [each for chain in chains(note) for each in _sums(note, chain)]
            sums += [
                n for n in noted if not (n.holds and any(s.holds and s.result == n.result for s in sums))
            ]
        equations = [each for said, chain in read for each in _equations(said, chain)]
        found += [Step(verbatim, plain, tuple(sums), tuple(equations))] * bool(plain)
    return found


def slices(text: str) -> list[str]:
    """Its sentences or lines, word for word."""
    return [piece for start, end in sentences(text) for piece in _STOP.split(text[start:end])]


def conclusion(worked: list[Step], given: set[Fraction]) -> str:
    """The figure that the working ends on, as it is written there. One that was given is the least likely."""
    results = [each.result for step in worked for each in step.sums]
    for step in reversed(worked):
        if stated := step.roots or _LAST_CLOCK.findall(step.text):
            return stated[-1]
        rest = step.text.rpartition(step.sums[-1].written)[2] if step.sums else step.text
        ends = [chain[-1] for chain in chains(rest, frozenset("xy")) if chain[-1].value() is not None]
        fresh = [side for side in ends if side.value() not in given and side.value() not in results]
        if step.sums and not (fresh and _RESTATED.search(rest)):
            return step.sums[-1].result_written
        if likely := [side for side in ends if side.value() in results[-1:]] or fresh or ends:
            return _written(rest, likely[-1])
        if spelled := [f for f in figures(step.text) if not results or f.value in results[-1:]]:
            return spelled[-1].written
    return ""


def amount(text: str) -> Fraction | None:
    """The value of an answer such as "$1,200", "-3/4 cup", "twelve" or "2x + 6"."""
    text = re.sub(r"([0-9]+):([0-9]{2})", r"\1\2", normal(text))
    values = [side.value(_ANY_UNKNOWN, "") for chain in chains(text, frozenset("xy")) for side in chain[-1:]]
    return next(
        (value for value in values if value is not None), next((f.value for f in figures(text)), None)
    )


def is_same_amount(one: str, other: str) -> bool:
    """ "25%" is both 25 and 0.25, and a third may be rounded to two places."""
    mine, theirs = (
        {
            value / scale
            for value in [amount(text)]
            if value is not None
            for scale in (1, 100 if "%" in text else 1)
        }
        for text in (one, other)
    )
    return any(
        a == b or (1000 % b.denominator and abs(a - b) < Fraction(1, 200)) for a in mine for b in theirs
    )


def _listed(line: str) -> list[str]:
    """Bare sums in a row, as in "20/100 = 0.2, 0.2*80 = 16", are a step each."""
    pieces = _BETWEEN_SUMS.split(line)
    return pieces if all("=" in each and not _LETTER.search(each) for each in pieces) else [line]


def _plain(verbatim: str) -> str:
    text = normal(ANNOTATION.sub("", verbatim))
    for command, sign in _LATEX.items():
        text = re.sub(command, sign, text)
    text = re.sub(r"(?<![\d/.])(\d+) (\d/\d\d?)\b", r"(\1 + \2)", " ".join(text.split()))
    return _LABEL.sub("", text) or text * text[:1].isdigit()


def _sums(text: str, chain: list[Side]) -> Iterator[Sum]:
    if len(chain) == 2 and not chain[0].signs:
        chain = chain[::-1]
    for left, right in pairwise(chain):
        if left.letters or right.letters or not left.signs or None in (left.value(), right.value()):
            continue
        # People write "3 + 4 = 7 * 2 = 14" for one sum after another.
        first = Side(right.tokens[:1])
        runs_on = (
            not _agree(left, right) and first.numbers and (_agree(left, first) or right is not chain[-1])
        )
        stated = first if runs_on else right
        result = stated.value(percent="") or Fraction(0)
        yield Sum(_written(text, left, stated), left, result, _written(text, stated), _agree(left, stated))


def _equations(text: str, chain: list[Side]) -> Iterator[Equation]:
    for left, right in pairwise(chain):
        if len(letters := left.letters | right.letters) == 1:
            equation = Equation(_written(text, left, right), letters.pop(), left, right)
            yield from [equation] * (equation.gap(_ANY_UNKNOWN) is not None)


def _agree(left: Side, right: Side) -> bool:
    """As far as the result's digits go, and with per cent read either way."""
    last = right.tokens[-1].symbol
    places = len(re.sub(r"\D", "", last.partition(".")[2]))
    worked = {value for percent in ("%", "") if (value := left.value(percent=percent)) is not None}
    worked |= {value * 100 for value in worked if last.endswith("%")}
    stated = {value for percent in ("%", "")[last.endswith("%") :] if (value := right.value(percent=percent))}
    slack = Fraction(1, 10**places) * (not right.signs)
    return any(a == b or abs(a - b) < slack for a in worked for b in stated or {Fraction(0)})


def _written(text: str, *sides: Side) -> str:
    start, end = min(side.tokens[0].start for side in sides), max(side.tokens[-1].end for side in sides)
    return text[start - text[:start].endswith(("$", "€", "£")) : end]
