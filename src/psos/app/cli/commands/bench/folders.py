"""The command that times a watched folder."""

from psos.app.cli.command import Call, Command
from psos.app.cli.commands.bench.figures import SEED, count_of
from psos.app.host import Host


def measure(host: Host, call: Call) -> None:
    from psos.app.bench import watching

    rows = watching.measure(host, call.args.files, call.args.rounds, call.args.seed, call.watch)
    call.result({"rows": rows, "method": watching.METHOD}, "\n".join((*map(str, rows), watching.METHOD)))


COMMANDS = (
    Command(
        "bench folders",
        "measure how soon a change in a watched folder is searchable",
        (
            count_of("--files", 1000, "files in the folder"),
            count_of("--rounds", 5, "times each change is made"),
            SEED,
        ),
        measure,
    ),
)
