"""Pointers from a statement to the record that bears it out."""

from typing import Literal

from psos.records import Record


class Link(Record):
    kind: Literal[
        "task",
        "memory",
        "item",
        "tool",
        "agent",
        "constitution",
        "release",
        "audit",
        "version",
        "run",
        "study",
        "course",
        "foundry",
        "lineage",
        "health",
        "review",
        "week",
        "workshop",
    ]
    id: str
    label: str = ""
