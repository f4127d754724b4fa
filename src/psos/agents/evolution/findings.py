"""The claims in an answer, and what one look at a claim finds."""

import re
from dataclasses import dataclass

from psos.agents.answering.fact_check import Verdict
from psos.agents.answering.inquiry import ABSENT, UNSURE
from psos.agents.answering.prose import LIST_MARK
from psos.core.sources import Excerpt
from psos.text.sentences import sentences
from psos.text.terms import words

CITATION = re.compile(r"(?:\s*\[\d+\])+|\s*\([^()]*, file dated [\d-]+\)")
CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
AFTER_A_QUESTION = re.compile(r"(?<=\?) ")
SHORT_WORDS = 4  # so few words are no statement, whatever they end in


@dataclass(frozen=True)
class Claim:
    text: str
    question: str = ""  # of a short answer, which claims nothing without it

    @property
    def whole(self) -> str:
        return f"{self.question} {self.text}".strip()

    @property
    def is_yes_or_no(self) -> bool:
        return bool(self.question) and words(self.text) in (["yes"], ["no"])


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    quotes: tuple[Excerpt, ...] = ()
    instead: str = ""  # the short answer that the documents give

    @property
    def correction(self) -> str:
        return self.instead or " ".join(f"“{quote.text}”" for quote in self.quotes)


NOTHING = Finding(Verdict.INCONCLUSIVE)


def claims_in(answer: str, question: str) -> list[Claim]:
    """Code, questions, lead-ins and refusals claim nothing. A line may ask a question of its own."""
    found = []
    for line in LIST_MARK.sub("", CITATION.sub("", CODE.sub("", answer))).splitlines():
        asked = question
        parts = (part[start:end] for part in AFTER_A_QUESTION.split(line) for start, end in sentences(part))
        for text in (part.strip('“”" ') for part in parts):
            if text.endswith("?"):
                asked = text
            elif words(text) and not text.endswith(":") and text not in (UNSURE, ABSENT):
                is_short = len(words(text)) <= SHORT_WORDS or not text.endswith((".", "!"))
                found.append(Claim(text.rstrip(".!"), asked) if is_short and asked else Claim(text))
    return list(dict.fromkeys(found))
