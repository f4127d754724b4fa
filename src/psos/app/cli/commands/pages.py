"""The command that saves a document's page as a picture."""

from pathlib import Path

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.host import Host
from psos.errors import PsosError
from psos.text.counting import counted


def save_page(host: Host, call: Call) -> None:
    args = call.args
    document, *others = host.librarian.library.under([args.path])
    if others:
        raise PsosError(f"{counted(len(others) + 1, 'document')} came from {args.path}. Name one of them.")
    page, facsimile = host.facsimiles.export(document, args.quote, args.page, call.watch)
    with Path(args.target).open("xb") as file:
        file.write(facsimile.png)
    if args.quote and not facsimile.marks:
        call.console.err("The quote was not found on this page, so nothing is highlighted.")
    call.result(
        {"written": args.target, "page": page, "pages": len(document.pages), "marks": facsimile.marks},
        f"Wrote page {page} to {args.target}, unencrypted.",
    )


COMMANDS = (
    Command(
        "library page",
        "write a page of a PDF or photo as a PNG file, with a quote highlighted",
        (
            option("path", type=real_path, metavar="PATH"),
            option("target", type=real_path, metavar="FILE.png"),
            option("--quote", default="", help="the words to highlight"),
            option("--page", type=int, help="default: that of the quote, or the first"),
        ),
        save_page,
    ),
)
