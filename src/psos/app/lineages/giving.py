"""Writes an agent's lineage to a file, or to a folder that others follow."""

import os
import secrets
from datetime import date
from pathlib import Path

from psos.app.doors import Doors
from psos.app.lineages.gateway import outside_folder, require_open
from psos.app.lineages.results import results_of
from psos.core.governance.constitution import Purpose
from psos.core.identity.profile import Profile
from psos.core.identity.signing import Signer
from psos.core.inference.jobs import Role
from psos.core.lineages import files
from psos.core.lineages.chain import Chain, Refused
from psos.core.lineages.composing import content_of
from psos.core.lineages.holdings import Holdings
from psos.core.release.ledger import Ledger
from psos.errors import PsosError


class Giving:
    def __init__(self, doors: Doors, ledger: Ledger, holdings: Holdings) -> None:
        self._doors, self._ledger, self._holdings = doors, ledger, holdings
        self._governance, self._vault = doors.governance, doors.records.vault

    def preview(self, agent: str) -> Chain:
        """Exactly what an export would hold now. Nothing is stored."""
        profile, consent = self._agent(agent), self._governance.charter.current().constitution.purposes
        # Not even a figure leaves a compartment, or a domain that the owner keeps from being sent.
        domains = [
            d
            for d in self._vault.domains()
            if not d.compartment and Purpose.SENDING in consent(d.name, False)
        ]
        chat, names = self._doors.models.active().get(Role.CHAT), {domain.name for domain in domains}
        in_use = self._ledger.lineage.in_use(profile, chat.fingerprint if chat else "")
        content = content_of(
            profile,
            self._doors.releases.base,
            {version.track.skill: version for version in in_use if version.domain in names},
            results_of(profile, self._doors.records, self._ledger, domains),
        )
        signer = Signer(self._vault.keys).of_agent(profile.identity)
        return self._holdings.given(profile).extended(content, signer, date.today())  # noqa: DTZ011

    def export(self, agent: str, path: Path, seen: Chain | None = None, replace: bool = False) -> Chain:
        """With `seen`, only what that preview showed. Unasked, it replaces only its own earlier file."""
        path = outside_folder(self._governance, path.parent) / path.name
        with self._holdings.lock:
            chain = self.preview(agent)
            if seen and seen.sealed != chain.sealed:
                raise PsosError("The agent has changed since this preview. Look at it again.")
            if path.is_dir():
                raise PsosError(f"“{path}” is a folder. Name a file.")
            if not replace and os.path.lexists(path) and not _is_earlier(path, chain):
                raise PsosError(
                    f"“{path}” exists, and is no earlier export of this agent. Choose another name."
                )
            data = files.encoded(chain)
            self._holdings.give(self._agent(agent), chain)
            _write(path, data)
        return chain

    def publish(
        self, agent: str, folder: Path | None = None, seen: Chain | None = None
    ) -> tuple[Path, Chain]:
        """Without a folder, to the same as last time."""
        require_open(self._governance, profile := self._agent(agent), sending=True)
        if not (outlet := str(folder or self._holdings.ties(profile).outlet)):
            raise PsosError("Name the folder to publish to.")
        folder = outside_folder(self._governance, Path(outlet))
        path = folder / f"{self._holdings.given(profile).key}{files.SUFFIX}"
        chain = self.export(agent, path, seen)
        self._holdings.tie(profile, outlet=str(folder))
        return path, chain

    def _agent(self, name: str) -> Profile:
        if (profile := self._governance.profiles.get(name)).is_for_a_course:
            raise PsosError(
                f"A course's agent has no lineage of its own. Export the {profile.template} agent."
            )
        return profile


def _is_earlier(path: Path, chain: Chain) -> bool:
    try:
        chain.require_in_line_with(there := files.read(path))
    except Refused:
        return False
    return there.key == chain.key


def _write(path: Path, data: bytes) -> None:
    """Whole or not at all. Others may write to the folder too, so the draft's name cannot be foreseen."""
    draft = path.with_name(f".{secrets.token_hex(8)}")
    try:
        try:
            with draft.open("xb") as file:
                file.write(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PsosError(f"“{path}” cannot be written: {error.strerror}.") from None
