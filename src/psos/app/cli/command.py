"""What a command is, and what it is given."""

import json
import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from psos.app.cli.terminal import Console
from psos.app.host import Host
from psos.app.places import Places
from psos.errors import PsosError
from psos.progress import Watch

DONE, FAILED, WRONG_USAGE, WAITING = 0, 1, 2, 3
Option = tuple[tuple[str, ...], dict[str, Any]]
Shape = TypeVar("Shape", bound=BaseModel)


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


def _record(line: str, shape: type[Shape]) -> Shape:
    """Unknown fields are ignored. A number, true or false is taken as the text that it was written as."""
    needed = ", ".join(name for name, field in shape.model_fields.items() if field.is_required())
    try:
        given = json.loads(line.removeprefix("\ufeff"), parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise PsosError(f"It is not a JSON object with these fields: {needed}.")
    known = {
        name: json.dumps(value) if isinstance(value, bool) else value
        for name, value in given.items()
        if name in shape.model_fields and value is not None
    }
    try:
        return shape.model_validate(known)
    except ValidationError as error:
        fault = error.errors()[0]
        wrong = "is missing" if fault["type"] == "missing" else f"is not valid ({fault['msg'].lower()})"
        raise PsosError(f"The field “{fault['loc'][0]}” {wrong}.") from None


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

    def records(self, argument: str, shape: type[Shape]) -> Iterator[Shape | None]:
        """Each item, read as a JSON object. None stands for a bad one, which has been reported."""
        for number, line in enumerate(self.items(argument), 1):
            try:
                yield _record(line, shape)
            except PsosError as error:
                self.failure(PsosError(f"Item {number} could not be read. {error}"))
                yield None

    def failure(self, error: PsosError) -> None:
        """Of one item among several. It has a result too, which keeps results in step with lines."""
        self.console.err(str(error))
        self.result({"error": str(error)}, "")


@dataclass(frozen=True)
class Command:
    """It has `on_host` if it needs the open vault, and `alone` if it does not."""

    name: str
    help: str
    options: tuple[Option, ...] = ()
    on_host: Callable[[Host, Call], int | None] | None = None
    alone: Callable[[Places, Call], int | None] | None = None
    unlocks_by_recovery_key: bool = False
