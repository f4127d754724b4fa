"""Answers in courses and work on tasks, in one form."""

from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from psos.core.tasks.task import Mode, Task

DAY = 24 * 3600
STILL_IN_MIND = DAY / 2


class Source(StrEnum):
    """From the strongest evidence to the weakest."""

    EXAM = "exam"
    MARKED = "marked"
    SELF_GRADED = "self-graded"
    IMPORTED = "imported"


class Result(NamedTuple):
    at: float
    item: str  # the card, or the step of a task
    source: Source
    mode: Mode | None  # none for imported history
    alone: bool
    right: bool
    unit: str = ""
    sitting: str = ""
    hints: int = 0
    shown: bool = False
    confidence: float | None = None
    days: float | None = None
    placement: bool = False

    @property
    def tests_alone(self) -> bool:
        """A coach gives the plan first, so nobody can tell what the owner would have done without it."""
        return self.mode is not Mode.COACH

    @property
    def tests_helped(self) -> bool:
        """A flashcard has no hints to give."""
        return self.mode is Mode.COACH or (self.mode is Mode.TUTOR and self.source is Source.MARKED)


def without_repeats(results: Iterable[Result]) -> Iterator[Result]:
    """Of results in order of time. A card that was practised minutes ago says little about lasting recall."""
    practised: dict[str, float] = {}
    for result in results:
        if result.mode is Mode.EXAMINER:
            yield result
            continue
        if result.item not in practised or result.at - practised[result.item] >= STILL_IN_MIND:
            yield result
        practised[result.item] = result.at


def practice_in(tasks: Iterable[Task], tools: Collection[str]) -> Iterator[Result]:
    for task in tasks:
        mode = task.contract.mode
        checked = Source.EXAM if mode is Mode.EXAMINER else Source.MARKED
        for number, done in enumerate(task.practice):
            if done.tool in tools:
                source = Source.SELF_GRADED if done.self_marked else checked
                yield Result(
                    done.at, f"{task.id}/{number}", source, mode, done.alone, done.right, "", task.id
                )


def handed_over(tasks: Iterable[Task], tools: Collection[str]) -> list[Task]:
    """Those in which an agent did such a step for the owner."""
    return [
        task
        for task in tasks
        if not task.contract.mode.is_owners_work
        and any(step.tool in tools and step.state == "done" for step in task.steps)
    ]
