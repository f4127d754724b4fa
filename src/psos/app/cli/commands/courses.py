"""Commands for courses and their cards."""

import time
from pathlib import Path

from psos.agents.learning.authoring.wish import Wish
from psos.app.cli.command import Call, Command, option, real_path
from psos.app.cli.lessons import as_text
from psos.app.host import Host
from psos.app.learning import starter
from psos.app.learning.scene import is_unverified
from psos.app.learning.timetable import Ready
from psos.app.wording import shortened
from psos.core.learning.card import Card
from psos.core.learning.course import Course
from psos.errors import PsosError
from psos.text.counting import counted

NAME, CARD = option("name", metavar="NAME"), option("card", metavar="CARD")
UNITS_WRITTEN_AT_ONCE = 2
UNVERIFIED = "Unverified: the model wrote this course without a source."


def _describe(host: Host, call: Call, course: Course) -> None:
    school = host.school
    notices, parts = school.sources.notices(course), school.curriculum.parts(course)
    notices += [UNVERIFIED] * (course.origin == "topic")
    ready = school.timetable.of(course, time.time())
    units = [
        {"number": number, "name": part.unit.title, "outcome": part.unit.outline.outcome, "needs": part.needs}
        | {"known": part.unit.known, "cards": part.cards, "seen": part.seen, "for_exams": part.reserved}
        for number, part in enumerate(parts, 1)
    ]
    lines = [
        f"{number:>2}. {part.unit.title}{' (known)' * part.unit.known}"
        + f": {part.seen} of {counted(part.cards, 'card')} seen"
        + f"\n    {part.unit.outline.outcome}" * bool(part.unit.outline.outcome)
        + f"\n    Builds on: {', '.join(part.needs)}" * bool(part.needs)
        for number, part in enumerate(parts, 1)
    ]
    call.result(
        {"course": course.name, "id": course.id, "aim": course.aim, "domain": course.domain}
        | {"agent": course.agent, "origin": course.origin, "language": course.language, "units": units}
        | {"cards": sum(part.cards for part in parts), "due": ready.due, "notices": notices},
        "\n".join([f"{course.name} · {ready}", *lines, *notices]),
    )


def create(host: Host, call: Call) -> None:
    args, school = call.args, host.school
    if bool(args.paths) == args.topic:
        raise PsosError("Give documents with --from, or --topic to have the model write from the name alone.")
    host.courses.free_name(args.name)
    documents = school.curriculum.documents_at(list(map(Path, args.paths)), call.watch, args.domain)
    wish = Wish(args.name, args.aim, args.language)
    course = school.curriculum.create(wish, documents, call.watch, args.domain)
    school.preparation.finish(course, call.watch, 0 if args.quick else UNITS_WRITTEN_AT_ONCE)
    _describe(host, call, course)


def start(host: Host, call: Call) -> None:
    _describe(host, call, starter.start(host.courses))


def ready_as_json(ready: Ready) -> dict[str, object]:
    course = ready.course
    return {
        "course": course.name,
        "domain": course.domain,
        "due": ready.due,
        "new": ready.new,
        "next": str(ready),
    }


def find(host: Host, call: Call) -> None:
    found = host.school.timetable.all(time.time())
    call.result(
        list(map(ready_as_json, found)),
        "\n".join(f"{ready.course.name} · {ready}" for ready in found)
        or "No courses. Try `psos course starter`, or `psos course create NAME --from PATH`.",
    )


def show(host: Host, call: Call) -> None:
    _describe(host, call, host.courses.get(call.args.name))


def lesson(host: Host, call: Call) -> None:
    parts = host.school.curriculum.parts(host.courses.get(call.args.name))
    if not 0 < call.args.number <= len(parts):
        raise PsosError(f"This course has {counted(len(parts), 'unit')}.")
    unit = parts[call.args.number - 1].unit
    text = as_text(unit.lesson) or "This unit has no lesson."
    call.result({"name": unit.title, **dict(unit.lesson)}, f"{unit.title}\n\n{text}")


def update(host: Host, call: Call) -> None:
    if notice := host.school.curriculum.update(course := host.courses.get(call.args.name), call.watch):
        call.console.err(notice)
    host.school.preparation.finish(course, call.watch)
    _describe(host, call, course)


def configure(host: Host, call: Call) -> None:
    args, curriculum = call.args, host.school.curriculum
    course = curriculum.configure(host.courses.get(args.name), args.rename, args.new_per_day, args.paused)
    if args.remind is not None:
        curriculum.remind(course, args.remind)
    _describe(host, call, course)


