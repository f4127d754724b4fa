"""How the owner's own turn at a task is put to them, in the window and in the terminal alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from psos.core.tasks.assignment import Assignment, Call, Way
from psos.core.tasks.task import Mode
from psos.text.counting import counted


@dataclass(frozen=True)
class Section:
    title: str
    lines: tuple[str, ...]
    tone: Literal["plain", "help", "unverified"] = "plain"


def sections(assignment: Assignment) -> list[Section]:
    return [section for section in _sections(assignment) if any(section.lines)]


def _sections(assignment: Assignment) -> Iterator[Section]:
    if assignment.right is None:
        yield Section("Ask yourself", (assignment.question,), "help")
        plan = tuple(f"{at}. {item}" for at, item in enumerate(assignment.plan, 1))
        if assignment.plan_is_models:
            yield Section("The model's plan, unverified", plan, "unverified")
        else:
            yield Section("A plan", plan, "help")
        yield from (Section(f"Hint {at}", (hint,), "help") for at, hint in enumerate(assignment.hints, 1))
    yield Section("Your answer", (assignment.answer if assignment.way is not Way.FILES else "",))
    yield Section("What I see", assignment.feedback)
    yield Section("The model's view, unverified", (assignment.opinion,), "unverified")
    yield Section("My result", assignment.solution)
    yield Section("Note", (assignment.remark,))


def marked(assignment: Assignment) -> str:
    """Empty until the step is finished."""
    if assignment.right is None:
        return ""
    was_seen_through = "Done" if assignment.way is Way.JUDGED else "Right"
    how = [
        was_seen_through if assignment.right else "Shown" if assignment.shown else "Not right",
        *["by your own judgement"] * assignment.self_marked,
        *["after you were shown"] * bool(assignment.shown and assignment.right),
        *[f"at attempt {assignment.misses + 1}"] * bool(assignment.misses and assignment.right),
        *[f"with {counted(len(assignment.hints), 'hint')}"] * bool(assignment.hints),
    ]
    sure = "" if assignment.confidence is None else f" You were {assignment.confidence:.0%} sure."
    return f"{', '.join(how)}.{sure}"


def offers(mode: Mode, assignment: Assignment) -> list[Call]:
    """What is worth offering now, the likeliest first."""
    if assignment.awaits == "verdict":
        return [Call.RIGHT, Call.WRONG]
    may_be_shown = mode is not Mode.EXAMINER and assignment.has_solution and not assignment.shown
    wanted = {
        Call.CHECK: True,
        Call.HINT: mode is Mode.TUTOR and not assignment.shown,
        Call.SHOW: may_be_shown,
        Call.RIGHT: assignment.misses > 0 and assignment.way is not Way.JUDGED,
        Call.GIVE_UP: not may_be_shown,
    }
    return [call for call, is_wanted in wanted.items() if is_wanted]
