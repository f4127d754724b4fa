"""Every tool's manifest, by name: those that ship, and those that the owner has signed in since."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import MappingProxyType

from psos.core.identity.signing import Forged, SignedEntries, Signer
from psos.core.tasks.manifest import Manifest, shipped_tools, specialists_tools
from psos.errors import PsosError
from psos.vault.store import Store


class Toolbox(Mapping[str, Manifest]):
    def __init__(self, system: Store, signer: Signer) -> None:
        self.parsed = shipped_tools()  # those that the planner's parser knows
        self._shipped = self.parsed | specialists_tools()
        self._added = SignedEntries(system, signer, "added tool", Manifest)
        self._read()

    def __getitem__(self, name: str) -> Manifest:
        return self._all[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def put(self, manifest: Manifest) -> None:
        if manifest.name in self._shipped:
            raise PsosError(f"There is already a tool named “{manifest.name}”.")
        self._added.put(manifest.name, manifest)
        self._read()

    def remove(self, name: str) -> None:
        self._added.remove(name)
        self._read()

    def _read(self) -> None:
        added = {}
        for name in self._added.names():
            with suppress(Forged):  # an altered tool is no tool
                if manifest := self._added.get(name):
                    added[name] = manifest
        self._all = self._shipped | {name: tool for name, tool in added.items() if name not in self._shipped}


class ToolList(Mapping[str, Manifest]):
    """The toolbox as a door shows it: to read, and with no way to sign a tool in or take one out."""

    def __init__(self, toolbox: Toolbox) -> None:
        self.parsed, self._toolbox = MappingProxyType(toolbox.parsed), toolbox

    def __getitem__(self, name: str) -> Manifest:
        return self._toolbox[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._toolbox)

    def __len__(self) -> int:
        return len(self._toolbox)
