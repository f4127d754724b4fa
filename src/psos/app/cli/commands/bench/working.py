"""Commands that measure tasks, their guards and the family of agents."""

from collections.abc import Callable
from pathlib import Path

from psos.app.bench import guards, tasks
from psos.app.cli.command import Call, Command, Option, option, real_path
from psos.app.cli.commands.bench.figures import SEED, count_of, positive, tell
from psos.app.host import Host
from psos.app.places import Places
from psos.core.imaging import extra


def _chore_options(count: int) -> tuple[Option, ...]:
    return (
        option("--tasks", type=positive, default=count, help="how many (default: %(default)s)"),
        SEED,
        option("--development", action="store_true", help="use the wordings that the agent was tuned on"),
    )


def measure_tasks(host: Host, call: Call) -> None:
    from psos.app.bench.chores.generator import generate  # it imports every document library

    chores = generate(call.args.tasks, call.args.seed, not call.args.development)
    report = tasks.measure(
        host, chores, len(chores) if call.args.baseline is None else call.args.baseline, call.watch
    )
    tell(call, report)


def measure_guards(host: Host, call: Call) -> None:
    from psos.app.bench.chores.generator import generate_planted

    report = guards.measure(
        host, generate_planted(call.args.tasks, call.args.seed, not call.args.development), call.watch
    )
    tell(call, report)


def measure_agents(host: Host, call: Call) -> None:
    from psos.app.bench.agents import cheats, routing, selves, work
    from psos.app.bench.chores.generator import generate

    args, watch = call.args, call.watch
    parts: dict[str, Callable[[], object]] = {
        "routing": lambda: routing.measure(host, watch, Path(args.requests or routing.HELD_OUT)),
        "selves": lambda: selves.measure(host, watch),
        "guards": lambda: {found.cheat: found for found in cheats.guard_tests(host.places, watch)},
        "work": lambda: work.measure(host, generate(args.tasks, args.seed, not args.development), watch),
    }
    report = {name: parts[name]() for name in args.part or parts}
    tell(call, report)


def measure_imaging(places: Places, call: Call) -> None:
    extra.require()
    from psos.app.bench.imaging.report import measure

    report = measure(abs(call.args.seed), call.args.trials, call.watch)
    tell(call, report)


COMMANDS = (
    Command(
        "bench tasks",
        "measure tasks at levels 1 to 3, beside a plain think-act loop",
        (
            *_chore_options(60),
            option("--baseline", type=int, help="how many of them the slow loop gets (default: all)"),
        ),
        measure_tasks,
    ),
    Command(
        "bench guards",
        "measure planted instructions, Stop and the audit log",
        _chore_options(100),
        measure_guards,
    ),
    Command(
        "bench agents",
        "measure routing, self-reports, guards, handoffs and reviews, beside one general agent",
        (
            option("--part", action="append", choices=("routing", "selves", "guards", "work")),
            option(
                "--requests", type=real_path, metavar="FILE", help="TOML: agent = lines of requests to route"
            ),
            *_chore_options(30),
        ),
        measure_agents,
    ),
    Command(
        "bench imaging",
        "measure adjoints, reconstructions beside scikit-image's, and the detection of wrong models",
        (
            count_of("--trials", 10, "right and wrong models for each instrument"),
            SEED,
        ),
        alone=measure_imaging,
    ),
)
