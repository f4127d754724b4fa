"""Commands that give an agent away as a file, and that take and follow another's."""

import json
from pathlib import Path

from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option, real_path
from psos.app.cli.commands import lineage_reports as told
from psos.app.cli.commands.release_reports import joined, section
from psos.app.cli.commands.releases import run_result
from psos.app.host import Host
from psos.app.improving.evolving import Wish
from psos.app.lineages import wording
from psos.app.lineages.offers import LATER_DAYS
from psos.core.lineages import files
from psos.core.lineages.chain import Chain
from psos.errors import PsosError

NAME = option("name", metavar="AGENT")
FILE = option("file", metavar="FILE", type=real_path)
KEY = option("fingerprint", metavar="FINGERPRINT", nargs="+")
TRUST = option("--trust", default="", metavar="FINGERPRINT", help="pin this key, as its maker told it to you")
EXPORT = (
    NAME,
    option("file", nargs="?", metavar="FILE", type=real_path, help=f"by custom, ending in {files.SUFFIX}"),
    option("--preview", action="store_true", help="only print the file, word for word"),
)


def _written(host: Host, call: Call, path: Path, chain: Chain) -> None:
    value, text = told.chain(chain, host.doors.releases.base)
    advice = "Tell whoever gets it the fingerprint, by another way."
    call.result(value | {"file": path}, f"Wrote {path}\n{text}\n{wording.NEVER_HELD}\n{advice}")


def export(host: Host, call: Call) -> None:
    args, giving = call.args, host.lineages.giving
    if args.preview:
        whole = files.encoded(giving.preview(args.name)).decode()
        return call.result(json.loads(whole), whole.rstrip())
    if not args.file:
        raise PsosError("Name the file to write, or look at it first with --preview.")
    return _written(host, call, Path(args.file), giving.export(args.name, Path(args.file)))


def publish(host: Host, call: Call) -> None:
    folder = Path(call.args.folder) if call.args.folder else None
    _written(host, call, *host.lineages.giving.publish(call.args.name, folder))


def inspect(host: Host, call: Call) -> None:
    chain = files.read(Path(call.args.file))
    value, text = told.chain(chain, host.doors.releases.base)
    is_trusted = host.lineages.pins.trusts(chain.key)
    verdict = "You trust its key." if is_trusted else f"You have not pinned its key. {wording.COMPARE}"
    value |= {"trusted": is_trusted, "newest": chain.newest}
    call.result(value, f"{text}\nIts signatures hold. {verdict}")


def import_file(host: Host, call: Call) -> None:
    args, lineages = call.args, host.lineages
    lineages.taking.receive(chain := lineages.taking.read(Path(args.file)), args.agent, args.trust)
    agents = [a.name for a in host.rulebook.profiles.all() if lineages.holdings.ties(a).upstream == chain.key]
    value, text = told.chain(chain, host.doors.releases.base)
    onward = f"lineage show {agents[0]}" if agents else f"agent create NAME --fork {args.file}"
    call.result(
        value | {"agents": agents}, f"{text}\nIt is kept, and nothing has changed. Next: `psos {onward}`."
    )


def trust(host: Host, call: Call) -> None:
    key = host.lineages.pins.pin("".join(call.args.fingerprint), call.args.label)
    call.result({"fingerprint": key, "trusted": True}, f"Files signed by {key} can now be imported.")


def distrust(host: Host, call: Call) -> None:
    key = host.lineages.pins.unpin("".join(call.args.fingerprint))
    said = f"Nothing more is taken from {key}. Versions that you approved stay until you roll them back."
    call.result({"fingerprint": key, "trusted": False}, said)


def keys(host: Host, call: Call) -> None:
    pinned, own = host.lineages.pins.all(), host.lineages.pins.own()
    call.result(
        {
            "pinned": [
                {"fingerprint": k, "label": p.label, "since": moment(p.at)} for k, p in pinned.items()
            ],
            "own": [{"fingerprint": key, "agent": name} for key, name in own.items()],
        },
        joined(
            section("Keys that you trust", (f"{key}  {pin.label}".rstrip() for key, pin in pinned.items())),
            section("Your agents' keys", (f"{key}  {name}" for key, name in own.items())),
        ),
    )


