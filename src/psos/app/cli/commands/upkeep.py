"""Commands for settings and for checking on things."""

from datetime import datetime

from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.doctor import examine, examine_vault
from psos.app.host import Host
from psos.app.places import Places
from psos.app.preferences import Choices


def settings(host: Host, call: Call) -> None:
    if call.args.name:
        host.preferences.set(call.args.name, call.args.value)
    current = host.preferences.current.model_dump()
    call.result(
        current, "\n".join(f"{k:<14}{v!s:<7}{Choices.model_fields[k].title}" for k, v in current.items())
    )


def doctor(places: Places, call: Call) -> int:
    checkup = examine(places)
    call.result(checkup, "\n".join(checkup.lines()))
    return FAILED if checkup.problems else DONE


def check(host: Host, call: Call) -> int:
    checkup = examine_vault(host.vault, host.audit, call.watch)
    call.result(checkup, "\n".join(checkup.lines()))
    return FAILED if checkup.problems else DONE


def verify(host: Host, call: Call) -> int:
    verdict = host.audit.verify()
    call.result(verdict, f"All {verdict.records:,} records are intact." if verdict.ok else verdict.problem)
    return DONE if verdict.ok else FAILED


def log(host: Host, call: Call) -> None:
    events = host.audit.latest(call.args.limit)[::-1]
    lines = (
        f"{datetime.fromtimestamp(e.at).astimezone():%Y-%m-%d %H:%M:%S}  {e.actor:<8}{e.action}"
        f" {e.facts.get('program', '')}{'' if e.allowed else '  DENIED'}"
        for e in events
    )
    call.result(events, "\n".join(lines))


COMMANDS = (
    Command(
        "settings",
        "show the settings, or change one",
        (option("name", nargs="?"), option("value", nargs="?")),
        settings,
    ),
    Command("doctor", "check the hardware, models, keyring and sandbox", alone=doctor),
    Command("audit verify", "check that no record was changed or removed", on_host=verify),
    Command("audit log", "print the latest records", (option("--limit", type=int, default=30),), log),
)
