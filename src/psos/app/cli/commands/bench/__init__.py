"""Commands that measure."""

from psos.app.cli.commands.bench import (
    answering,
    faults,
    folders,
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
        faults,
    )
    for command in module.COMMANDS
)
