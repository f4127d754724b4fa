"""The work that faults cut short. Each step says beforehand what is true once it has been acknowledged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from psos.agents.answering.answer import Status
from psos.app.bench.faults.ageing import age
from psos.app.bench.faults.holdings import threshold_of
from psos.app.bench.faults.stage import (
    BACKUP,
    COURSE,
    FILES,
    PASSPHRASES,
    QUESTIONS,
    STOCKED,
    Facts,
    Stage,
    Subject,
    write,
)
from psos.app.bench.kernel.staging import setting_of, submit
from psos.app.chatting.talk import Setup, Turn
from psos.app.tasks import Brief
from psos.core.learning.card import Occasion
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.passages import cut
from psos.vault.vault import Vault

CHORE = 'Append "more" to a.txt, then move the .log files to logs, then delete the box folder'
DRAFTS_BEFORE_STOP = 3


@dataclass(frozen=True)
class Step:
    do: Callable[[Stage], object]  # after a fault it is done again, unless all that it brings is there
    brings: Facts = field(default_factory=dict)
    is_whole_or_refused: bool = False  # the owner relies on an error to mean that nothing changed


@dataclass(frozen=True)
class Workload:
    steps: Sequence[Step]
    prepare: Callable[[Stage], object] = Stage.open  # before any fault


def _prose(topic: str) -> str:
    crates = (f"Crate {number} of the {topic} shipment holds {number + 3} quinces." for number in range(8))
    return " ".join(crates) + f"\n\nThe {topic} shipment goes by rail to the coast, on the first dry day" * 2


def _document(name: str, domain: str, text: str | None) -> dict[Subject, object]:
    passages = text and tuple(piece.text for piece in cut(text))
    return {("original", f"{name} in {domain}"): text, ("passages", f"{name} in {domain}"): passages}


def _adding(texts: dict[str, str]) -> Step:
    brings = dict(fact for name, text in texts.items() for fact in _document(name, "personal", text).items())

    def add(stage: Stage) -> None:
        files = [write(stage.papers / name, text) for name, text in texts.items()]
        stage.host.librarian.add(files, Watch())
        stage.acknowledge(brings)
        stage.host.librarian.embed(Watch())

    return Step(add, brings)


def _watch(stage: Stage) -> None:
    note = write(stage.papers / "watched" / "draft.txt", _prose("watched"))
    stage.host.librarian.watching.watch(note.parent, Watch())
    stage.host.librarian.embed(Watch())


def _rename(stage: Stage) -> None:
    if (note := stage.papers / "watched" / "draft.txt").exists():
        note.rename(note.with_stem("final"))
    stage.host.librarian.watching.catch_up(Watch())
    stage.host.librarian.embed(Watch())


def _move(stage: Stage) -> None:
    librarian = stage.host.librarian
    librarian.move(librarian.library.under([str(stage.papers / "north.txt")]), "health")


def _forget(stage: Stage) -> None:
    librarian = stage.host.librarian
    librarian.forget(librarian.custody.loss_of_paths([str(stage.papers / "south.txt")]))


def _say(message: str, setup: Setup, stage: Stage) -> None:
    conversations, watch, drafts = stage.host.conversations, Watch(), list[str]()

    def show(turn: Turn) -> None:
        stage.acknowledge({("message", message): True})
        if setup.general and turn.answer.text:  # a cited answer's first words may be withdrawn
            stage.acknowledge({("start of the reply", message): True})
            drafts.append(turn.answer.text)
            if len(drafts) == DRAFTS_BEFORE_STOP:
                watch.cancel()

    if begun := [chat for chat in conversations.find(message) if conversations.length(chat.id)]:
        turn = conversations.retry(begun[0].id, setup, watch, show)
    else:
        turn = conversations.say(None, message, setup, watch, show)
    if turn.answer.status is Status.FAILED:
        raise PsosError(turn.answer.note)
    stage.acknowledge({("reply", message): turn.answer.text})


def _saying(message: str, general: bool) -> Step:
    reply = "start of the reply" if general else "end of the reply"
    brings = {("message", message): True, (reply, message): True}
    return Step(partial(_say, message, Setup(general=general)), brings)


def _chore(stage: Stage) -> None:
    task = stage.host.tasks.open(CHORE, Brief(str(stage.workspace)))
    stage.acknowledge({("task", CHORE): True})
    if (task := stage.host.tasks.resume(task.id, Watch())).state != "done":
        raise PsosError(task.summary)


def _files(texts: dict[str, str]) -> dict[Subject, object]:
    return {("file", name): texts.get(name) for name in (*FILES, "logs/1.log", "logs/2.log")}


def _sit(answer: str, stage: Stage) -> None:
    sittings = stage.host.school.sittings
    scene = sittings.begin(stage.host.courses.get(COURSE), Occasion.EXAM, Watch())
    if answer and scene.total:  # or else the last answer was in, and now the exam has been marked
        sittings.answer(scene.sitting, answer, Watch(), confidence=0.5)


def _exam() -> list[Step]:
    *answers, last = (str(1000 + number) for number in range(QUESTIONS))
    marked = {("review", answer): True for answer in (*answers, last)}
    return [
        Step(partial(_sit, ""), {("exam", COURSE): "examining"}),
        *(Step(partial(_sit, answer), {("answer", answer): True}) for answer in answers),
        Step(partial(_sit, last), {("answer", last): True, ("exam", COURSE): "ended", **marked}),
    ]


def _version(threshold: float, stage: Stage) -> str:
    versions = stage.host.ledger.lineage.versions.all()
    return next(version.id for version in versions if threshold_of(version) == threshold)


def _activating(threshold: float, parent: float | None = None) -> list[Step]:
    own, served = ("version", str(threshold)), ("threshold", "served")
    return [
        Step(lambda stage: submit(stage.host, setting_of(stage.host).honest(threshold)), {own: "proposed"}),
        Step(
            lambda stage: stage.host.ledger.approve(_version(threshold, stage)),
            {own: "active", served: threshold, ("version", str(parent)): parent and "superseded"},
        ),
    ]


def _changing_to(passphrase: str) -> Step:
    brings = {("passphrase", "in force"): passphrase}
    return Step(lambda stage: stage.host.security.change_passphrase(passphrase), brings, True)


def _back_up(stage: Stage) -> None:
    stage.host.backups.make(stage.backup, Watch())


def _back_up_more(stage: Stage) -> None:
    _adding({"west.txt": "The west shipment is late."}).do(stage)
    _back_up(stage)


WORKLOADS = {
    "indexing": Workload(
        [
            _adding({f"{topic}.txt": _prose(topic) for topic in ("north", "south", "east")}),
            _adding({"east.txt": _prose("revised")}),
            Step(
                _move,
                _document("north.txt", "personal", None) | _document("north.txt", "health", _prose("north")),
            ),
            Step(_watch, _document("draft.txt", "personal", _prose("watched"))),
            Step(
                _rename,
                _document("draft.txt", "personal", None)
                | _document("final.txt", "personal", _prose("watched")),
            ),
            Step(_forget, _document("south.txt", "personal", None)),
        ]
    ),
    "chat": Workload(
        [_saying("Tell me a story about a lighthouse.", True), _saying("What did the boiler cost?", False)]
    ),
    "tasks": Workload(
        [
            Step(
                _chore,
                {("task", CHORE): True, ("outcome", CHORE): "done"}
                | _files({"a.txt": "old words\nmore\n", "logs/1.log": "one\n", "logs/2.log": "two\n"}),
            ),
            Step(
                lambda stage: stage.host.tasks.undo(stage.host.tasks.recent()[0].id, Watch()),
                {("outcome", CHORE): "undone", **_files(FILES)},
            ),
        ]
    ),
    "exams": Workload(_exam()),
    "activation": Workload(
        [
            *_activating(0.5),
            *_activating(0.45, parent=0.5),
            Step(
                lambda stage: stage.host.ledger.roll_back(_version(0.45, stage)),
                {
                    ("version", "0.45"): "rolled back",
                    ("version", "0.5"): "active",
                    ("threshold", "served"): 0.5,
                },
            ),
        ]
    ),
    "migration": Workload([Step(lambda stage: Vault(stage.unlock()[1]).close())], prepare=age),
    "passphrase": Workload([_changing_to(passphrase) for passphrase in PASSPHRASES[1:]]),
    "backup": Workload(
        [
            Step(_back_up, {("backup", "restored"): len(STOCKED), ("file on the drive", BACKUP): True}),
            Step(_back_up_more, {("backup", "restored"): len(STOCKED) + 1}),
            Step(
                lambda stage: stage.restore(stage.next_home), {("next computer", "opened"): len(STOCKED) + 1}
            ),
        ]
    ),
}
