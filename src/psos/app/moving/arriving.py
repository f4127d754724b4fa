"""Arriving on a new computer: restoring a backup, and finding or fetching the models that it used."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PureWindowsPath

from psos.app.moving.backups import Known, register
from psos.app.places import Places
from psos.core.governance.audit import OWNER, Audit
from psos.core.inference.catalogue import catalogue
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed, Models
from psos.core.inference.shelf import Shelf
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.backup.archive import Opening, Reading
from psos.vault.backup.restoring import restoring
from psos.vault.keys import Keys
from psos.vault.library.survey import note_a_restore
from psos.vault.store import Store
from psos.vault.vault import Vault


@dataclass(frozen=True)
class Arrival:
    keys: Keys
    made: datetime
    domains: list[str]
    damaged: tuple[str, ...]
    absent_models: list[Installed]

    @property
    def warning(self) -> str:
        lacking = f"This backup lacks what was damaged when it was made: {', '.join(self.damaged)}."
        return f"{lacking} An earlier one may have it." if self.damaged else ""


def restore(
    places: Places, path: Path, opening: Opening, new_passphrase: str | None, watch: Watch
) -> Arrival:
    """The caller is the data folder's only user."""
    with restoring(path, opening.key, places.home, watch) as (keys, reading):
        if new_passphrase is not None:
            keys.set_passphrase(new_passphrase)
        with closing(Vault(keys)) as vault:
            Audit(vault.system, keys).record(OWNER, "restore", backup=reading.id)
            _keep_backups(vault.system, path, reading)
            note_a_restore(vault)
            absent = ModelFinder(Models(vault.system), places).relocate()
    contents = reading.contents
    return Arrival(
        keys.lend(places.home), contents.made, list(contents.domains.values()), contents.damaged, absent
    )


def _keep_backups(system: Store, path: Path, reading: Reading) -> None:
    """The schedule removes none of the earlier computer's, which may still be using them."""
    known = register(system)
    for earlier in (found := known.all().values()):
        if earlier.path == path:
            known.remove(earlier.id)
        else:
            known.put(earlier.id, earlier.but(scheduled=False))
    known.put(reading.id, Known.of(reading, path, max((k.number for k in found), default=0) + 1))


def not_here(models: Sequence[Installed]) -> str:
    names = ", ".join(model.name for model in models)
    told = (
        f"These models are not on this computer: {names}. Once they are back, nothing needs indexing again."
    )
    return told if models else ""


class ModelFinder:
    """Vectors and calibrations go by a model's fingerprint, so the same file anywhere keeps them all."""

    def __init__(self, models: Models, places: Places) -> None:
        self._models, self._places = models, places

    def absent(self) -> list[Installed]:
        return [model for model in self._models.active().values() if not model.is_intact]

    def relocate(self) -> list[Installed]:
        """Take up those that are in this computer's model folder. Returns the others."""
        for model in self.absent():
            self._adopt(model, self._here(model))
        if (wanted := self._models.next_searcher()) and not wanted.is_intact:
            moved = wanted.but(path=self._here(wanted))
            self._models.want_searcher(moved if moved.is_intact else None)  # the old index still serves
        return self.absent()

    def fetch(self, watch: Watch, add: Callable[[str, Watch, Role], object]) -> None:
        """`add` tests and activates a model that turns out not to be the same."""
        shelf, changed = Shelf(self._places.models, self._places.hub), []
        for model in (model for model in self.relocate() if model.name in catalogue()):
            quantisation = PureWindowsPath(model.path).stem.removeprefix(model.name).removeprefix("-")
            if not self._adopt(model, shelf.obtain(model.name, watch, quantisation.upper() or None).path):
                changed.append(model)  # another version of the program converts it differently
        for model in sorted(changed, key=lambda model: model.role is not Role.CHAT):
            add(model.name, watch, model.role)
        if own := ", ".join(PureWindowsPath(model.path).name for model in self.absent()):
            raise PsosError(
                f"These were files of your own, and cannot be fetched: {own}. "
                f"Put them in {self._places.models} and try again, or choose another model."
            )

    def _here(self, model: Installed) -> Path:
        return self._places.models / PureWindowsPath(model.path).name  # which reads any system's paths

    def _adopt(self, model: Installed, path: Path) -> bool:
        if found := (moved := model.but(path=path)).is_intact:
            self._models.activate(moved)
            if path != model.path:
                self._models.remove(model)
        return found
