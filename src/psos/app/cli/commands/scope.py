"""The options that say which documents a search or a question may use."""

from psos.app.cli.command import Call, option, real_path
from psos.app.host import Host
from psos.core.identity.profile import agent_name
from psos.errors import PsosError
from psos.vault.library.library import Scope

ANY_AGENT = option("--agent", type=agent_name, default="", help="default: the one that fits")
PATH = option("path", type=real_path, metavar="PATH")
PATHS = option("paths", nargs="+", type=real_path, metavar="PATH")
DOMAINS = option(
    "--domain", action="append", default=[], help="only this domain; repeat it for more. Opens a compartment."
)
SCOPE_OPTIONS = (
    DOMAINS,
    option("--collection", default="", help="only this collection"),
    option(
        "--file",
        action="append",
        default=[],
        type=real_path,
        help="only this file or folder; repeat it for more",
    ),
)


def scope_of(host: Host, call: Call) -> Scope:
    library, args = host.librarian.library, call.args
    scope = Scope(domains=tuple(args.domain))
    if args.file:
        scope = library.scope_of(library.under(args.file, args.domain), scope.domains)
    scope = scope.model_copy(update={"collection": args.collection})
    if args.collection and not library.count(scope):
        raise PsosError(f"There are no documents in a collection named “{args.collection}” here.")
    return scope
