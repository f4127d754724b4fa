"""Commands that start, approve, steer, undo and stop tasks."""

from collections.abc import Callable
from dataclasses import replace

from psos.app.cli import stopping
from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option, real_path, worst
from psos.app.cli.commands import task_reports as reports
from psos.app.cli.commands.scope import ANY_AGENT
from psos.app.host import Host
from psos.app.places import Places
from psos.app.runner import Show
from psos.app.specialists.process import Commentator
from psos.app.tasks import Brief, Status
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.tasks.preview import heading
from psos.core.tasks.task import Mode, State
from psos.errors import Cancelled, Halted, PsosError
from psos.vault.library.library import Scope
from psos.vault.vault import DEFAULT_DOMAIN

TASK, APPROVAL, TEXT = option("task", metavar="TASK"), option("approval", metavar="ID"), option("text")
MODE = option(
    "--mode",
    choices=[mode.value for mode in Mode],
    help="who does the work: the agent, or you with a tutor, a coach or an examiner",
)


def _print(host: Host, call: Call, status: Status) -> int:
    call.result(reports.as_json(status), "" if call.args.json else reports.as_text(host, call, status))
    return reports.exit_status(status)


def work_on(host: Host, call: Call, task: str, work: Callable[[], object]) -> int:
    """A task that was cut short is a result too, with the reason as its summary."""
    try:
        work()
    except PsosError as error:
        status = host.tasks.status(task)
        if status.task.state is not State.PAUSED:
            raise
        why = status.task.summary if isinstance(error, Cancelled) else str(error)
        return _print(host, call, replace(status, task=status.task.but(summary=why)))
    return _print(host, call, host.tasks.status(task))


def _carry_on(host: Host, call: Call, task: str) -> int:
    show: Show = reports.Narrator(call.console)
    if getattr(call.args, "commentary", False):
        show = Commentator(host.reviews, call.watch, lambda sentence: call.console.err(sentence.text))
    return work_on(host, call, task, lambda: host.tasks.resume(task, call.watch, show))


def do(host: Host, call: Call) -> int:
    args, typed, status = call.args, " ".join(call.args.request), DONE
    brief = Brief(
        workspace=args.workspace or "",
        mode=Mode(args.mode or (Mode.COPILOT if args.copilot else Mode.DELEGATE)),
        agent=args.agent,
        domain=args.domain or DEFAULT_DOMAIN,
        scope=Scope(domains=(args.domain,) if args.domain else ()),
    )
    for request in call.items(typed):
        try:
            if not host.stop.halted:
                call.watch.check()
            task = host.tasks.open(*host.dispatch.assign_task(request, brief, call.watch))
        except PsosError as error:
            # With `-`, every line gets a result, so that results stay in step with lines.
            if isinstance(error, Cancelled) or (typed != "-" and not isinstance(error, Halted)):
                raise
            call.result(
                reports.refusal(request, args.agent or DEFAULT_AGENT, str(error)), f"Blocked. {error}"
            )
            status = FAILED
        else:
            status = worst(status, _carry_on(host, call, task.id))
    return status


def approvals(host: Host, call: Call) -> None:
    pending = [(act, host.tasks.preview(act, call.watch)) for act in host.tasks.approvals()]
    call.result(
        [reports.approval_as_json(act, shown) for act, shown in pending],
        "\n\n".join(
            f"{reports.brief(host.tasks.get(act.parent or ''))}\n{reports.approval_as_text(act, shown)}"
            for act, shown in pending
        )
        or "Nothing is waiting for your approval.",
    )


def decide(host: Host, call: Call) -> int:
    args, agree = call.args, call.args.command == "approve"
    act, digest = host.doors.records.acts.get(args.approval), args.digest if agree else None
    status = work_on(
        host, call, act.parent or "", lambda: host.tasks.decide(act.id, agree, call.watch, digest)
    )
    return status if agree or host.tasks.get(act.parent or "").state is State.PAUSED else DONE


def undo(host: Host, call: Call) -> int:
    task = host.tasks.get(call.args.task).id
    report = host.tasks.undo(task, call.watch)
    call.result({"task": task, **vars(report)}, str(report))
    return FAILED if report.kept or report.irreversible else DONE


