"""Commands for computational imaging."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args, get_origin

from psos.app.cli.command import Call, Command, Option, moment, option, real_path
from psos.app.cli.commands import task_reports
from psos.app.host import Host
from psos.app.places import Places
from psos.app.specialists.imaging import AGENT, AIMS, NEEDED, PATHS, TAKES
from psos.app.tasks import Brief
from psos.core.identity.profile import agent_name
from psos.core.imaging import extra
from psos.core.imaging.protocol import SETTINGS, Aim
from psos.core.imaging.report import Report
from psos.core.tasks.task import Grid, Task
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN

REPORT = option("report", metavar="REPORT")


def _options(aim: Aim) -> Iterator[Option]:
    for name in TAKES[aim]:
        field = SETTINGS[name]
        settings: dict[str, object] = {"help": field.description}
        if get_origin(field.annotation) is Literal:
            settings["choices"] = [choice for choice in get_args(field.annotation) if choice]
        if name in PATHS:
            settings |= {"type": real_path, "metavar": name.upper()}
        if name == "file" and aim not in NEEDED:
            settings["nargs"] = "?"
        yield option(name if name in ("file", "train", "test") else f"--{name}", **settings)
    yield option(
        "--workspace", type=real_path, metavar="DIR", help="default: the folder that the files share"
    )
    yield option("--agent", type=agent_name, default=AGENT)
    yield option("--domain", help="keep the report there")


def _as_json(report: Report) -> dict[str, object]:
    own = report.model_dump(mode="json", exclude={"parent", "state", "sources"})
    return own | {"task": report.parent, "made": moment(report.made)}


def _table(grid: Grid) -> Iterator[str]:
    rows = [grid.header, *grid.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _sections(report: Report) -> Iterator[str]:
    for section in report.sections:
        if section.text or section.table:
            yield from filter(None, (f"\n{section.heading}", section.text))
            yield from _table(section.table) if section.table else ()
    yield f"\n{report.provenance}\nFor its figures: psos imaging export {report.id} report.html"


def _carry_out(host: Host, call: Call, task: Task) -> int:
    host.tasks.resume(task.id, call.watch)
    status, reports = host.tasks.status(task.id), host.imaging.reports(task.id)
    lines = [line for report in reports for line in (report.heading, *_sections(report), "")]
    call.result(
        task_reports.as_json(status) | {"report": _as_json(reports[0]) if reports else None},
        "\n".join((*lines, task_reports.as_text(host, call, status))),
    )
    return task_reports.exit_status(status)


def study(host: Host, call: Call) -> int:
    args = call.args
    aim = next(aim for aim in AIMS if args.command.endswith(aim))
    given = {name: getattr(args, name) or "" for name in TAKES[aim]}
    brief = Brief(
        workspace=args.workspace or "",
        agent=args.agent,
        domain=args.domain or DEFAULT_DOMAIN,
        scope=Scope(domains=(args.domain,) if args.domain else ()),
    )
    return _carry_out(host, call, host.imaging.open(aim, given, brief))


def rerun(host: Host, call: Call) -> int:
    return _carry_out(host, call, host.imaging.open_again(call.args.report))


def status(places: Places, call: Call) -> None:
    libraries = extra.libraries() if extra.is_installed() else None
    text = f"Imaging is ready, on the CPU only: {libraries}." if libraries else extra.MISSING
    call.result({"installed": bool(libraries), "libraries": libraries, "device": "cpu"}, text)


def install(host: Host, call: Call) -> None:
    host.imaging.install(call.watch)
    status(host.places, call)


def list_reports(host: Host, call: Call) -> None:
    reports = host.imaging.reports()
    lines = (f"{report.id}  {moment(report.made):%Y-%m-%d %H:%M}  {report.heading}" for report in reports)
    call.result(list(map(_as_json, reports)), "\n".join(lines) or "No reports.")


def show(host: Host, call: Call) -> None:
    report = host.imaging.get(call.args.report)
    assumed = (f"Assumed: {one}" for one in report.assumed)
    call.result(_as_json(report), "\n".join((report.heading, report.summary, *assumed, *_sections(report))))


def export(host: Host, call: Call) -> None:
    path = host.imaging.export(call.args.report, Path(call.args.file))
    call.result({"written": str(path)}, f"Wrote {path}. It is not encrypted.")


def delete(host: Host, call: Call) -> None:
    host.imaging.delete(call.args.report)
    call.result({"deleted": call.args.report}, "Deleted.")


COMMANDS = (
    Command("imaging status", "say whether the imaging libraries are installed", alone=status),
    Command("imaging install", "fetch and install SciPy and scikit-image", on_host=install),
    *(Command(f"imaging {aim}", words.lower(), tuple(_options(aim)), study) for aim, words in AIMS.items()),
    Command("imaging list", "list reports, newest first", on_host=list_reports),
    Command("imaging show", "print a report", (REPORT,), show),
    Command("imaging rerun", "run a study again, and say whether its results are the same", (REPORT,), rerun),
    Command(
        "imaging export", "write a report as a web page", (REPORT, option("file", type=real_path)), export
    ),
    Command("imaging delete", "delete a report", (REPORT,), delete),
)
