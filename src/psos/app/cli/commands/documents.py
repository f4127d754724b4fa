"""Commands that list, show, save and move documents."""

from pathlib import Path

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.cli.commands.scope import PATH, PATHS, SCOPE_OPTIONS, scope_of
from psos.app.host import Host
from psos.errors import PsosError
from psos.text.counting import counted
from psos.vault.library.documents import Document


def list_documents(host: Host, call: Call) -> None:
    documents = host.librarian.library.documents(scope_of(host, call))
    call.result(list(map(_as_json, documents)), "\n".join(map(_as_text, documents)) or "No documents.")


def _as_json(document: Document) -> dict[str, object]:
    return {
        "source": document.paths[0],
        "copies": document.paths[1:],
        "domain": document.domain,
        "title": document.title,
        "authors": document.authors,
        "year": document.year,
        "date": document.dated,
        "pages": len(document.pages) or None,
        "collections": document.collections,
        "warning": document.warning,
    }


def _as_text(document: Document) -> str:
    return f"{document.domain:<10} {document.dated}  {document.paths[0]}  {document.work}".rstrip()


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


def save_page(host: Host, call: Call) -> None:
    args = call.args
    document = _one(host, args.path)
    page, facsimile = host.facsimiles.export(document, args.quote, args.page, call.watch)
    with Path(args.target).open("xb") as file:
        file.write(facsimile.png)
    if args.quote and not facsimile.marks:
        call.console.err("The quote was not found on this page, so nothing is highlighted.")
    call.result(
        {"written": args.target, "page": page, "pages": len(document.pages), "marks": facsimile.marks},
        f"Wrote page {page} to {args.target}, unencrypted.",
    )


def move(host: Host, call: Call) -> None:
    documents = host.librarian.library.under(call.args.paths, call.args.domain)
    host.librarian.move(documents, call.args.to)
    moved = [document.paths[0] for document in documents]
    call.result(
        {"moved": moved, "domain": call.args.to},
        f"Moved {counted(len(moved), 'document')} to {call.args.to}.",
    )


COMMANDS = (
    Command("library list", "list documents", SCOPE_OPTIONS, list_documents),
    Command("library show", "print a document's text", (PATH,), show),
    Command(
        "library save",
        "write a document's original file",
        (PATH, option("target", type=real_path, metavar="FILE")),
        save,
    ),
    Command(
        "library page",
        "write a page of a PDF or photo as a PNG file, with a quote highlighted",
        (
            PATH,
            option("target", type=real_path, metavar="FILE.png"),
            option("--quote", default="", help="the words to highlight"),
            option("--page", type=int, help="default: that of the quote, or the first"),
        ),
        save_page,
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
)
