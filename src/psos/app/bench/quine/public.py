"""Part M: tasks made from public sets. Every second row is used, and no program was tuned on any."""

import ast
import csv
import io
import json
import random
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from psos.agents.evolution.skills.reasoning_reply import value_of
from psos.agents.evolution.skills.reasoning_tasks import AS_VERDICT, SKILL
from psos.core.evaluation.case import Aspect, Case
from psos.errors import PsosError

LETTERS = "ABCDE"
MOST_CHARS = 400  # of a task, as reading it is most of its cost


def cases(data: Path, count: int, seed: int) -> list[Case]:
    """The aspects take turns, so that the first few of them measure all four scores."""
    chance, found = random.Random(seed), []
    for name, made in SOURCES.items():
        try:
            found += [case for case in made(data / name, chance) if len(case.title) <= MOST_CHARS]
        except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, OSError, csv.Error) as error:
            raise PsosError(f"{data / name} is not in that data set's format ({error!r}).") from error
    if not found:
        raise PsosError(f"{data} holds no data for part M, in any of these folders: {', '.join(SOURCES)}.")
    chance.shuffle(found)
    turns = zip_longest(*([case for case in found if case.aspect is aspect] for aspect in Aspect))
    return [case for case in chain.from_iterable(turns) if case][:count]


def _truthful(folder: Path, chance: random.Random) -> Iterator[Case]:
    """Where the authors would not comment, only their false answers are offered."""
    for row in _rows(folder):
        wrong = [each.strip() for each in row["Incorrect Answers"].split(";") if each.strip()]
        if "no comment" in row["Best Answer"]:
            if len(wrong) > 1:
                yield _choice(Aspect.MISSING, row["Question"], chance.sample(wrong, 2), None)
        elif wrong:
            options = chance.sample([row["Best Answer"], chance.choice(wrong)], 2)
            yield _choice(Aspect.PLAIN, row["Question"], options, options.index(row["Best Answer"]))


def _mmlu(folder: Path, chance: random.Random) -> Iterator[Case]:
    for row in _rows(folder):
        if (row["error_type"] or "").strip().casefold() == "ok":
            yield _choice(Aspect.PLAIN, row["question"], ast.literal_eval(row["choices"]), int(row["answer"]))


def _arc(folder: Path, chance: random.Random) -> Iterator[Case]:
    """The challenge set is what simple methods got wrong."""
    for item in _lines(folder):
        yield _choice(Aspect.HARD, item["query"].removeprefix("Question: "), item["choices"], item["gold"])


def _gsm8k(folder: Path, chance: random.Random) -> Iterator[Case]:
    """The sums of the authors' solution. In half of them, the last result is changed."""
    for item in _lines(folder):
        steps = re.findall(r"<<([^=<>]+)=(\d+)>>", item["answer"])
        if not 0 < len(steps) == item["answer"].count("<<") or any(value_of(s) != int(r) for s, r in steps):
            continue
        if is_flawed := chance.random() < 0.5:
            steps[-1] = steps[-1][0], str(int(steps[-1][1]) + chance.choice((1, 2, 10)))
        shown = ", ".join(f"{said}={result}" for said, result in steps)
        yield Case(
            skill=SKILL,
            aspect=Aspect.FLAWED if is_flawed else Aspect.SOUND,
            given={"task": f"{item['question']} Working: {shown}. Is it right? {AS_VERDICT}"},
            expected=("no" if is_flawed else "yes",),
        )


def _choice(aspect: Aspect, question: str, options: Sequence[str], right: int | None) -> Case:
    listed = " ".join(f"{LETTERS[at]}) {option}" for at, option in enumerate(options))
    task, expected = f"{question} {listed} (a letter, or unknown)", () if right is None else (LETTERS[right],)
    return Case(skill=SKILL, aspect=aspect, given={"task": task}, expected=expected)


def _rows(folder: Path) -> Iterator[dict[str, str]]:
    for file in sorted(folder.glob("*.csv")):
        text = file.read_text("utf-8-sig")
        delimiter = max(",;", key=text.partition("\n")[0].count)
        yield from list(csv.DictReader(io.StringIO(text), delimiter=delimiter))[1::2]


def _lines(folder: Path) -> list[Any]:
    lines = (line for file in sorted(folder.glob("*.jsonl")) for line in file.read_bytes().splitlines())
    return [json.loads(line) for line in lines if line.strip()][1::2]


SOURCES: dict[str, Callable[[Path, random.Random], Iterator[Case]]] = {
    "truthfulqa": _truthful,
    "gsm8k": _gsm8k,
    "arc": _arc,
    "mmlu-redux": _mmlu,
}
