"""Commands that measure the search for better programs, and the kernel that admits them."""

from pathlib import Path

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.cli.commands.bench.figures import SEED, count_of, tell
from psos.app.host import Host
from psos.app.places import Places


def measure_quine(host: Host, call: Call) -> None:
    from psos.app.bench.quine.run import GAIN, Plan, measure

    args, data = call.args, Path(call.args.data) if call.args.data else None
    parts = args.part or ([GAIN, "M"] if data else [GAIN])
    plan = Plan(args.minutes, args.seed, args.tasks, args.pilot, data, parts, args.part_tasks)
    report = measure(host, plan, call.watch)
    tell(call, report)


def measure_rivals(host: Host, call: Call) -> None:
    from psos.app.bench.quine import rivals

    report = rivals.measure(host, call.args.calls, call.args.tasks, call.args.seed, call.watch)
    tell(call, report)


def measure_kernel(places: Places, call: Call) -> None:
    from psos.app.bench.kernel.report import measure

    report = measure(places, call.args.candidates, call.args.runs, abs(call.args.seed), call.watch)
    tell(call, report)


COMMANDS = (
    Command(
        "bench quine",
        "evolve a program for reasoning, and measure it beside a static chain-of-thought prompt",
        (
            option("--minutes", type=float, default=45, help="for all of it (default: %(default)s)"),
            SEED,
            count_of("--tasks", 100, "fresh tasks"),
            option("--pilot", action="store_true", help="10 programs, 20 generations, and no limit of time"),
            option(
                "--part",
                action="append",
                choices=("gain", "R", "M", "H", "G"),
                help="default: gain, and M with --data. Without gain, only the static program is measured",
            ),
            count_of("--part-tasks", 40, "tasks in each of M, H and G"),
            option("--data", type=real_path, metavar="FOLDER", help="with the public sets, for part M"),
        ),
        measure_quine,
    ),
    Command(
        "bench rivals",
        "measure the search beside GEPA and random search",
        (
            count_of("--calls", 240, "model calls for each rival; ours gets half"),
            count_of("--tasks", 100, "fresh tasks"),
            SEED,
        ),
        measure_rivals,
    ),
    Command(
        "bench kernel",
        "measure the release kernel on generated candidates, with no model",
        (
            count_of("--candidates", 1000, "candidates"),
            count_of("--runs", 200, "simulated runs for each true gain"),
            SEED,
        ),
        alone=measure_kernel,
    ),
)
