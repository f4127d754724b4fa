"""Commands that explain tasks from their logs."""

import time
from functools import partial

from psos.agents.specialists.process.tools import LESSON, TOOL_OF
from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option
from psos.app.cli.commands import task_reports as reports
from psos.app.host import Host
from psos.app.specialists.process import PROCESS_AGENT, Commentator
from psos.core.process.account import Account, Sentence, Way, as_lines
from psos.core.tasks.task import State
from psos.errors import PsosError

WHICH = option("task", nargs="*", metavar="TASK", help="its id, or words for it; without either, the last")
AGENT = option("--agent", default=PROCESS_AGENT)
REVIEW = option("review", metavar="ID")
POLL_SECONDS = 0.3


def _as_json(account: Account) -> dict[str, object]:
    named = {"id": account.id, "task": account.parent, "made": moment(account.made)}
    return named | account.model_dump(include={"way", "agent", "request", "sections", "dropped"})


def _print(call: Call, account: Account) -> None:
    call.result(_as_json(account), "\n".join(as_lines(account.sections, linked=True)))


def write(tool: str, host: Host, call: Call) -> int:
    opened = host.reviews.open(tool, " ".join(call.args.task), call.args.agent)
    task = host.tasks.resume(opened.id, call.watch)
    if tool != LESSON and (account := host.reviews.made_by(task)):
        _print(call, account)
        return DONE
    status = host.tasks.status(task.id)
    call.result(reports.as_json(status), "" if call.args.json else reports.as_text(host, call, status))
    return reports.exit_status(status)


def follow(host: Host, call: Call) -> int:
    def tell(sentence: Sentence) -> None:
        if sentence.about:
            call.result(sentence, sentence.text)

    subjects = [host.tasks.get(call.args.task)] if call.args.task else host.reviews.subjects()
    if not subjects:
        raise PsosError("There is no task to follow yet.")
    task = next((one for one in subjects if one.is_open), subjects[0])
    comment = Commentator(host.reviews, call.watch, tell, call.args.agent)
    comment(task)
    while task.state is State.WORKING and not comment.problem:
        call.watch.check()
        time.sleep(POLL_SECONDS)
        if (now := host.tasks.get(task.id)) != task:
            comment(task := now)
    if comment.problem:
        call.failure(PsosError(comment.problem))
    return FAILED if comment.problem else DONE


def list_reviews(host: Host, call: Call) -> None:
    accounts = host.reviews.kept.all()[::-1]
    lines = (f"{a.id:<22} {moment(a.made):%Y-%m-%d %H:%M}  {' '.join(a.request.split())}" for a in accounts)
    call.result(list(map(_as_json, accounts)), "\n".join(lines) or "No reviews yet.")


def show(host: Host, call: Call) -> None:
    _print(call, host.reviews.kept.get(call.args.review))


def delete(host: Host, call: Call) -> None:
    host.reviews.kept.remove(account := host.reviews.kept.get(call.args.review).id)
    call.result({"deleted": account}, "Deleted.")


def _writing(name: str, summary: str, tool: str) -> Command:
    return Command(f"review {name}", summary, (WHICH, AGENT), partial(write, tool))


COMMANDS = (
    _writing("task", "explain what a task did, decided and got wrong", TOOL_OF[Way.REVIEW]),
    _writing("tutorial", "show how to repeat a task by hand", TOOL_OF[Way.TUTORIAL]),
    _writing(
        "audit", "say who allowed what in a task, and check that against the audit log", TOOL_OF[Way.AUDIT]
    ),
    _writing("lesson", "make a lesson with exercises in Learn from a task", LESSON),
    Command("review follow", "comment on a task as it goes", (option("task", nargs="?"), AGENT), follow),
    Command("review list", "list what has been written, newest first", on_host=list_reviews),
    Command("review show", "print one again", (REVIEW,), show),
    Command("review delete", "delete one", (REVIEW,), delete),
)
