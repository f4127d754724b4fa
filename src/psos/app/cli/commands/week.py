"""Commands for the weekly review, and for habits."""

from argparse import BooleanOptionalAction
from datetime import date

from psos.agents.specialists.development.tools import NO_HABITS, NOTHING
from psos.agents.specialists.development.wording import habit_line
from psos.app.cli.command import Call, Command, option
from psos.app.host import Host
from psos.app.learning.growth_wording import today
from psos.app.specialists.development import DEVELOPMENT_AGENT, days_typed
from psos.core.development.habit import WEEK, Habit, monday_of
from psos.core.development.habits import require_past
from psos.core.process.account import as_lines
from psos.vault.vault import DEFAULT_DOMAIN

HABIT = option("habit", nargs="+", metavar="HABIT", help="its name or id")
ON = option("--on", default="today", metavar="DAY", help="such as “yesterday” or “Monday and Wednesday”")


def _described(habit: Habit) -> tuple[dict[str, object], str]:
    monday = monday_of(now := today())
    value = habit.model_dump(include={"id", "name", "per_week", "domain"}) | {
        "days": sorted(habit.days),
        "this_week": habit.done_in(monday),
        "weeks_before": habit.earlier(monday),
        "standing": habit.standing(monday, now),
    }
    return value, habit_line(habit, monday, now).text


def week(host: Host, call: Call) -> None:
    day: date = days_typed(call.args.of, today())[0] - WEEK * call.args.last
    found = host.weeks.review(day, call.watch, call.args.agent)
    call.result(found, "\n".join((found.title, "", *(list(as_lines(found.sections)) or [NOTHING]))))


def list_habits(host: Host, call: Call) -> None:
    described = list(map(_described, host.weeks.habits.all()))
    call.result([value for value, _ in described], "\n".join(text for _, text in described) or NO_HABITS)


def add(host: Host, call: Call) -> None:
    call.result(
        *_described(host.weeks.habits.add(" ".join(call.args.name), call.args.days, call.args.domain))
    )


def tick(host: Host, call: Call) -> None:
    habits, ticked = host.weeks.habits, call.args.command == "habit tick"
    habit, days = habits.get(" ".join(call.args.habit)), days_typed(call.args.on, today())
    for day in days if ticked else ():
        require_past(day)
    for day in days:
        habit = habits.tick(habit.id, day, ticked)
    call.result(*_described(habit))


def change(host: Host, call: Call) -> None:
    args = call.args
    given = {
        "name": args.name,
        "per_week": args.days,
        "state": {True: "resting", False: "active"}.get(args.rest),
    }
    changes = {name: value for name, value in given.items() if value is not None}
    call.result(*_described(host.weeks.habits.change(" ".join(args.habit), **changes)))


def remove(host: Host, call: Call) -> None:
    habit = host.weeks.habits.remove(" ".join(call.args.habit))
    call.result({"removed": habit.id}, f"Removed “{habit.name}”.")


COMMANDS = (
    Command(
        "week",
        "review your goals, habits and balance",
        (
            option("--last", action="store_true", help="the week before"),
            option("--of", default="today", metavar="DAY", help="the week that holds this day"),
            option("--agent", default=DEVELOPMENT_AGENT),
        ),
        week,
    ),
    Command("habit list", "list habits, and how each stands this week", on_host=list_habits),
    Command(
        "habit add",
        "start a habit",
        (
            option("name", nargs="+"),
            option("--days", type=int, default=WEEK.days, metavar="N", help="in a week; 7 if not given"),
            option("--domain", default=DEFAULT_DOMAIN),
        ),
        add,
    ),
    Command("habit tick", "tick a habit off", (HABIT, ON), tick),
    Command("habit untick", "take a tick away", (HABIT, ON), tick),
    Command(
        "habit set",
        "rename a habit, change how often, or let it rest",
        (
            HABIT,
            option("--name"),
            option("--days", type=int, metavar="N"),
            option("--rest", action=BooleanOptionalAction),
        ),
        change,
    ),
    Command("habit remove", "delete a habit, with its ticks", (HABIT,), remove),
)
