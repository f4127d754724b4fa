"""Puts offers before a real vault's ledger, and cuts its writing short."""

import itertools
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from unittest.mock import patch

from sqlmodel import Session

from psos.app.bench.kernel.offers import PARENT_SCORE, PART, SKILL, Offer, Setting
from psos.app.host import Host
from psos.core.identity.signing import Signer
from psos.core.inference.jobs import Role
from psos.core.release.graph import Graph
from psos.core.release.remit import remit_of
from psos.core.release.version import Figures, Track, Version
from psos.vault.vault import DEFAULT_DOMAIN


class Killed(BaseException):
    """No handler of errors catches it."""


def track_of(host: Host) -> Track:
    model = host.doors.models.active()[Role.CHAT].fingerprint
    return Track(skill=SKILL, model=model, home=host.vault.domain(DEFAULT_DOMAIN).id)


def setting_of(host: Host) -> Setting:
    """Its tests include those that the real graph picks for the part that offers change."""
    track = track_of(host)
    running = host.ledger.running(track)
    running = replace(running, tests=running.tests | Graph.shipped().tests(remit_of(SKILL), [PART]))
    return Setting(host.doors.releases.base, running, str(track), Signer(host.vault.keys).public_key)


def submit(host: Host, offer: Offer) -> Version:
    track, score = track_of(host), offer.contract.score
    version = Version(
        track=track,
        artefact=offer.artefact,
        contract=offer.contract,
        observation=host.ledger.evaluator.sign(f"observation on {track}", offer.seen),
        figures=Figures(
            cases=offer.seen.cases,
            parent_fitness=PARENT_SCORE,
            fitness=score,
            parent_right=0,
            right=offer.seen.right,
        ),
    )
    if offer.grant:
        host.ledger.grants.give(offer.grant)
    host.ledger.submit(version)
    return version


@contextmanager
def killed_at(host: Host, point: int) -> Iterator[list[int]]:
    """From that transaction on, none is made. The list stays empty if the work ends sooner."""
    store, numbers, deaths = host.vault.system, itertools.count(), list[int]()
    writing = store.writing

    def mortal() -> AbstractContextManager[Session]:
        if (number := next(numbers)) >= point:
            deaths.append(number)
            raise Killed
        return writing()

    with patch.object(store, "writing", mortal), suppress(Killed):
        yield deaths
