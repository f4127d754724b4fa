"""Commands for doubting a result: have it checked, or say that it is wrong."""

from psos.agents.evolution.tower import Tower
from psos.app.chatting.talk import Turn
from psos.app.cli.command import DONE, FAILED, Call, Command, moment, option
from psos.app.cli.commands import upkeep
from psos.app.cli.commands.scope import SCOPE_OPTIONS, scope_of
from psos.app.host import Host
from psos.app.improving.checking import HEADLINES, check, check_turn
from psos.app.improving.correction_wording import KINDS, lesson
from psos.app.improving.corrections import Noted
from psos.app.wording import place, shortened
from psos.core.evaluation.case import Aspect, Case
from psos.errors import PsosError
from psos.vault.library.library import Scope

TURN = option("--turn", type=int, metavar="N", help="the chat's Nth answer; otherwise its last")


def _turn(host: Host, chat: str, number: int | None) -> Turn:
    turns = host.conversations.turns(chat.strip().lower())
    if not turns or (number is not None and not 1 <= number <= len(turns)):
        raise PsosError(f"This chat's answers are numbered from 1 to {len(turns)}.")
    return turns[(number or 0) - 1]


def _as_json(case: Case) -> dict[str, object]:
    fields = case.model_dump(include={"id", "skill", "domain", "given", "expected", "mistaken"})
    return fields | {"not_in_documents": case.aspect is Aspect.MISSING, "made": moment(case.made)}


def _tell(call: Call, noted: Noted) -> None:
    back = noted.rolled_back.id if noted.rolled_back else None
    call.result(_as_json(noted.case) | {"rolled_back": back}, f"{noted} ({noted.case.id})")


def wrong_answer(host: Host, call: Call) -> None:
    args = call.args
    turn = _turn(host, args.chat, args.turn)
    scope = host.conversations.setup(turn.chat).scope
    _tell(call, host.corrections.of_answer(turn, scope, call.watch, args.right, args.not_there))


def wrong_task(host: Host, call: Call) -> None:
    args = call.args
    if args.step is None and (count := len(host.tasks.get(args.task).steps)) > 1:
        raise PsosError(f"This task has {count} steps. Say which was wrong, with --step.")
    _tell(call, host.corrections.of_task(args.task, 0 if args.step is None else args.step - 1, args.tool))


def show_all(host: Host, call: Call) -> None:
    cases = host.corrections.all()
    lines = (f"{c.id}  {KINDS[c.skill]}: {shortened(c.title, 80)}\n{'':12}{lesson(c)}" for c in cases)
    call.result(list(map(_as_json, cases)), "\n".join(lines) or "No corrections.")


def remove(host: Host, call: Call) -> None:
    call.result({"removed": host.corrections.remove(call.args.id).id}, "Removed.")


def _as_text(tower: Tower) -> str:
    lines = [f"{HEADLINES[tower.verdict]}."]
    for one in tower.claims:
        lines.append(f"\n{one.verdict.capitalize()}: {one.claim}")
        lines += [f"  Instead: {one.correction}"] if one.correction else []
        lines += [f"  It could be: {one.rival}"] if one.rival else []
        lines += [f"  {place(cited.source, cited.page)}: “{cited.quote}”" for cited in one.citations]
    lines += [f"\n{tower.gap.why} {tower.gap.needs}"] if tower.gap else []
    return "\n".join([*lines, f"\n{tower.description}"])


def check_it(host: Host, call: Call) -> int:
    args, scope, status = call.args, scope_of(host, call), DONE
    if not (args.chat or args.text or args.question):
        return upkeep.check(host, call)
    if bool(args.chat) == bool(args.text):
        raise PsosError("Give either the text to check, or a chat with --chat.")
    if args.chat:
        turn = _turn(host, args.chat, args.turn)
        scope = host.conversations.setup(turn.chat).scope if scope == Scope() else scope
        call.result(tower := check_turn(host.doors, turn, scope, call.watch, args.preset), _as_text(tower))
        return DONE
    for text in call.items(typed := " ".join(args.text)):
        try:
            tower = check(host.doors, args.question, text, scope, call.watch, args.preset)
        except PsosError as error:
            if typed != "-" or call.watch.cancelled:
                raise
            call.failure(error)
            status = FAILED
        else:
            call.result(tower, _as_text(tower))
    return status


COMMANDS = (
    Command(
        "check",
        "check an answer or a statement against your documents; with neither, the vault for damage",
        (
            option("text", nargs="*", help="or - to read one per line"),
            option("--question", default="", help="that the text answers"),
            option("--chat", metavar="ID", help="check an answer in this chat"),
            TURN,
            option("--preset", default="general", help="words what is missing for a field, such as legal"),
            *SCOPE_OPTIONS,
        ),
        check_it,
    ),
    Command(
        "wrong answer",
        "say that an answer in a chat is wrong",
        (
            option("chat", metavar="CHAT"),
            TURN,
            option("--right", default="", metavar="TEXT", help="the right answer, in a few words"),
            option("--not-there", action="store_true", help="your documents hold no answer"),
        ),
        wrong_answer,
    ),
    Command(
        "wrong task",
        "say that a step of a task is wrong",
        (
            option("task", metavar="TASK"),
            option("--step", type=int, metavar="N"),
            option("--tool", default="", help="the tool that you meant, or “other” if none can do it"),
        ),
        wrong_task,
    ),
    Command("wrong list", "list your corrections", (), show_all),
    Command("wrong remove", "take a correction back", (option("id", metavar="ID"),), remove),
)
