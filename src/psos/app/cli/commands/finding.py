"""The command that searches everything."""

from psos.app.cli.command import Call, Command, moment, option
from psos.app.cli.commands.scope import DOMAINS
from psos.app.finding.hits import Group, Hit, Kind
from psos.app.host import Host
from psos.app.wording import place
from psos.core.schedule.scheduler import local_now


def _as_json(hit: Hit) -> dict[str, object]:
    return {
        "kind": hit.kind,
        "id": hit.id,
        "title": hit.title,
        "excerpt": hit.excerpt,
        "domain": hit.domain or None,
        "at": None if hit.at is None else moment(hit.at),
        "parent": hit.parent or None,
        "source": hit.source or None,
        "page": hit.page,
    }


def _as_text(group: Group) -> str:
    lines = [group.kind.heading]
    for hit in group.hits:
        when = "" if hit.at is None else f"  ({moment(hit.at):%Y-%m-%d %H:%M})"
        lines.append(f"  {place(hit.source, hit.page)}" if hit.source else f"  {hit.id}  {hit.title}{when}")
        lines += [f"      {hit.excerpt}"] * bool(hit.excerpt)
    return "\n".join(lines + ["  … and more; raise --limit to see them"] * group.has_more)


def find(host: Host, call: Call) -> None:
    args = call.args
    host.calendars.refresh(local_now().date(), call.watch)
    for query in call.items(" ".join(args.query)):
        groups = list(
            host.finder.find(query, args.domain, args.limit, call.watch, list(map(Kind, args.kind)))
        )
        call.result(
            [_as_json(hit) for group in groups for hit in group.hits],
            "\n\n".join(map(_as_text, groups)) or "Nothing found.",
        )


COMMANDS = (
    Command(
        "find",
        "search documents, chats, tasks, events and every other record by their words",
        (
            option("query", nargs="+", help="words; or - to read one search per line"),
            DOMAINS,
            option(
                "--kind", action="append", default=[], choices=list(map(str, Kind)), help="only this kind"
            ),
            option("--limit", type=int, default=5, metavar="N", help="of each kind (default: 5)"),
        ),
        find,
    ),
)
