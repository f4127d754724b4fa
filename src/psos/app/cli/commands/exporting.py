"""The command that takes everything out."""

from pathlib import Path

from psos.app.cli.command import DONE, FAILED, Call, Command, option, real_path
from psos.app.host import Host
from psos.app.moving.export.exporter import NOT_ENCRYPTED


def export(host: Host, call: Call) -> int:
    done = host.exporter.export(Path(call.args.folder), call.watch)
    counts = {f"{kind}s": done.counts[kind] for kind in ("document", "chat", "draft", "course")}
    call.result({"path": str(done.path), "encrypted": False, **counts, "problems": done.problems}, str(done))
    for line in (*done.problems, NOT_ENCRYPTED):
        call.console.err(line)
    return FAILED if done.problems else DONE


COMMANDS = (
    Command(
        "export",
        "write everything in open formats, unencrypted, into a new or empty folder",
        (option("folder", type=real_path, metavar="FOLDER"),),
        export,
    ),
)
