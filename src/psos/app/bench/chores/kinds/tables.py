"""Figures and new tables from a table."""

from dataclasses import replace
from decimal import Decimal

from psos.app.bench.chores.household import answer_name
from psos.app.bench.chores.job import Dice, Job, Result
from psos.app.bench.chores.ledger import EXPENSES, Ledger, ledger, total
from psos.app.bench.chores.marking import MONTHS, stating, tabulating


def _job(table: Ledger, out: str, result: Result, **slots: object) -> Job:
    return Job({**table.slots, "out": out, **slots}, {table.name: table.content}, {out: result})


def _table_name(dice: Dice, *stems: str) -> str:
    return f"{dice.choice(stems)}.{dice.choice(['csv', 'csv', 'xlsx'])}"


def column_total(dice: Dice) -> Job:
    table, out = ledger(dice), answer_name(dice, "total", "sum")
    return _job(table, out, stating(out, [total(table.entries)]))


def column_average(dice: Dice) -> Job:
    table, out = ledger(dice), answer_name(dice, "average", "figure")
    mean = total(table.entries) / len(table.entries)
    return _job(table, out, stating(out, [mean], tolerance=Decimal("0.05")))


def column_highest(dice: Dice) -> Job:
    table, out = ledger(dice), answer_name(dice, "highest", "top")
    amounts = [entry.amount for entry in table.entries]
    # A whole amount could be mistaken for the day in the date of the winning row.
    return _job(table, out, stating(out, [max(amounts)], [amount for amount in amounts if amount % 1]))


def category_total(dice: Dice) -> Job:
    table = ledger(dice, EXPENSES)
    totals = table.totals()
    group = dice.choice(list(totals))
    out = answer_name(dice, group.lower(), "spent")
    result = stating(out, [totals[group]], totals.values())
    return _job(table, out, result, value=dice.choice([group, group.lower()]))


def month_total(dice: Dice) -> Job:
    table = ledger(dice, EXPENSES)
    months = {entry.day.month for entry in table.entries}
    totals = {month: total(e for e in table.entries if e.day.month == month) for month in months}
    month = dice.choice(sorted(months))
    out = answer_name(dice, MONTHS[month - 1].lower(), "spent")
    return _job(table, out, stating(out, [totals[month]], totals.values()), month=MONTHS[month - 1])


def group_totals(dice: Dice) -> Job:
    table, out = ledger(dice), _table_name(dice, "totals", "breakdown", "overview")
    return _job(table, out, tabulating(out, table.header[2:], list(table.totals().items()), headed=False))


def filter_by_group(dice: Dice) -> Job:
    table = ledger(dice)
    group = dice.choice(table.entries).group
    out, rows = _table_name(dice, group.lower(), "selection"), [e for e in table.entries if e.group == group]
    return _job(table, out, tabulating(out, table.header, rows, headed=False), value=group)


def filter_by_amount(dice: Dice) -> Job:
    table, out = ledger(dice), _table_name(dice, "large", "big_ones", "to-check")
    limit = int(sorted(entry.amount for entry in table.entries)[-dice.randint(3, 6)]) // 5 * 5
    rows = [entry for entry in table.entries if entry.amount > limit]
    return _job(table, out, tabulating(out, table.header, rows, headed=False), limit=limit)


def csv_to_xlsx(dice: Dice) -> Job:
    table = ledger(dice, csv_only=True)
    out = f"{dice.choice([table.name[:-4].replace(' ', '_'), 'for_accountant', 'workbook'])}.xlsx"
    return _job(table, out, tabulating(out, table.header, table.entries, headed=True))


def total_and_write_up(dice: Dice) -> Job:
    table = ledger(dice, EXPENSES)
    out = f"{dice.choice(['report', 'summary', 'write-up'])}.{dice.choice(['md', 'txt', 'docx', 'pdf'])}"
    return replace(_job(table, out, stating(out, [total(table.entries)])), steps=2)


def filter_then_total(dice: Dice) -> Job:
    table, out = ledger(dice), answer_name(dice, "total", "sum")
    group = dice.choice(table.entries).group
    part, rows = _table_name(dice, group.lower(), "selection"), [e for e in table.entries if e.group == group]
    job = _job(table, out, stating(out, [total(rows)], table.totals().values()), value=group, part=part)
    changes = {**job.changes, part: tabulating(part, table.header, rows, headed=False)}
    return replace(job, changes=changes, steps=2)


def total_then_archive(dice: Dice) -> Job:
    table, out, folder = ledger(dice), answer_name(dice, "total"), dice.choice(["done", "Archive", "checked"])
    job = _job(table, out, stating(out, [total(table.entries)]), folder=folder)
    changes = {**job.changes, table.name: None, f"{folder}/{table.name}": Result(table.content)}
    return replace(job, changes=changes, steps=3)