def show(host: Host, call: Call) -> None:
    call.result(*told.pedigree(host.lineages.of(call.args.name)))


def follow(host: Host, call: Call) -> None:
    new, problem = host.lineages.taking.follow(call.args.name, folder := Path(call.args.folder))
    said = f"Following {folder}. {problem or wording.news(new)}"
    call.result({"folder": folder, "new": new, "problem": problem}, said)


def unfollow(host: Host, call: Call) -> None:
    host.lineages.taking.unfollow(call.args.name)
    call.result({"folder": None}, "It follows no folder now.")


def check(host: Host, call: Call) -> int:
    taking, found = host.lineages.taking, []
    for name in [call.args.name] if call.args.name else [agent.name for agent in taking.followers()]:
        try:
            found.append((name, taking.check(name), ""))
        except PsosError as error:
            call.console.err(f"{name}: {error}")
            found.append((name, 0, str(error)))
    said = "\n".join(f"{name}: {wording.news(new)}" for name, new, problem in found if not problem)
    values = [{"agent": name, "new": new, "problem": problem} for name, new, problem in found]
    call.result(values, said if found else "No agent follows a folder.")
    return FAILED if any(problem for *_, problem in found) else DONE


def take(host: Host, call: Call) -> None:
    args = call.args
    wish = Wish(args.skill, args.minutes, domain=args.domain, agent=args.name)
    results = [run_result(host, run) for run in host.lineages.offers.take(wish, args.release, call.watch)]
    call.result([value for value, _ in results], joined(*(text for _, text in results)))


def stay(host: Host, call: Call) -> None:
    host.lineages.offers.stay(call.args.name, call.args.release)
    show(host, call)


def later(host: Host, call: Call) -> None:
    host.lineages.offers.later(call.args.name, call.args.days)
    show(host, call)


COMMANDS = (
    Command("agent export", "write an agent to a file, without any of your data", EXPORT, export),
    Command("lineage show", "show an agent's history, upstream, offers and standing", (NAME,), show),
    Command("lineage export", "write an agent's signed releases to a file", EXPORT, export),
    Command(
        "lineage publish",
        "export to a folder that others follow",
        (NAME, option("folder", nargs="?", type=real_path, help="default: the same as last time")),
        publish,
    ),
    Command("lineage inspect", "check a file and say what it holds, and keep nothing", (FILE,), inspect),
    Command(
        "lineage import",
        "keep a file's new releases, as offers",
        (FILE, option("--agent", default="", help="make it this agent's upstream"), TRUST),
        import_file,
    ),
    Command("lineage trust", "pin a key", (KEY, option("--label", default="", help="whose it is")), trust),
    Command("lineage distrust", "unpin a key", (KEY,), distrust),
    Command("lineage keys", "list the keys that you trust, and your agents' own", on_host=keys),
    Command(
        "lineage follow",
        "look in a folder for new releases, daily",
        (NAME, option("folder", type=real_path)),
        follow,
    ),
    Command("lineage unfollow", "stop looking in its folder", (NAME,), unfollow),
    Command(
        "lineage check",
        "look in the folders that are followed, now",
        (option("name", nargs="?", metavar="AGENT"),),
        check,
    ),
    Command(
        "lineage take",
        "test a release on your own cases, and propose what passes",
        (
            NAME,
            option("release", nargs="?", type=int, help="default: the newest, or the one that you stay on"),
            option("--skill", default="", help="only this one, even if it has been tested"),
            option("--domain", default="", help="whose documents it is tested on, and then serves"),
            option(
                "--minutes", type=float, default=Wish.minutes, metavar="N", help="at most, for each skill"
            ),
        ),
        take,
    ),
    Command(
        "lineage stay",
        "be offered no release after this one",
        (NAME, option("release", type=int, help="0 to be offered the newest again")),
        stay,
    ),
    Command(
        "lineage later",
        "keep its offers off Today for a while",
        (NAME, option("--days", type=float, default=LATER_DAYS, metavar="N")),
        later,
    ),
)
