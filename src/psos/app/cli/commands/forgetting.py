"""The command that forgets documents, or shreds a domain."""

from psos.app.cli.command import DONE, WRONG_USAGE, Call, Command, option, real_path
from psos.app.host import Host
from psos.app.moving.backups import STILL_HELD
from psos.errors import PsosError
from psos.text.counting import counted
from psos.vault.custody import Loss
from psos.vault.library.library import is_under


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
    held = _still_held(host, call, not args.dry_run) if loss.domain else {}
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


def _still_held(host: Host, call: Call, is_done: bool) -> dict[str, object]:
    """Says what still holds the domain, and returns that for the result."""
    stale = [str(known.path) for known in host.backups.stale()] if is_done else []
    offer = f" To replace the {counted(len(stale), 'known backup')}, run `psos backups replace`."
    call.console.err(STILL_HELD + offer * bool(stale))
    return {"old_backups": stale}


COMMANDS = (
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
)
