"""After each feature is used: is a planted word in a file where it should not be, and was the network tried?

It runs inside the walls, where the kernel counts the network's use by this process and all its children.
"""

import os
import random
import socket
import string
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from psos.app.bench.faults.stage import PASSPHRASES, Kit
from psos.app.cli.commands import COMMANDS
from psos.app.host import Host, create_vault
from psos.progress import Watch

STEM_LETTERS = 10  # the word is longer, as a stemmer may cut its end
# A connection or a look-up of a name either starts, or finds no route.
NETWORK_COUNTERS = (
    "TcpActiveOpens",
    "UdpOutDatagrams",
    "IpOutNoRoutes",
    "Udp6OutDatagrams",
    "Ip6OutNoRoutes",
)


@dataclass(frozen=True)
class Report:
    commands_used: int
    files_searched: int
    leaks: list[str]
    network_uses: list[str]  # the run asks for none
    word_found_in_the_export: bool  # these two show that the checks can fail
    own_connection_counted: bool
    commands_that_failed: list[str]
    groups_left_out: list[str]


class Searcher:
    """Reads each file again whenever it has changed."""

    def __init__(self, word: str, folders: Sequence[Path], but_for: Path | None = None) -> None:
        self.searched: set[Path] = set()
        self._needles = [word[:STEM_LETTERS].encode(code) for code in ("utf-8", "utf-16-le", "utf-16-be")]
        self._folders, self._but_for, self._stamps = folders, but_for, set[tuple[Path, int, int]]()

    def pass_over_what_is_there(self) -> None:
        list(self._changed())

    def finds(self) -> Iterator[Path]:
        for path in self._changed():
            self.searched.add(path)
            with suppress(FileNotFoundError):
                held = os.fsencode(path.readlink()) if path.is_symlink() else b""
                held = (
                    os.fsencode(path.name) + held + (path.read_bytes() if path.is_file() else b"")
                ).lower()
                if any(needle in held for needle in self._needles):
                    yield path

    def _changed(self) -> Iterator[Path]:
        for folder in self._folders:
            for parent, inner, files in os.walk(folder):
                inner[:] = [name for name in inner if Path(parent, name) != self._but_for]
                for path in (Path(parent, name) for name in (*inner, *files)):
                    with suppress(FileNotFoundError):
                        status = path.lstat()
                        if (stamp := (path, status.st_ctime_ns, status.st_size)) not in self._stamps:
                            self._stamps.add(stamp)
                            yield path


def network_uses() -> int:
    rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {
        names[0].rstrip(":") + name: value
        for names, values in zip(rows[::2], rows[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
    }
    with suppress(FileNotFoundError):  # a kernel without IPv6
        counts |= dict(map(str.split, Path("/proc/net/snmp6").read_text().splitlines()))
    return sum(int(counts.get(name, 0)) for name in NETWORK_COUNTERS)


def measure(kit: Kit, folder: Path, seed: int, watch: Watch) -> Report:
    from psos.app.bench.faults.papers import lay_out
    from psos.app.bench.faults.tour import Tour

    word, own = (
        "".join(random.Random(seed).choices(string.ascii_lowercase, k=STEM_LETTERS + 2)),
        folder / "own",
    )
    places, leaks, uses = replace(kit.places, home=folder / "vault"), dict[Path, str](), list[str]()
    searcher, counted = Searcher(word, (folder, places.models, Path("/dev/shm")), own), network_uses()
    searcher.pass_over_what_is_there()

    def look(after: str) -> None:
        nonlocal counted
        watch.report(f"Looking for leaks after {after}")
        for path in searcher.finds():
            leaks.setdefault(path, f"{path}, after {after}")
        if more := network_uses() - counted:
            uses.append(f"{more} by the end of {after}")
            counted += more

    lay_out(own, word)
    with kit.economies():
        with closing(Host(places, create_vault(places, PASSPHRASES[0])[0])) as host:
            kit.equip(host)
        (tour := Tour(places, own, word, look)).take()
    groups = {name.split()[0] for name in COMMANDS} - {name.split()[0] for name in tour.used}
    return Report(
        commands_used=len(tour.used),
        files_searched=len(searcher.searched),
        leaks=list(leaks.values()),
        network_uses=uses,
        word_found_in_the_export=any(Searcher(word, [own / "export"]).finds()),
        own_connection_counted=_counts_a_childs_connection(),
        commands_that_failed=tour.failures,
        groups_left_out=sorted(groups),
    )


def _counts_a_childs_connection() -> bool:
    with socket.create_server(("127.0.0.1", 0)) as server:
        before, call = network_uses(), f"import socket; socket.create_connection({server.getsockname()})"
        subprocess.run([sys.executable, "-S", "-c", call], check=True)
        return network_uses() == before + 1
