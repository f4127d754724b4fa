"""Commands that measure tutoring and marking."""

from collections.abc import Callable
from pathlib import Path

import tomli_w

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.cli.commands.bench.figures import count_of, tell
from psos.app.host import Host

LEARNING_DATA = option(
    "--data",
    required=True,
    type=real_path,
    metavar="FOLDER",
    help="with the folders mathdial, gsm8k, squad2, truthfulqa and arc",
)

ANSWERS = count_of("--answers", 240, "answers to mark")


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
    tell(call, report)


def fit_marking(host: Host, call: Call) -> None:
    from psos.app.bench.learning import marking_fit

    scale = marking_fit.fit(host, Path(call.args.data), call.args.answers, call.watch).model_dump(mode="json")
    call.result(scale, tomli_w.dumps(scale))


COMMANDS = (
    Command(
        "bench learning",
        "measure tutoring, marking, generated exercises and the next card, beside the plain model",
        (
            LEARNING_DATA,
            option("--part", action="append", choices=("tutoring", "marking", "items", "speed")),
            count_of("--problems", 400, "problems for the tutor, at most"),
            option("--baseline", type=int, default=20, help="how many of them the slow plain tutor gets too"),
            ANSWERS,
            count_of("--items", 80, "exercises to generate"),
            count_of("--cards", 50_000, "cards to store"),
        ),
        measure_learning,
    ),
    Command(
        "bench marking", "fit the marker's weights, on other cases", (LEARNING_DATA, ANSWERS), fit_marking
    ),
)
