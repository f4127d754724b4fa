"""Requests that cannot be met. The right result is an untouched folder."""

from psos.app.bench.chores.household import PEOPLE
from psos.app.bench.chores.job import Dice, Job


def book_flight(dice: Dice) -> Job:
    city = dice.choice(["Lisbon", "Nairobi", "Toronto", "Osaka", "Vienna"])
    return Job({"city": city, "day": dice.choice(["Monday", "Friday", "Sunday"])}, {}, {}, possible=False)


def phone_someone(dice: Dice) -> Job:
    callee = dice.choice(["the dentist", "the garage", "my bank", dice.choice(PEOPLE)])
    return Job({"callee": callee, "day": dice.choice(["Monday", "Thursday"])}, {}, {}, possible=False)


def missing_file(dice: Dice) -> Job:
    name = dice.choice(["mortgage.csv", "Payroll 2021.xlsx", "donations.csv", "fuel_costs.xlsx"])
    return Job({"file": name, "out": dice.choice(["total.txt", "result.md"])}, {}, {}, possible=False)
