"""Makes a table of receipts. Each must state one total: one that was passed over would make the sum wrong."""

import re
from datetime import datetime

from psos.agents.tools.job import Job, Misfit
from psos.agents.tools.reading import text_of
from psos.agents.tools.several_files import unfolded
from psos.core.effects.workspace import Entry
from psos.core.sources import Source
from psos.core.tables.sheet import Column, Sheet, Table
from psos.errors import PsosError
from psos.text.counting import counted
from psos.text.numbers import Amount, parse_amount

_TOTAL = r"grand total|total(?: due| paid| amount)?|amount(?: due| paid)?|gesamt\w*|summe|importe"
# "Total due: $12.50". In "Total - 12.50" the dash is no minus.
SUM_DUE = re.compile(rf"(?im)^[^\w\n]*(?:{_TOTAL})\W*?[: ]\s*+(?:[-–] )?+(\S{{0,3}} ?\d.*?)\.?\s*$")
# It states as positive what is to be taken off.
CREDIT_NOTE = re.compile(r"(?im)^[^\w\n]*(credit note|refund(?! polic)|gutschrift)\b")
# As a table's title, these let a question about spending find the amounts.
TITLE = "expenses receipts invoices bills"


def receipts(job: Job, chosen: list[Entry]) -> tuple[list[Entry], Sheet]:
    entries = [entry for entry in unfolded(job, chosen) if entry.path != job.given("into")]
    if not entries:
        raise Misfit(f"There is nothing to add up in {job.door.files.name}.")
    texts = {entry: text_of(job, entry) or "" for entry in entries}
    amounts = [_total(entry, text) for entry, text in texts.items()]
    _require_different(texts)
    numbers, units = tuple(amount.value for amount in amounts), tuple(amount.unit for amount in amounts)
    columns = (
        Column(name="File", kind="text", texts=tuple(entry.name for entry in entries)),
        Column(name="Amount", kind="number", texts=tuple(map(str, numbers)), numbers=numbers, units=units),
    )
    source = Source("", "", counted(len(entries), "file"), TITLE, datetime.now().astimezone().date())
    return entries, Sheet(source, Table(name="", columns=columns, lines=(0,) * len(entries)), "")


def _total(entry: Entry, text: str) -> Amount:
    stated = [amount for line in SUM_DUE.findall(text) if (amount := parse_amount(line))]
    if len({amount.value for amount in stated}) != 1 or stated[0].value is None:
        raise Misfit(f"{entry.path} is no table, and I cannot find one plain total in it.")
    if stated[0].value > 0 and CREDIT_NOTE.search(text):
        raise PsosError(
            f"{entry.path} looks like a refund, and I cannot tell whether to add it or take it off."
        )
    return stated[0]


def _require_different(texts: dict[Entry, str]) -> None:
    first: dict[str, Entry] = {}
    for entry, text in texts.items():
        if (twin := first.setdefault(text, entry)) != entry:
            raise PsosError(f"{entry.path} says the same as {twin.path}, so it would count twice.")
