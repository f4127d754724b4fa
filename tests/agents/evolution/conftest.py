import pytest

from psos.agents.evolution.skills.registry import SKILLS
from psos.core.evaluation.allowance import Allowance
from psos.core.evaluation.descendants import Descendants
from psos.core.evaluation.door import Rig
from psos.core.evaluation.fitness import preset_named
from psos.core.evaluation.trials import Trials
from psos.core.release.remit import remit_of
from psos.progress import Watch
from psos.vault.vault import DEFAULT_DOMAIN


@pytest.fixture
def trials_of(host):
    """A skill's trials, on the shipped release."""

    def trials_of(name, skill=None):
        doors, remit, home = host.doors, remit_of(name), host.vault.domain(DEFAULT_DOMAIN)
        lineup = doors.lineup(Watch())
        rig = Rig(doors.governance, doors.library, lineup, doors.records.memories, remit.agent, home)
        kind, allowance = Descendants if name == "improve" else Trials, Allowance(3600, lambda: rig.calls)
        return kind(
            rig, doors.releases.base, remit, skill or SKILLS[name], preset_named(remit.preset), allowance
        )

    return trials_of
