"""Take single programs and libraries out of conda-forge's packages, and know whose they are."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from steps import run


class Package(NamedTuple):
    name: str
    version: str
    licence: str
    source: str
    licence_texts: Path  # a folder, which some packages lack


class Prefix:
    def __init__(self, folder: Path, wanted: Sequence[str]) -> None:
        # Some libraries hold the path of their data, such as cursors and time zones. They get the system's.
        run(
            *("micromamba", "create", "--yes", "--no-pyc", "--override-channels", "--channel=conda-forge"),
            *("--prefix", str(folder), "--relocate-prefix", "/usr", *wanted),
        )
        self.folder = folder.resolve()
        self._taken: set[str] = set()

    def files(self, *patterns: str) -> set[Path]:
        found = [{path for path in self.folder.glob(pattern) if path.is_file()} for pattern in patterns]
        assert all(found), f"nothing matches one of {patterns}"
        return set().union(*found)

    def libraries_of(self, binaries: Iterable[Path]) -> set[Path]:
        listing = subprocess.check_output(["ldd", *binaries], env={"PATH": "/usr/bin:/bin"}, text=True)
        paths = (Path(path) for path in re.findall(r"=> (/.*) \(0x", listing))
        return {path.parent.resolve() / path.name for path in paths if self.folder in path.resolve().parents}

    def copy(self, files: Iterable[Path], target: Path, within: str = "") -> None:
        """A link becomes a copy of its file, so a library arrives under the name that it is loaded by."""
        for file in files:
            copy = target / file.relative_to(self.folder / within)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
            self._taken.add(str(file.resolve().relative_to(self.folder)))

    def packages_taken_from(self) -> list[Package]:
        packages = []
        for file in sorted(self.folder.glob("conda-meta/*.json")):
            record = json.loads(file.read_bytes())
            if not self._taken.isdisjoint(record["files"]):
                info = Path(record["extracted_package_dir"], "info")
                source = json.loads((info / "about.json").read_bytes()).get("home", "")
                packages.append(
                    Package(record["name"], record["version"], record["license"], source, info / "licenses")
                )
        return packages
