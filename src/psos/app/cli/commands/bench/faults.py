"""The command for the fault campaign."""

from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.cli.commands.bench.figures import SEED, count_of, tell
from psos.app.host import Host

PARTS = ("kills", "full-disk", "read-only", "damage", "crowd", "clocks", "leaks")


def measure_faults(host: Host, call: Call) -> int:
    from psos.app.bench.faults import campaign

    args = call.args
    plan = campaign.Plan(list(dict.fromkeys(args.part or PARTS)), args.kills, args.rounds, args.seed)
    report = campaign.measure(host, plan, call.watch)
    tell(call, report | {"ok": (ok := campaign.is_clean(report))})
    return DONE if ok else FAILED


COMMANDS = (
    Command(
        "bench faults",
        "try scratch vaults with kills, bad disks, crowds and wrong clocks, and look for leaks",
        (
            option("--part", action="append", choices=PARTS, help="default: all"),
            count_of("--kills", 500, "kills in mid-work"),
            count_of("--rounds", 5, "rounds of the other faults"),
            SEED,
        ),
        measure_faults,
    ),
)
