"""All that a stage holds, read through the product's own services, and whether it is sound."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from psos.agents.answering.answer import Status
from psos.agents.answering.settings import Settings
from psos.app.bench.faults.stage import COURSE, PASSPHRASES, Facts, Stage, Subject
from psos.app.doctor import examine_vault
from psos.app.host import Host
from psos.core.governance.audit import Audit
from psos.core.learning.card import Review
from psos.core.learning.sitting import Sitting
from psos.core.release.version import Version
from psos.core.tasks.task import State
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault import keys
from psos.vault.keys import Keys
from psos.vault.library.library import Library, Scope
from psos.vault.vault import Vault

Found = Iterator[tuple[Subject, object]]
TWICE = "there twice"


def holdings(stage: Stage) -> dict[Subject, object]:
    held: dict[Subject, object] = {}
    for read in (_keys, _files, _documents, _chats, _records, _exams, _releases, _backups):
        for subject, value in read(stage):
            held[subject] = TWICE if subject in held else value
    return held


def differences(held: Facts, promised: Facts, or_else: Facts | None = None) -> Iterator[str]:
    for subject, value in promised.items():
        if held.get(subject) not in (value, (or_else or {}).get(subject, value)):
            yield f"The {subject[0]} “{subject[1]}” is {held.get(subject)!r:.80}, and not {value!r:.80}."


def unsound(host: Host) -> list[str]:
    """By every page's authentication code, the audit log's chain and the receipts of releases."""
    problems = examine_vault(host.vault, host.audit, Watch()).problems
    return [*problems, *filter(None, [host.ledger.verify()])]


def threshold_of(version: Version) -> object:
    return version.artefact.genome.parameters["confidence.threshold"]


def _keys(stage: Stage) -> Found:
    yield ("passphrase", "in force"), stage.unlock()[0]
    yield ("recovery key", "opens"), bool(Keys.by_recovery_key(stage.places.home, stage.recovery_key))


def _files(stage: Stage) -> Found:
    for file in filter(Path.is_file, stage.workspace.rglob("*")):
        yield ("file", file.relative_to(stage.workspace).as_posix()), file.read_text("utf-8")


def _documents(stage: Stage) -> Found:
    library = stage.host.librarian.library
    for document in library.documents():
        name, home = f"{document.name} in {document.domain}", library.home(document)
        yield ("passages", name), tuple(passage.text for passage in home.passages(document.id))
        try:
            yield ("original", name), home.original(document.id).decode()
        except PsosError as error:
            yield ("original", name), str(error)


def _chats(stage: Stage) -> Found:
    conversations = stage.host.conversations
    for turn in (turn for chat in conversations.find() for turn in conversations.turns(chat.id)):
        yield ("message", turn.question), True
        yield ("reply", turn.question), turn.answer.text
        yield ("start of the reply", turn.question), bool(turn.answer.text)
        yield ("end of the reply", turn.question), turn.answer.status in (Status.ANSWERED, Status.DECLINED)


def _records(stage: Stage) -> Found:
    for item in stage.host.today.agenda.open():
        yield ("agenda item", item.text), True
    for memory in stage.host.memories.all():
        yield ("memory", memory.text), str(memory.state)
    for task in stage.host.tasks.recent():
        yield ("task", task.contract.request), True
        if task.state in (State.DONE, State.UNDONE):
            yield ("outcome", task.contract.request), str(task.state)


def _exams(stage: Stage) -> Found:
    family = stage.host.courses.family(stage.host.courses.get(COURSE))
    for sitting in family.all(Sitting):
        yield ("exam", COURSE), sitting.state
        answers = {turn.card: turn.answer for turn in sitting.turns if turn.answer}
        yield from ((("answer", answer), True) for answer in answers.values())
        yield from ((("review", answers.get(review.card, "")), True) for review in family.all(Review))


def _backups(stage: Stage) -> Found:
    """A backup is judged by restoring it."""
    yield from ((("file on the drive", file.name), True) for file in stage.backup.parent.iterdir())
    if stage.backup.exists():
        with tempfile.TemporaryDirectory() as scratch:
            stage.restore(Path(scratch))
            yield ("backup", "restored"), _documents_in(Path(scratch))
    if keys.exists(stage.next_home):
        yield ("next computer", "opened"), _documents_in(stage.next_home)


def _documents_in(home: Path) -> object:
    """How many, or what is wrong with the vault there."""
    with closing(Vault(unlocked := Keys.by_passphrase(home, PASSPHRASES[0]))) as vault:
        problems = examine_vault(vault, Audit(vault.system, unlocked), Watch()).problems
        return problems or len(Library(vault).documents())


def _releases(stage: Stage) -> Found:
    host = stage.host
    for version in host.ledger.lineage.versions.all():
        yield ("version", str(threshold_of(version))), str(host.ledger.standing(version))
    served = Settings.model_validate(host.doors.open(Scope(), Watch()).release.settings)
    yield ("threshold", "served"), served.confidence.threshold
