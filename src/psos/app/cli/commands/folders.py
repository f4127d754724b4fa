"""Commands for watched folders."""

import queue
from contextlib import suppress
from pathlib import Path

from psos.app.cli.command import DONE, FAILED, Call, Command, option, real_path
from psos.app.cli.commands.library import KEYWORDS_ONLY, conclude
from psos.app.cli.commands.scope import PATH
from psos.app.host import Host
from psos.app.watching import Standing
from psos.errors import PsosError
from psos.text.counting import counted
from psos.vault.library.mirror import Changes

NONE = "No folder is watched. Watch one with `psos folder watch PATH`."


def watch(host: Host, call: Call) -> int:
    args = call.args
    changes = host.librarian.watching.watch(Path(args.path), call.watch, args.domain, args.collection)
    return _conclude(host, call, changes)


def sync(host: Host, call: Call) -> int:
    if not host.librarian.watching.mirror.folders():
        call.console.err(NONE)
    return _conclude(host, call, host.librarian.watching.catch_up(call.watch, call.args.deleted))


def _conclude(host: Host, call: Call, changes: Changes) -> int:
    _tell_of_missing(call, changes)
    return conclude(host, call, changes, embed=not call.args.keywords_only)


def _tell_of_missing(call: Call, changes: Changes) -> None:
    for path in changes.away:
        call.console.err(f"{path} looks unplugged, so its documents are kept.")
    for path in changes.kept:
        call.console.err(f"{path} is no longer searched, but is kept for what was made from it.")


def follow(host: Host, call: Call) -> int:
    """The news is printed from this thread, so that a reader who hangs up ends only the command."""
    if not host.librarian.watching.mirror.folders():
        raise PsosError(NONE)
    host.stop.check()
    news = queue.SimpleQueue[Changes]()
    host.follower.listeners.append(news.put)
    try:
        host.follower.start()
        call.console.err("Following the watched folders. Ctrl+C ends it.")
        while not call.watch.cancelled:
            with suppress(queue.Empty):
                changes = news.get(timeout=0.5)
                for problem in (*changes.failed, *changes.notes):
                    call.console.err(f"{problem.path}: {problem.reason}")
                _tell_of_missing(call, changes)
                if host.follower.problem:
                    call.console.err(host.follower.problem)
                call.result(changes, str(changes) if changes.is_news else "")
    except KeyboardInterrupt:
        return DONE
    finally:
        host.follower.listeners.remove(news.put)
    call.console.err("Stopped.")
    return FAILED


def unwatch(host: Host, call: Call) -> None:
    host.librarian.watching.unwatch(path := call.args.path)
    call.result({"unwatched": path}, f"{path} is no longer watched. Its documents stay in the library.")


def list_folders(host: Host, call: Call) -> None:
    standings = host.librarian.watching.standings(call.watch)
    call.result(standings, "\n".join(map(_in_words, standings)) or NONE)


def _in_words(folder: Standing) -> str:
    lines = [f"{folder.domain:<10} {folder.path}: {counted(folder.documents, 'document')}"]
    lines += [folder.problem] if folder.problem else (f"looks unplugged: {path}" for path in folder.away)
    lines += (f"deleted, but kept for what was made from it: {path}" for path in folder.kept)
    lines += (f"left out, as you forgot it: {path}" for path in folder.left_out)
    return "\n    ".join(lines)


COMMANDS = (
    Command(
        "folder watch",
        "add a folder, and follow its edits, renames and deletions",
        (
            PATH,
            option("--domain", help="where to keep its files (default: personal, or where they already are)"),
            option("--collection", default="", help="also put them in this collection"),
            KEYWORDS_ONLY,
        ),
        watch,
    ),
    Command("folder list", "list the watched folders", on_host=list_folders),
    Command("folder unwatch", "stop watching a folder; its documents stay", (PATH,), unwatch),
    Command(
        "folder sync",
        "catch up on what has changed in the watched folders",
        (
            option(
                "--deleted",
                action="append",
                default=[],
                type=real_path,
                metavar="FOLDER",
                help="it looks unplugged, but its files were deleted",
            ),
            KEYWORDS_ONLY,
        ),
        sync,
    ),
    Command("folder follow", "keep following them without the window, until Ctrl+C", on_host=follow),
)
