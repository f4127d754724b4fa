"""Takes everything out of the vault, into a folder that was empty."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from psos import resources
from psos.app.conversations import Conversations
from psos.app.drafts import Draft
from psos.app.learning.decks import Decks
from psos.app.moving.export import readable, records
from psos.app.moving.export.folder import Folder, as_json
from psos.core.calendars.calendars import Calendars
from psos.core.governance.audit import OWNER
from psos.core.governance.guard import Governance
from psos.core.learning.courses import Courses
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.text.counting import counted
from psos.vault.backup.snapshot import is_authentic
from psos.vault.chats import Chat
from psos.vault.dossiers import Dossiers
from psos.vault.library.library import IN_AN_EXAM
from psos.vault.store import Damaged
from psos.vault.vault import Domain, Vault

NOT_ENCRYPTED = (
    "The export is not encrypted: anyone who can open the folder can read all of it, health included."
)
UNFINISHED = "UNFINISHED.txt"


@dataclass
class Exported:
    path: Path
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        named = ", ".join(counted(count, kind) for kind, count in self.counts.items() if count)
        return f"Exported {f'{named} and all other' if named else 'all'} records to {self.path}."

    @contextmanager
    def attempting(self, what: str) -> Iterator[None]:
        """One part that is damaged does not hold back the others."""
        try:
            yield
        except Cancelled:
            raise
        except PsosError as error:
            self.problems.append(f"Not exported in full: {what}. {error}")


class Exporter:
    def __init__(
        self,
        vault: Vault,
        governance: Governance,
        conversations: Conversations,
        courses: Courses,
        decks: Decks,
        calendars: Calendars,
    ) -> None:
        self._vault, self._governance, self._conversations = vault, governance, conversations
        self._courses, self._decks, self._calendars = courses, decks, calendars

    def export(self, path: Path, watch: Watch) -> Exported:
        """If it fails or is stopped, what it wrote is removed."""
        if self._courses.closure.exams():
            raise PsosError(IN_AN_EXAM)
        if path.is_relative_to(self._vault.keys.home):
            raise PsosError("The vault's own folder holds nothing unencrypted. Choose another.")
        if (was_there := path.exists()) and (not path.is_dir() or any(path.iterdir())):
            raise PsosError(
                f"{path} is not an empty folder, and an export overwrites nothing. Name a new one."
            )
        self._governance.audit.record(OWNER, "export everything")
        path.mkdir(mode=0o700, parents=True, exist_ok=was_there)
        root, done = Folder(path, watch), Exported(path, problems=list(self._vault.damaged.values()))
        try:
            root.write_mark()
            unfinished = root.write(UNFINISHED, "This export was cut short. Delete it, and export again.\n")
            chats = self._conversations.find()
            for domain in self._vault.domains():
                own = [chat for chat in chats if chat.domain == domain.name]
                self._write_domain(domain, own, root / "domains" / domain.name, done, watch)
            self._write_system(root, done, watch)
            root.write("README.md", _readme(done))
            unfinished.unlink()
        except BaseException:
            root.discard()
            if not was_there:
                with suppress(OSError):
                    path.rmdir()
            raise
        return done

    def _write_domain(
        self, domain: Domain, chats: list[Chat], folder: Folder, done: Exported, watch: Watch
    ) -> None:
        with done.attempting(f"the documents of {domain.name}"):
            done.counts["document"] += readable.write_documents(domain, folder, watch, done.attempting)
        with done.attempting(f"the chats of {domain.name}"):
            folder.write_list("chats.json", self._written(chats, folder / "chats", done, watch))
        watch.report(f"Exporting the records of {domain.name}")
        with done.attempting(f"the lists and drafts of {domain.name}"):
            readable.write_lists(self._vault, domain, folder)
            for draft in Dossiers(self._vault, Draft).all(domains=[domain]):
                (folder / "drafts").write(f"{draft.title}.md", draft.as_file("draft.md"))
                done.counts["draft"] += 1
        with done.attempting(f"the calendars of {domain.name}"):
            for calendar in self._calendars.all([domain]):
                (folder / "calendars").write(f"{calendar.name}.ics", self._calendars.original(calendar))
        with done.attempting(f"the courses of {domain.name}"):
            for course in self._courses.kept.all(domains=[domain]):
                family = records.dossiers(domain.store, "id = ? OR parent = ?", course.id, course.id)
                (folder / "courses").write_list(f"{course.name}.json", family)
                with done.attempting(f"the Anki package of “{course.name}”"):
                    self._decks.send_out(course, (folder / "courses").place(f"{course.name}.apkg"), watch)
                done.counts["course"] += 1
        with done.attempting(f"the records of {domain.name}"):
            records.write_domain(domain.store, folder / "records")
            with domain.store.connection() as connection:
                if not is_authentic(connection):
                    raise Damaged(domain.store.path)

    def _written(self, chats: list[Chat], folder: Folder, done: Exported, watch: Watch) -> Iterator[object]:
        """Writes each as Markdown, and gives it for the JSON."""
        for number, chat in enumerate(chats):
            watch.report(f"Exporting the chats of {chat.domain}", number, len(chats))
            with done.attempting(f"the chat “{chat.title}”"):
                turns, updated = self._conversations.every_turn(chat.id), readable.moment(chat.updated)
                folder.write(f"{updated:%Y-%m-%d} {chat.title}.md", readable.as_markdown(chat, turns))
                done.counts["chat"] += 1
                yield {
                    "id": chat.id,
                    "title": chat.title,
                    "updated": updated,
                    "turns": list(map(readable.as_record, turns)),
                }

    def _write_system(self, root: Folder, done: Exported, watch: Watch) -> None:
        watch.report("Exporting agents, rules and the audit log")
        with done.attempting("the constitution"):
            root.write("constitution.toml", self._governance.charter.current().constitution.as_toml())
        for profile in self._governance.profiles.all():
            (root / "agents").write(f"{profile.name}.json", as_json(profile))
        with done.attempting("the audit log"):
            log = records.rows(self._vault.system, "SELECT * FROM audit ORDER BY number")
            root.write_list("audit-log.json", log)
        with done.attempting("the settings and other records"):
            records.write_system(self._vault.system, root / "records")


def _readme(done: Exported) -> str:
    text = (resources.FOLDER / "export_readme.md").read_text("utf-8")
    text = text.replace("{when}", f"{datetime.now().astimezone():%Y-%m-%d %H:%M}")
    return (
        text + "\n## What is missing\n\n" * bool(done.problems) + "".join(f"- {p}\n" for p in done.problems)
    )
