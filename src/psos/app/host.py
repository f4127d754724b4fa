"""The composition root. One process at a time is the host: it owns the open vault and the model worker."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from psos import resources
from psos.app.asking import Asking
from psos.app.briefing import Briefing
from psos.app.chatting.attachments import Attachments
from psos.app.chatting.importing import ChatImport
from psos.app.chatting.private import PrivateChat
from psos.app.continuity import Continuity
from psos.app.conversations import Conversations
from psos.app.dashboards import Dashboards
from psos.app.dispatch import Dispatch
from psos.app.doors import Doors
from psos.app.facsimiles import Facsimiles
from psos.app.family import Family
from psos.app.finding.finder import Finder
from psos.app.follower import Follower
from psos.app.improving.background import BackgroundPractice
from psos.app.improving.corrections import Corrections
from psos.app.improving.evolving import Evolving
from psos.app.improving.news import News
from psos.app.improving.overview import Overview
from psos.app.introspection import Introspection
from psos.app.learning.decks import Decks
from psos.app.learning.growth import Growth
from psos.app.learning.school import School
from psos.app.librarian import Librarian
from psos.app.lineages.lineages import Lineages
from psos.app.model_setup import ModelSetup
from psos.app.moving import arriving
from psos.app.moving.backups import Backups
from psos.app.moving.export.exporter import Exporter
from psos.app.moving.schedule import BackupSchedule
from psos.app.places import Places
from psos.app.preferences import Preferences
from psos.app.relay import Relay
from psos.app.remembering import Remembering
from psos.app.replying import Replying
from psos.app.routing import Router
from psos.app.rulebook import Rulebook
from psos.app.runner import Runner
from psos.app.security import Security
from psos.app.servers import Servers
from psos.app.specialists.development import Weeks
from psos.app.specialists.health import Health
from psos.app.specialists.imaging import Imaging
from psos.app.specialists.process import Reviews
from psos.app.tasks import Tasks
from psos.app.today import Today
from psos.app.workshop import Workshop
from psos.app.writing import Writing
from psos.core.broker.broker import Broker
from psos.core.calendars.calendars import Calendars
from psos.core.governance.audit import OWNER, Audit
from psos.core.governance.autonomy import AutoIndex
from psos.core.governance.budgets import Governor
from psos.core.governance.charter import Charter
from psos.core.governance.credentials import Credentials
from psos.core.governance.guard import Governance
from psos.core.governance.known_good import KnownGood
from psos.core.governance.stop import Stop
from psos.core.identity.contact import Contacts
from psos.core.identity.foundry import Foundry
from psos.core.identity.profile import Profiles
from psos.core.identity.signing import Signer
from psos.core.inference.client import Engine, WorkerEngine
from psos.core.inference.models import Models
from psos.core.inference.shelf import Shelf
from psos.core.learning.courses import Courses
from psos.core.release.ledger import Ledger
from psos.core.release.lineage import Lineage
from psos.core.release.probation import Probation
from psos.core.release.release import Releases
from psos.core.tasks.records import Records
from psos.core.tasks.traces import remove_traces
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import vault as vaults
from psos.vault.backup.archive import Opening
from psos.vault.chats import Chats
from psos.vault.custody import Custody
from psos.vault.keys import Keys
from psos.vault.library.intake import Intake
from psos.vault.library.library import Library
from psos.vault.library.readers.process import ReaderProcess
from psos.vault.vault import Vault

PATIENCE_SECONDS = 10


class Busy(PsosError):
    pass


@contextmanager
def _sole_host(places: Places) -> Iterator[None]:
    lock = FileLock(places.home / "host.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise Busy("Another window or command is using this vault. Try again when it has ended.") from None
    try:
        yield
    finally:
        lock.release()


def create_vault(places: Places, passphrase: str) -> tuple[Keys, str]:
    places.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _sole_host(places):
        return vaults.create(places.home, passphrase)


def restore_vault(
    places: Places, backup: Path, opening: Opening, new_passphrase: str | None, watch: Watch
) -> arriving.Arrival:
    places.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _sole_host(places):
        return arriving.restore(places, backup, opening, new_passphrase, watch)


class Host:
    """Closing it seals the vault: the keys, the vectors and the worker's cache are dropped."""

    def __init__(self, places: Places, keys: Keys, borrowed_engine: Engine | None = None) -> None:
        self.places = places
        self.on_changed: Callable[[], None] = lambda: None  # a command has run beside the window
        self.on_lock: Callable[[bool], None] | None = None  # asks the window to lock, or with True to seal
        self._working: list[Watch] = []  # one may be there twice, as work is nested
        self._idle = threading.Condition()
        self._closing = False
        with ExitStack() as self._parts:
            self._parts.enter_context(_sole_host(places))
            self._open_vault(keys)
            self._make_doors(borrowed_engine)
            self._set_up_library()
            self._set_up_improving()
            self._set_up_work()
            self._set_up_learning()
            self._set_up_days()
            self._set_up_chats()
            self._set_up_moving()
            self.audit.record(OWNER, "unlock")
            self._parts = self._parts.pop_all()

    @contextmanager
    def working(self, watch: Watch) -> Iterator[None]:
        """Marks work in flight, so that Stop reaches it and sealing waits for it."""
        with self._idle:
            if self._closing:
                raise PsosError("The vault is sealed.")
            self._working.append(watch)
        try:
            yield
        finally:
            with self._idle:
                self._working.remove(watch)
                self._idle.notify_all()

    def closing_with(self, step: Callable[[], None]) -> None:
        self._parts.callback(step)

    def stop_work(self) -> None:
        with self._idle:
            for watch in self._working:
                watch.cancel()

    def _halted(self) -> None:
        self.stop_work()
        self.on_changed()

    def close(self) -> None:
        with self._idle:
            self._closing = True
            self.stop_work()
            self._idle.wait_for(lambda: not self._working, PATIENCE_SECONDS)
        self._parts.close()

    def _open_vault(self, keys: Keys) -> None:
        keys = keys.lend()
        self.closing_with(keys.drop)
        self.vault = vault = Vault(keys)
        self.closing_with(vault.close)
        self.audit = Audit(vault.system, keys)
        self.closing_with(self.audit.close)
        self.stop = Stop(vault.system, self.places.home, self.audit, self._halted)
        self.closing_with(self.stop.close)
        self.preferences, self.security = Preferences(vault.system), Security(keys, self.audit)

    def _make_doors(self, borrowed_engine: Engine | None) -> None:
        vault, audit, places = self.vault, self.audit, self.places
        self.engine = borrowed_engine or WorkerEngine(
            places.models / "prefixes", lambda: 60 * self.preferences.current.unload_minutes
        )
        if not borrowed_engine:
            self.closing_with(self.engine.close)
        self._reader, self._chats, library = ReaderProcess(), Chats(vault), Library(vault)
        self.closing_with(self._reader.close)
        self.closing_with(library.close)
        system, signer, releases = vault.system, Signer(vault.keys), Releases(vault.system)
        governance = Governance(
            Profiles(system, signer, audit),
            Contacts(system, signer),
            Charter(system, signer),
            AutoIndex(system, signer),
            Governor(system),
            Credentials(system, audit),
            KnownGood(system, releases, audit),
            audit,
            self.stop,
            tuple(str(folder.resolve()) for folder in (places.home, places.models, resources.FOLDER.parent)),
        )
        self.doors = doors = Doors(
            governance,
            Lineage(vault, releases, audit, governance.profiles),
            Records(vault, audit, self._reader.read),
            library,
            self.engine,
            Models(system),
            self.preferences,
        )
        self.foundry, self.broker = Foundry(governance, vault, doors.records.tools), Broker(governance, vault)
        self.router = Router(doors)
        self.dispatch = Dispatch(doors, self.router)
        self.models = ModelSetup(Shelf(places.models, places.hub), doors)
        self.models.on_activated = self.dispatch.warm_up

    def _set_up_library(self) -> None:
        vault, library = self.vault, self.doors.library
        self._custody = custody = Custody(vault, library, self._chats)
        intake = Intake(vault, library, custody, self._reader.read)
        self.librarian = Librarian(vault, library, intake, custody, self.doors)
        self.follower = Follower(self.librarian, self.stop, self.working)
        self.follower.listeners.append(lambda changes: self.on_changed())
        self.closing_with(self.follower.close)
        self.facsimiles = Facsimiles(library, drawer := ReaderProcess(), self.audit)
        self.closing_with(drawer.close)

    def _set_up_improving(self) -> None:
        doors = self.doors
        self.ledger = ledger = Ledger(doors.lineage, doors.models, self.audit)
        self.probation, self.evolving = Probation(ledger), Evolving(doors, ledger, self._chats)
        self.versions, self.rulebook = Overview(doors, ledger, self.probation), Rulebook(doors, ledger)
        self.news = News(self.versions, ledger)
        self.lineages = Lineages(doors, ledger, self.foundry, self.evolving, self.versions)
        self.news.offered = self.lineages.offers.tidings
        self.corrections = Corrections(doors, self._chats, self.probation)
        self.practice = BackgroundPractice(
            doors, self.evolving, ledger, self.working, lambda: tuple(self._working)
        )
        self.evolving.make_way, self.practice.on_ended = self.practice.make_way, lambda: self.on_changed()
        self.closing_with(self.practice.close)

    def _set_up_work(self) -> None:
        doors = self.doors
        relay = Relay(doors, self.broker, self.dispatch.taker)
        self.tasks = tasks = Tasks(doors, Runner(doors, self.working, self.probation, relay))
        tasks.runner.on_ended.append(self.dispatch.learn_from)
        self.asking, self.writing = Asking(doors, self.probation), Writing(doors)
        self.continuity, self.dashboards = Continuity(doors), Dashboards(doors)
        self.introspection = Introspection(doors, self.continuity)
        self.memories = Remembering(doors.records.memories, self._custody, doors.governance.profiles)
        self.family = Family(doors, self.foundry, self.broker, tasks)
        self.workshop, self.servers = Workshop(doors, tasks), Servers(doors, tasks)
        self.imaging, self.health = Imaging(doors, tasks), Health(doors, tasks)
        self.reviews, self.weeks = Reviews(doors, tasks), Weeks(doors)
        self.librarian.on_shredded += [self.workshop.sweep, lambda: remove_traces(self.audit, doors.records)]

    def _set_up_learning(self) -> None:
        doors, profiles = self.doors, self.doors.governance.profiles
        self.courses = courses = Courses(self.vault, profiles, self.audit)
        doors.library.closed = courses.closure.documents
        self.librarian.on_shredded.insert(0, courses.retire_idle_agents)  # before their traces are swept
        self.school = School(doors, courses, self.librarian, self.corrections, self.probation)
        self.decks, self.growth = Decks(courses, self.audit), Growth(doors.records, courses, profiles)

    def _set_up_days(self) -> None:
        self.calendars = calendars = Calendars(self.vault, self.audit)
        self.librarian.on_shredded.append(calendars.release)
        self.closing_with(calendars.release)
        self.briefing = Briefing(calendars, self.school.timetable, self.growth.goals, self.doors.library)
        self.today = Today(self.doors, self.tasks, self.news, self.ledger, self.continuity)
        self.today.scheduler.add("lineages", self.lineages.taking.keep_up)
        self.closing_with(self.today.scheduler.close)

    def _set_up_chats(self) -> None:
        doors, vault, chats = self.doors, self.vault, self._chats
        replying = Replying(doors, self.asking, self.tasks, self.introspection, self.dispatch, self.foundry)
        self.conversations = Conversations(vault, chats, doors.library, self._custody, replying)
        self.attachments, self.chat_import = Attachments(self.librarian, chats), ChatImport(doors, chats)
        self.private_chat = partial(PrivateChat, replying, self.probation)
        self.finder = Finder(
            vault, self.conversations, self.courses, self.calendars, doors.governance.profiles
        )

    def _set_up_moving(self) -> None:
        vault, governance = self.vault, self.doors.governance
        self.backups = Backups(vault, self.audit, governance.profiles)
        self.backup_schedule = BackupSchedule(
            self.backups, vault, self.audit, self.today.scheduler, self.working
        )
        self.backup_schedule.on_changed = lambda: self.on_changed()
        self.model_finder = arriving.ModelFinder(self.doors.models, self.places)
        self.exporter = Exporter(
            vault, governance, self.conversations, self.courses, self.decks, self.calendars
        )
