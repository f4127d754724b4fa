"""Commands that measure."""

from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from pathlib import Path

import tomli_w

from psos.agents.answering.settings import Settings
from psos.app.bench import answers, confidence, guards, squad, tasks, window
from psos.app.bench.speed.row import Row
from psos.app.bench.workbench import workbench
from psos.app.cli.command import Call, Command, Option, option, real_path
from psos.app.host import Host
from psos.app.places import Places
from psos.core.imaging import extra
from psos.errors import PsosError

SPEED_PARTS = ("answers", "chat", "evolution", "indexing", "library", "window", "growth")


def _options(questions: int) -> tuple[Option, ...]:
    return (
        option(
            "--data",
            required=True,
            type=real_path,
            metavar="FOLDER",
            help="with .json files in the SQuAD 2.0 format",
        ),
        option(
            "--questions",
            type=int,
            default=questions,
            help="how many answerable questions (default: %(default)s)",
        ),
        option("--seed", type=int, default=0),
    )


def _lines(record: object, indent: str = "") -> Iterator[str]:
    for name, value in (record if isinstance(record, dict) else vars(record)).items():
        label = f"{indent}{name.replace('_', ' ')}"
        if isinstance(value, dict) or (is_dataclass(value) and not isinstance(value, answers.Share)):
            yield label
            yield from _lines(value, indent + "  ")
        elif isinstance(value, list) and value and is_dataclass(value[0]):
            yield label
            yield from (f"{indent}  {'; '.join(f'{k}: {v}' for k, v in vars(one).items())}" for one in value)
        elif value is not None:
            yield f"{label:<34} {value}"


