"""The command that measures an import of chats."""

from psos.app.cli.command import Call, Command
from psos.app.cli.commands.bench.figures import SEED, count_of, tell
from psos.app.places import Places


def measure_import(places: Places, call: Call) -> None:
    from psos.app.bench import chat_import

    tell(call, chat_import.measure(places, call.args.conversations, call.args.seed, call.watch))


COMMANDS = (
    Command(
        "bench import",
        "measure the import of a large ChatGPT export",
        (count_of("--conversations", 5000, "conversations"), SEED),
        alone=measure_import,
    ),
)
