"""A source's worked sums and formulas, with new numbers. Code works out every answer."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from psos.agents.learning.authoring.checks import holds
from psos.agents.learning.authoring.facts import dangles
from psos.agents.learning.authoring.material import Material
from psos.agents.learning.authoring.quick import cited
from psos.agents.learning.authoring.settings import Tongue
from psos.agents.learning.authoring.statements import Statement
from psos.agents.learning.authoring.worked import FORMULA, NAME, NUMBER, SUM, examples, is_worked
from psos.core.calculator.reckon import evaluate
from psos.core.learning.exercise import BLANK, Exercise, Form
from psos.errors import PsosError
from psos.text.terms import fold, words

TRIES, SMALL = 200, 12
_LABEL = re.compile(r"(?i)^(?:worked )?(?:example|problem|exercise): ")


def varied(material: Material, for_exams: bool) -> Iterator[Exercise]:
    """Worked sums, and then formulas. Practice and exams get different numbers."""
    seed = "" if for_exams else "practice"
    for example in examples(material.statements):
        if exercise := _new_sum(example, material.tongue, seed):
            yield cited(exercise.but(transfer=for_exams), example[-1].quote(example[0].start))
    for statement in filter(is_worked, material.statements):
        if (formula := FORMULA.search(statement.text)) and (exercise := _applied(formula, material, seed)):
            yield cited(exercise.but(transfer=for_exams), statement.quote())


def _new_sum(example: Sequence[Statement], tongue: Tongue, seed: str) -> Exercise | None:
    sums = [found for statement in example for found in SUM.finditer(statement.text)]
    if any(_value(found["work"]) != _number(found["result"]) for found in sums):
        return None  # rounded, or misread
    story = _story(example, tongue)
    if not (free := _free(story, sums)) or not example[0].passage.holds(example[-1].excerpt):
        return None
    dice = random.Random(seed + story)
    for _ in range(TRIES):
        new = {number: _near(number, dice) for number in free}
        question, steps = _swapped(story, new), _steps(sums, new)
        answer = steps[-1].rpartition(" = ")[2] if steps else ""
        if answer and answer != sums[-1]["result"] and not holds(question, answer):
            return _numeric(question, answer, steps)
    return None


def _story(example: Sequence[Statement], tongue: Tongue) -> str:
    """The problem without its working: up to its own question, or else with a gap for the result."""
    told = [each.text for each in example if "=" not in each.text]
    unread = [re.sub(r"= ?#", "", SUM.sub("#", each.text)) for each in example]
    if any("=" in text for text in unread):
        return ""
    if not (told and told[-1].endswith("?")):
        *earlier, last = SUM.finditer(closing := example[-1].text)
        told.append(f"{closing[: last.start()]}{last['sign']}{BLANK}{closing[last.end() :]}")
        if earlier or any("?" in text for text in told):
            return ""
    story = tongue.connective.sub("", _LABEL.sub("", " ".join(told)))
    return "" if dangles(told[0], tongue) else story[:1].upper() + story[1:]


def _free(story: str, sums: Sequence[re.Match[str]]) -> list[str]:
    """The numbers that can be changed. None can, unless the working accounts for the whole story."""
    told, used = NUMBER.findall(story), [n for found in sums for n in NUMBER.findall(found["work"])]
    results, sizes = [found["result"] for found in sums], set(map(_number, used))
    unused = [n for n in told if not {_number(n), _number(n) / 100} & sizes]
    constants = {n for n in used if n not in told and n not in results}
    if unused or not set(results[:-1]) <= set(used) or set(results) & set(told) or len(constants) > len(sums):
        return []
    # A small number that is used twice may stand for two things, as in "2 pages, twice a week".
    unclear = {n for n in used if used.count(n) > 1 and _number(n) <= SMALL}
    if len(set(results)) < len(results) or unclear.intersection(results):
        return []
    return [n for n in told if n in used and n not in unclear and told.count(n) == 1 and _number(n) > 1]


def _steps(sums: Sequence[re.Match[str]], given: Mapping[str, str]) -> list[str]:
    """None, unless every result is as tidy as the source's."""
    new, steps = dict(given), []
    for found in sums:
        work = _swapped(found["work"], new)
        value = _value(work)
        if value is None or value <= 0 or value != round(value, len(found["result"].partition(".")[2])):
            return []
        new[found["result"]] = f"{value.normalize():f}"
        steps.append(f"{_bare(work)} = {new[found['result']]}")
    return steps


