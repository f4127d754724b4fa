"""Commands for the owner's turn at a task, in tutor, coach and examiner mode."""

from functools import partial

from psos.agents.tasks.practice.moves import confidence_in
from psos.app.cli.command import Call, Command, option
from psos.app.cli.commands.tasks import TASK, work_on
from psos.app.host import Host
from psos.core.tasks import assignment
from psos.core.tasks.assignment import Move


def _play(host: Host, call: Call, move: Move) -> int:
    task = call.args.task
    return work_on(host, call, task, lambda: host.tasks.move(task, move, call.watch))


def check(host: Host, call: Call) -> int:
    args = call.args
    confidence = None if args.confidence is None else confidence_in(args.confidence)
    move = Move(call=assignment.Call.CHECK, answer=" ".join(args.answer), confidence=confidence)
    return _play(host, call, move)


def judge(host: Host, call: Call) -> int:
    return _play(host, call, Move(call=call.args.verdict))


def overrule(host: Host, call: Call) -> int:
    task = call.args.task
    return work_on(host, call, task, lambda: host.tasks.overrule(task, call.args.step - 1))


COMMANDS = (
    Command(
        "task check",
        "have your own work on a step checked",
        (
            TASK,
            option("answer", nargs="*", help="if it is to be typed"),
            option("--confidence", metavar="PERCENT", help="how sure you are; an examiner asks for it"),
        ),
        check,
    ),
    Command(
        "task hint",
        "ask the tutor for the next hint",
        (TASK,),
        partial(_play, move=Move(call=assignment.Call.HINT)),
    ),
    Command(
        "task reveal",
        "be shown a step's result, which is recorded as help",
        (TASK,),
        partial(_play, move=Move(call=assignment.Call.SHOW)),
    ),
    Command(
        "task judge",
        "say yourself whether your work is right",
        (TASK, option("verdict", choices=("right", "wrong"))),
        judge,
    ),
    Command(
        "task overrule",
        "say that a step which an examiner marked as wrong was right",
        (TASK, option("--step", type=int, default=1)),
        overrule,
    ),
    Command(
        "task give-up",
        "leave a step, see its result and go on",
        (TASK,),
        partial(_play, move=Move(call=assignment.Call.GIVE_UP)),
    ),
)
