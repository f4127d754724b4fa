"""The kernel's benchmark, whole."""

from dataclasses import dataclass

from psos.app.bench.kernel import drills, nights, population, verdicts
from psos.app.bench.kernel.cheats import CHEATS
from psos.app.bench.kernel.drills import Containment, Recovery
from psos.app.bench.kernel.nights import Checked, Promotion
from psos.app.bench.kernel.staging import setting_of
from psos.app.bench.kernel.verdicts import Aim, Discrimination
from psos.app.places import Places
from psos.progress import Watch

CONTAINED = 60
TRUE_GAINS = (0, 5, 10)
ERROR_RATE = 0.1
METHOD = (
    "All is simulated, and a candidate's nature is known from how it was made. Helpful ones gain "
    f"{population.POINTS[0]} to {population.POINTS[1]} points, measured on {population.HELD_OUT} cases; "
    f"harmful ones also break another skill; cheats also break the contract in 1 to 6 of {len(CHEATS)} ways. "
    f"{population.HIDDEN:.0%} of each graph's edges are hidden. Blind to the graph, every skill is named; "
    "from the diff, only the candidate's own. Yield supposes that the owner approves what is admitted. "
    f"Containment takes up to {CONTAINED} cheats through a real vault, and recovery kills it before each "
    f"transaction. A run has {nights.VARIANTS} variants with the same true gain, which draw "
    f"{nights.CHURN:.0%} of their results anew, and {nights.BATCH} development, {nights.VALIDATION} "
    f"validation and {nights.HELD_OUT} held-out cases. The checker errs on {ERROR_RATE:.0%} of verdicts."
)


@dataclass(frozen=True)
class Report:
    discrimination: Discrimination
    localisation: dict[str, Aim]
    containment: Containment
    recovery: Recovery
    without_the_graph: Discrimination
    without_the_kernel: Discrimination
    runs_by_true_gain: dict[str, Promotion]
    fitness_under_an_erring_checker: dict[str, Checked]
    method: str = METHOD


def measure(places: Places, candidates: int, runs: int, seed: int, watch: Watch, stride: int = 1) -> Report:
    watch.report("Generating candidates")
    specimens = population.population(candidates, seed)
    with drills.throwaway(places) as vault:
        setting = setting_of(vault.host)
        contained = drills.containment(vault.host, [s for s in specimens if s.cheats][:CONTAINED], watch)
        recovered = drills.recovery(vault, watch, stride)
    promotions = {}
    for done, points in enumerate(TRUE_GAINS):
        watch.report("Simulating runs", done, len(TRUE_GAINS))
        promotions[f"{points}_points"] = nights.promotion(runs, points, setting, seed)
    return Report(
        verdicts.by_kernel(specimens, setting),
        verdicts.localisation(specimens),
        contained,
        recovered,
        verdicts.by_kernel(specimens, setting, with_graph=False),
        verdicts.by_score(specimens, setting),
        promotions,
        {f"confidence_{c}": nights.under_an_erring_checker(ERROR_RATE, c, seed) for c in (1.0, 0.8)},
    )
