"""The command that measures OCR."""

from psos.app.cli.command import Call, Command
from psos.app.cli.commands.bench.figures import SEED, tell
from psos.app.places import Places


def measure_ocr(places: Places, call: Call) -> None:
    from psos.app.bench import scans

    tell(call, scans.measure(call.args.seed, call.watch))


COMMANDS = (
    Command("bench ocr", "measure how many words of a scan are read right", (SEED,), alone=measure_ocr),
)
