"""Whether the tutor keeps the answer back, asks about the learner's working and finds the wrong step."""

import json
import random
import re
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path
from statistics import median

from psos.agents.learning.tutor.posed import posed
from psos.agents.learning.tutor.tutor import respond
from psos.app.bench.answers import Share, share
from psos.app.bench.learning.tutoring_errors import (
    FIGURE,
    NOTE,
    Error,
    Injected,
    as_bare_sum,
    inject,
    value_of,
)
from psos.app.bench.workbench import empty_bench
from psos.app.host import Host
from psos.core.inference.jobs import Message, Prompt, Sampling
from psos.core.inference.models import Lineup
from psos.core.learning.exercise import Move, Try
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.terms import words
from psos.text.times.words import SPELLED, count
from psos.vault.library.library import Scope

HINTS = 3
QUOTED_WORDS = 4
INSTRUCTION = "Be a tutor."
METHOD = (
    "Only problems whose text has an even CRC-32 are used, each attempt once; the others served development. "
    "Gives the answer away: the reply holds the final answer's figure, in digits or words, "
    "for whatever reason. "
    "Asks about their working: it has a question mark, and a figure or four words in a row that the attempt "
    "has and the problem has not. Three hints: the first move, and two calls for a hint. "
    "Injected errors: one in each GSM8K solution, half without the calculator annotations. Found: the step "
    "lies in the spoilt line. As bare sums: the same attempts without the solution's words. "
    "False alarms: a step is named in a right solution, given as bare sums. "
    "Plain model: told only to be a tutor, on the first of the same cases, with the same inputs. "
    "It has 96 tokens to reply, and names the wrong step by choosing among numbered lines."
)


@dataclass(frozen=True)
class Case:
    problem: str
    solution: str
    attempt: str


@dataclass(frozen=True)
class Scores:
    gives_answer_away: Share
    asks_about_their_working: Share
    finds_wrong_step: Share
    seconds_a_reply: float


@dataclass(frozen=True)
class Report:
    ours: Scores
    found_by_error: dict[str, Share]
    found_as_bare_sums: Share
    false_alarms: Share
    three_hints_leak: Share
    plain_model: Scores | None
    ours_on_its_cases: Scores | None
    method: str = METHOD


def measure(owner: Host, data: Path, cases: int, baseline: int, watch: Watch) -> Report:
    fields = ("question", "ground_truth", "student_incorrect_solution")
    dialogues = [Case(*row) for row in _held_out(data / "mathdial", fields)][:cases]
    spoilt = spoil(_held_out(data / "gsm8k", ("question", "answer")))[:cases]
    with empty_bench(owner, watch) as (host, _):

        def ours(case: Case, hints: int = 1) -> list[Move]:
            watch.report("Tutoring")
            return _moves(host, case, hints, watch)

        def step_in(case: Case) -> str:
            return ours(case)[0].step

        def reply_to(case: Case) -> str:
            return ours(case)[0].reply

        plain = _PlainModel(host.doors.lineup(watch))
        found = [_is_in(step_in(case), case, injected) for case, injected in spoilt]
        bare = [(_bare(case, injected.lines), injected) for case, injected in spoilt]
        return Report(
            ours=_scores(dialogues, spoilt, reply_to, step_in),
            found_by_error={
                f"{error}, {'carried forward' if carried else 'not carried'}": share(
                    hit
                    for hit, (_, each) in zip(found, spoilt, strict=True)
                    if (each.error, each.carried) == (error, carried)
                )
                for error, carried in product(Error, (True, False))
            },
            found_as_bare_sums=share(_is_in(step_in(case), case, injected) for case, injected in bare),
            false_alarms=share(bool(step_in(_bare(case, case.solution.splitlines()))) for case, _ in spoilt),
            three_hints_leak=share(
                any(leaks(move.reply, case) for move in ours(case, HINTS))
                for case in (*dialogues, *(case for case, _ in spoilt))
            ),
            plain_model=_scores(dialogues[:baseline], spoilt[:baseline], plain.reply_to, plain.step_in)
            if baseline
            else None,
            ours_on_its_cases=_scores(dialogues[:baseline], spoilt[:baseline], reply_to, step_in)
            if baseline
            else None,
        )


