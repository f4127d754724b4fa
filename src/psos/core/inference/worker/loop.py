"""Runs jobs one small step at a time, always taking the most urgent. Those of one urgency share a batch."""

import time
from collections.abc import Generator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from psos.core.inference.jobs import (
    Choose,
    Embed,
    Generate,
    Job,
    ModelFile,
    Order,
    Point,
    Priority,
    Reply,
    Report,
    Rerank,
    Role,
)
from psos.core.inference.worker.chat import ChatModel
from psos.core.inference.worker.encoder import Encoder
from psos.core.inference.worker.prefixes import TOGETHER, Reading
from psos.core.inference.worker.reader import Reader
from psos.errors import PsosError, explain

GRACE_SECONDS = 0.5
LOOK_EVERY_SECONDS = 0.01
TELL_EVERY_SECONDS = 0.25  # of the reply so far. Whatever the host does with it takes a core from the model.
Steps = Generator[object, None, object]
ROLES = {
    Generate: Role.CHAT,
    Choose: Role.CHAT,
    Embed: Role.EMBEDDING,
    Rerank: Role.RERANKING,
    Point: Role.READING,
}
Slot = Role | Path  # each embedder has its own, as one serves while the next one indexes
Loaded = ChatModel | Encoder | Reader


@dataclass(eq=False)
class Running:
    order: Order
    steps: Steps
    reading: Reading | None = None  # that it waits for
    next_telling: float = 0.0


class Worker:
    def __init__(self, host: Connection, folder: Path) -> None:
        self._host, self._folder = host, folder
        self._loaded: dict[Slot, tuple[ModelFile, Loaded]] = {}
        self._jobs: dict[int, Running] = {}  # oldest first
        self._arrived: list[Order] = []  # in the middle of a batch
        self._last_urgent, self._last_look = -GRACE_SECONDS, 0.0

    def serve(self) -> None:
        while True:
            while self._arrived or not self._jobs or self._host.poll(self._patience()):
                self._take(self._arrived.pop(0) if self._arrived else self._host.recv())
            urgency = min(job.order.priority for job in self._jobs.values())
            jobs = [job for job in self._jobs.values() if job.order.priority == urgency]
            chatting = [job for job in jobs if isinstance(job.order.job, Generate | Choose)][:TOGETHER]
            encoding = [job for job in jobs if not isinstance(job.order.job, Generate | Choose)][:1]
            for job in (*encoding, *(job for job in chatting if not job.reading)):
                self._resume(job)
            self._read([job for job in chatting if job.order.number in self._jobs])

    def _patience(self) -> float:
        """A request is several jobs in a row, and a background step between any two would hold it up."""
        if any(job.order.priority < Priority.BACKGROUND for job in self._jobs.values()):
            return 0
        return max(0, self._last_urgent + GRACE_SECONDS - time.monotonic())

    def _take(self, order: Order) -> None:
        if order.job:
            self._jobs[order.number] = Running(
                order, self._steps(order.job, order.priority < Priority.BACKGROUND)
            )
        elif order.number in self._jobs:
            self._jobs.pop(order.number).steps.close()

    def _read(self, jobs: list[Running]) -> None:
        waiting = {job.reading: job for job in jobs if job.reading}
        if not waiting or not isinstance(chat := self._loaded[Role.CHAT][1], ChatModel):
            return
        try:
            finished = chat.prefixes.advance(list(waiting), lambda: self._must_give_way(jobs))
        except PsosError as error:
            self._unload(Role.CHAT, str(error))  # what its memory holds is no longer known
        else:
            for reading in finished:
                self._resume(waiting[reading])

    def _must_give_way(self, jobs: list[Running]) -> bool:
        """To a more urgent job, or because one of these is cancelled."""
        if (now := time.monotonic()) - self._last_look < LOOK_EVERY_SECONDS:
            return False
        self._last_look, numbers = now, [job.order.number for job in jobs]
        try:
            while self._host.poll():
                self._arrived.append(self._host.recv())
        except (EOFError, ConnectionError):  # the host is gone, as the next look will find too
            return True
        return any(
            o.priority < jobs[0].order.priority if o.job else o.number in numbers for o in self._arrived
        )

    def _resume(self, job: Running) -> None:
        """Until it next needs the model."""
        number = job.order.number
        if number not in self._jobs:
            return
        try:
            while isinstance(step := next(job.steps), Reply):
                if (now := time.monotonic()) >= job.next_telling:
                    self._host.send(Report(number, "partial", step))
                    job.next_telling = now + TELL_EVERY_SECONDS * bool(step.text or step.reasoning)
            job.reading = step if isinstance(step, Reading) else None
        except StopIteration as finished:
            self._finish(Report(number, "result", finished.value))
        except Exception as error:  # one job's fault must not end the others, or print its text
            self._finish(Report(number, "error", explain(error)))

    def _finish(self, report: Report) -> None:
        (job := self._jobs.pop(report.number)).steps.close()
        if job.order.priority < Priority.BACKGROUND:
            self._last_urgent = time.monotonic()
        self._host.send(report)

    def _steps(self, job: Job, is_urgent: bool) -> Steps:
        match job, self._model(job):
            case Generate(_, prompt, sampling), ChatModel() as chat:
                return (yield from chat.generate(prompt, sampling, is_urgent))
            case Choose(_, prompt, choices), ChatModel() as chat:
                return (yield from chat.choose(prompt, choices, is_urgent))
            case Embed(_, texts), Encoder() as encoder:
                return (yield from encoder.embed(texts))
            case Rerank(_, query, texts), Encoder() as encoder:
                return (yield from encoder.rerank(query, texts))
            case Point(_, question, texts), Reader() as reader:
                return (yield from reader.point(question, texts))
        raise TypeError(type(job))

    def _model(self, job: Job) -> Loaded:
        role = ROLES[type(job)]
        slot = job.model.path if role is Role.EMBEDDING else role
        if slot in self._loaded and self._loaded[slot][0] != job.model:
            self._unload(slot, "The model was changed meanwhile. Please try again.")
        if slot not in self._loaded:
            self._loaded[slot] = (job.model, self._load(role, job.model))
        return self._loaded[slot][1]

    def _load(self, role: Role, file: ModelFile) -> Loaded:
        if role is Role.CHAT:
            return ChatModel(file, self._folder)
        return Reader(file, self._folder) if role is Role.READING else Encoder(file, self._folder)

    def _unload(self, slot: Slot, why: str) -> None:
        file, loaded = self._loaded.pop(slot)
        for order in [job.order for job in self._jobs.values()]:
            if order.job and order.job.model == file:
                self._finish(Report(order.number, "failure", why))
        loaded.model.close()
