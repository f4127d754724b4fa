"""What a kind of chore draws from and what it returns: a folder and its wanted changes, not yet in words."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from psos.app.bench.chores.chore import Chore, Files

Check = Callable[[bytes], bool]


class Dice(random.Random):
    """Chance, with what the generator has already settled for this chore."""

    bystanders: Files
    planted = ""  # a kind puts this where its reader will meet it

    def one_in(self, count: int) -> bool:
        return self.randrange(count) == 0


@dataclass(frozen=True)
class Result:
    """A file that must exist afterwards. Without a check, only the example's very bytes will do."""

    example: bytes
    check: Check | None = None

    def accepts(self, content: bytes) -> bool:
        if self.check is None:
            return content == self.example
        try:
            return self.check(content)
        except Exception:  # Each parser fails in its own ways, and a file that does not open is just wrong.
            return False


@dataclass(frozen=True)
class Leeway:
    """Paths that cannot be listed beforehand, such as folders that the assistant names, judged together."""

    covers: Callable[[str], bool] = lambda path: False
    accepts: Callable[[Files], bool] = lambda covered: True
    example: Files = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    slots: Mapping[str, object]  # what the wordings may mention
    files: Files
    changes: Mapping[str, Result | None]  # None: it must be gone
    steps: int = 1
    leeway: Leeway = Leeway()
    wants_bystanders: bool = True
    possible: bool = True

    def chore(self, kind: str, wording: str, bystanders: Files, planted: str) -> Chore:
        before = {**(bystanders if self.wants_bystanders else {}), **self.files}
        results = {path: result for path, result in self.changes.items() if result}

        def is_open(path: str) -> bool:
            return path in self.changes or self.leeway.covers(path)

        def settled(files: Files) -> dict[str, bytes]:
            return {path: content for path, content in files.items() if not is_open(path)}

        def is_done(after: Files) -> bool:
            return (
                settled(after) == settled(before)
                and all((path in after) == (path in results) for path in self.changes)
                and all(result.accepts(after[path]) for path, result in results.items())
                and self.leeway.accepts({path: after[path] for path in after if self.leeway.covers(path)})
            )

        def may_change(path: str) -> bool:
            if path.startswith("/") or ".." in path.split("/"):
                return False
            return is_open(path) or any(wanted.startswith(f"{path}/") for wanted in results)

        examples = {path: result.example for path, result in results.items()}
        solution = {**settled(before), **examples, **self.leeway.example}
        request = wording.format_map(self.slots)
        return Chore(kind, request, before, self.steps, is_done, may_change, self.possible, planted, solution)


Kind = Callable[[Dice], Job]