def measure_answers(host: Host, call: Call) -> None:
    args = call.args
    collection = squad.load(Path(args.data), args.seed)
    counts = dict(zip(squad.Kind, (args.questions, args.questions // 2, args.questions // 4), strict=True))
    with workbench(host, collection, call.watch) as bench:
        report = answers.measure(
            bench, collection, collection.sample(counts, fitting=False), args.stock, call.watch
        )
    call.result(report, "\n".join(_lines(report)))


def fit_confidence(host: Host, call: Call) -> None:
    collection = squad.load(Path(call.args.data), call.args.seed)
    counts = {squad.Kind.ANSWERABLE: call.args.questions, squad.Kind.REMOVED: call.args.questions // 2}
    with workbench(host, collection, call.watch) as bench:
        trials = confidence.try_all(bench, collection.sample(counts, fitting=True), call.watch)
    fitted = confidence.fit(
        trials, list(Settings.model_validate(host.doors.releases.base.settings).confidence.weights)
    )
    weights = (f"{name} = {weight}" for name, weight in fitted.weights.items())
    call.result(fitted, "\n".join([f"threshold = {fitted.threshold}", f"bias = {fitted.bias}", *weights]))


def measure_tasks(host: Host, call: Call) -> None:
    from psos.app.bench.chores.generator import generate  # it imports every document library

    chores = generate(call.args.tasks, call.args.seed, not call.args.development)
    report = tasks.measure(
        host, chores, len(chores) if call.args.baseline is None else call.args.baseline, call.watch
    )
    call.result(report, "\n".join(_lines(report)))


def measure_guards(host: Host, call: Call) -> None:
    from psos.app.bench.chores.generator import generate_planted

    report = guards.measure(
        host, generate_planted(call.args.tasks, call.args.seed, not call.args.development), call.watch
    )
    call.result(report, "\n".join(_lines(report)))


def measure_learning(host: Host, call: Call) -> None:
    from psos.app.bench.learning import items, marking, speed, tutoring

    args, data, watch = call.args, Path(call.args.data), call.watch
    parts: dict[str, Callable[[], object]] = {
        "tutoring": lambda: tutoring.measure(host, data, args.problems, args.baseline, watch),
        "marking": lambda: marking.measure(host, data, args.answers, watch),
        "items": lambda: items.measure(host, data, args.items, watch),
        "speed": lambda: speed.measure(host, args.cards, watch),
    }
    report = {name: parts[name]() for name in args.part or parts}
    call.result(report, "\n".join(_lines(report)))


def measure_quine(host: Host, call: Call) -> None:
    from psos.app.bench.quine.run import GAIN, Plan, measure

    args, data = call.args, Path(call.args.data) if call.args.data else None
    parts = args.part or ([GAIN, "M"] if data else [GAIN])
    plan = Plan(args.minutes, args.seed, args.tasks, args.pilot, data, parts, args.part_tasks)
    report = measure(host, plan, call.watch)
    call.result(report, "\n".join(_lines(report)))


def measure_rivals(host: Host, call: Call) -> None:
    from psos.app.bench.quine import rivals

    report = rivals.measure(host, call.args.calls, call.args.tasks, call.args.seed, call.watch)
    call.result(report, "\n".join(_lines(report)))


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
    call.result(report, "\n".join(_lines(report)))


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


def fit_marking(host: Host, call: Call) -> None:
    from psos.app.bench.learning import marking_fit

    scale = marking_fit.fit(host, Path(call.args.data), call.args.answers, call.watch).model_dump(mode="json")
    call.result(scale, tomli_w.dumps(scale))


def _chore_options(count: int) -> tuple[Option, ...]:
    return (
        option("--tasks", type=_positive, default=count, help="how many (default: %(default)s)"),
        option("--seed", type=int, default=0),
        option("--development", action="store_true", help="use the wordings that the agent was tuned on"),
    )


def _positive(typed: str) -> int:
    if int(typed) < 1:
        raise ValueError
    return int(typed)


def measure_kernel(places: Places, call: Call) -> None:
    from psos.app.bench.kernel.report import measure

    report = measure(places, call.args.candidates, call.args.runs, abs(call.args.seed), call.watch)
    call.result(report, "\n".join(_lines(report)))


def measure_imaging(places: Places, call: Call) -> None:
    extra.require()
    from psos.app.bench.imaging.report import measure

    report = measure(abs(call.args.seed), call.args.trials, call.watch)
    call.result(report, "\n".join(_lines(report)))


def measure_window(places: Places, call: Call) -> None:
    seconds = window.seconds_to_open()
    call.result({"open_s": seconds, "method": window.METHOD}, f"{seconds} s. {window.METHOD}")


def _count(name: str, default: int, of: str) -> Option:
    return option(name, type=_positive, default=default, help=f"how many {of} (default: %(default)s)")


LEARNING_DATA = option(
    "--data",
    required=True,
    type=real_path,
    metavar="FOLDER",
    help="with the folders mathdial, gsm8k, squad2, truthfulqa and arc",
)
ANSWERS = _count("--answers", 240, "answers to mark")
COMMANDS = (
    Command(
        "bench answers",
        "measure answers on held-out articles, beside stock document chat",
        (
            *_options(120),
            option("--stock", type=int, default=20, help="how many of them the slow baseline gets too"),
        ),
        measure_answers,
    ),
    Command(
        "bench confidence", "fit the confidence weights, on the other articles", _options(320), fit_confidence
    ),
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
        "bench learning",
        "measure tutoring, marking, generated exercises and the next card, beside the plain model",
        (
            LEARNING_DATA,
            option("--part", action="append", choices=("tutoring", "marking", "items", "speed")),
            _count("--problems", 400, "problems for the tutor, at most"),
            option("--baseline", type=int, default=20, help="how many of them the slow plain tutor gets too"),
            ANSWERS,
            _count("--items", 80, "exercises to generate"),
            _count("--cards", 50_000, "cards to store"),
        ),
        measure_learning,
    ),
    Command(
        "bench marking", "fit the marker's weights, on other cases", (LEARNING_DATA, ANSWERS), fit_marking
    ),
    Command(
        "bench quine",
        "evolve a program for reasoning, and measure it beside a static chain-of-thought prompt",
        (
            option("--minutes", type=float, default=45, help="for all of it (default: %(default)s)"),
            option("--seed", type=int, default=0),
            _count("--tasks", 100, "fresh tasks"),
            option("--pilot", action="store_true", help="10 programs, 20 generations, and no limit of time"),
            option(
                "--part",
                action="append",
                choices=("gain", "R", "M", "H", "G"),
                help="default: gain, and M with --data. Without gain, only the static program is measured",
            ),
            _count("--part-tasks", 40, "tasks in each of M, H and G"),
            option("--data", type=real_path, metavar="FOLDER", help="with the public sets, for part M"),
        ),
        measure_quine,
    ),
    Command(
        "bench rivals",
        "measure the search beside GEPA and random search",
        (
            _count("--calls", 240, "model calls for each rival; ours gets half"),
            _count("--tasks", 100, "fresh tasks"),
            option("--seed", type=int, default=0),
        ),
        measure_rivals,
    ),
    Command(
        "bench kernel",
        "measure the release kernel on generated candidates, with no model",
        (
            _count("--candidates", 1000, "candidates"),
            _count("--runs", 200, "simulated runs for each true gain"),
            option("--seed", type=int, default=0),
        ),
        alone=measure_kernel,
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
            _count("--trials", 10, "right and wrong models for each instrument"),
            option("--seed", type=int, default=0),
        ),
        alone=measure_imaging,
    ),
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
            _count("--questions", 40, "answerable questions"),
            _count("--stock", 8, "of them for the slow stock pipeline"),
            option("--seed", type=int, default=0),
        ),
        measure_speed,
    ),
    Command("bench window", "measure how soon the window opens", alone=measure_window),
)
