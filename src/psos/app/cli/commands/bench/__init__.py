"""Commands that measure."""

from psos.app.cli.commands.bench import answering, improving, learning, timing, working

COMMANDS = tuple(
    command
    for module in (
        answering,
        working,
        learning,
        improving,
        timing,
    )
    for command in module.COMMANDS
)
