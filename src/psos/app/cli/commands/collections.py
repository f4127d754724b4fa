"""Commands for collections of documents."""

from psos.app.cli.command import Call, Command, option
from psos.app.cli.commands.scope import PATHS
from psos.app.host import Host
from psos.text.counting import counted


def collect(host: Host, call: Call) -> None:
    library = host.librarian.library
    library.collect(
        library.under(call.args.paths), call.args.name, member=call.args.command == "collection add"
    )
    list_collections(host, call)


def list_collections(host: Host, call: Call) -> None:
    sizes = host.librarian.library.collections()
    call.result(
        [{"name": name, "documents": size} for name, size in sizes.items()],
        "\n".join(f"{name}: {counted(size, 'document')}" for name, size in sizes.items())
        or "No collections.",
    )


COMMANDS = (
    Command("collection list", "list collections", on_host=list_collections),
    Command("collection add", "put documents in a collection", (option("name"), PATHS), collect),
    Command("collection remove", "take documents out of a collection", (option("name"), PATHS), collect),
)
