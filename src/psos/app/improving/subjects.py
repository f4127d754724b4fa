"""Finds what could be practised, and what has been."""

from collections.abc import Iterator

from psos.app.doors import Doors
from psos.app.improving.evolving import Evolving, practising
from psos.app.improving.rota import Past, Subject
from psos.core.evaluation.casebook import Casebook
from psos.core.governance.constitution import Purpose
from psos.core.inference.jobs import Role
from psos.core.release.ledger import Ledger, Standing
from psos.core.release.remit import skills_of
from psos.core.release.version import Track
from psos.vault.library.library import Scope

FOR_BENCHMARKS = "reason"


def subjects(doors: Doors, evolving: Evolving, ledger: Ledger) -> Iterator[Subject]:
    """Not a skill whose proposal waits for the owner: another would only wear out its held-out cases."""
    if not (model := doors.models.active().get(Role.CHAT)):
        return
    unfinished = {run.track: run.id for run in evolving.runs.all() if not run.is_over}
    proposed = (v for v in ledger.lineage.versions.all() if ledger.standing(v) is Standing.PROPOSED)
    waiting = {version.track for version in proposed if not ledger.unmendable(version)}
    skills = [(agent, remit) for agent in practising(doors.governance.profiles) for remit in skills_of(agent)]
    consent = doors.governance.charter.current().constitution.purposes
    for home in doors.records.vault.domains():
        if home.compartment or not doors.library.count(Scope(domains=(home.name,))):
            continue
        casebook = Casebook(doors.records.vault, home)
        for agent, remit in skills:
            track = Track.of(agent, remit, model.fingerprint, home.id)
            if (
                remit.name != FOR_BENCHMARKS
                and Purpose.PRACTICE in consent(home.name, home.compartment)
                and agent.covers(home.name)
                and (track in unfinished or track not in waiting)
            ):
                corrections = (case for case in casebook.all(remit.name) if case.origin == "correction")
                yield Subject(
                    remit.name,
                    home.name,
                    remit.judge == "descendant",
                    unfinished.get(track, ""),
                    evolving.awaits_upgrade(track),
                    max((case.made for case in corrections), default=0.0),
                    agent.name if track.holder else "",
                )


def past(evolving: Evolving, ledger: Ledger) -> list[Past]:
    names = {agent.identity: agent.name for agent in ledger.lineage.profiles.all()}
    runs = (run for run in evolving.runs.all() if run.track.skill != FOR_BENCHMARKS)
    return [Past(run.track.skill, run.domain, run.made, names.get(run.track.holder, "")) for run in runs]
