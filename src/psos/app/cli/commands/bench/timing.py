"""Commands that measure speed."""

from collections.abc import Callable
from pathlib import Path

from psos.app.bench import squad, window
from psos.app.bench.speed.row import Row
from psos.app.cli.command import Call, Command, option, real_path
from psos.app.cli.commands.bench.figures import SEED, count_of
from psos.app.host import Host
from psos.app.places import Places
from psos.errors import PsosError

SPEED_PARTS = ("answers", "chat", "evolution", "indexing", "library", "window", "growth")


def measure_speed(host: Host, call: Call) -> None:
    from psos.app.bench.speed import answering, chatting, evaluations, growth, library, library_indexing
    from psos.app.bench.speed import window as stalls

    args, watch = call.args, call.watch
    wanted = args.part or [name for name in SPEED_PARTS if args.data or name != "answers"]
    if "answers" in wanted and not args.data:
        raise PsosError("Timing answers needs --data, a folder of questions in the SQuAD 2.0 format.")
    parts: dict[str, Callable[[], list[Row]]] = {
        "answers": lambda: answering.measure(
            host, squad.load(Path(args.data), args.seed), args.questions, args.stock, watch
        ),
        "chat": lambda: chatting.measure(host, watch),
        "evolution": lambda: evaluations.measure(host, watch),
        "indexing": lambda: library_indexing.measure(host, watch),
        "library": lambda: library.measure(watch),
        "window": lambda: stalls.measure(host, watch),
        "growth": lambda: growth.measure(host, watch),
    }
    methods = {
        "answers": answering,
        "chat": chatting,
        "evolution": evaluations,
        "window": stalls,
        "growth": growth,
    }
    for name in wanted:
        rows, method = parts[name](), methods[name].METHOD if name in methods else ""
        call.result({"part": name, "rows": rows, "method": method}, "\n".join((*map(str, rows), method, "")))


def measure_window(places: Places, call: Call) -> None:
    seconds = window.seconds_to_open()
    call.result({"open_s": seconds, "method": window.METHOD}, f"{seconds} s. {window.METHOD}")


COMMANDS = (
    Command(
        "bench speed",
        "measure speed and scale, each beside its baseline",
        (
            option(
                "--part", action="append", choices=SPEED_PARTS, help="default: all, and answers with --data"
            ),
            option(
                "--data", type=real_path, metavar="FOLDER", help="with .json files in the SQuAD 2.0 format"
            ),
            count_of("--questions", 40, "answerable questions"),
            count_of("--stock", 8, "of them for the slow stock pipeline"),
            SEED,
        ),
        measure_speed,
    ),
    Command("bench window", "measure how soon the window opens", alone=measure_window),
)
