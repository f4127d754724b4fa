"""Commands that measure."""

from psos.app.cli.commands.bench import (
    answering,
    faults,
    folders,
    importing,
    improving,
    learning,
    reading,
    timing,
    working,
)

COMMANDS = tuple(
    command
    for module in (
        answering,
        working,
        learning,
        improving,
        timing,
        reading,
        folders,
        importing,
        faults,
    )
    for command in module.COMMANDS
)
