"""Commands for the library."""

import textwrap
from pathlib import Path

from psos.app.cli.command import DONE, FAILED, WRONG_USAGE, Call, Command, option, real_path
from psos.app.cli.commands.backups import after_shredding
from psos.app.cli.commands.models import name_or_path
from psos.app.cli.commands.scope import SCOPE_OPTIONS, scope_of
from psos.app.host import Host
from psos.app.moving.backups import STILL_HELD
from psos.app.reindexing import Searching, download_size
from psos.app.wording import place
from psos.core.inference.catalogue import ENGLISH, MULTILINGUAL
from psos.core.inference.jobs import Role
from psos.errors import PsosError
from psos.text.counting import counted
from psos.vault.custody import Loss
from psos.vault.library.documents import Document
from psos.vault.library.intake import Outcome
from psos.vault.library.library import is_under
from psos.vault.library.search import Hit

PATH = option("path", type=real_path, metavar="PATH")
PATHS = option("paths", nargs="+", type=real_path, metavar="PATH")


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
    return (
        f"About {searching.foreign_share:.0%} of your library is not in English. To find it by meaning, run "
        f"`psos library embedder {searching.offer}`, which downloads {download_size(searching.offer)}."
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


def forget(host: Host, call: Call) -> int:
    args, librarian = call.args, host.librarian
    domains = [args.domain] if args.domain else [domain.name for domain in host.vault.domains()]
    if args.paths:
        dismissed = librarian.intake.under(args.paths)
        # A path that only waits or failed has no document. One that is quite unknown must still be refused.
        roots = [
            p
            for p in args.paths
            if librarian.library.added_from(p, domains) or not librarian.intake.under([p])
        ]
        loss = librarian.custody.loss_of_paths(roots, domains)
    elif args.domain:
        dismissed, loss = [], librarian.custody.loss_of_domain(args.domain)
        if not (args.yes or args.dry_run):
            raise PsosError(f"This would destroy for good: {loss}. {STILL_HELD} Add --yes to do it.")
    else:
        call.console.err("Name a file, a folder, or a --domain.")
        return WRONG_USAGE
    if not args.dry_run:
        librarian.intake.dismiss(dismissed)
        librarian.forget(loss)
        for folder in librarian.watching.mirror.folders():
            if folder.domain.name in domains and any(is_under(folder.path, root) for root in args.paths):
                librarian.watching.unwatch(folder.path)
    held = after_shredding(host, call, not args.dry_run) if loss.domain else {}
    call.result(_lost(loss, dismissed, args.dry_run) | held, _lost_in_words(loss, args.dry_run))
    return DONE


def _lost(loss: Loss, dismissed: list[str], dry_run: bool) -> dict[str, object]:
    return {
        "removed": list(dict.fromkeys([*loss.paths, *dismissed])),
        "answers": [{"chat": answer.chat, "question": answer.question} for answer in loss.answers],
        "kept_as": [path for document, _ in loss.copies for path in document.paths if path not in loss.paths],
        "domain": loss.domain or None,
        "chats": loss.chats,
        "records": loss.dossiers,
        "dry_run": dry_run,
    }


def _lost_in_words(loss: Loss, dry_run: bool) -> str:
    lines = [f"{'Would remove' if dry_run else 'Removed'} {loss}."]
    lines += (f"  {path}" for document in loss.documents for path in document.paths)
    lines += (f"  the answer to “{answer.question}”" for answer in loss.answers)
    lines += (f"  the {dossier.kind} “{dossier.title}”" for dossier in loss.dossiers)
    for document, path in loss.copies:
        other = next(kept for kept in document.paths if kept not in loss.paths)
        lines.append(f"  {path}, but the same document stays as {other}")
    return "\n".join(lines)


def list_documents(host: Host, call: Call) -> None:
    documents = host.librarian.library.documents(scope_of(host, call))
    call.result(
        [
            {
                "source": d.paths[0],
                "copies": d.paths[1:],
                "domain": d.domain,
                "title": d.title,
                "date": d.dated,
            }
            | {"pages": len(d.pages) or None, "collections": d.collections, "warning": d.warning}
            | {"authors": d.authors, "year": d.year}
            for d in documents
        ],
        "\n".join(map(_listed, documents)) or "No documents.",
    )


def _listed(document: Document) -> str:
    return f"{document.domain:<10} {document.dated}  {document.paths[0]}  {document.work}".rstrip()


def list_failures(host: Host, call: Call) -> None:
    failures = host.librarian.intake.failures()
    call.result(failures, "\n".join(f"{problem.path}: {problem.reason}" for problem in failures) or "None.")


def _one(host: Host, path: str) -> Document:
    document, *others = host.librarian.library.under([path])
    if others:
        raise PsosError(f"{counted(len(others) + 1, 'document')} came from {path}. Name one of them.")
    return document


def show(host: Host, call: Call) -> None:
    document = _one(host, call.args.path)
    text = host.librarian.library.opened(document).text(document.id)
    call.result({"source": document.paths[0], "text": text, "page_starts": document.pages}, text)


def save(host: Host, call: Call) -> None:
    document = _one(host, call.args.path)
    with Path(call.args.target).open("xb") as file:
        file.write(host.librarian.original(document))
    call.result({"written": call.args.target}, f"Wrote {call.args.target}, unencrypted.")


def move(host: Host, call: Call) -> None:
    documents = host.librarian.library.under(call.args.paths, call.args.domain)
    host.librarian.move(documents, call.args.to)
    moved = [document.paths[0] for document in documents]
    call.result(
        {"moved": moved, "domain": call.args.to},
        f"Moved {counted(len(moved), 'document')} to {call.args.to}.",
    )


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
    Command(
        "add",
        "add files and folders, or refresh them",
        (
            PATHS,
            option("--domain", help="where to keep them (default: personal, or where they already are)"),
            option("--collection", default="", help="also put them in this collection"),
            option("--keywords-only", action="store_true", help="leave indexing by meaning for later"),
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
        "forget",
        "remove documents and the answers made from them, or shred a domain",
        (
            option("paths", nargs="*", type=real_path, metavar="PATH"),
            option("--domain", help="the domain to shred or, with a PATH, to look in"),
            option("--yes", action="store_true", help="confirm the shredding"),
            option("--dry-run", action="store_true", help="only show what would go"),
        ),
        forget,
    ),
    Command("library list", "list documents", SCOPE_OPTIONS, list_documents),
    Command("library show", "print a document's text", (PATH,), show),
    Command(
        "library save", "write a document's original file", (PATH, option("target", type=real_path)), save
    ),
    Command(
        "library move",
        "move documents to another domain",
        (
            PATHS,
            option("--to", required=True),
            option("--domain", action="append", default=[], help="take them from this domain"),
        ),
        move,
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
    Command("collection list", "list collections", on_host=list_collections),
    Command("collection add", "put documents in a collection", (option("name"), PATHS), collect),
    Command("collection remove", "take documents out of a collection", (option("name"), PATHS), collect),
)
