"""Runs jobs one small step at a time, always taking the most urgent."""

import time
from collections.abc import Generator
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
    Report,
    Rerank,
    Role,
)
from psos.core.inference.worker.chat import ChatModel
from psos.core.inference.worker.encoder import Encoder
from psos.core.inference.worker.reader import Reader
from psos.errors import explain

GRACE_SECONDS = 0.5
Steps = Generator[object, None, object]
ROLES = {
    Generate: Role.CHAT,
    Choose: Role.CHAT,
    Embed: Role.EMBEDDING,
    Rerank: Role.RERANKING,
    Point: Role.READING,
}
Loaded = ChatModel | Encoder | Reader


class Worker:
    def __init__(self, host: Connection, prefix_folder: Path) -> None:
        self._host, self._prefix_folder = host, prefix_folder
        self._loaded: dict[Role, tuple[ModelFile, Loaded]] = {}
        self._jobs: dict[int, tuple[Order, Steps]] = {}
        self._last_urgent = -GRACE_SECONDS

    def serve(self) -> None:
        while True:
            while not self._jobs or self._host.poll(self._patience()):
                self._take(self._host.recv())
            self._step(min(self._jobs, key=lambda number: (self._jobs[number][0].priority, number)))

    def _patience(self) -> float:
        """A request is several jobs in a row, and a background step between any two would hold it up."""
        if any(order.priority < Priority.BACKGROUND for order, _ in self._jobs.values()):
            return 0
        return max(0, self._last_urgent + GRACE_SECONDS - time.monotonic())

    def _take(self, order: Order) -> None:
        if order.job:
            self._jobs[order.number] = (order, self._steps(order.job))
        elif order.number in self._jobs:
            self._jobs.pop(order.number)[1].close()

    def _step(self, number: int) -> None:
        try:
            if (partial := next(self._jobs[number][1])) is not None:
                self._host.send(Report(number, "partial", partial))
        except StopIteration as finished:
            self._finish(Report(number, "result", finished.value))
        except Exception as error:  # one job's fault must not end the others, or print its text
            self._finish(Report(number, "error", explain(error)))

    def _finish(self, report: Report) -> None:
        order, steps = self._jobs.pop(report.number)
        steps.close()
        if order.priority < Priority.BACKGROUND:
            self._last_urgent = time.monotonic()
        self._host.send(report)

    def _steps(self, job: Job) -> Steps:
        match job, self._model(job):
            case Generate(_, prompt, sampling), ChatModel() as chat:
                return (yield from chat.generate(prompt, sampling))
            case Choose(_, prompt, choices), ChatModel() as chat:
                return (yield from chat.choose(prompt, choices))
            case Embed(_, texts), Encoder() as encoder:
                return (yield from encoder.embed(texts))
            case Rerank(_, query, texts), Encoder() as encoder:
                return (yield from encoder.rerank(query, texts))
            case Point(_, question, texts), Reader() as reader:
                return (yield from reader.point(question, texts))
        raise TypeError(type(job))

    def _model(self, job: Job) -> Loaded:
        role = ROLES[type(job)]
        if role in self._loaded and self._loaded[role][0] != job.model:
            self._unload(role)
        if role not in self._loaded:
            self._loaded[role] = (job.model, self._load(role, job.model))
        return self._loaded[role][1]

    def _load(self, role: Role, file: ModelFile) -> Loaded:
        if role is Role.CHAT:
            return ChatModel(file, self._prefix_folder)
        return Reader(file) if role is Role.READING else Encoder(file)

    def _unload(self, role: Role) -> None:
        file, loaded = self._loaded.pop(role)
        for order, _ in list(self._jobs.values()):
            if order.job and order.job.model == file:
                self._finish(
                    Report(order.number, "error", "The model was changed meanwhile. Please try again.")
                )
        loaded.model.close()