def _applied(formula: re.Match[str], material: Material, seed: str) -> Exercise | None:
    name = " ".join(
        w for w in formula["name"].split() if len(w) == 1 or fold(w) not in material.tongue.function
    )
    work = formula["work"].replace(" x ", " × ").replace("½", "0.5")
    if len(name) == 1 and re.fullmatch(r"(?:[\d.]+ ?[×*] ?)?[A-Za-z]{2,3}(?:\^\d|²)?", work):
        work = re.sub(r"(?<=[A-Za-z])(?=[A-Za-z])", " × ", work)  # as in "F = ma"
    unknowns = list(dict.fromkeys(re.findall(NAME, re.sub("[²³]", "", work))))
    if not name or not unknowns or work == unknowns[0] or name in unknowns or {"pi", "π"} & set(unknowns):
        return None
    dice = random.Random(seed + work)
    for _ in range(TRIES):
        values = {
            unknown: str(
                dice.randint(2, 9) / 100 if material.settings.fractions & set(words(unknown)) else size
            )
            for unknown, size in zip(
                unknowns, dice.sample(range(2, 25 + len(unknowns)), len(unknowns)), strict=True
            )
        }
        filled = _filled(work, values)
        value = _value(filled)
        if value is not None and 0 < value < 10_000 and value == round(value, 2 * ("." in filled)):
            given = ", ".join(f"{unknown} = {size}" for unknown, size in values.items())
            question, answer = (
                f"{_subject(formula, name, material.tongue)}Given {given}, work out “{name}”.",
                f"{value.normalize():f}",
            )
            if not holds(question, answer):
                return _numeric(question, answer, [f"{name} = {work}", f"{_bare(filled)} = {answer}"])
    return None


def _subject(formula: re.Match[str], name: str, tongue: Tongue) -> str:
    """The words before a formula, which say what it is for."""
    before = formula.string[: formula.end("name")]
    return (
        f"{before} = … " if len(tongue.content(before.removesuffix(name))) > 1 and "=" not in before else ""
    )


def _filled(work: str, values: Mapping[str, str]) -> str:
    return re.sub(NAME, lambda name: values[name[0]], work.replace("²", "^2").replace("³", "^3"))


def _numeric(question: str, answer: str, steps: Sequence[str]) -> Exercise:
    return Exercise(form=Form.NUMERIC, question=question, answer=answer, solution="\n".join(steps))


def _near(number: str, dice: random.Random) -> str:
    """As round as it is, and from half to twice its size."""
    value = _number(number)
    step = Decimal(1).scaleb(min(int(value.normalize().as_tuple().exponent), max(0, value.adjusted())))
    count = int(value / step)
    return f"{step * dice.randint(max(2, count // 2), max(5, 2 * count)):f}"


def _swapped(text: str, new: Mapping[str, str]) -> str:
    return NUMBER.sub(lambda found: new.get(found[0], found[0]), text)


def _number(written: str) -> Decimal:
    return Decimal(written.replace(",", ""))


def _bare(work: str) -> str:
    """Without units."""
    work = re.sub(r"(?<=[\d)]) ?[x·] ?(?=[\d($€£])", " × ", work)
    return re.sub(r"[$€£,]| ?[A-Za-z][A-Za-z²³]*(?:/[A-Za-z²³]+)?", "", work)


def _value(work: str) -> Decimal | None:
    try:
        value = evaluate(_bare(work))
    except PsosError:
        return None
    return value if abs(value) < 10**12 else None
