"""Parses a command line, and runs it as the host or as the guest of one."""

import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing
from functools import cache, partial
from typing import Any

from psos.app import doctor
from psos.app.cli import link
from psos.app.cli.command import DONE, FAILED, Call, Command
from psos.app.cli.commands import COMMANDS, GROUPS
from psos.app.cli.commands.vault import PASSPHRASE_FILE, RECOVERY_KEY_FILE
from psos.app.cli.terminal import Console
from psos.app.host import Busy, Host
from psos.app.opening import open_host
from psos.app.places import Places
from psos.errors import explain
from psos.progress import Watch
from psos.vault import keys
from psos.vault.keys import Keys

HANDOVER_SECONDS = 20  # a host that is starting or ending holds the vault, but does not answer


@cache
def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="psos",
        description="Ask your documents, and have your work done. Without a command, the window opens.",
    )
    root.add_argument("--version", action="version", version=f"psos {doctor.version()}")
    levels: dict[str, Any] = {"": root.add_subparsers(required=True, metavar="COMMAND")}
    for command in COMMANDS.values():
        group, _, name = command.name.rpartition(" ")
        if group not in levels:
            levels[group] = (
                levels[""]
                .add_parser(group, help=GROUPS[group])
                .add_subparsers(required=True, metavar="ACTION")
            )
        leaf = levels[group].add_parser(name, help=command.help, description=command.help)
        for names, settings in command.options:
            leaf.add_argument(*names, **settings)
        leaf.add_argument("--json", action="store_true", help="print one JSON value per line")
        leaf.set_defaults(command=command.name)
    return root


def run(argv: Sequence[str], places: Places, console: Console) -> int:
    args = parser().parse_args(argv)
    command = COMMANDS[args.command]
    try:
        if command.alone:
            return command.alone(places, _call(args, console)) or DONE
        return _with_vault(args, places, _unlock(command, places, console), console)
    except BrokenPipeError:
        return FAILED
    except KeyboardInterrupt:
        console.err("Stopped.")
    except Exception as error:
        console.err(explain(error))
    return FAILED


def execute(host: Host, args: Namespace, console: Console, watch: Watch) -> int:
    """Run a command in the host, for this process or for a guest."""
    action = COMMANDS[args.command].on_host
    assert action, "only commands that need the vault are handed over"
    watch.on_progress = lambda progress: console.progress(str(progress))
    host.practice.notice_owner()
    for problem in host.vault.damaged.values():
        console.err(problem)
    try:
        with host.working(watch):
            return action(host, Call(args, console, watch)) or DONE
    finally:
        host.on_changed()


def serve(host: Host) -> link.Server:
    """Take guests for as long as the host is open."""
    server = link.Server(host.vault.keys, partial(execute, host))
    host.closing_with(server.close)
    return server


def _call(args: Namespace, console: Console) -> Call:
    return Call(args, console, Watch(lambda progress: console.progress(str(progress))))


def _unlock(command: Command, places: Places, console: Console) -> Keys:
    keys.require(places.home)
    if command.unlocks_by_recovery_key:
        return Keys.by_recovery_key(places.home, console.secret("recovery key", RECOVERY_KEY_FILE, False))
    remembered = None if os.environ.get(PASSPHRASE_FILE) else Keys.by_keyring(places.home)
    return remembered or Keys.by_passphrase(places.home, console.secret("passphrase", PASSPHRASE_FILE, False))


def _with_vault(args: Namespace, places: Places, unlocked: Keys, console: Console) -> int:
    deadline = time.monotonic() + HANDOVER_SECONDS
    while True:
        try:
            host = open_host(places, unlocked)
            break
        except Busy:
            if (status := link.hand_over(unlocked, args, console)) is not None:
                return status
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
    with closing(host):
        server = serve(host)
        status = execute(host, args, console, Watch())
        server.finish_guests()
        for failure in host.continuity.keep_up():
            console.err(failure)
        return status
