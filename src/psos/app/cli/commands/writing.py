"""Commands for drafts."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.cli.commands.scope import SCOPE_OPTIONS, scope_of
from psos.app.drafts import UNVERIFIED, Draft
from psos.app.host import Host
from psos.app.wording import place
from psos.app.writing import Proposal
from psos.errors import PsosError
from psos.vault.library.library import Scope

DRAFT = option("draft", metavar="ID")
ONLY = option("--only", default="", metavar="TEXT", help="work on these words of the draft alone")


def _heading(draft: Draft) -> dict[str, object]:
    edited = datetime.fromtimestamp(draft.edited).astimezone()
    return {"id": draft.id, "title": draft.title, "domain": draft.domain, "edited": edited}


def _report(call: Call, draft: Draft, warnings: Sequence[str] = ()) -> None:
    cited = draft.cited()
    citations = [
        {"number": n, "document": c.document, "source": c.source, "page": c.page, "quote": c.quote}
        for n, c in cited.items()
    ]
    details = {
        "text": draft.text,
        "citations": citations,
        "unverified": draft.unverified,
        "warnings": warnings,
    }
    notes = "\n".join(f"  [{n}] {place(c.source, c.page)}\n      “{c.quote}”" for n, c in cited.items())
    call.result(_heading(draft) | details, "\n\n".join(filter(None, [draft.text, notes])))
    if not call.args.json:
        for line in (*warnings, *([f"{UNVERIFIED}."] if draft.unverified else []), f"Draft {draft.id}"):
            call.console.err(line)


def draft(host: Host, call: Call) -> None:
    args, scope = call.args, scope_of(host, call)
    if args.no_sources and scope != Scope():
        raise PsosError("Either choose sources or give --no-sources.")
    proposal = host.writing.draft(args.into, args.brief, None if args.no_sources else scope, call.watch)
    _report(call, host.writing.put(proposal), proposal.warnings)


def _revise(host: Host, call: Call, propose: Callable[[str, str], Proposal]) -> None:
    kept = host.writing.get(call.args.draft)
    if call.args.only and kept.text.count(call.args.only) != 1:
        raise PsosError("--only takes words that stand in the draft exactly once.")
    proposal = propose(kept.id, text := call.args.only or kept.text)
    _report(call, host.writing.put(proposal, text), proposal.warnings)


def rewrite(host: Host, call: Call) -> None:
    _revise(host, call, lambda draft, text: host.writing.rewrite(draft, text, call.args.how, call.watch))


def shorten(host: Host, call: Call) -> None:
    _revise(host, call, lambda draft, text: host.writing.shorten(draft, text, call.watch))


def translate(host: Host, call: Call) -> None:
    language = call.args.language
    _revise(host, call, lambda draft, text: host.writing.translate(draft, text, language, call.watch))


def find(host: Host, call: Call) -> None:
    drafts = host.writing.all()
    lines = (
        f"{d.id}  {datetime.fromtimestamp(d.edited).astimezone():%Y-%m-%d %H:%M}  {d.title}" for d in drafts
    )
    call.result(list(map(_heading, drafts)), "\n".join(lines) or "No drafts.")


def show(host: Host, call: Call) -> None:
    _report(call, host.writing.get(call.args.draft))


def change(host: Host, call: Call) -> None:
    args, writing = call.args, host.writing
    text = "\n".join(iter(call.console.read_line, None)) if args.text == "-" else args.text
    if args.restore and text is not None:
        raise PsosError("Give either a text or --restore.")
    if text is None and (args.draft == "new" or not (args.restore or args.name is not None)):
        raise PsosError("Give the text, or - to read it from standard input.")
    if args.draft == "new":
        kept = writing.create(text, Scope(domains=(args.domain,) if args.domain else ()))
    elif args.domain:
        raise PsosError("--domain is for a new draft.")
    elif args.restore:
        kept = writing.restore(args.draft)
    else:
        kept = writing.get(args.draft) if text is None else writing.set_text(args.draft, text)
    _report(call, kept if args.name is None else writing.rename(kept.id, args.name))


def export(host: Host, call: Call) -> None:
    kept = host.writing.export(call.args.draft, Path(call.args.file), call.args.overwrite)
    call.result({"exported": call.args.file, "citations": len(kept.cited())}, f"Wrote {call.args.file}.")


def delete(host: Host, call: Call) -> None:
    host.writing.delete(call.args.draft)
    call.result({"deleted": call.args.draft}, "Deleted.")


COMMANDS = (
    Command(
        "write draft",
        "write a draft from your documents, with citations",
        (
            option("brief", help="what to write"),
            option("--into", metavar="ID", help="add it to the end of this draft"),
            option("--no-sources", action="store_true", help="write from the brief alone, unverified"),
            *SCOPE_OPTIONS,
        ),
        draft,
    ),
    Command(
        "write rewrite",
        "rewrite a draft",
        (DRAFT, option("--how", default="", help='such as "more formal"'), ONLY),
        rewrite,
    ),
    Command("write shorten", "shorten a draft", (DRAFT, ONLY), shorten),
    Command("write translate", "translate a draft", (DRAFT, option("language"), ONLY), translate),
    Command("write list", "list drafts", (), find),
    Command("write show", "print a draft with its citations", (DRAFT,), show),
    Command(
        "write set",
        "put your own text in a draft, rename it, or take back the model's last change",
        (
            option("draft", metavar="ID", help="or new"),
            option("text", nargs="?", help="or - to read it from standard input"),
            option("--name"),
            option("--domain", help="where a new draft is kept"),
            option("--restore", action="store_true", help="the text from before the model's last change"),
        ),
        change,
    ),
    Command(
        "write export",
        "save a draft as .docx, .pdf or .md, with its citations as notes",
        (DRAFT, option("file", type=real_path), option("--overwrite", action="store_true")),
        export,
    ),
    Command("write delete", "delete a draft", (DRAFT,), delete),
)
