"""The Computational Imaging Agent's tools. Each runs a study, keeps its report and writes its results."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial

from psos.agents.specialists.imaging.plans import plan_of
from psos.agents.specialists.imaging.settings import Settings
from psos.agents.tasks.request import Request
from psos.agents.tools.destinations import free_name, written
from psos.agents.tools.job import Job, Tool, Work
from psos.core.effects.changes import Edit
from psos.core.identity.profile import HANDOFF
from psos.core.imaging.darkroom import Output
from psos.core.imaging.protocol import Aim
from psos.core.imaging.report import Report
from psos.core.links import Link
from psos.core.tasks.door import TaskDoor
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

TOOL_OF: dict[Aim, str] = {
    "restore": "restore_image",
    "simulate": "simulate_measurement",
    "compare": "compare_methods",
    "fit": "fit_prior",
    "design": "design_sampling",
    "calibrate": "calibrate_instrument",
    "diagnose": "test_forward_model",
    "leakage": "find_leakage",
    "check": "check_operators",
}
AGAIN = "again"  # the slot for a report that is to be rerun
NO_READING = (
    "I make no clinical reading: I cannot say what a picture shows about anyone's health. Please ask a "
    "clinician. I can deblur or reconstruct it, but processing can add or hide detail."
)
NO_SUCH_METHOD = "My own methods will do: direct, Tikhonov and total variation. I lack one that you named."
NO_GPU = "The CPU will do. Imaging has no GPU code, so there is nothing to compare it with."


def refuse_a_reading(door: TaskDoor, typed: str) -> None:
    """Before any plan, if the agent's every tool is for imaging. Any other may have a use for those words."""
    held = {*door.held_tools()} - {HANDOFF}
    if held and held <= TOOLS.keys():
        _refuse_if_clinical(Request.parse(typed, ()), Settings.of(door.release))


def _refuse_if_clinical(request: Request, settings: Settings) -> None:
    if settings.clinical.search(request.text.lower()):
        raise PsosError(NO_READING)


def study(aim: Aim, job: Job) -> Work:
    settings, words = Settings.of(job.door.release), job.request.text.lower()
    _refuse_if_clinical(job.request, settings)
    job.door.darkroom.require_libraries()
    if earlier := job.step.arguments.get(AGAIN):
        return _again(job, job.door.darkroom.earlier(earlier))
    plan, reports, edits = plan_of(job, aim, settings), [], list[Edit]()
    for protocol in plan.protocols:
        into = job.door.files.locate(protocol.into) if protocol.into else ""
        if into and into in map(job.door.files.locate, (protocol.file, protocol.target, protocol.optics)):
            raise PsosError(f"Saving the result as {into} would replace a file that it comes from.")
        report, outputs = job.door.darkroom.run(protocol)
        reports.append(report)
        edits += _saved(job, outputs, into) if job.door.files.given else ()
    outcome, paths = _told(reports), tuple(edit.path for edit in edits)
    lacking = {NO_GPU: settings.gpu, NO_SUCH_METHOD: settings.other_methods}
    assumed = (*outcome.assumed, *plan.assumed, *(why for why, cue in lacking.items() if cue.search(words)))
    said = outcome.said + f"\nSaved as {', '.join(paths)}." * bool(paths)
    return Work(outcome.but(said=said, paths=paths, assumed=assumed), edits)


def _saved(job: Job, outputs: Sequence[Output], into: str) -> Iterator[Edit]:
    for at, output in enumerate(outputs):
        name = into if into and not at else free_name(job, posixpath.normpath(output.stem), output.suffix)
        job.taken.add(name.casefold())
        yield written(job, name, output.data)


def _told(reports: Sequence[Report]) -> Outcome:
    first, is_alone = reports[0], len(reports) == 1
    return Outcome(
        said="\n".join(report.summary for report in reports),
        title=first.heading,
        grid=first.sections[0].table if is_alone else None,
        inputs=tuple(report.protocol.file for report in reports if report.protocol.file),
        assumed=tuple(dict.fromkeys(assumed for report in reports for assumed in report.assumed)),
        links=tuple(
            Link(kind="study", id=r.id, label="Open the report" if is_alone else r.heading) for r in reports
        ),
    )


def _again(job: Job, earlier: Report) -> Work:
    """It writes no file."""
    report, _ = job.door.darkroom.run(earlier.protocol, earlier.id)
    changed = [
        path for path in earlier.inputs | report.inputs if earlier.inputs.get(path) != report.inputs.get(path)
    ]
    if report.fingerprint == earlier.fingerprint:
        verdict = "Every table, figure and result is the same as before."
    elif changed:
        verdict = f"The results differ from before, as {changed[0]} has changed."
    elif report.libraries != earlier.libraries:
        verdict = f"The results differ from before, which used {earlier.libraries}."
    else:
        verdict = "The results differ from before, though the files are the same."
    outcome = _told([report])
    return Work(outcome.but(said=f"{outcome.said}\n{verdict}"))


TOOLS: dict[str, Tool] = {tool: partial(study, aim) for aim, tool in TOOL_OF.items()}
