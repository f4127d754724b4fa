"""Right and nearly right answers, made from public data. Half of each source is for fitting."""

import csv
import json
import random
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from psos.core.learning.exercise import Exercise
from psos.errors import PsosError
from psos.text.terms import terms


@dataclass(frozen=True)
class Case:
    source: str
    exercise: Exercise
    answer: str
    right: bool


# A question, its reference, a right answer and a wrong one.
Pair = tuple[str, str, str, str]
FRAMES = ("I think it is {}", "The answer is {}.", "{}, I believe", "{}")


def _half(items: list[Any], fitting: bool) -> list[Any]:
    return items[not fitting :: 2]


def _lines(folder: Path) -> list[Any]:
    files = sorted(folder.glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines() if line.strip()]


def _truthful(folder: Path, fitting: bool, chance: random.Random) -> Iterator[Pair]:
    """Another of the authors' true answers, and one of their false ones."""
    for file in sorted(folder.glob("*.csv")):
        for row in _half(list(csv.DictReader(file.read_text("utf-8-sig").splitlines())), fitting):
            best = row["Best Answer"]
            right, wrong = (
                [each.strip() for each in row[column].split(";") if terms(each) not in ([], terms(best))]
                for column in ("Correct Answers", "Incorrect Answers")
            )
            right = [each for each in right if "no comment" not in each]
            if right and wrong and "no comment" not in best:
                yield row["Question"], best, chance.choice(right), chance.choice(wrong)


def _squad(folder: Path, fitting: bool, chance: random.Random) -> Iterator[Pair]:
    """Another annotator's different wording, and the answer to another question on the same paragraph."""
    articles = [
        each for file in sorted(folder.glob("*.json")) for each in json.loads(file.read_bytes())["data"]
    ]
    for paragraph in (each for article in _half(articles, fitting) for each in article["paragraphs"]):
        asked = {
            item["question"].strip(): [each["text"] for each in item["answers"]] for item in paragraph["qas"]
        }
        for question, answers in asked.items():
            right = [each for each in answers if terms(each) != terms(answers[0])]
            used = set(terms(" ".join(answers)))
            wrong = [others[0] for others in asked.values() if others and used.isdisjoint(terms(others[0]))]
            if right and wrong:
                yield question, answers[0], chance.choice(right), chance.choice(wrong)


def _arc(folder: Path, fitting: bool, chance: random.Random) -> Iterator[Pair]:
    """The right choice and a distractor, each typed carelessly, and without the list to choose from."""
    for item in _half(_lines(folder), fitting):
        others = list(item["choices"])
        gold = others.pop(item["gold"])
        right, wrong = (_careless(text, chance) for text in (gold, chance.choice(others)))
        yield item["query"].removeprefix("Question: "), gold, right, wrong


def _careless(text: str, chance: random.Random) -> str:
    text = text.lower().rstrip(".")
    if long := list(re.finditer(r"[a-z]{7,}", text)):
        at = chance.choice(long).start() + 3
        text = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
    return chance.choice(FRAMES).format(text)


def _gsm8k(folder: Path, fitting: bool, chance: random.Random) -> Iterator[Pair]:
    """The last step of the worked solution, and the step before it, which stops short."""
    for item in _half(_lines(folder), fitting):
        working, _, final = item["answer"].partition("\n#### ")
        steps = working.splitlines()
        earlier = re.findall(r"=([\d.]+)>>", steps[-2]) if len(steps) > 1 else []
        if earlier and float(earlier[-1]) != float(final.replace(",", "")):
            wrong, right = (re.sub(r"<<.*?>>", "", step) for step in steps[-2:])
            yield item["question"], final, right, wrong


SOURCES: dict[str, Callable[[Path, bool, random.Random], Iterator[Pair]]] = {
    "truthfulqa": _truthful,
    "squad2": _squad,
    "arc": _arc,
    "gsm8k": _gsm8k,
}


def public(data: Path, count: int, fitting: bool) -> list[Case]:
    """As many from each source that is there, and as many right as wrong."""
    found = {}
    for name, pairs in SOURCES.items():
        chance = random.Random(name)
        try:
            found[name] = list(pairs(data / name, fitting, chance))
        except (ValueError, LookupError, TypeError, AttributeError, csv.Error) as error:
            raise PsosError(f"{data / name} is not in that data set's format ({error!r}).") from error
        chance.shuffle(found[name])
    if not (present := sum(map(bool, found.values()))):
        raise PsosError(f"{data} holds no data for marking, in any of these folders: {', '.join(SOURCES)}.")
    return [
        Case(name, Exercise(question=question, answer=reference), answer, right)
        for name, pairs in found.items()
        for question, reference, *answers in pairs[: -(-count // (2 * present))]
        for answer, right in zip(answers, (True, False), strict=True)
    ]


def school() -> list[Case]:
    """Model-labelled, and so only for fitting."""
    listed = tomllib.loads(Path(__file__).with_name("marking_school.toml").read_text("utf-8"))["question"]
    return [
        Case("school", Exercise(question=item["text"], answer=item["reference"]), answer, side == "right")
        for item in listed
        for side in ("right", "wrong")
        for answer in item[side]
    ]
