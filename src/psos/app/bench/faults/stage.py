"""A small vault with its owner's folders, which is put back as it was before each trial."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from unittest.mock import patch

from psos.app import host as hosts
from psos.app.bench.faults.loan import Borrowed, Loan
from psos.app.chatting.talk import Setup
from psos.app.host import Host, create_vault, restore_vault
from psos.app.opening import open_host
from psos.app.places import Places
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.core.learning.card import Card
from psos.core.learning.course import Course
from psos.core.learning.exercise import Exercise, Form
from psos.core.release.release import Overlay
from psos.progress import Watch
from psos.vault import keys
from psos.vault.backup import archive
from psos.vault.keys import Keys
from psos.vault.library.content import Content
from psos.vault.library.library import Scope
from psos.vault.library.readers import formats
from psos.vault.ways import WrongSecret

Subject = tuple[str, str]  # a kind of thing, and which one
Facts = Mapping[Subject, object]  # None says that it is not there
PASSPHRASES = ("first passphrase", "second passphrase", "third passphrase")
STOCKED = {"personal": "boiler", "work": "printer", "health": "inhaler"}  # with what each one's note is on
FILES = {"a.txt": "old words\n", "1.log": "one\n", "2.log": "two\n", "box/run.sh": "true\n"}
BACKUP = "vault.psosbackup"
COURSE, QUESTIONS = "Peaks", 3


@dataclass(frozen=True)
class Kit:
    """All that a scratch vault takes from the owner's."""

    places: Places
    models: tuple[Installed, ...]
    overlay: Overlay
    loan: Loan | None  # without one, each host starts a worker and a reader of its own

    @classmethod
    def of(cls, owner: Host, loan: Loan, watch: Watch) -> Self:
        chat = owner.doors.lineup(watch).model(Role.CHAT)
        overlay = owner.doors.releases.overlay(DEFAULT_AGENT, chat.fingerprint)
        return cls(owner.places, tuple(owner.models.active().values()), overlay, loan)

    def equip(self, host: Host) -> None:
        for model in self.models:
            host.doors.models.activate(model)
        chat = host.doors.models.active()[Role.CHAT]
        host.doors.releases.fit(DEFAULT_AGENT, chat.fingerprint, self.overlay)

    @contextmanager
    def economies(self) -> Iterator[None]:
        """They reach every host in the process, so they are only for one that is apart."""
        with ExitStack() as patches:
            patches.enter_context(patch.object(keys, "MEMORY_KIB", 64))
            if self.loan:
                engine = Borrowed(self.loan)
                patches.enter_context(patch.object(hosts, "WorkerEngine", lambda *_: engine))
                patches.enter_context(patch.object(hosts, "ReaderProcess", _ReaderAtHand))
            yield


class _ReaderAtHand:
    def read(self, name: str, data: bytes, watch: Watch) -> Content:
        return formats.read(name, data)

    def run(self, job: Callable[[str, bytes], object], name: str, data: bytes, watch: Watch) -> object:
        return job(name, data)

    def close(self) -> None:
        pass


class Stage:
    def __init__(self, kit: Kit, folder: Path) -> None:
        self.folder, self.places = folder, replace(kit.places, home=folder / "vault")
        self.papers, self.workspace = folder / "papers", folder / "workspace"
        self.backup, self.next_home = folder / "drive" / BACKUP, folder / "next computer"
        self.acknowledge: Callable[[Facts], object] = lambda facts: None
        self._host: Host | None = None
        _, self.recovery_key = create_vault(self.places, PASSPHRASES[0])
        kit.equip(self.host)
        self._stock()
        self.close()
        self._as_it_was = shutil.copytree(folder, Path(tempfile.mkdtemp()) / "stage")

    @property
    def host(self) -> Host:
        return self._host or self.open()

    def open(self) -> Host:
        self._host = open_host(self.places, self.unlock()[1])
        return self._host

    def unlock(self) -> tuple[str, Keys]:
        for passphrase in PASSPHRASES:
            with suppress(WrongSecret):
                return passphrase, Keys.by_passphrase(self.places.home, passphrase)
        raise WrongSecret("No passphrase opens the vault.")

    def close(self) -> None:
        host, self._host = self._host, None
        if host:
            host.close()

    def restore(self, home: Path) -> None:
        opening = archive.header_of(self.backup).opened_by(PASSPHRASES[0])
        restore_vault(replace(self.places, home=home), self.backup, opening, None, Watch())

    def reset(self) -> None:
        self.close()
        shutil.rmtree(self.folder)
        shutil.copytree(self._as_it_was, self.folder)

    def _stock(self) -> None:
        host = self.host
        self.backup.parent.mkdir()
        for name, text in FILES.items():
            write(self.workspace / name, text)
        for domain, thing in STOCKED.items():
            text = f"The {thing} was bought for 940 euros." + "\n" * 9000  # so that it spans pages
            note = write(self.papers / f"{domain}.txt", text)
            host.librarian.add([note], Watch(), domain)
            host.today.add("todo", f"tidy the {domain} shelf", domain)
            host.memories.add(f"I keep my {domain} {thing} in the hall", domain)
        host.librarian.embed(Watch())
        setup = Setup(scope=Scope(domains=("work",)))
        host.conversations.say(None, "How much was the printer at work bought for?", setup, Watch())
        host.rulebook.set_level(DEFAULT_AGENT, 3)
        exercises = (
            Exercise(form=Form.NUMERIC, question=f"How high is peak {name}?", answer=str(1000 + number))
            for number, name in enumerate("ABCDEFGH"[:QUESTIONS])
        )
        host.courses.family(host.courses.add(Course(name=COURSE, domain="learning"))).put(
            *(Card(state="reserved", position=n, exercise=one) for n, one in enumerate(exercises))
        )


def write(file: Path, text: str) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file
