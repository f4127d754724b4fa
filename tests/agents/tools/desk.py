"""A folder in which tools are driven by steps that the test plans, so that no parser takes part."""

import os
import time

from psos.agents.tasks.runtime import carry_out
from psos.app.tasks import Brief
from psos.core.tasks.task import Step
from psos.progress import Watch
from psos.vault.library.readers import formats

DAY = 86400


def step(tool, words, **arguments):
    # With every other tool barred, a misfit ends the task with its own message.
    return Step(tool=tool, words=words, arguments=arguments, barred=("", ""))


class Desk:
    def __init__(self, host, folder):
        self.host, self.folder, self.done = host, folder, []
        folder.mkdir()

    def put(self, files):
        """From a dictionary, or from names that each hold themselves. A name that ends in "/" is a folder."""
        before = self.contents()
        for name in files.split() if isinstance(files, str) else files:
            content = name if isinstance(files, str) else files[name]
            path = self.folder / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        for _, earlier in self.done:  # no undo takes back what the owner did
            earlier.update(self.contents().items() - before.items())
        return self

    def age(self, name, days):
        os.utime(self.folder / name, (then := time.time() - days * DAY, then))

    def do(self, tool, words, **arguments):
        return self.run(step(tool, words, **arguments))

    def run(self, *steps):
        before = self.contents()
        task = self.host.tasks.open(". ".join(one.words for one in steps), Brief(str(self.folder)))
        door = self.host.doors.for_task(task, Watch(), lambda _: None)
        door.docket.plan(steps)
        carry_out(door)
        self.done.append((task.id, before))
        return self.task

    @property
    def task(self):
        return self.host.tasks.get(self.done[-1][0])

    @property
    def outcome(self):
        assert self.task.state == "done", self.task.summary
        return self.task.steps[-1].outcome

    def reply(self, text):
        assert self.task.question, self.task.summary
        return self.host.tasks.reply(self.task.id, text, Watch())

    def contents(self):
        paths = {path.relative_to(self.folder).as_posix(): path for path in self.folder.rglob("*")}
        return {name: path.read_bytes() if path.is_file() else None for name, path in paths.items()}

    def differences(self):
        before, now = self.done[-1][1], self.contents()
        return {n: now.get(n) for n in {*before, *now} if before.get(n, False) != now.get(n, False)}

    def changes(self):
        """All the files that the last task, which must be done, wrote or (None) removed."""
        assert self.task.state == "done", self.task.summary
        before = self.done[-1][1]
        return {n: data for n, data in self.differences().items() if (data, before.get(n)) != (None, None)}

    def gone(self):
        changes = self.changes()
        assert not any(changes.values())
        return " ".join(sorted(changes))

    def made(self):
        return " ".join(sorted(name for name, data in self.changes().items() if data is not None))

    def refusal(self):
        assert (self.task.state, self.differences()) == ("blocked", {}), self.task.summary
        return self.task.summary

    def question(self):
        assert self.task.question and not self.differences(), self.task.summary
        return self.task.question.text

    def doubted(self):
        """The path that waits for approval, though the level asks for none. The change is then refused."""
        (act,) = self.host.tasks.approvals()
        assert not self.differences()
        self.host.tasks.decide(act.id, False, Watch())
        return act.effect.guessed

    def read(self, name):
        return formats.read(name, (self.folder / name).read_bytes())

    def undo_all(self):
        for task, before in reversed(self.done):
            self.host.tasks.undo(task, Watch())
            self.host.tasks.delete(task)  # or its record would lower the level of later tests
            assert self.contents() == before, self.contents().items() ^ before.items()
