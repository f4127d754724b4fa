"""Commands for studying, exams and conversation practice."""

import time

from psos.app.cli.command import DONE, WAITING, Call, Command, option
from psos.app.cli.commands.courses import NAME
from psos.app.cli.dialogue import Dialogue
from psos.app.host import Host
from psos.app.learning.scene import Report, Result
from psos.app.wording import moment, place
from psos.core.learning.card import Occasion
from psos.core.learning.course import Course
from psos.errors import PsosError


def study(host: Host, call: Call) -> int:
    course, args = host.courses.get(call.args.name), call.args
    ready = host.school.timetable.of(course, time.time())
    is_placing = (
        ready.unfinished.occasion is Occasion.PLACEMENT if ready.unfinished else ready.wants_placement
    )
    occasion = (
        Occasion.PLACEMENT if args.placement or (is_placing and not args.no_placement) else Occasion.PRACTICE
    )
    if occasion is Occasion.PRACTICE and not (ready.due or ready.new or ready.unfinished or args.more):
        notices = host.school.sources.notices(course)
        nothing = {
            "course": course.name,
            "sitting": None,
            "finished": True,
            "results": [],
            "notices": notices,
        }
        call.result(nothing, "\n".join([f"{ready}.", *notices]))
        return DONE
    _sit(host, call, course, occasion, args.more)
    return DONE


def exam(host: Host, call: Call) -> int:
    course = host.courses.get(call.args.name)
    if call.args.end:
        unfinished = host.school.timetable.unfinished(course)
        if not unfinished or unfinished.occasion is not Occasion.EXAM:
            raise PsosError(f"No exam of “{course.name}” is open.")
        _tell(call, host.school.sittings.end(unfinished.id, call.watch))
        return DONE
    return DONE if _sit(host, call, course, Occasion.EXAM) else WAITING


def results(host: Host, call: Call) -> None:
    sittings, args = host.school.sittings, call.args
    past = sittings.past(course := host.courses.get(args.name))
    if (unfinished := host.school.timetable.unfinished(course)) and sittings.report(unfinished.id).results:
        past.insert(0, unfinished)
    if not (chosen := [s for s in past if s.occasion is Occasion.EXAM or not args.exam]):
        raise PsosError("There are no results yet.")
    report = sittings.report(chosen[0].id)
    for number, is_right in (*((n, True) for n in args.right), *((n, False) for n in args.wrong)):
        if not 0 < number <= len(report.results):
            raise PsosError(f"There is no question {number} in those results.")
        sittings.rule(report.sitting.id, report.results[number - 1].turn.review, is_right, call.watch)
    _tell(call, sittings.report(chosen[0].id), in_full=True)


def talk(host: Host, call: Call) -> None:
    course, history, said = host.courses.get(call.args.name), list[tuple[str, str]](), ""
    lines = call.items("-")
    while True:
        exchange = host.school.speaking.say(course, history, said, call.watch)
        notes = [
            f"  “{c.said}” → “{c.better}”{' (unverified)' * (not c.verified)}" for c in exchange.corrections
        ]
        call.result(exchange, "\n".join([*notes, exchange.reply]))
        history.append((said, exchange.reply))
        if not (said := next(lines, "")):
            return


def _sit(host: Host, call: Call, course: Course, occasion: Occasion, more: bool = False) -> bool:
    """Whether it was finished."""
    sittings = host.school.sittings
    for notice in filter(None, [*host.school.sources.notices(course), sittings.warning(course, occasion)]):
        call.console.err(notice)
    scene = Dialogue(host.school, call).hold(sittings.begin(course, occasion, call.watch, more))
    if scene.total and occasion is Occasion.EXAM:
        call.result(
            {"course": course.name, "sitting": scene.sitting, "kind": occasion, "finished": False},
            "The exam is still open, and its subject closed. Run this again to go on, or add --end.",
        )
    else:
        _tell(call, sittings.report(scene.sitting))
    return not scene.total


def _tell(call: Call, report: Report, in_full: bool = False) -> None:
    sitting, calibration = report.sitting, report.calibration
    heading = f"{sitting.title}, {moment(sitting.made)}{' (unfinished)' * (sitting.state != 'ended')}"
    lines = [heading] * in_full
    if in_full or sitting.occasion is not Occasion.PRACTICE:
        lines += [_line(n, r) for n, r in enumerate(report.results, 1)]
    lines += [str(report), *([str(calibration)] if calibration else [])]
    if report.unsure:
        lines.append("Decide with `psos course results NAME --right N` or `--wrong N`.")
    call.result(
        {"course": report.course.name, "sitting": sitting.id, "kind": sitting.occasion}
        | {"finished": sitting.state == "ended", "answered": len(report.results), "alone": report.alone}
        | {"with_help": report.helped, "unsure": report.unsure, "known": report.known}
        | {"calibration": calibration, "results": list(map(_fields, report.results))},
        "\n".join(lines),
    )


def _verdict(result: Result) -> str:
    return "unsure" if result.turn.is_unsure else "correct" if result.turn.is_right else "incorrect"


def _fields(result: Result) -> dict[str, object]:
    turn, exercise = result.turn, result.exercise
    return (
        {"question": exercise.question, "answer": turn.answer, "reference": exercise.answer}
        | {"verdict": _verdict(result), "alone": turn.at_once, "shown": turn.shown}
        | {"confidence": turn.confidence, "unseen": turn.unseen, "transfer": turn.transfer}
        | {"working": exercise.solution, "citation": exercise.citation, "unverified": result.unverified}
    )


def _line(number: int, result: Result) -> str:
    turn, citation = result.turn, result.exercise.citation
    sure = "" if turn.confidence is None else f", {turn.confidence:.0%} sure"
    lines = [
        f"{number}. {result.exercise.question}",
        f"You: {turn.answer or '(no answer)'} ({_verdict(result)}{sure})",
    ]
    lines += [f"Answer: {result.exercise.answer}{' (unverified)' * result.unverified}"]
    lines += [f"Working: {'; '.join(steps)}"] if (steps := result.exercise.solution.splitlines()) else []
    lines += [f"{place(citation.source, citation.page)}: “{citation.quote}”"] if citation else []
    return "\n   ".join(lines)


COMMANDS = (
    Command(
        "study",
        "sit today's session of a course, with the tutor; the first is a placement test",
        (
            NAME,
            option("--more", action="store_true", help="go beyond today's new cards"),
            option("--placement", action="store_true", help="take the placement test again"),
            option("--no-placement", action="store_true", help="go straight to the first lesson"),
        ),
        study,
    ),
    Command(
        "exam",
        "be examined, with no help",
        (NAME, option("--end", action="store_true", help="end the open exam, and mark it")),
        exam,
    ),
    Command(
        "course results",
        "show the last sitting's results, and overrule its marks",
        (
            NAME,
            option("--exam", action="store_true", help="the last exam's"),
            option("--right", type=int, action="append", default=[], metavar="N"),
            option("--wrong", type=int, action="append", default=[], metavar="N"),
        ),
        results,
    ),
    Command("course talk", "hold a conversation in a language course, a line at a time", (NAME,), talk),
)