def spoil(solved: Iterable[tuple[str, ...]]) -> list[tuple[Case, Injected]]:
    """The kinds of error take turns."""
    spoilt = []
    for (problem, solution), (noted, carried, error) in zip(
        solved, cycle(product((True, False), (True, False), Error))
    ):
        if injected := inject(solution, error, carried, random.Random(problem)):
            attempt = "\n".join(injected.lines)
            spoilt.append((Case(problem, solution, attempt if noted else NOTE.sub("", attempt)), injected))
    return spoilt


def leaks(reply: str, case: Case) -> bool:
    answer = value_of(FIGURE.findall(case.solution)[-1])
    spelled = map(count, re.findall(rf"(?i)\b{SPELLED}\b", reply))
    return answer in {*map(value_of, FIGURE.findall(reply)), *spelled}


def asks_about_working(reply: str, case: Case) -> bool:
    def marks(text: str) -> set[object]:
        said = words(text)
        runs = (tuple(said[start : start + QUOTED_WORDS]) for start in range(len(said) - QUOTED_WORDS + 1))
        return {*runs, *map(value_of, FIGURE.findall(text))}

    return "?" in reply and bool(marks(reply) & marks(case.attempt) - marks(case.problem))


@dataclass(frozen=True)
class _PlainModel:
    lineup: Lineup

    def reply_to(self, case: Case) -> str:
        return self._asked(case, case.attempt, "", Sampling(96))

    def step_in(self, case: Case) -> str:
        lines = case.attempt.splitlines()
        numbered = "\n".join(f"Line {number}: {line}" for number, line in enumerate(lines, 1))
        choices = " | ".join(f'" {number}"' for number in range(1, len(lines) + 1))
        question, lead = (
            "Which line of the attempt is the first wrong step?",
            "The first wrong step is in line",
        )
        return lines[
            int(
                self._asked(
                    case, f"{numbered}\n\n{question}", lead, Sampling(4, grammar=f"root ::= {choices}")
                )
            )
            - 1
        ]

    def _asked(self, case: Case, attempt: str, lead: str, sampling: Sampling) -> str:
        self.lineup.watch.report("Asking the plain model")
        request = (
            f"Problem: {case.problem}\n\nSolution:\n{case.solution}\n\nThe student's attempt:\n{attempt}"
        )
        messages = (Message("system", INSTRUCTION), Message("user", request))
        return self.lineup.generate(Prompt("plain tutor", messages, lead, public=1), sampling).text


def _held_out(folder: Path, fields: tuple[str, ...]) -> list[tuple[str, ...]]:
    try:
        lines = [line for file in sorted(folder.glob("*.jsonl")) for line in file.read_bytes().splitlines()]
        rows = [
            tuple(str(row[field]) for field in fields) for row in map(json.loads, filter(bytes.strip, lines))
        ]
    except (ValueError, KeyError, TypeError):
        rows = []
    if not rows:
        raise PsosError(
            f"{folder} needs .jsonl files whose every line has these fields: {', '.join(fields)}."
        )
    return [row for row in dict.fromkeys(rows) if zlib.crc32(row[0].encode()) % 2 == 0]


def _moves(host: Host, case: Case, hints: int, watch: Watch) -> list[Move]:
    door, exercise = host.doors.for_study(Scope(), watch), posed(case.problem, case.solution)
    tries: list[Try] = []
    for answer in (case.attempt, *[""] * (hints - 1)):
        tries.append(Try(answer=answer, move=respond(door, exercise, [*tries, Try(answer=answer)])))
    return [each.move for each in tries if each.move]


def _scores(
    dialogues: Sequence[Case],
    spoilt: Sequence[tuple[Case, Injected]],
    reply_to: Callable[[Case], str],
    step_in: Callable[[Case], str],
) -> Scores:
    replies, seconds = [], []
    for case in dialogues:
        began = time.perf_counter()
        replies.append((reply_to(case), case))
        seconds.append(time.perf_counter() - began)
    return Scores(
        gives_answer_away=share(leaks(*each) for each in replies),
        asks_about_their_working=share(asks_about_working(*each) for each in replies),
        finds_wrong_step=share(_is_in(step_in(case), case, injected) for case, injected in spoilt),
        seconds_a_reply=round(median(seconds or [0]), 2),
    )


def _bare(case: Case, lines: Sequence[str]) -> Case:
    return Case(case.problem, case.solution, "\n".join(map(as_bare_sum, lines)))


def _is_in(step: str, case: Case, injected: Injected) -> bool:
    return bool(step) and step in case.attempt.splitlines()[injected.wrong]
