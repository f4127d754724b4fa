"""The model folder: turns a name, a file or a checkpoint into a GGUF file that is known to be whole."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from psos.core.inference.catalogue import Entry, catalogue
from psos.core.inference.checkpoints.convert import convert
from psos.core.inference.download import digest, download
from psos.core.inference.gguf_file import role_of
from psos.core.inference.jobs import Role
from psos.errors import PsosError
from psos.progress import Watch


@dataclass(frozen=True)
class Shelved:
    name: str
    role: Role
    path: Path


class Shelf:
    def __init__(self, folder: Path, hub: str) -> None:
        self._folder, self._hub = folder, hub

    def obtain(self, source: str, watch: Watch, quantisation: str | None = None) -> Shelved:
        if entry := catalogue().get(source.lower()):
            return Shelved(entry.name, entry.role, self._fetched(entry, quantisation, watch))
        path = Path(source)
        if path.is_dir():
            target = self._imported(path, quantisation, watch)
            return Shelved(path.name, role_of(target), target)
        if path.is_file():
            watch.report("Checking the file")
            return Shelved(path.stem, role_of(path), path)
        raise PsosError(
            f"“{source}” is no file, folder or known model. Known models: {', '.join(catalogue())}."
        )

    def holds(self, entry: Entry) -> bool:
        """As when another vault has fetched it. The file is checked when it is taken."""
        return self._file(entry, entry.quantisation).is_file()

    def _file(self, entry: Entry, quantisation: str | None) -> Path:
        return self._folder / (
            f"{entry.name}-{quantisation.lower()}.gguf" if quantisation else f"{entry.name}.gguf"
        )

    def _imported(self, folder: Path, quantisation: str | None, watch: Watch) -> Path:
        # Named after its origin, so that it never replaces another model of the same name.
        origin = hashlib.sha256(bytes(folder) + str(quantisation).encode()).hexdigest()[:8]
        target = self._folder / f"{folder.name}-{origin}.gguf"
        self._folder.mkdir(parents=True, exist_ok=True)
        convert(folder, target, quantisation, watch)
        return target

    def _fetched(self, entry: Entry, quantisation: str | None, watch: Watch) -> Path:
        quantisation = entry.quantisation and (quantisation or entry.quantisation)
        target = self._file(entry, quantisation)
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self._folder / f".{entry.name}.lock", timeout=0):
                watch.report(f"Checking {entry.title}")
                if quantisation:
                    self._convert(entry, target, quantisation, watch)
                else:
                    self._download(entry, [target], watch)
        except Timeout:
            raise PsosError(f"{entry.title} is already being fetched by another program.") from None
        return target

    def _convert(self, entry: Entry, target: Path, quantisation: str, watch: Watch) -> None:
        receipt = target.with_suffix(".sha256")
        if target.exists() and receipt.exists() and receipt.read_text() == digest(target):
            return
        checkpoint = self._folder / f"{entry.name}.download"
        checkpoint.mkdir(exist_ok=True)
        self._download(entry, [checkpoint / file.name for file in entry.files], watch)
        convert(checkpoint, target, quantisation, watch)
        receipt.write_text(digest(target))
        shutil.rmtree(checkpoint)

    def _download(self, entry: Entry, targets: list[Path], watch: Watch) -> None:
        before = 0

        def report(here: int) -> None:
            watch.report(f"Downloading {entry.title}", before + here, entry.download_bytes)

        for file, target in zip(entry.files, targets, strict=True):
            try:
                download(
                    f"{self._hub}/{entry.repository}/resolve/{entry.revision}/{file.name}",
                    file,
                    target,
                    report,
                )
            except PsosError as error:
                watch.check()
                raise PsosError(f"{entry.title} could not be fetched. {error}") from error
            before += file.size
