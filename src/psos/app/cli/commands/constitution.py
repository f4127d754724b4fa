"""Commands for the constitution."""

import json
from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from psos.app.cli.command import Call, Command, moment, option, real_path
from psos.app.cli.commands.agents import AGENT
from psos.app.host import Host
from psos.app.rulebook import Sample, Supposition
from psos.core.governance.charter import Edition, differences
from psos.core.governance.constitution import MAX_CHARS, Constitution
from psos.core.governance.policy import Verdict
from psos.core.identity.signing import Forged
from psos.errors import PsosError
from psos.text.plain import Undecodable, decoded
from psos.vault.vault import DEFAULT_DOMAIN

MOST_BYTES = 4 * MAX_CHARS
ON_FILES = (Sample.READ, Sample.CREATE, Sample.CHANGE, Sample.DELETE)
VERDICTS = {Verdict.ALLOW: "Allowed.", Verdict.ASK: "It would ask you.", Verdict.DENY: "Refused."}


class _Target(Action):
    """Only the sample says whether the target is a path, which must be resolved where it was typed."""

    def __call__(
        self, parser: ArgumentParser, args: Namespace, typed: Any, option: str | None = None
    ) -> None:
        args.target = real_path(typed) if typed and args.sample in ON_FILES else typed


def _read(path: Path) -> Constitution:
    if not path.is_file():
        raise PsosError(f"{path} is not a file.")
    if path.stat().st_size > MOST_BYTES:
        raise PsosError(f"{path.name} is too large to be a constitution.")
    try:
        text = decoded(path.name, path.read_bytes()).text
    except Undecodable:
        raise PsosError(f"{path.name} is not text, as `psos constitution show` prints it.") from None
    if not text.strip():  # what a failed `show > FILE` leaves, and it would reset every rule
        raise PsosError(f"{path.name} is empty.")
    if not text.lstrip().startswith("{"):
        return Constitution.from_toml(text)
    try:
        parts = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise PsosError(f"That is not JSON, as `psos constitution show --json` prints it: {error}") from None
    return Constitution.of({name: part for name, part in parts.items() if name not in ("version", "signed")})


def _as_json(edition: Edition) -> dict[str, object]:
    return {"version": edition.version, "signed": moment(edition.signed), **dict(edition.constitution)}


def show(host: Host, call: Call) -> None:
    charter, version = host.rulebook.charter, call.args.version
    edition = charter.current() if version is None else charter.edition(version)
    header = f"# Version {edition.version}, signed {moment(edition.signed):%Y-%m-%d %H:%M}."
    explained = "# Code enforces [rules] and [consent]. [guidance] only reaches the model."
    call.result(_as_json(edition), f"{header}\n{explained}\n\n{edition.constitution.as_toml().rstrip()}")


def enact(host: Host, call: Call) -> None:
    edition = host.rulebook.enact(_read(Path(call.args.file)))
    call.result(_as_json(edition), f"Version {edition.version} is signed and in force.")


def history(host: Host, call: Call) -> None:
    charter, found, lines = host.rulebook.charter, [], []
    try:
        in_force = charter.current().version
    except PsosError as error:
        in_force = 0
        call.console.err(str(error))
    for version in charter.versions():
        try:
            signed = moment(charter.edition(version).signed)
        except Forged:
            signed = None
        found.append({"version": version, "signed": signed, "in_force": version == in_force})
        when = f"{signed:%Y-%m-%d %H:%M}" if signed else "its signature is not valid"
        lines.append(f"{version:>4}  {when}{'  (in force)' * (version == in_force)}")
    call.result(found, "\n".join(lines))


def diff(host: Host, call: Call) -> None:
    old, new = map(host.rulebook.charter.edition, (call.args.old, call.args.new))
    lines = differences(old.constitution, new.constitution)
    call.result(
        {"old": old.version, "new": new.version, "lines": lines}, "\n".join(lines) or "They are the same."
    )


def what_if(host: Host, call: Call) -> None:
    args = call.args
    draft = _read(Path(args.draft)) if args.draft else None
    ruling = host.rulebook.what_if(
        args.agent, Supposition(Sample(args.sample), args.target, args.domain), draft
    )
    call.result(ruling, f"{VERDICTS[ruling.verdict]} {ruling.why}")


COMMANDS = (
    Command(
        "constitution show",
        "print the constitution, in the form that `set` reads",
        (option("--version", type=int, metavar="N", help="an earlier one"),),
        show,
    ),
    Command(
        "constitution set",
        "sign a file as the next version; what it leaves out gets its default",
        (option("file", type=real_path, metavar="FILE"),),
        enact,
    ),
    Command("constitution history", "list the signed versions", on_host=history),
    Command(
        "constitution diff",
        "compare two versions",
        (option("old", type=int, metavar="A"), option("new", type=int, metavar="B")),
        diff,
    ),
    Command(
        "constitution what-if",
        "see how your rules would treat an action, without doing it",
        (
            option("sample", choices=[sample.value for sample in Sample]),
            option("target", nargs="?", default="", action=_Target, help="a path, a web or a mail address"),
            AGENT,
            option("--domain", default=DEFAULT_DOMAIN),
            option("--draft", type=real_path, metavar="FILE", help="try this file, without signing it"),
        ),
        what_if,
    ),
)