def delete(host: Host, call: Call) -> None:
    course = host.courses.get(call.args.name)
    if not call.args.yes:
        raise PsosError(
            "This deletes its review history too. Export it first if you want that, then add --yes."
        )
    host.courses.remove(course)
    call.result({"deleted": course.name}, f"Deleted {course.name}.")


def _card(course: Course, card: Card) -> dict[str, object]:
    return {
        "id": card.id,
        "state": card.state,
        "unverified": is_unverified(course, card),
        **dict(card.exercise),
    }


def _line(card: Card) -> str:
    question, answer = (shortened(text, 100) for text in (card.exercise.question, card.exercise.answer))
    return f"{card.id}  {card.state:<9} {question}\n{'':<28}→ {answer}"


def cards(host: Host, call: Call) -> None:
    course = host.courses.get(call.args.name)
    found = host.school.curriculum.cards(course, call.args.find, call.args.limit)
    call.result([_card(course, card) for card in found], "\n".join(map(_line, found)) or "No cards.")


def edit(host: Host, call: Call) -> None:
    args, course = call.args, host.courses.get(call.args.name)
    given = {"question": args.question, "answer": args.answer, "tests": args.tests}
    given["choices"] = args.choice and tuple(args.choice)
    if not (changes := {name: value for name, value in given.items() if value is not None}):
        raise PsosError("Give --question, --answer, --choice or --tests.")
    card = host.school.curriculum.edit(course, args.card, **changes)
    call.result(_card(course, card), _line(card))


def reject(host: Host, call: Call) -> None:
    course = host.courses.get(call.args.name)
    card = host.school.curriculum.reject(course, call.args.card, not call.args.undo)
    call.result(_card(course, card), _line(card))


def recheck(host: Host, call: Call) -> None:
    cases = host.school.curriculum.recheck(host.courses.get(call.args.name), call.watch)
    agreed = sum(case.verdict is mark.verdict for case, mark in cases)
    call.result(
        [
            {
                "question": case.exercise.question,
                "answer": case.answer,
                "owner": case.verdict,
                "now": mark.verdict,
            }
            for case, mark in cases
        ],
        f"The marker now agrees with {agreed} of the {counted(len(cases), 'mark')} that you set.",
    )


COMMANDS = (
    Command(
        "course create",
        "make a course from documents, or from a topic",
        (
            NAME,
            option(
                "--from", dest="paths", metavar="PATH", type=real_path, nargs="+", action="extend", default=[]
            ),
            option("--topic", action="store_true", help="no documents: the model writes it, unverified"),
            option("--aim", default="", help="what you want to be able to do"),
            option("--language", default="", help="the language that you are learning, such as Spanish"),
            option("--domain", default="", help="where it and its files are kept (default: learning)"),
            option(
                "--quick", action="store_true", help="leave the exercises that the model writes for later"
            ),
        ),
        create,
    ),
    Command("course starter", "add the starter course", (), start),
    Command("course list", "list courses, with what is ready", (), find),
    Command("course show", "show a course's outcomes and curriculum", (NAME,), show),
    Command("course lesson", "read a unit's lesson", (NAME, option("number", type=int)), lesson),
    Command("course update", "follow changed files, and write all remaining exercises", (NAME,), update),
    Command(
        "course set",
        "change a course's name, pace or reminder",
        (
            NAME,
            option("--rename", metavar="NAME"),
            option("--new-per-day", type=int, metavar="N"),
            option("--remind", metavar="WHEN", help="such as “every day at 8”; empty for none"),
            option("--pause", dest="paused", action="store_true", default=None, help="keep it off Today"),
            option("--resume", dest="paused", action="store_false", default=None),
        ),
        configure,
    ),
    Command(
        "course delete",
        "delete a course and its history",
        (NAME, option("--yes", action="store_true")),
        delete,
    ),
    Command(
        "course cards",
        "list a course's cards, apart from those kept for exams",
        (NAME, option("--find", default="", metavar="TEXT"), option("--limit", type=int, default=500)),
        cards,
    ),
    Command(
        "course edit",
        "change a card",
        (
            NAME,
            CARD,
            option("--question"),
            option("--answer"),
            option("--choice", action="append", help="repeat it for each choice"),
            option("--tests", help="Python, one assert on each line"),
        ),
        edit,
    ),
    Command(
        "course reject", "never ask a card again", (NAME, CARD, option("--undo", action="store_true")), reject
    ),
    Command("course recheck", "mark again the answers whose marks you corrected", (NAME,), recheck),
)
