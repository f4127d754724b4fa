"""What a step promises of its result, and what the evaluator finds."""

from typing import Literal

from psos.records import Record


class Check(Record):
    kind: Literal["says", "rows", "succeeded"]
    subject: str  # a path, or the act that ran a command
    phrases: tuple[str, ...] = ()
    count: int = 0


class Finding(Record):
    what: str
    ok: bool
