"""What a command is, and what it is given."""

import json
import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from psos.app.cli.terminal import Console
from psos.app.host import Host
from psos.app.places import Places
from psos.progress import Watch

DONE, FAILED, WRONG_USAGE, WAITING = 0, 1, 2, 3
Option = tuple[tuple[str, ...], dict[str, Any]]


def option(*names: str, **settings: Any) -> Option:
    return names, settings


def real_path(typed: str) -> str:
    """Resolved where it was typed, since the command may run in another process."""
    return os.path.realpath(Path(typed).expanduser())


def moment(timestamp: float) -> datetime:
    return datetime.fromtimestamp(int(timestamp)).astimezone()


def worst(*statuses: int) -> int:
    """Of several items: a failure counts for more than a wait."""
    return FAILED if FAILED in statuses else max(statuses, default=DONE)


@dataclass(frozen=True)
class Call:
    args: Namespace
    console: Console
    watch: Watch

    def result(self, value: object, text: str) -> None:
        """For a script, or for a person."""
        if self.args.json:
            self.console.out(json.dumps(value, default=to_jsonable_python))
        elif text:
            self.console.out(text)

    def items(self, argument: str) -> Iterator[str]:
        """The argument or, for `-`, each line of standard input that is not blank."""
        if argument != "-":
            yield argument
            return
        while (line := self.console.read_line()) is not None:
            if line.strip():
                yield line


@dataclass(frozen=True)
class Command:
    """It has `on_host` if it needs the open vault, and `alone` if it does not."""

    name: str
    help: str
    options: tuple[Option, ...] = ()
    on_host: Callable[[Host, Call], int | None] | None = None
    alone: Callable[[Places, Call], int | None] | None = None
    unlocks_by_recovery_key: bool = False
