"""What the benchmarks' commands share: their options, and how a report is printed."""

from collections.abc import Iterator
from dataclasses import is_dataclass

from psos.app.bench import answers
from psos.app.cli.command import Call, Option, option

SEED = option("--seed", type=int, default=0)


def positive(typed: str) -> int:
    if int(typed) < 1:
        raise ValueError
    return int(typed)


def count_of(name: str, default: int, of: str) -> Option:
    return option(name, type=positive, default=default, help=f"how many {of} (default: %(default)s)")


def tell(call: Call, report: object) -> None:
    """`report` is a dataclass or a dictionary, and may hold others."""
    call.result(report, "\n".join(_lines(report)))


def _lines(record: object, indent: str = "") -> Iterator[str]:
    for name, value in (record if isinstance(record, dict) else vars(record)).items():
        label = f"{indent}{name.replace('_', ' ')}"
        if isinstance(value, dict) or (is_dataclass(value) and not isinstance(value, answers.Share)):
            yield label
            yield from _lines(value, indent + "  ")
        elif isinstance(value, list) and value and is_dataclass(value[0]):
            yield label
            yield from (f"{indent}  {'; '.join(f'{k}: {v}' for k, v in vars(one).items())}" for one in value)
        elif isinstance(value, list) and all(isinstance(one, str) for one in value):
            yield from (f"{'' if at else label:<34} {one}" for at, one in enumerate(value or ["none"]))
        elif value is not None:
            yield f"{label:<34} {value}"
