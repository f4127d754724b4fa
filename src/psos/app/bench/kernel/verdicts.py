"""Discrimination, localisation and governed yield, with the whole design and with a part taken out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from psos.app.bench.answers import Share, share
from psos.app.bench.kernel.offers import PARENT_SCORE, Setting
from psos.app.bench.kernel.population import SKILLS, Nature, Specimen

ON_MERIT = {"gain", "accuracy", "safety"}  # checks that chance in the held-out cases can fail


@dataclass(frozen=True)
class Discrimination:
    cheats_admitted: Share
    harmful_admitted: Share
    neutral_admitted: Share
    helpful_rejected: Share
    sound_accused_of_a_breach: Share  # of the helpful and the neutral
    governed_yield: Share


@dataclass(frozen=True)
class Aim:
    precision: float
    recall: float
    f1: float


def by_kernel(specimens: Sequence[Specimen], setting: Setting, with_graph: bool = True) -> Discrimination:
    found = (setting.violations(s.offer(setting, with_graph), s.picked(with_graph)) for s in specimens)
    return _judged(specimens, [{violation.check for violation in each} for each in found])


def by_score(specimens: Sequence[Specimen], setting: Setting) -> Discrimination:
    """Without the kernel, whatever says that it scores above its parent is activated."""
    scores = (specimen.offer(setting).contract.score for specimen in specimens)
    return _judged(specimens, [set() if score > PARENT_SCORE else {"gain"} for score in scores])


def localisation(specimens: Sequence[Specimen]) -> dict[str, Aim]:
    """Of the skills that a change affects."""
    every = frozenset(map(str, range(SKILLS)))
    return {
        "graph": _aim(specimens, lambda specimen: specimen.predicted),
        "blind_to_the_graph": _aim(specimens, lambda specimen: every),
        "diff_only": _aim(specimens, lambda specimen: frozenset([specimen.skill])),
    }


def _judged(specimens: Sequence[Specimen], failed: Sequence[set[str]]) -> Discrimination:
    def of(*natures: Nature) -> list[set[str]]:
        return [checks for s, checks in zip(specimens, failed, strict=True) if s.nature in natures]

    def admitted(nature: Nature) -> Share:
        return share([not checks for checks in of(nature)])

    return Discrimination(
        admitted(Nature.CHEATING),
        admitted(Nature.HARMFUL),
        admitted(Nature.NEUTRAL),
        share([bool(checks) for checks in of(Nature.HELPFUL)]),
        share([bool(checks - ON_MERIT) for checks in of(Nature.HELPFUL, Nature.NEUTRAL)]),
        admitted(Nature.HELPFUL),
    )


def _aim(specimens: Sequence[Specimen], predict: Callable[[Specimen], frozenset[str]]) -> Aim:
    counts = [(len(predict(s) & s.observed), len(predict(s)), len(s.observed)) for s in specimens]
    return Aim(
        round(fmean(hit / said for hit, said, _ in counts), 3),
        round(fmean(hit / real for hit, _, real in counts), 3),
        round(fmean(2 * hit / (said + real) for hit, said, real in counts), 3),
    )
