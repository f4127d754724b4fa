"""Commands for Anki's packages."""

from pathlib import Path

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.host import Host
from psos.app.learning.decks import Moved
from psos.core.learning.courses import LEARNING_DOMAIN
from psos.text.counting import counted

FILE = option("file", type=real_path, metavar="FILE.apkg")


def bring_in(host: Host, call: Call) -> None:
    args = call.args
    moved = host.decks.bring_in(Path(args.file), call.watch, args.name, args.domain)
    _report(call, moved, f"Added {_counts(moved)} to “{moved.course}”.")


def send_out(host: Host, call: Call) -> None:
    moved = host.decks.send_out(host.courses.get(call.args.name), Path(call.args.file), call.watch)
    _report(call, moved, f"Wrote {_counts(moved)} to {call.args.file}, unencrypted.")


def _counts(moved: Moved) -> str:
    notes, cards = counted(moved.notes, "note"), counted(moved.cards, "card")
    return f"{notes}, {cards} and {counted(moved.reviews, 'review')}"


def _report(call: Call, moved: Moved, text: str) -> None:
    for warning in moved.warnings:
        call.console.err(warning)
    call.result(moved, text)


COMMANDS = (
    Command(
        "course import",
        "bring in an Anki package (.apkg or .colpkg), with its history and pictures",
        (
            FILE,
            option("--name", default="", help="the course to make or add to (default: the deck's name)"),
            option(
                "--domain", default=LEARNING_DOMAIN, help=f"where to keep it (default: {LEARNING_DOMAIN})"
            ),
        ),
        bring_in,
    ),
    Command("course export", "write a course as an Anki package", (option("name"), FILE), send_out),
)
