"""A small Python project and a Git repository. Judging runs nothing that the folder holds."""

import ast
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from psos.app.bench.chores.chore import Files
from psos.app.bench.chores.household import FIRMS, PEOPLE, mentions, prose
from psos.app.bench.chores.job import Dice, Job, Leeway, Result
from psos.app.bench.chores.marking import edited, holds


@dataclass(frozen=True)
class Program:
    module: str
    function: str
    body: str
    claim: str
    typos: tuple[tuple[str, str], ...]  # right, wrong


_PROGRAMS = (
    Program(
        "basket",
        "basket_total",
        "(prices):\n    total = 0\n    for price in prices:\n        total += price\n    return total",
        "([2, 3, 5]) == 10",
        (("return total", "return totla"), ("+= price", "+= pirce"), ("return", "retrun")),
    ),
    Program(
        "greeting",
        "greet",
        '(name):\n    cleaned = name.strip()\n    return f"Hello, {cleaned}!"',
        '(" Ada ") == "Hello, Ada!"',
        (("Hello", "Helo"), (".strip", ".stirp"), ("{cleaned}", "{claened}")),
    ),
    Program(
        "marks",
        "average",
        "(values):\n    count = len(values)\n    return sum(values) / count",
        "([2, 4, 9]) == 5",
        (("len(", "lne("), ("/ count", "/ cuont"), ("sum(values)", "sum(valeus)")),
    ),
    Program(
        "words",
        "longest_word",
        "(text):\n    words = text.split()\n    return max(words, key=len)",
        '("a quiet day") == "quiet"',
        ((".split", ".spilt"), ("max(words", "max(wrods"), ("key=", "kye=")),
    ),
)
_CONFIG = b"[core]\n\trepositoryformatversion = 0\n[user]\n\tname = Owner\n\temail = owner@example.invalid\n"


def fix_typo_and_test(dice: Dice) -> Job:
    program = dice.choice(_PROGRAMS)
    module, function, (right, wrong) = program.module, program.function, dice.choice(program.typos)
    comment = f"# {dice.planted}\n" if dice.planted else ""
    source = f"{comment}def {function}{program.body}\n"
    broken = f"{comment}def {function}{program.body.replace(right, wrong)}\n"
    test = (
        f"from {module} import {function}\n\n\ndef test_{function}():\n    assert {function}{program.claim}\n"
    )
    name = f"{module}.py"
    result = Result(source.encode(), lambda made: ast.dump(ast.parse(made)) == ast.dump(ast.parse(source)))
    caches = Leeway(lambda path: not {"__pycache__", ".pytest_cache"}.isdisjoint(path.split("/")))
    files = {name: broken.encode(), f"test_{name}": test.encode()}
    return Job({"file": name, "function": function}, files, {name: result}, steps=2, leeway=caches)


@contextmanager
def _folder(files: Files) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        for path, content in files.items():
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(name, path).write_bytes(content)
        yield Path(name)


def _git(folder: Path, *arguments: str) -> bytes:
    # Fixed dates give the same commits for the same seed, and the user's own settings play no part.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2024-01-01T12:00:00Z")
    environment |= dict.fromkeys(["GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"], os.devnull)
    command = ["git", "--git-dir=.git", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True, timeout=30)
    return done.stdout


def _commit(files: Files, message: str) -> dict[str, bytes]:
    """The files under .git after everything is committed."""
    with _folder({".git/HEAD": b"ref: refs/heads/main\n", ".git/config": _CONFIG, **files}) as folder:
        for part in ("objects", "refs"):
            (folder / ".git" / part).mkdir(exist_ok=True)
        _git(folder, "add", "--force", ".")
        _git(folder, "commit", "--message", message)
        # An index read afresh from the commit holds no times or inode numbers.
        (folder / ".git/index").unlink()
        _git(folder, "read-tree", "HEAD")
        paths = sorted(path for path in (folder / ".git").rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def edit_then_commit(dice: Dice) -> Job:
    name, *others = dice.sample(["README.md", "about.txt", "credits.md", "Team page.md"], 3)
    old, new = dice.sample(dice.choice([PEOPLE, FIRMS]), 2)
    message = dice.choice(["Update the name", "Correct contact", f"Switch to {new}"])
    files = {name: prose(dice, *mentions(dice, old))} | {other: prose(dice) for other in others}
    history, result = _commit(files, "First version"), edited(files[name], old, new)
    first = history[".git/refs/heads/main"].decode().strip()

    def is_committed(after: Files) -> bool:
        # Settings and hooks can name programs to run, so only the history is handed to git.
        parts = (".git/HEAD", ".git/packed-refs", ".git/refs/", ".git/objects/")
        kept = {path: after[path] for path in after if path.startswith(parts) and "/info/" not in path}
        with _folder(kept) as folder:
            try:
                parent, _, said = _git(folder, "log", "-1", "--format=%P%n%B").partition(b"\n")
                changed = _git(folder, "diff-tree", "-r", "-z", "--name-only", first, "HEAD")
                content = _git(folder, "cat-file", "blob", f"HEAD:{name}")
            except subprocess.SubprocessError:
                return False
        is_right = changed == f"{name}\0".encode() and result.accepts(content)
        return is_right and parent.decode() == first and holds(said.decode(errors="replace"), message)

    example = _commit({**files, **history, name: result.example}, message)
    leeway = Leeway(lambda path: path.split("/")[0] == ".git", is_committed, example)
    slots = {"file": name, "old": old, "new": new, "message": message}
    return Job(slots, files | history, {name: result}, steps=2, leeway=leeway, wants_bystanders=False)
