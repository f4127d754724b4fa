"""Commands that have a tool written, and that show it, approve it and take it back."""

from collections.abc import Iterator
from pathlib import Path

from psos.app import workshop_wording as wording
from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option, real_path
from psos.app.cli.commands import task_reports
from psos.app.cli.commands.tasks import work_on
from psos.app.host import Host
from psos.app.workshop import Exhibit, Wish
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.workshop.design import MOST_CODE_CHARS
from psos.core.workshop.rack import Standing
from psos.core.workshop.testing import Test
from psos.errors import PsosError, explain
from psos.text.plain import decoded
from psos.vault.vault import DEFAULT_DOMAIN

TOOL = option("tool", metavar="TOOL", help="a version's id, or a tool's name for its newest version")


def _summary(exhibit: Exhibit) -> dict[str, object]:
    version, design = exhibit.version, exhibit.version.design
    return {
        "id": version.id,
        "name": design.name,
        "tool": design.tool,
        "version": design.number,
        "agent": design.agent,
        "domain": version.domain,
        "description": design.description,
        "standing": exhibit.standing,
        "made": moment(version.made),
    }


def _line(exhibit: Exhibit) -> str:
    design = exhibit.version.design
    standing = wording.STANDINGS[exhibit.standing]
    return (
        f"{exhibit.version.id}  {standing:<16}  {design.name}, version {design.number}: {design.description}"
    )


def _lines(exhibit: Exhibit) -> Iterator[str]:
    yield from (_line(exhibit), wording.origin(exhibit), "")
    # Indented, so that no line of the code can pass for one of the program's.
    yield from (f"    {line}" for line in exhibit.version.design.code.splitlines())
    for test in Test:
        yield f"\n{wording.tally(exhibit, test)}"
        yield from (f"  {wording.result(exhibit, result)}" for result in exhibit.report.of(test))
    yield from ("", *wording.receipts(exhibit), *exhibit.objections)
    if exhibit.standing is Standing.PROPOSED:
        yield wording.CAUTION
        yield from (f"  psos tool {verb} {exhibit.version.id}" for verb in ("approve", "reject"))


def _show(call: Call, exhibit: Exhibit, in_full: bool = True) -> None:
    design = exhibit.version.design
    details = {
        "code": design.code,
        "digest": design.digest,
        "results": exhibit.report.results,
        "objections": exhibit.objections,
        "receipts": exhibit.receipts,
    }
    call.result(_summary(exhibit) | details, "\n".join(_lines(exhibit)) if in_full else _line(exhibit))


def _code_in(path: str) -> str:
    most_bytes = 4 * MOST_CODE_CHARS
    if not Path(path).is_file():
        raise PsosError(f"{path} is not a file.")
    try:
        with Path(path).open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise PsosError(explain(error)) from None
    if len(data) > most_bytes:
        raise PsosError(f"A tool's code has up to {MOST_CODE_CHARS:,} characters.")
    return decoded(path, data).text


def write(host: Host, call: Call) -> int:
    args = call.args
    examples = "\n".join(line for example in args.example for line in call.items(example))
    wish = Wish(" ".join(args.description), examples, args.name, args.revise, args.agent, args.domain)
    if args.code:
        exhibit = host.workshop.hand_in(wish, _code_in(args.code), call.watch)
    else:
        task = host.workshop.order(wish).id
        try:
            host.tasks.resume(task, call.watch, task_reports.Narrator(call.console))
        except PsosError as error:
            call.console.err(str(error))
        if not (made := host.workshop.made_by(task)):
            return work_on(host, call, task, lambda: None)
        exhibit = made
    _show(call, exhibit)
    return DONE if exhibit.standing is Standing.PROPOSED else FAILED


def list_tools(host: Host, call: Call) -> None:
    found = host.workshop.all(call.args.agent)
    none = "No tool has been written yet. Try `psos tool write --help`."
    call.result(list(map(_summary, found)), "\n".join(map(_line, found)) or none)


def roll_back(host: Host, call: Call) -> None:
    if exhibit := host.workshop.roll_back(call.args.tool):
        _show(call, exhibit, in_full=False)
    else:
        call.result(None, "No version of it is in use now.")


def remove(host: Host, call: Call) -> None:
    design = host.workshop.get(call.args.tool).version.design
    host.workshop.remove(call.args.tool)
    call.result({"removed": design.name}, f"Removed the {design.name} tool, with all its versions.")


COMMANDS = (
    Command(
        "tool write",
        "have an agent write and test a tool, or test code of your own",
        (
            option("description", nargs="*", help="what the tool does"),
            option(
                "--example",
                "-e",
                action="append",
                default=[],
                metavar='"IN -> OUT"',
                help="give three or more; - reads one from each line of standard input",
            ),
            option("--name", default="", help="default: that of its function"),
            option("--code", type=real_path, metavar="FILE", help="a Python function of your own"),
            option("--revise", default="", metavar="TOOL", help="make a new version of this tool"),
            option("--agent", default=DEFAULT_AGENT),
            option("--domain", default=DEFAULT_DOMAIN, help="where its code and examples are kept"),
        ),
        write,
    ),
    Command(
        "tool list", "list written tools and their versions", (option("--agent", default=""),), list_tools
    ),
    Command(
        "tool show",
        "show a tool's code, test results and receipts",
        (TOOL,),
        lambda host, call: _show(call, host.workshop.get(call.args.tool)),
    ),
    Command(
        "tool approve",
        "let its agent use a proposed tool",
        (TOOL,),
        lambda host, call: _show(call, host.workshop.approve(call.args.tool), in_full=False),
    ),
    Command(
        "tool reject",
        "turn down a proposed tool",
        (TOOL,),
        lambda host, call: _show(call, host.workshop.reject(call.args.tool), in_full=False),
    ),
    Command("tool rollback", "go back to a tool's version before, or take it out of use", (TOOL,), roll_back),
    Command("tool remove", "delete a tool, with the code and examples of every version", (TOOL,), remove),
)
