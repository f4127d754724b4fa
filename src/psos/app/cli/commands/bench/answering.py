"""Commands that measure answers, and fit their confidence."""

from pathlib import Path

from psos.agents.answering.settings import Settings
from psos.app.bench import answers, confidence, squad
from psos.app.bench.workbench import workbench
from psos.app.cli.command import Call, Command, Option, option, real_path
from psos.app.cli.commands.bench.figures import SEED, tell
from psos.app.host import Host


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
        SEED,
    )


def measure_answers(host: Host, call: Call) -> None:
    args = call.args
    collection = squad.load(Path(args.data), args.seed)
    counts = dict(zip(squad.Kind, (args.questions, args.questions // 2, args.questions // 4), strict=True))
    with workbench(host, collection, call.watch) as bench:
        report = answers.measure(
            bench, collection, collection.sample(counts, fitting=False), args.stock, call.watch
        )
    tell(call, report)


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
)
