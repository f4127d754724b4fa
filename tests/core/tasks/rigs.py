"""Rigs for the tests of tasks: the owner's answers, an agent that does as it likes, and a kill."""

import os
import stat
from contextlib import contextmanager

import pytest
from sqlalchemy import text

from psos.app.tasks import Brief
from psos.core.tasks.task import Step
from psos.progress import Watch
from psos.vault.store import Store

CREATE, REPLACE = 'Create b.txt that says "hi"', 'Replace "old" with "new" in a.txt'


def waiting(host, task):
    (act,) = host.tasks.status(task.id).approvals
    return act


def answer(host, task, agree=True):
    return host.tasks.decide(waiting(host, task).id, agree, Watch())


def door_for(host, folder, tool, request="Do it", level=4, watch=None):
    """The door of a task whose one step is for `tool`."""
    host.rulebook.set_level("daily", level)
    door = host.doors.for_task(host.tasks.open(request, Brief(str(folder))), watch or Watch(), lambda _: None)
    door.docket.plan([Step(tool=tool, words=request)])
    return door


def refusals(host):
    return [event for event in host.audit.latest(1000) if not event.allowed]


def snapshot(folder, times=True):
    found = {}
    for path in folder.rglob("*"):
        facts = path.lstat()
        own = (path.read_bytes(), facts.st_mtime_ns * times) if path.is_file() else ()
        found[path.relative_to(folder).as_posix()] = (stat.S_IMODE(facts.st_mode), *own)
    return found


def stored(store, *tables):
    with store.reading() as session:
        return repr([session.connection().execute(text(f"SELECT * FROM {t}")).all() for t in tables])


def tamper(host, statement):
    with host.vault.system.writing() as session:
        assert session.connection().execute(text(statement)).rowcount


class Killed(BaseException):
    pass


@contextmanager
def kill_at(point, folder):
    """Dies at the n-th change to the folder or to a domain, and stays dead, so that nothing cleans up.

    Gives a list that is empty if the work ended before that.
    """
    deaths, passed = [], 0

    def mortal(operation, counts):
        def call(first, *others, **named):
            nonlocal passed
            passed += counts(first)
            if passed > point:
                deaths.append(operation)
                raise Killed
            return operation(first, *others, **named)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "rename", "unlink", "rmdir", "mkdir", "chmod"):
            is_change = lambda path, name=name: (  # noqa: E731
                str(path).startswith(str(folder)) and (name == "mkdir") != os.path.lexists(path)
            )
            patch.setattr(os, name, mortal(getattr(os, name), is_change))
        patch.setattr(Store, "writing", mortal(Store.writing, lambda store: store.path.name != "system.db"))
        try:
            yield deaths
        except Killed:
            return
