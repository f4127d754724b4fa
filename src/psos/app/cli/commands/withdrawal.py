"""Commands for versions whose evaluator has since been changed."""

from psos.app.cli.command import Call, Command, option
from psos.app.host import Host


def doubted(host: Host, call: Call) -> None:
    rows = [
        {"id": version.id, "skill": version.track.skill, "standing": host.ledger.standing(version)}
        for version in host.ledger.doubted()
    ]
    text = "\n".join(f"{row['id']}  {row['skill']:<10}{row['standing']}" for row in rows)
    call.result(rows, text or "No version in use was certified by another evaluator than today's.")


def withdraw(host: Host, call: Call) -> None:
    ended = host.ledger.withdraw(call.args.version or None)
    call.result(
        {"rolled_back": ended},
        f"Rolled back: {', '.join(ended)}." if ended else "There is nothing to withdraw.",
    )


COMMANDS = (
    Command("release doubted", "list the versions in use that another evaluator certified", on_host=doubted),
    Command(
        "release withdraw",
        "roll back such a version, with all that were built on it",
        (option("version", nargs="?", help="default: every one of them"),),
        withdraw,
    ),
)
