"""The clock jumps ahead, and is put back."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import timedelta

import time_machine

from psos.app.bench.faults.holdings import differences, holdings, unsound
from psos.app.bench.faults.recovery import perform
from psos.app.bench.faults.stage import COURSE, FILES, Facts, Stage
from psos.app.bench.faults.tally import Tally
from psos.app.bench.faults.workloads import WORKLOADS
from psos.app.chatting.talk import Setup
from psos.app.tasks import Brief
from psos.core.schedule.scheduler import local_now
from psos.core.tasks.task import Task
from psos.progress import Watch

Shift = Callable[[timedelta], None]
JUMPS = (timedelta(days=400), timedelta(hours=2), timedelta(days=3), timedelta(days=30), timedelta(days=4000))
HALF_A_DAY = timedelta(hours=12)


def measure(stage: Stage, before: Facts, rounds: int, seed: int, watch: Watch) -> Tally:
    tally, chance = Tally(), random.Random(seed)
    for done, about in enumerate(jumps := JUMPS[:rounds]):
        watch.report("Clock jumps", done, len(jumps))
        jump = about * chance.uniform(1, 1.5)
        for what, trial in TRIALS.items():
            stage.reset()
            with time_machine.travel(local_now().timestamp()) as clock:
                faults = _and_sound(trial(stage, clock.shift, jump), stage, before)
                tally.count(f"A jump of {jump / timedelta(days=1):.1f} days, in {what}", faults)
    return tally


def _and_sound(faults: Iterator[str], stage: Stage, before: Facts) -> Iterator[str]:
    yield from faults
    yield from unsound(stage.host)
    yield from differences(holdings(stage), before)


def _agenda(stage: Stage, shift: Shift, jump: timedelta) -> Iterator[str]:
    today, rang = stage.host.today, Counter[str]()
    today.on_due = lambda items: rang.update(item.id for item in items)
    once = today.add("reminder", "call the dentist in 1 hour")
    task = today.add("task", "list the files in 1 hour", workspace=str(stage.workspace))
    daily = today.add("reminder", "water the fern every day at 9:00")

    def wait(*spans: timedelta) -> None:
        for span in spans:
            shift(span)
            today.catch_up()
            today.look()

    wait(jump, timedelta(0))
    if rang[daily.id] > 1:
        yield f"The daily reminder rang {rang[daily.id]} times for one jump."
    wait(-jump, *[HALF_A_DAY] * 5)
    rang[daily.id] = 0
    wait(*[HALF_A_DAY] * 2)
    for item in (once, task, daily):
        if rang[item.id] != 1:
            yield f"“{item.text}” came due {rang[item.id]} times, and not once."


def _chat(stage: Stage, shift: Shift, jump: timedelta) -> Iterator[str]:
    conversations, messages = stage.host.conversations, ["What is 2 + 2?", "What is 3 + 3?"]
    shift(jump)
    chat = conversations.say(None, messages[0], Setup(), Watch()).chat
    shift(-jump)
    conversations.say(chat, messages[1], Setup(), Watch())
    if [turn.question for turn in conversations.turns(chat)] != messages:
        yield "A chat's messages are out of order."


def _undo(stage: Stage, shift: Shift, jump: timedelta) -> Iterator[str]:
    """The clock goes back between two changes to one file, which can be undone in only one order."""
    jumps, tasks = [-jump], stage.host.tasks

    def between_steps(task: Task) -> None:
        if task.at == 1 and jumps:
            shift(jumps.pop())

    request = 'Append "more" to a.txt, then append "again" to a.txt'
    task = tasks.start(request, Brief(str(stage.workspace)), Watch(), between_steps)
    if jumps or (stage.workspace / "a.txt").read_text("utf-8") == FILES["a.txt"]:
        yield f"The task did not get as far as the jump. {task.summary}"
    tasks.undo(task.id, Watch())


def _cards(stage: Stage, shift: Shift, jump: timedelta) -> Iterator[str]:
    shift(jump)
    perform(stage, WORKLOADS["exams"].steps, lambda word: None)
    shift(-jump)
    now = local_now()
    ready = stage.host.school.timetable.of(stage.host.courses.get(COURSE), now.timestamp())
    if not ready.due and (ready.next_due or float("inf")) > (now + timedelta(weeks=1)).timestamp():
        yield "Cards that were studied by the wrong clock do not come due."


def _backups(stage: Stage, shift: Shift, jump: timedelta) -> Iterator[str]:
    schedule, backups = stage.host.backup_schedule, stage.host.backups
    schedule.set(stage.backup.parent, every_days=1)
    for span in (jump, -jump, timedelta(days=2)):
        shift(span)
        made = len(backups.all())
        schedule.keep_up()
        schedule.keep_up()
        if len(backups.all()) > made + 1:
            yield "A daily backup was made twice."
        if abs(local_now() - backups.all()[0].made) > timedelta(days=1):
            yield "A daily backup was not made."


TRIALS = {"agenda": _agenda, "chat": _chat, "undo": _undo, "cards": _cards, "backups": _backups}
