"""Commands for backups, and for restoring one."""

import os
from pathlib import Path

from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option, real_path
from psos.app.cli.commands.vault import NEW_PASSPHRASE_FILE, PASSPHRASE_FILE, RECOVERY_KEY_FILE
from psos.app.host import Host, restore_vault
from psos.app.moving.arriving import not_here
from psos.app.moving.backups import Known, Made, incomplete, verified
from psos.app.places import Places
from psos.core.schedule.scheduler import local_now
from psos.errors import PsosError
from psos.vault.backup import archive
from psos.vault.backup.archive import Opening
from psos.vault.backup.restoring import require_empty

FILE = option("file", type=real_path, metavar="FILE")
BY_RECOVERY_KEY = option("--recovery-key", action="store_true", help="ask for that, and not the passphrase")


def _described(known: Known) -> dict[str, object]:
    return {
        "path": str(known.path),
        "made": moment(known.made.timestamp()),
        "bytes": known.size,
        "complete": known.complete,
        "scheduled": known.scheduled,
    }


def _prepare(host: Host, call: Call) -> None:
    if host.backups.needs_passphrase:
        host.security.confirm(call.console.secret("passphrase", PASSPHRASE_FILE, False))


def _tell_of(made: Made, call: Call) -> int:
    call.result(
        _described(made.backup) | {"verified": True, "domains": made.domains, "damaged": made.damaged},
        str(made),
    )
    if made.warning:
        call.console.err(made.warning)
    return FAILED if made.warning else DONE


def backup(host: Host, call: Call) -> int:
    _prepare(host, call)
    return _tell_of(host.backups.make(Path(call.args.file), call.watch), call)


def schedule(host: Host, call: Call) -> None:
    args, timer = call.args, host.backup_schedule
    if args.off:
        timer.turn_off()
    elif args.folder or args.every is not None or args.keep is not None:
        if not (folder := Path(args.folder) if args.folder else timer.plan and timer.plan.folder):
            raise PsosError("Name the folder that the backups go to.")
        _prepare(host, call)
        timer.set(folder, args.every, args.keep)
    plan, problem = timer.plan, timer.problem()
    how = "They are made while the app runs. Without it, have `psos backups run` called regularly."
    call.result(
        (plan.model_dump(exclude={"since"}) if plan else {"folder": None}) | {"problem": problem},
        f"{plan}\n{problem or how}" if plan else "No backups are scheduled.",
    )


def run(host: Host, call: Call) -> int:
    timer = host.backup_schedule
    if timer.plan and not call.args.now and not timer.is_due(local_now()):
        call.result({"path": None}, "No backup is due.")
        return DONE
    return _tell_of(timer.run(call.watch), call)


def list_backups(host: Host, call: Call) -> None:
    stale, found, lines = host.backups.stale(), [], []
    for known in host.backups.all():
        there, holds = host.backups.is_there(known), known in stale
        found.append(_described(known) | {"present": there, "holds_shredded_domain": holds})
        notes = "  (out of reach)" * (not there) + "  (holds a shredded domain)" * holds
        lines.append(f"{known.described}  {known.path}{notes}")
    call.result(found, "\n".join(lines) or "There is no backup yet. Run `psos backups schedule FOLDER`.")
    if problem := host.backup_schedule.problem():
        call.console.err(problem)


def check(host: Host, call: Call) -> int:
    problems = {known: host.backups.problem_of(known, call.watch) for known in host.backups.all()}
    call.result(
        [_described(known) | {"ok": not problem, "problem": problem} for known, problem in problems.items()],
        "\n".join(f"{known.path}: {problem or 'It is whole.'}" for known, problem in problems.items())
        or "There is no backup yet.",
    )
    return FAILED if any(problems.values()) else DONE


def replace(host: Host, call: Call) -> int:
    done = host.backups.replace_stale(call.watch)
    lists = {"made": done.made, "removed": done.removed, "out_of_reach": done.out_of_reach}
    call.result({name: [str(known.path) for known in some] for name, some in lists.items()}, str(done))
    return FAILED if done.out_of_reach else DONE


def _opening(call: Call) -> Opening:
    header = archive.header_of(Path(call.args.file))
    if call.args.recovery_key or os.environ.get(RECOVERY_KEY_FILE):
        return header.opened_by(call.console.secret("recovery key", RECOVERY_KEY_FILE, False))
    return header.opened_by(call.console.secret("passphrase", PASSPHRASE_FILE, False))


def verify(places: Places, call: Call) -> None:
    contents = archive.read(Path(call.args.file), _opening(call).key, call.watch).contents
    made, domains = moment(contents.made.timestamp()), list(contents.domains.values())
    call.result(
        {"ok": True, "made": made, "domains": domains, "damaged": contents.damaged},
        verified(contents),
    )
    if contents.damaged:
        call.console.err(incomplete(contents.damaged))


def restore(places: Places, call: Call) -> None:
    require_empty(places.home)
    opening, passphrase = _opening(call), None
    if opening.by_recovery_key:
        named = (name for name in (NEW_PASSPHRASE_FILE, PASSPHRASE_FILE) if os.environ.get(name))
        passphrase = call.console.secret("new passphrase", next(named, NEW_PASSPHRASE_FILE), True)
    arrival = restore_vault(places, Path(call.args.file), opening, passphrase, call.watch)
    made, absent = moment(arrival.made.timestamp()), [model.name for model in arrival.absent_models]
    call.result(
        {
            "path": str(places.home),
            "made": made,
            "domains": arrival.domains,
            "damaged": arrival.damaged,
            "absent_models": absent,
        },
        f"Restored the backup of {made:%d %b %Y, %H:%M} into {places.home}: {', '.join(arrival.domains)}.",
    )
    if arrival.warning:
        call.console.err(arrival.warning)
    if absent:
        call.console.err(f"{not_here(arrival.absent_models)} Run `psos model fetch`.")


COMMANDS = (
    Command("backup", "write the whole vault to one encrypted file, and verify it", (FILE,), backup),
    Command("restore", "fill an empty data folder from a backup", (FILE, BY_RECOVERY_KEY), alone=restore),
    Command(
        "backups schedule",
        "have backups made regularly, or show how they are",
        (
            option("folder", nargs="?", type=real_path, metavar="FOLDER"),
            option("--every", type=int, metavar="DAYS", help="1 at first"),
            option("--keep", type=int, metavar="N", help="7 at first"),
            option("--off", action="store_true", help="make no more; those that are there stay"),
        ),
        schedule,
    ),
    Command(
        "backups run",
        "make the scheduled backup, if it is due",
        (option("--now", action="store_true", help="even if it is not due"),),
        run,
    ),
    Command("backups list", "list the backups that this vault has made", on_host=list_backups),
    Command("backups check", "check that each of them is as it was written", on_host=check),
    Command(
        "backups verify",
        "open a backup with its passphrase and read all of it, without restoring",
        (FILE, BY_RECOVERY_KEY),
        alone=verify,
    ),
    Command("backups replace", "replace the backups that hold a shredded domain", on_host=replace),
)
