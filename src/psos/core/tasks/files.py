"""The workspace, as an agent may read it."""

import time
from collections.abc import Callable, Collection, Iterator
from datetime import datetime

from psos.core.effects.sandbox_pipes import File
from psos.core.effects.workspace import GENERATED, GIT, Entry, Outside, Workspace
from psos.core.governance.guard import Guard
from psos.core.governance.patterns import matching
from psos.core.governance.policy import Deed, Law, Verdict
from psos.core.identity.profile import Action
from psos.core.sources import Source
from psos.core.tables.sheet import Sheet
from psos.core.tasks.docket import Docket
from psos.core.tasks.records import Read
from psos.core.tasks.task import Task
from psos.errors import PsosError
from psos.text.terms import fold
from psos.vault.dossiers import digest_of
from psos.vault.library.content import Content, Unreadable

# Each record waits for the disk. So after this many reads, the rules in force are fetched and a record is
# written only so often. Every path is still weighed, and every refusal recorded.
RECORDED_SINGLY = 100
BATCH_SECONDS = 0.2


def workspace_of(task: Task) -> Workspace:
    """For the core. It passes no rule and leaves no record, so no door offers it."""
    if not task.contract.workspace:
        raise PsosError("This needs a folder to work in. Choose one, and ask again.")
    return Workspace(task.contract.workspace)


class Files:
    def __init__(
        self,
        docket: Docket,
        guard: Guard,
        read: Read,
        closed: Collection[str],
        ask_to_read: Callable[[], None],
    ) -> None:
        """`closed` are whole paths, folded, that the library keeps in a compartment outside this task."""
        self._docket, self._guard, self._read = docket, guard, read
        self._closed, self._ask_to_read = closed, ask_to_read
        self._digests: dict[str, str] = {}
        self._reads, self._batch_ends = 0, 0.0
        self._batch: tuple[Law, Verdict] | None = None

    @property
    def given(self) -> bool:
        return bool(self._docket.task.contract.workspace)

    @property
    def name(self) -> str:
        return self._workspace.root.name

    @property
    def _workspace(self) -> Workspace:
        return workspace_of(self._docket.task)

    def whole(self, path: str, action: Action) -> str:
        """Raises, and records, if the path leaves the workspace or is closed."""
        self._guard.watch.check()
        try:
            whole = str(self._workspace.locate(path))
        except Outside as outside:
            raise self._guard.refusal(action, str(outside)) from None
        if fold(whole) in self._closed:
            raise self._guard.refusal(action, f"{path} is kept in a compartment that this task is not in.")
        return whole

    def locate(self, typed: str) -> str:
        """The path's one spelling, if it may be used at all."""
        self._pass(typed)
        return self._workspace.relative(typed)

    def entries(self) -> list[Entry]:
        """Without what is hidden, generated or closed."""
        self._pass("")
        is_closed = self._closing()
        return self._workspace.entries(
            lambda entry: entry.name.startswith((".", "~$")) or entry.name in GENERATED or is_closed(entry)
        )

    def find(self, path: str) -> Entry | None:
        """By its exact path, even if it is hidden."""
        place = self._workspace.locate(path := self.locate(path))
        facts = place.stat() if place.exists() else None
        return Entry(path, facts.st_size, facts.st_mtime, place.is_dir()) if facts else None

    def data(self, path: str) -> bytes:
        self._pass(path)
        return self._noted(self._workspace.relative(path))

    def take_digests(self) -> dict[str, str]:
        """Of what has been read since the last call, so that a change in the meantime is noticed."""
        taken, self._digests = self._digests, {}
        return taken

    def content(self, path: str) -> Content:
        """The text that a person sees in it."""
        try:
            return self._read(path, self.data(path), self._guard.watch)
        except Unreadable as problem:
            raise Unreadable(f"{path}: {problem}") from None

    def sheets(self, entry: Entry) -> list[Sheet]:
        content = self.content(entry.path)
        dated = datetime.fromtimestamp(entry.modified).astimezone().date()
        source = Source("", self._docket.task.domain, entry.path, content.title or entry.stem, dated)
        return [Sheet(source, table, content.text) for table in content.tables]

    def copy(self, with_git: bool) -> tuple[Iterator[tuple[str, File]], list[str], list[str]]:
        """For the sandbox: the files, the folders, and the paths that are withheld from it."""
        self._pass("")
        is_closed, withheld, workspace = self._closing(), list[str](), self._workspace

        def left_out(entry: Entry) -> bool:
            if entry.path == GIT:
                return not with_git
            if entry.name == GIT or entry.name in GENERATED or entry.is_special or is_closed(entry):
                withheld.append(entry.folder if entry.name == GIT else entry.path)
                return True
            return False

        entries = workspace.entries(left_out)
        files = (
            (e.path, File(self._noted(e.path), bool(workspace.locate(e.path).stat().st_mode & 0o100)))
            for e in entries
            if not e.is_folder
        )
        return files, [entry.path for entry in entries if entry.is_folder], withheld

    def _noted(self, path: str) -> bytes:
        data = self._workspace.read(path)
        self._digests[path] = digest_of(data)
        return data

    def _closing(self) -> Callable[[Entry], bool]:
        law, root = self._guard.law(), self._workspace.root
        patterns = (*law.protected, *law.constitution.rules.closed)

        def is_closed(entry: Entry) -> bool:
            self._guard.watch.check()
            whole = str(root / entry.path)
            return fold(whole) in self._closed or bool(matching(whole, patterns))

        return is_closed

    def _pass(self, path: str) -> None:
        whole, home, tool = self.whole(path, Action.READ), self._docket.home, self._docket.tool
        deed = Deed(Action.READ, tool=tool.name if tool else "", paths=(whole,))
        self._reads += 1
        if self._batch and time.monotonic() < self._batch_ends:
            law, verdict = self._batch
            if self._guard.weigh(law, deed, [home]).verdict is verdict:
                return
        self._batch, many = None, self._reads > RECORDED_SINGLY
        ruling = self._guard.judge(deed, [home], path=home.digest(whole), reads=str(self._reads) * many)
        if ruling.verdict is Verdict.ASK:
            self._ask_to_read()
        if many:
            self._batch = self._guard.law(), ruling.verdict
            self._batch_ends = time.monotonic() + BATCH_SECONDS
