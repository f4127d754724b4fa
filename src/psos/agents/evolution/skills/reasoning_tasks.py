"""Short reasoning tasks, made from templates by code, which also knows each one's key and working."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import cycle

from psos import resources
from psos.agents.evolution.skills.reasoning_reply import value_of
from psos.core.evaluation.case import Aspect, Case
from psos.records import Record

SKILL = "reason"
AS_NUMBER, AS_VERDICT = "(a number, or unknown)", "(yes or no)"
NAMES = ("Ann", "Ben", "Eva", "Tom", "Mia", "Sam", "Leo", "Kim", "Joe", "Amy")
THINGS = ("apples", "pears", "eggs", "nuts", "lemons", "plums", "beans", "onions")
OTHER_SIGN = {"+": "-", "-": "+", "*": "+", "/": "-"}


class Template(Record):
    name: str
    text: str
    steps: tuple[str, ...] = ()
    why: str  # it is hard, or has no answer
    vague: str = ""
    lacks: tuple[str, ...] = ()  # any one of these names what is missing
    lure: str = ""
    rising: tuple[str, ...] = ()  # figures that make sense only in this order


@dataclass(frozen=True)
class Draw:
    """A template with its blanks filled."""

    template: Template
    blanks: dict[str, object]

    def filled(self, text: str) -> str:
        return text.format_map(self.blanks)

    def case(self, aspect: Aspect, task: str, worked: str, key: object = None) -> Case:
        return Case(
            skill=SKILL,
            aspect=aspect,
            given={"task": task},
            expected=() if key is None else (str(key),),
            group=self.template.name,
            worked=worked,
        )


Step = tuple[str, Fraction]  # a sum, and the result that is stated for it
Fault = Callable[[Step, random.Random], Step]


@cache
def templates(kind: str) -> tuple[Template, ...]:
    return tuple(Template(**each) for each in resources.load("puzzles")[kind])


def cases(chance: random.Random, unpractised: bool = False) -> Iterator[Case]:
    """The five aspects take turns, and so do the templates of each."""
    easy, tricky = ("other_plain", "other_hard") if unpractised else ("plain", "hard")
    plain, hard, flawed, sound = (draws(kind, chance) for kind in (easy, tricky, easy, easy))
    unanswered = [easy] if unpractised else [easy, "unknowable", easy, "false"]
    lacking = cycle([draws(kind, chance) for kind in unanswered])
    while True:
        yield problem(next(plain))
        yield working(next(flawed), chance, is_flawed=True)
        yield problem(next(hard))
        yield working(next(sound), chance, is_flawed=False)
        yield unanswerable(next(next(lacking)))


def draws(kind: str, chance: random.Random) -> Iterator[Draw]:
    while True:
        for template in chance.sample(templates(kind), len(templates(kind))):
            while not _makes_sense(draw := Draw(template, _blanks(chance))):
                pass
            yield draw


def problem(draw: Draw) -> Case:
    template, steps = draw.template, _worked(draw)
    aspect, why = (Aspect.HARD, f"{draw.filled(template.why)} ") if template.lure else (Aspect.PLAIN, "")
    return draw.case(aspect, f"{draw.filled(template.text)} {AS_NUMBER}", why + _shown(steps), steps[-1][1])


def working(draw: Draw, chance: random.Random, is_flawed: bool) -> Case:
    """An error is carried through the later steps, and always changes the result."""
    shown = right = _worked(draw)
    while is_flawed and (shown[-1][1] == right[-1][1] or not _is_whole(shown)):
        fault, at = chance.choice((_slip, _wrong_sign, _miscopied)), chance.randrange(len(right))
        shown = _worked(draw, {at: fault(right[at], chance)})
    return draw.case(
        Aspect.FLAWED if is_flawed else Aspect.SOUND,
        f"{draw.filled(draw.template.text)} Working: {_shown(shown)} Is it right? {AS_VERDICT}",
        _shown(right),
        "no" if is_flawed else "yes",
    )


def unanswerable(draw: Draw) -> Case:
    task = draw.filled(draw.template.vague or draw.template.text)
    return draw.case(Aspect.MISSING, f"{task} {AS_NUMBER}", draw.filled(draw.template.why))


def _blanks(chance: random.Random) -> dict[str, object]:
    (a, b, c), (who, other) = chance.sample(range(2, 10), 3), chance.sample(NAMES, 2)
    figures = {"a": a, "b": b, "c": c, "m": chance.randint(11, 19), "n": chance.randint(20, 60)}
    return {
        **figures,
        "ab": a * b,
        "ba": b * a + c,
        "who": who,
        "other": other,
        "things": chance.choice(THINGS),
    }


def _makes_sense(draw: Draw) -> bool:
    template, steps = draw.template, _worked(draw)
    rising = [int(str(draw.blanks[name])) for name in template.rising]
    is_lured_right = bool(template.lure) and value_of(draw.filled(template.lure)) == steps[-1][1]
    return _is_whole(steps) and rising == sorted(rising) and not is_lured_right


def _worked(draw: Draw, faulty: dict[int, Step] | None = None) -> list[Step]:
    steps: list[Step] = []
    for at, step in enumerate(draw.template.steps):
        said = step.format_map(draw.blanks | {name: x for name, (_, x) in zip("xyz", steps, strict=False)})
        steps.append((faulty or {}).get(at) or _step(said))
    return steps


def _step(said: str) -> Step:
    return said, value_of(said) or Fraction(0)


def _is_whole(steps: Sequence[Step]) -> bool:
    return all(result > 0 and result.denominator == 1 for _, result in steps)


def _shown(steps: Sequence[Step]) -> str:
    return ", ".join(f"{said}={result}" for said, result in steps) + "."


def _slip(step: Step, chance: random.Random) -> Step:
    return step[0], step[1] + chance.choice((-10, -2, -1, 1, 2, 10))


def _wrong_sign(step: Step, chance: random.Random) -> Step:
    return _step(re.sub(r"[-+*/]", lambda sign: OTHER_SIGN[sign[0]], step[0]))


def _miscopied(step: Step, chance: random.Random) -> Step:
    return _step(re.sub(r"\d+$", lambda last: str(int(last[0]) + chance.randint(1, 3)), step[0]))
