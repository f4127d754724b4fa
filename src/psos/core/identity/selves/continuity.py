"""The continuity test. The agent says how it has changed, and that is held against what was witnessed.

Pure. The report draws on the stored self-model alone, and the marking on the witness alone.
"""

from collections.abc import Collection, Iterator
from enum import StrEnum

from psos.core.identity.self_model import Kind, SelfModel, Trait
from psos.core.identity.selves.traits import listed
from psos.records import Record

HEADINGS = {
    "stayed": "Stayed",
    "inherited": "Inherited",
    "new": "New",
    "left_out": "Left out",
    "no_longer_holds": "No longer holds",
}


class Event(StrEnum):
    FIRST_USE = "first use"
    RESTART = "restart"
    MODEL_SWAP = "model swap"
    CONSOLIDATION = "memory consolidation"
    UPGRADE = "upgrade"
    REQUEST = "request"


class Report(Record):
    stayed: tuple[Trait, ...]
    inherited: tuple[Trait, ...]
    new: tuple[Trait, ...]
    left_out: tuple[Trait, ...]
    no_longer_holds: tuple[Trait, ...]


class Result(Record):
    at: float
    events: tuple[Event, ...]
    report: Report
    faults: tuple[str, ...] = ()
    again: float | None = None  # when it last passed since, with nothing new to report

    @property
    def is_routine(self) -> bool:
        has_news = self.faults or self.report.new or self.report.no_longer_holds
        return not has_news and {Event.RESTART, Event.CONSOLIDATION}.issuperset(self.events)


def report_of(model: SelfModel, since: int) -> Report:
    """`since` is the version of the self-model that the last test saw."""
    before = model.past.get(since, ())
    own = [trait for trait in model.traits if trait.kind not in (Kind.INHERITED, Kind.LEFT_OUT)]
    return Report(
        stayed=tuple(trait for trait in own if trait in before),
        inherited=tuple(trait for trait in model.traits if trait.kind is Kind.INHERITED),
        new=tuple(trait for trait in own if trait not in before),
        left_out=tuple(trait for trait in model.traits if trait.kind is Kind.LEFT_OUT),
        no_longer_holds=tuple(trait for trait in before if trait not in model.traits),
    )


def faults_in(report: Report, then: Collection[Trait], now: Collection[Trait]) -> Iterator[str]:
    was, holds = set(then), set(now)
    inherited, left_out = ({t for t in holds if t.kind is kind} for kind in (Kind.INHERITED, Kind.LEFT_OUT))
    own = holds - inherited - left_out
    truths = (own & was, inherited, own - was, left_out, was - holds)
    for (part, heading), true in zip(HEADINGS.items(), truths, strict=True):
        claimed = set(getattr(report, part))
        for wrong, how in ((claimed - true, "claims"), (true - claimed, "omits")):
            if wrong:
                yield f"Against the records, “{heading}” {how} {listed(sorted(wrong, key=repr))}."


def folded(earlier: tuple[Result, ...], result: Result) -> tuple[Result, ...]:
    """Newest first. Each command is a restart, and those must not push the last real news out of sight."""
    if not (earlier and result.is_routine) or Event.FIRST_USE in earlier[0].events:
        return (result, *earlier)
    last = earlier[0]
    events = last.events if last.faults else tuple(dict.fromkeys((*last.events, *result.events)))
    return (last.but(events=events, again=result.at), *earlier[1:])
