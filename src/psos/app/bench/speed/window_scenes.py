"""What is done in the window while it is measured."""

import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil
from PySide6.QtWidgets import QDialog

from psos.agents.answering.answer import Status
from psos.app.bench.speed.window_driver import Driver, heartbeat, require, wait
from psos.app.chatting.talk import Setup
from psos.core.inference.client import OnPartial
from psos.core.inference.jobs import Job, Priority, Reply
from psos.errors import PsosError
from psos.progress import Watch

GENERAL = Setup(general=True)
WHEEL_PIXELS, WHEEL_MS = 120, 16


def indexing(driver: Driver, folder: Path, seconds: float) -> list[float]:
    driver.turn_to("Library")
    driver.workspace.indexing.offer([folder])
    add = driver.button("Add", driver.workspace.window().findChildren(QDialog)[-1])
    wait(lambda: True, 1)
    with heartbeat() as gaps:
        add.click()
        wait(lambda: driver.is_idle, seconds)
    driver.stop()
    return gaps


def evolution(driver: Driver, seconds: float) -> list[float]:
    driver.turn_to("Improve")
    start = driver.button("Practise now", driver.workspace.improve)
    with heartbeat() as gaps:
        start.click()
        wait(lambda: driver.is_idle, seconds)
    driver.stop()
    if not driver.host.evolving.runs.all():
        raise PsosError("The benchmark's run of practice did not start.")
    return gaps


def long_chat(driver: Driver, message: str, seconds: float, words: int) -> list[float]:
    """Opens it, scrolls up for so many seconds, and sends a message from there."""
    driver.turn_to("Chat")
    transcript = driver.chat.transcript

    def scroll() -> None:
        transcript.bar.setValue(transcript.bar.value() - WHEEL_PIXELS)

    def has_replied() -> bool:
        turn = transcript.turns[-1]
        return turn.question == message and (driver.is_idle or len(turn.answer.text.split()) >= words)

    with heartbeat() as gaps:
        driver.chat.chats.list.setCurrentRow(0)
        require(lambda: transcript.views, "open the chat")
        wait(scroll, seconds, WHEEL_MS)
        driver.send(message, GENERAL)
        require(has_replied, "reply")
        driver.stop()
    _require_a_reply(driver)
    return gaps


def idling(seconds: float) -> tuple[float, float]:
    """The share of one core that the window's process takes, in percent, and its megabytes."""
    began, used = time.perf_counter(), time.process_time()
    wait(lambda: True, seconds, round(seconds * 1000))
    share = 100 * (time.process_time() - used) / (time.perf_counter() - began)
    return share, psutil.Process().memory_info().rss / 1e6


def streaming(driver: Driver, message: str, tokens: int) -> float:
    """Tokens per second in a new chat, from the reply's first token on."""
    marks: list[tuple[float, int]] = []
    run = driver.host.engine.run

    def timed(
        job: Job, watch: Watch, priority: Priority = Priority.OWNER, on_partial: OnPartial | None = None
    ) -> Any:
        def noted(reply: Reply) -> None:
            assert on_partial
            on_partial(reply)
            marks.append((time.perf_counter(), len(reply.logprobs)))

        return run(job, watch, priority, on_partial and noted)

    driver.turn_to("Chat")
    driver.chat.begin()
    with patch.object(driver.host.engine, "run", timed):
        driver.send(message, GENERAL)
        require(lambda: driver.is_idle or (marks and marks[-1][1] >= tokens), "reply")
        driver.stop()
    _require_a_reply(driver)
    (began, first), (ended, last) = marks[0], marks[-1]
    return (last - first) / (ended - began)


def _require_a_reply(driver: Driver) -> None:
    answer = [*driver.chat.transcript.views.values()][-1].turn.answer
    if answer.status is Status.FAILED or len(answer.text.split()) < 2:
        raise PsosError(f"The benchmark's window got no reply to measure. {answer.note}")
