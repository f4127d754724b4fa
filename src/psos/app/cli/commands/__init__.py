"""Every command, in the order of the help text."""

from psos.app.cli.commands import asking, bench, chats, library, models, upkeep, vault

COMMANDS = {
    command.name: command
    for module in (vault, models, library, asking, chats, upkeep, bench)
    for command in module.COMMANDS
}
GROUPS = {
    "passphrase": "change the passphrase, or recover from its loss",
    "domain": "list and add domains",
    "model": "add, list and test models",
    "library": "list, view and move documents",
    "collection": "group documents",
    "chat": "hold, find and manage conversations",
    "audit": "read and verify the audit log",
    "bench": "measure quality and speed",
}
