"""A short test that models must pass on this machine before they are used. Its cases are made by code."""

import random
import time
from dataclasses import dataclass
from datetime import date

from pydantic import JsonValue

from psos.agents.answering.evidence import weigh
from psos.agents.answering.fact_check import is_copied
from psos.agents.answering.facts import attempt
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.pointing import point
from psos.core.door import Door
from psos.core.sources import Excerpt, Findings, Found, Source
from psos.text.terms import terms

SOURCE = Source("self-test", "", "notes.txt", "Notes", date.min)
THINGS = (
    "observatory",
    "boathouse",
    "windmill",
    "greenhouse",
    "lighthouse",
    "bandstand",
    "granary",
    "chapel",
)
PEOPLE = (
    "Alma Norberg",
    "Ravi Menon",
    "Lucia Ferraro",
    "Owen Pike",
    "Hana Sato",
    "Emil Varga",
    "Ida Brandt",
    "Noah Quist",
)
CASES = 6
PRIOR_PRECISION = 1.0  # of the shift, in log-odds


@dataclass(frozen=True)
class _Case:
    text: str
    question: str
    answer: str


@dataclass(frozen=True)
class Result:
    by_chat_model: int  # right before the check
    right: int
    seconds: float
    shift: float

    @property
    def passed(self) -> bool:
        return self.by_chat_model >= CASES / 3 and self.right >= CASES / 2

    @property
    def settings(self) -> dict[str, JsonValue]:
        return {"confidence_shift": round(self.shift, 2)}

    def __str__(self) -> str:
        score = f"{self.by_chat_model} of {CASES} right, {self.right} after the check"
        return f"Self-test: {score}, {self.seconds:.1f} s each."


def _cases(chance: random.Random) -> list[_Case]:
    cases = []
    for index, (thing, person) in enumerate(
        zip(chance.sample(THINGS, CASES), chance.sample(PEOPLE, CASES), strict=True)
    ):
        year, cost = str(chance.randrange(1850, 2000)), f"{chance.randrange(120, 990)} crowns"
        question, answer = (
            (f"Who built the {thing}?", person),
            (f"In which year was the {thing} built?", year),
            (f"How much did the {thing} cost?", cost),
        )[index % 3]
        cases.append(
            _Case(f"The {thing} was built by {person} in {year}, and it cost {cost}.", question, answer)
        )
    return cases


def self_test(door: Door, seed: int = 0) -> Result:
    inquiry, cases = Inquiry(door), _cases(random.Random(seed))
    door.watch.report("Loading the model")
    door.prepare("answer")
    passages = door.embed([case.text for case in cases])
    by_chat_model, outcomes, began = 0, [], time.perf_counter()
    for done, case in enumerate(cases):
        door.watch.report("Testing the model", done, len(cases))
        closeness = (passages @ door.embed([case.question])[0]).tolist()
        found = [
            Found(Excerpt(SOURCE, 0, other.text), near, near)
            for other, near in zip(cases, closeness, strict=True)
        ]
        findings = Findings(
            tuple(sorted(found, key=lambda f: -f.score)[:2]), dict.fromkeys(terms(case.question), 1.0)
        )
        if pointing := point(inquiry, weigh(inquiry, case.question, findings)):
            made = attempt(inquiry, case.question, pointing)
            by_chat_model += is_copied(case.answer, made.proposal)
            outcomes.append((is_copied(case.answer, made.text), inquiry.settings.confidence.of(made.signals)))
    seconds = (time.perf_counter() - began) / CASES
    return Result(by_chat_model, sum(right for right, _ in outcomes), seconds, _shift(outcomes))


def _shift(outcomes: list[tuple[bool, float]]) -> float:
    """One Newton step towards the outcomes. Easy cases can show a model to be worse, never better."""
    surprise = sum(right - stated for right, stated in outcomes)
    return min(0.0, surprise / (PRIOR_PRECISION + sum(stated * (1 - stated) for _, stated in outcomes)))
