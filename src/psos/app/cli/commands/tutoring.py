"""The tutor, for problems that come from outside any course."""

from psos.agents.learning.tutor.posed import posed
from psos.agents.learning.tutor.tutor import respond
from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.host import Host
from psos.core.inference.jobs import Role
from psos.core.learning.exercise import Try
from psos.errors import Cancelled, Halted, PsosError
from psos.records import Record
from psos.vault.library.library import Scope


class Attempted(Record):
    problem: str
    solution: str
    attempt: str


def tutor(host: Host, call: Call) -> int:
    status, has_model = DONE, Role.CHAT in host.doors.models.active()
    for given in call.records(call.args.item, Attempted):
        if given is None:
            status = FAILED
            continue
        try:
            door = host.doors.for_study(Scope(), call.watch) if has_model else None
            move = respond(door, posed(given.problem, given.solution), [Try(answer=given.attempt)])
        except (Cancelled, Halted):
            raise
        except PsosError as error:
            call.failure(error)
            status = FAILED
        else:
            call.result({"reply": move.reply, "step": move.step}, move.reply)
    return status


COMMANDS = (
    Command(
        "tutor",
        "find the first wrong step of an attempt, and ask about it",
        (
            option(
                "item",
                metavar="JSON",
                help="an object with problem, solution and attempt, or - for one on each line",
            ),
        ),
        on_host=tutor,
    ),
)
