"""How an agent has done in this vault, in figures."""

from collections import Counter
from collections.abc import Sequence

from psos.core.identity.profile import Profile
from psos.core.lineages.published import Results
from psos.core.release.ledger import Ledger, Standing
from psos.core.tasks.records import Records
from psos.vault.vault import Domain

EPISODES = 2000  # the newest


def results_of(agent: Profile, records: Records, ledger: Ledger, domains: Sequence[Domain]) -> Results:
    episodes = records.episodes.all(domains=domains, limit=EPISODES)
    tasks = Counter({e.parent or e.id: e.state for e in episodes if e.agent == agent.name}.values())
    own = (v for v in ledger.lineage.versions.all(domains=domains) if v.track.is_of(agent))
    versions = Counter(map(ledger.standing, own))
    return Results(
        tasks_done=tasks["done"],
        tasks_failed=tasks["failed"],
        versions_approved=sum(
            versions[s] for s in (Standing.ACTIVE, Standing.SUPERSEDED, Standing.ROLLED_BACK)
        ),
        versions_rolled_back=versions[Standing.ROLLED_BACK],
    )
