"""Calculations whose figures are all in the request."""

from datetime import date, timedelta
from decimal import Decimal

from psos.app.bench.chores.household import answer_name
from psos.app.bench.chores.job import Dice, Job
from psos.app.bench.chores.marking import MONTHS, stating

# From, to, factor and offset.
_UNITS = (
    ("miles", "kilometres", "1.609344", 0),
    ("lb", "kg", "0.45359237", 0),
    ("inches", "cm", "2.54", 0),
    ("feet", "meters", "0.3048", 0),
    ("ounces", "grams", "28.349523", 0),
    ("degrees Celsius", "Fahrenheit", "1.8", 32),
)


def arithmetic(dice: Dice) -> Job:
    large, small = Decimal(dice.randint(120, 9000)), dice.randint(7, 48)
    price = Decimal(dice.randint(150, 9999)).scaleb(-2)
    question, figure = dice.choice(
        [
            (f"{large} times {small}", large * small),
            (f"{small}% of {large}", large * small / 100),
            (f"{price * small} divided by {small}", price),
            (f"({large} + {price}) * {small}", (large + price) * small),
            (f"{large} minus {price}", large - price),
        ]
    )
    out = answer_name(dice, "calc", "figure")
    return Job({"question": question, "out": out}, {}, {out: stating(out, [figure])})


def convert_units(dice: Dice) -> Job:
    source, target, factor, offset = dice.choice(_UNITS)
    amount, out = Decimal(dice.randint(24, 480)) / 2, answer_name(dice, "converted", "measure")
    figure = amount * Decimal(factor) + offset
    # The owner names no precision, so a rounded factor or a rounded result will do.
    result = stating(out, [figure], tolerance=max(Decimal("0.05"), figure / 1000))
    return Job({"amount": amount, "source": source, "target": target, "out": out}, {}, {out: result})


def shift_date(dice: Dice) -> Job:
    start = date(2026, 1, 1) + timedelta(dice.randrange(900))
    count, unit, days = dice.choice([(dice.randint(20, 200), "days", 1), (dice.randint(3, 30), "weeks", 7)])
    direction, sign = dice.choice([("after", 1), ("after", 1), ("before", -1)])
    month, out = MONTHS[start.month - 1], answer_name(dice, "date", "deadline")
    said = dice.choice([start, f"{start.day} {month} {start.year}", f"{month} {start.day}, {start.year}"])
    slots = {"span": f"{count} {unit}", "direction": direction, "date": said, "out": out}
    return Job(slots, {}, {out: stating(out, [start + timedelta(sign * count * days)])})