def list_tasks(host: Host, call: Call) -> None:
    tasks = host.tasks.unfinished()[::-1] if call.args.open else host.tasks.recent(max(call.args.limit, 1))
    call.result(
        [reports.as_json(host.tasks.status(task.id)) | {"made": moment(task.made)} for task in tasks],
        "\n".join(map(reports.brief, tasks)) or "No tasks.",
    )


def show(host: Host, call: Call) -> None:
    status = host.tasks.status(call.args.task)
    task, acts = status.task, host.tasks.acts(status.task.id)
    lines = [reports.brief(task), *([f"In {task.contract.workspace}"] if task.contract.workspace else [])]
    for at, step in enumerate(task.steps):
        by = "yours" if task.contract.mode.is_owners_work else step.tool or "no tool"
        lines.append(f"  {at + 1}. {step.words} ({by}, {step.state})")
        lines += (f"       {act.state}: {heading(act)}" for act in acts if act.step == at)
        lines += (f"       {'passed' if found.ok else 'FAILED'}: {found.what}" for found in step.findings)
    details = {
        "made": moment(task.made),
        "domain": task.domain,
        "contract": task.contract,
        "spent": task.spent,
        "claims": task.claims,
        "acts": [{"id": a.id, "step": a.step, "state": a.state, "heading": heading(a)} for a in acts],
    }
    call.result(reports.as_json(status) | details, "\n".join((*lines, reports.as_text(host, call, status))))


def resume_task(host: Host, call: Call) -> int:
    return _carry_on(host, call, call.args.task)


def reply(host: Host, call: Call) -> int:
    task = call.args.task
    return work_on(host, call, task, lambda: host.tasks.reply(task, call.args.text, call.watch))


def steer(host: Host, call: Call) -> int:
    task = call.args.task
    return work_on(host, call, task, lambda: host.tasks.steer(task, call.args.text, call.watch))


def cancel(host: Host, call: Call) -> None:
    _print(host, call, host.tasks.status(host.tasks.cancel(call.args.task).id))


def delete(host: Host, call: Call) -> None:
    host.tasks.delete(call.args.task)
    call.result({"deleted": call.args.task}, "Deleted.")


def stop(places: Places, call: Call) -> int:
    return stopping.stop(places, call.console, call.args.json)


def resume(host: Host, call: Call) -> None:
    host.stop.resume()
    paused = [task for task in host.tasks.unfinished() if task.state is State.PAUSED]
    advice = ["These tasks stay paused until `psos task resume TASK`:"] if paused else []
    call.result(
        {"stopped": False, "paused": [task.id for task in paused]},
        "\n".join(("Agents may work again.", *advice, *map(reports.brief, paused))),
    )


COMMANDS = (
    Command(
        "do",
        "have a task planned, done and checked",
        (
            option("request", nargs="+", help="or - to read one per line"),
            option("--workspace", type=real_path, metavar="DIR", help="the folder to work in"),
            ANY_AGENT,
            option("--domain", help="keep the task there, and use only its documents"),
            MODE,
            option("--copilot", action="store_true", help="agree to each step, or skip it"),
            option("--commentary", action="store_true", help="explain each thing as it happens"),
        ),
        do,
    ),
    Command("approvals", "list what waits for your approval, with the exact changes", on_host=approvals),
    Command(
        "approve",
        "agree to a change, and let its task go on",
        (APPROVAL, option("--digest", help="only if the change has this digest")),
        decide,
    ),
    Command("deny", "refuse a change", (APPROVAL,), decide),
    Command("undo", "take back all that a task did, but not your own later edits", (TASK,), undo),
    Command(
        "task list",
        "list tasks, newest first",
        (
            option("--open", action="store_true", help="only unfinished ones"),
            option("--limit", type=int, default=50),
        ),
        list_tasks,
    ),
    Command("task show", "print a task's steps, changes and checks", (TASK,), show),
    Command("task resume", "go on with a paused task", (TASK,), resume_task),
    Command("task reply", "answer a task's question", (TASK, TEXT), reply),
    Command("task steer", "have the step in hand done another way", (TASK, TEXT), steer),
    Command("task cancel", "end a task where it is", (TASK,), cancel),
    Command("task delete", "delete a task's record, after which it cannot be undone", (TASK,), delete),
    Command("stop", "halt all agents until you resume; needs no passphrase", alone=stop),
    Command("resume", "let agents work again", on_host=resume),
)
