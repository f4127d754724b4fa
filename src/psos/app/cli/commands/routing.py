"""The `route` command."""

from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.host import Host
from psos.core.routing.route import Route
from psos.errors import PsosError
from psos.vault.library.library import Scope


def _explained(route: Route) -> list[str]:
    ranked = [
        f"  {one.name}: {one.score:.2f} ({', '.join(f'{name} {value:.2f}' for name, value in one.fit or ())})"
        for one in route.ranking
    ]
    return [*ranked, *(f"  {one.name} {one.obstacle}" for one in route.stopped)]


def route(host: Host, call: Call) -> int:
    status, scope = DONE, Scope(domains=tuple(call.args.domain))
    for request in call.items(call.args.request):
        try:
            found = host.router.route(request, call.watch, scope)
        except PsosError as error:
            if call.watch.cancelled:
                raise
            call.failure(error)
            status = FAILED
            continue
        result = found.model_dump(include={"kind", "sure", "why", "ranking"}) | {
            "tool": found.tool or None,
            "gates": {one.name: one.obstacle for one in found.stopped},
            "others": [one.name for one in found.others],
        }
        lines = [f"{found.agent}: {found.why}" if found.agent else found.why]
        call.result(
            {"agent": found.agent or None} | result, "\n".join(lines + _explained(found) * call.args.explain)
        )
    return status


COMMANDS = (
    Command(
        "route",
        "say which agent would take a request, and why",
        (
            option("request", help="the request, or - to read one per line"),
            option(
                "--domain", action="append", default=[], help="a domain that it is about; may be repeated"
            ),
            option("--explain", action="store_true", help="also show the ranking and the gates"),
        ),
        route,
    ),
)
