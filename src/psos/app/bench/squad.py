"""Questions in the SQuAD 2.0 format, as a library with holes in it, and the rules for marking answers."""

import json
import random
import re
import string
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from psos.errors import PsosError

REMOVED_SHARE = 5  # one paragraph in this many
MAX_WORDS = 40


class Kind(StrEnum):
    ANSWERABLE = "answerable"
    REMOVED = "removed"  # its paragraph is not in the library
    ADVERSARIAL = "adversarial"  # written to look answerable from a paragraph that is in the library


@dataclass(frozen=True)
class Question:
    text: str
    kind: Kind
    article: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class Collection:
    articles: dict[str, list[str]]  # the paragraphs that are kept, by title
    questions: list[Question]  # shuffled

    def sample(self, counts: Mapping[Kind, int], fitting: bool) -> list[Question]:
        """The first, third, fifth… article serve for fitting, the others for measuring."""
        titles = list(self.articles)
        articles, left, chosen = set(titles[not fitting :: 2] or titles), Counter(counts), []
        for question in self.questions:
            if question.article in articles and left[question.kind] > 0:
                left[question.kind] -= 1
                chosen.append(question)
        return chosen


def load(folder: Path, seed: int) -> Collection:
    chance, articles, questions = random.Random(seed), {}, []
    try:
        for file in sorted(folder.glob("*.json")):
            for article in json.loads(file.read_bytes())["data"]:
                title, paragraphs = article["title"], article["paragraphs"]
                removed = set(chance.sample(range(len(paragraphs)), round(len(paragraphs) / REMOVED_SHARE)))
                articles[title] = [p["context"] for index, p in enumerate(paragraphs) if index not in removed]
                for index, paragraph in enumerate(paragraphs):
                    for item in paragraph["qas"]:
                        references = tuple(answer["text"] for answer in item["answers"])
                        if index not in removed:
                            kind = Kind.ANSWERABLE if references else Kind.ADVERSARIAL
                            questions.append(Question(item["question"].strip(), kind, title, references))
                        elif references:
                            questions.append(
                                Question(item["question"].strip(), Kind.REMOVED, title, references)
                            )
    except (ValueError, KeyError, TypeError) as error:
        raise PsosError(f"{file} is not in the SQuAD 2.0 format ({error!r}).") from error
    if not questions:
        raise PsosError(f"{folder} holds no .json file with questions in the SQuAD 2.0 format.")
    chance.shuffle(questions)
    return Collection(articles, questions)


def _tokens(text: str) -> list[str]:
    """SQuAD's own normal form: lower case, without punctuation or articles."""
    plain = text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(a|an|the)\b", " ", plain).split()


def is_right(answer: str, references: Sequence[str]) -> bool:
    """It holds the words of a reference, in their order and together, and is short."""
    said = f" {' '.join(_tokens(answer))} "
    wanted = [" ".join(tokens) for tokens in map(_tokens, references) if tokens]
    return len(answer.split()) <= MAX_WORDS and any(f" {reference} " in said for reference in wanted)


def token_f1(answer: str, references: Sequence[str]) -> float:
    said, best = Counter(_tokens(answer)), 0.0
    for reference in map(Counter, map(_tokens, references)):
        if shared := (said & reference).total():
            best = max(best, 2 * shared / (said.total() + reference.total()))
    return best
