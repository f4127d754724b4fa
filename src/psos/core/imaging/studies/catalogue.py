"""Which function serves each aim."""

from collections.abc import Callable

from psos.core.imaging.protocol import Aim
from psos.core.imaging.studies import design, leakage, measuring, methods, models, recovery, soundness
from psos.core.imaging.studies.notebook import Notebook, Verdict

STUDIES: dict[Aim, Callable[[Notebook], Verdict]] = {
    "restore": recovery.restore,
    "simulate": measuring.simulate,
    "compare": methods.compare,
    "fit": methods.fit_prior,
    "design": design.design,
    "calibrate": models.calibration,
    "diagnose": models.diagnose,
    "leakage": leakage.leakage,
    "check": soundness.check,
}
