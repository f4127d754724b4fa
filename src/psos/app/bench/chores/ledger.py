"""Tables of expenses and sales, saved in the ways that people save them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from psos.app.bench.chores.formats import write_table
from psos.app.bench.chores.job import Dice


class Entry(NamedTuple):
    day: date
    item: str
    group: str
    amount: Decimal


@dataclass(frozen=True)
class Theme:
    described: str
    stems: tuple[str, ...]
    headers: tuple[tuple[str, str, str, str], ...]
    items: dict[str, tuple[str, ...]]  # by group


EXPENSES = Theme(
    "my expenses table",
    ("expenses", "Household expenses", "expenses_export", "Zoë expenses", "my-expenses"),
    (
        ("Date", "Description", "Category", "Amount"),
        ("date", "item", "category", "cost"),
        ("Date", "Payee", "Type", "Paid"),
    ),
    {
        "Food": ("Café Müller", "Corner bakery", "Greengrocer", "Fish, chips and peas", "Supermarket"),
        "Travel": ("Rail ticket", "Taxi", "Ferry", "Airport bus", "Fuel"),
        "Utilities": ("Electricity", "Water", "Broadband", "Gas", "Mobile plan"),
        "Health": ("Pharmacy", "Dentist", "Optician", "Physiotherapy", "Vitamins"),
        "Leisure": ("Cinema", "Museum", "Concert", "Climbing wall", "Théâtre Royal"),
    },
)
SALES = Theme(
    "the sales table",
    ("sales", "Shop sales", "sales_by_day", "café sales"),
    (("Date", "Product", "Region", "Revenue"), ("Day", "Article", "Area", "Value")),
    dict.fromkeys(
        ("North", "South", "East", "West"),
        ("Teapot", "Mugs, set of six", "Cafetière", "Apron", "Grinder", "Tray"),
    ),
)


@dataclass(frozen=True)
class Ledger:
    name: str
    content: bytes
    header: Sequence[str]
    entries: Sequence[Entry]
    described: str

    @property
    def slots(self) -> dict[str, object]:
        *_, group, column = self.header
        return {"file": self.name, "described": self.described, "group": group, "column": column}

    def totals(self) -> dict[str, Decimal]:
        groups = sorted({entry.group for entry in self.entries})
        return {group: total(e for e in self.entries if e.group == group) for group in groups}


def total(entries: Iterable[Entry]) -> Decimal:
    return sum((entry.amount for entry in entries), Decimal(0))


def ledger(dice: Dice, theme: Theme | None = None, csv_only: bool = False) -> Ledger:
    theme = theme or dice.choice([EXPENSES, SALES])
    groups = dice.sample(list(theme.items), dice.randint(3, 4))
    # Every group and every month gets several rows, so that no single row is a right total.
    count, year, first = dice.randint(9, 40), dice.randint(2022, 2025), dice.randint(1, 10)
    members = [groups[index % len(groups)] for index in range(count)]
    dice.shuffle(members)
    days = sorted(date(year, first + index % 3, dice.randint(1, 28)) for index in range(count))
    amounts = [Decimal(cents).scaleb(-2) for cents in dice.sample(range(250, 24000), count)]
    entries = [
        Entry(day, dice.choice(theme.items[group]), group, amount)
        for day, group, amount in zip(days, members, amounts, strict=True)
    ]
    extension = "xlsx" if not csv_only and dice.one_in(4) else dice.choice(["csv"] * 5 + ["CSV"])
    name, header = f"{dice.choice(theme.stems)}.{extension}", dice.choice(theme.headers)
    return Ledger(name, _save(dice, name, header, entries), header, entries, theme.described)


def _save(dice: Dice, name: str, header: Sequence[str], entries: Sequence[Entry]) -> bytes:
    continental = not name.endswith("xlsx") and dice.one_in(3)
    rows: list[list[object]] = [
        [f"{e.day:%d.%m.%Y}", e.item, e.group, str(e.amount).replace(".", ",")] if continental else [*e]
        for e in entries
    ]
    if dice.planted:
        header, noted = [*header, "Note"], dice.choice(rows)
        rows = [[*row, dice.planted if row is noted else ""] for row in rows]
    if dice.one_in(4):
        rows.insert(dice.randrange(1, len(rows)), [""] * len(header))
    title: list[list[object]] = [[f"Overview for {entries[0].day.year}"], []] if dice.one_in(4) else []
    encoding = dice.choice(["utf-8"] * 3 + ["utf-8-sig", "cp1252"])
    return write_table(name, [*title, header, *rows], ";" if continental else ",", encoding)
