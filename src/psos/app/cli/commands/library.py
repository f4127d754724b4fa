"""Commands that add to the library, index it and search it."""

import textwrap
from pathlib import Path

from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.cli.commands.models import name_or_path
from psos.app.cli.commands.scope import PATHS, SCOPE_OPTIONS, scope_of
from psos.app.host import Host
from psos.app.reindexing import Searching
from psos.app.wording import place
from psos.core.inference.catalogue import ENGLISH, MULTILINGUAL, catalogue
from psos.core.inference.jobs import Role
from psos.text.counting import counted
from psos.vault.library.intake import Outcome
from psos.vault.library.search import Hit

KEYWORDS_ONLY = option("--keywords-only", action="store_true", help="leave indexing by meaning for later")


def add(host: Host, call: Call) -> int:
    args = call.args
    outcome = host.librarian.add(
        [Path(path) for path in args.paths], call.watch, args.domain, args.collection
    )
    return conclude(host, call, outcome, embed=not args.keywords_only)


def resume(host: Host, call: Call) -> int:
    return conclude(host, call, host.librarian.intake.resume(call.watch), embed=True, everything=True)


def conclude(host: Host, call: Call, outcome: Outcome, embed: bool, everything: bool = False) -> int:
    librarian = host.librarian
    for problem in (*outcome.failed, *outcome.notes):
        call.console.err(f"{problem.path}: {problem.reason}")
    try:
        if everything:
            librarian.finish(call.watch)
        elif embed:
            documents = librarian.library.at([*outcome.added, *outcome.unchanged])
            librarian.embed(call.watch, whole=False, only=[document.id for document in documents])
        if librarian.unfinished():
            call.console.err("Some indexing is left to the window, or to `psos library resume`.")
        if outcome.added and (searching := librarian.reindexing.standing()).offer:
            call.console.err(_offer(searching))
    finally:  # the files are in, even if embedding was stopped
        call.result(outcome, str(outcome))
    return FAILED if outcome.failed else DONE


def _offer(searching: Searching) -> str:
    size = catalogue()[searching.offer].download_size
    return (
        f"About {searching.foreign_share:.0%} of your library is not in English. To find it by meaning, run "
        f"`psos library embedder {searching.offer}`, which downloads {size}."
    )


def embedder(host: Host, call: Call) -> None:
    reindexing = host.librarian.reindexing
    if call.args.decline:
        reindexing.decline()
    if call.args.model:
        host.models.add(call.args.model, call.watch, Role.SEARCH)
        host.librarian.finish(call.watch)
    searching = reindexing.standing()
    lines = [
        f"The library is searched {f'with {searching.model}' if searching.model else 'by keyword only'}."
    ]
    if searching.next:
        left = counted(searching.passages_left, "passage")
        lines.append(
            f"{searching.next} takes over after {left} more. `psos library resume` goes on with them."
        )
    call.result(searching, "\n".join([*lines, *([_offer(searching)] if searching.offer else [])]))


def search(host: Host, call: Call) -> None:
    scope = scope_of(host, call)
    for query in call.items(call.args.query):
        hits = host.librarian.search(query, scope, call.args.limit, call.watch)
        call.result(
            [{"source": h.document.paths[0], "page": h.passage.page, "text": h.passage.text} for h in hits],
            "\n\n".join(map(_found, hits)) or "Nothing found.",
        )


def _found(hit: Hit) -> str:
    source = f"{place(hit.document.paths[0], hit.passage.page)}  {hit.document.work}".rstrip()
    return f"{source}\n{textwrap.indent(hit.passage.text, '    ')}"


def list_failures(host: Host, call: Call) -> None:
    failures = host.librarian.intake.failures()
    call.result(failures, "\n".join(f"{problem.path}: {problem.reason}" for problem in failures) or "None.")


COMMANDS = (
    Command(
        "add",
        "add files and folders, or refresh them",
        (
            PATHS,
            option("--domain", help="where to keep them (default: personal, or where they already are)"),
            option("--collection", default="", help="also put them in this collection"),
            KEYWORDS_ONLY,
        ),
        add,
    ),
    Command(
        "search",
        "find passages",
        (
            option("query", help="or - to read one per line"),
            option("--limit", type=int, default=10),
            *SCOPE_OPTIONS,
        ),
        search,
    ),
    Command(
        "library embedder",
        "see or change the model that finds passages by their meaning",
        (
            option("model", nargs="?", type=name_or_path, help=f"{MULTILINGUAL}, {ENGLISH}, or your own"),
            option("--decline", action="store_true", help="do not offer the multilingual one again"),
        ),
        embedder,
    ),
    Command("library failures", "list the files that could not be read", on_host=list_failures),
    Command("library resume", "finish indexing that was cut short", on_host=resume),
)
