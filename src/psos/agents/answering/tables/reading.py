"""Reads a question against one table: which rows it means, their grouping, and the words left over."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import partial
from typing import TypeVar

from psos.agents.answering.settings import Settings, TableWords
from psos.agents.answering.tables.periods import YEAR, Period, period_at
from psos.core.tables.sheet import Column, Condition, Grouping, Sheet
from psos.text.numbers import CURRENCY, parse_number
from psos.text.terms import fold, terms

TOKEN = re.compile(r"\d+(?:[-./,]\d+)*|[^\W\d_]+")
CENTS = re.compile(r"[.,]\d0$")  # a measurement is seldom written with a trailing zero
Cell = TypeVar("Cell", date, Decimal)
LOOK_BACK = 3  # words in which "over", "except" or "per" may stand before what they govern


@dataclass
class Reading:
    conditions: list[Condition] = field(default_factory=list)
    grouping: Grouping | None = None
    asks_which: bool = False  # "Which shop…" wants the best group, and "per shop" wants them all
    columns: list[Column] = field(default_factory=list)  # named in the question
    likely: list[Column] = field(default_factory=list)  # of money, if the question is about that
    unknown: list[str] = field(
        default_factory=list
    )  # words that would narrow the rows, if the table knew them
    matches: int = 0  # words that the table does know


def read(question: str, sheet: Sheet, settings: Settings, today: date) -> Reading:
    return _Reader(question, sheet, settings, today).reading


class _Reader:
    """Each step takes the words that it understands. What no step takes is unknown."""

    def __init__(self, question: str, sheet: Sheet, settings: Settings, today: date) -> None:
        self._sheet, self._language, self._cues, self._today = (
            sheet,
            settings.language,
            settings.tables,
            today,
        )
        self._words = TOKEN.findall(fold(question))
        self._stems = [" ".join(terms(word)) for word in self._words]
        self._free = set(range(len(self._words)))
        self._neutral = self._cues.neutral | self._cues.spending | self._language.function
        self._dates = next((column for column in sheet.columns if column.kind == "date"), None)
        self.reading = Reading()
        self._take_columns()
        self._take_periods()
        self._take_bounds()
        self._take_cells()
        self._take_title()
        self._take_money()
        plain = self._cues.neutral | self._language.function
        self.reading.unknown = [self._words[at] for at in sorted(self._free) if self._stems[at] not in plain]

    def _cue(self, at: int, cues: Iterable[str]) -> bool:
        """Takes one of these words if it stands before `at`, with only little words between."""
        for before in range(at - 1, max(-1, at - 1 - LOOK_BACK), -1):
            if self._words[before] in cues and before in self._free:
                self._free.discard(before)
                return True
            if self._stems[before] not in self._neutral:
                break
        return False

    def _take_columns(self) -> None:
        for column in self._sheet.columns:
            name = set(self._language.content(column.name))
            places = [at for at, stem in enumerate(self._stems) if stem in name]
            self._free -= set(places)
            self.reading.matches += len(places)
            self.reading.columns += [column] if places else []
            if places and column.kind != "number":
                self._group(places[0], column)
        for at in sorted(self._free) if self._dates else ():
            for cues, size in ((self._cues.months, 7), (self._cues.years, 4)):
                if (
                    self._dates
                    and self._words[at] in cues
                    and self._words[at - 1] not in self._cues.this | self._cues.last
                ):
                    self._free.discard(at)
                    self.reading.grouping = Grouping(
                        self._dates, tuple(str(day or "")[:size] for day in self._dates.dates)
                    )
                    self.reading.asks_which = self._cue(at, self._cues.which)

    def _group(self, at: int, column: Column) -> None:
        which = self._cue(at, self._cues.which)
        if which or self._cue(at, self._cues.grouping):
            self.reading.grouping, self.reading.asks_which = Grouping(column, column.texts), which

    def _take_periods(self) -> None:
        if not (column := self._dates):
            return
        within: list[Period] = []
        opened = False  # by "between" or "from"
        for at in range(len(self._words)):
            if at not in self._free or not (found := period_at(self._words, at, self._cues, self._today)):
                continue
            period, size = found
            self._free -= set(range(at, at + size))
            self.reading.matches += 1
            if opened:
                within.append(within.pop().through(period))
                self._cue(at, self._cues.until)
                opened = False
            elif not self._bounded_by(at, column, period):
                opened = self._cue(at, self._cues.between)
                within.append(period)
        if within:
            wording = f"{column.name} in {' or '.join(period.wording for period in within)}"
            self._keep(column, column.dates, lambda day: any(p.holds(day) for p in within), wording)

    def _bounded_by(self, at: int, column: Column, period: Period) -> bool:
        tests: tuple[tuple[frozenset[str], str, Callable[[date], bool]], ...] = (
            (self._cues.above, "after", lambda day: period.place(day) > period.last),
            (self._cues.below, "before", lambda day: period.place(day) < period.first),
            (self._cues.since, "since", lambda day: period.place(day) >= period.first),
            (self._cues.until, "until", lambda day: period.place(day) <= period.last),
            (self._language.negations, "not in", lambda day: not period.holds(day)),
        )
        for cues, word, test in tests:
            if self._cue(at, cues):
                self._keep(column, column.dates, test, f"{column.name} {word} {period.wording}")
                return True
        return False

    def _take_bounds(self) -> None:
        numeric = [column for column in self._sheet.columns if column.kind == "number"]
        numeric = [column for column in numeric if column in self.reading.columns] or numeric
        for at in sorted(self._free) if len(numeric) == 1 else ():
            if (bound := parse_number(self._words[at])) is None:
                continue
            for cues, word, compare in (
                (self._cues.above, "over", operator.gt),
                (self._cues.below, "under", operator.lt),
            ):
                if self._cue(at, cues):
                    self._free.discard(at)
                    test = partial(_compared, compare, bound)
                    self._keep(numeric[0], numeric[0].numbers, test, f"{numeric[0].name} {word} {bound}")

    def _take_cells(self) -> None:
        """Words that some cells hold pick those cells' rows. Picks in one column are alternatives."""
        holders: defaultdict[str, set[tuple[int, str]]] = defaultdict(set)
        for index, column in enumerate(self._sheet.columns):
            for text in set(column.texts) if column.kind == "text" or _is_years(column) else ():
                for stem in terms(text):
                    holders[stem].add((index, text))
        picked: defaultdict[tuple[frozenset[int], bool], set[tuple[int, str]]] = defaultdict(set)
        negated = False
        for at in range(len(self._words)):
            cells = holders.get(self._stems[at])
            if at not in self._free or not cells or self._stems[at] in self._language.function:
                continue
            if self._stems[at] in self._neutral and not any(
                terms(text) == [self._stems[at]] for _, text in cells
            ):
                continue  # "pay" in a question does not mean the rows that say "card payment"
            negated = negated or self._cue(at, self._language.negations)
            end = at + 1
            while end in self._free and (narrower := cells & holders.get(self._stems[end], set())):
                cells, end = narrower, end + 1
            self._free -= set(range(at, end))
            self.reading.matches += end - at
            exact = {cell for cell in cells if terms(cell[1]) == self._stems[at:end]} or cells
            picked[frozenset(index for index, _ in exact), negated] |= exact
        for (indices, negated), cells in picked.items():
            columns = [self._sheet.columns[index] for index in sorted(indices)]
            rows = {
                row
                for i in indices
                for row, text in enumerate(self._sheet.columns[i].texts)
                if (i, text) in cells
            }
            values = sorted({text for _, text in cells})
            shown = " or ".join(values[:4]) + (f" or {len(values) - 4} more" if len(values) > 4 else "")
            wording = f"{' or '.join(column.name for column in columns)} is {'not ' * negated}{shown}"
            self.reading.conditions.append(
                Condition(
                    columns[0], frozenset(set(range(self._sheet.size)) - rows if negated else rows), wording
                )
            )

    def _take_title(self) -> None:
        source = self._sheet.source
        title = set(self._language.content(f"{source.title} {source.name} {self._sheet.name}"))
        places = {at for at in self._free if self._stems[at] in title}
        self._free -= places
        self.reading.matches += len(places)

    def _take_money(self) -> None:
        """ "How much did I spend?" names no column, and means neither the planets nor the sales."""
        sheet, cues = self._sheet, self._cues
        names = set(
            terms(" ".join([sheet.source.title, sheet.name, *(column.name for column in sheet.columns)]))
        )
        money = [column for column in sheet.columns if _is_money(column, cues)]
        for kind, other in ((cues.spending, cues.earning), (cues.earning, cues.spending)):
            places = {at for at in self._free if self._stems[at] in kind}
            if places and (
                names & kind
                or (money and kind is cues.spending and not set(terms(sheet.source.title)) & other)
            ):
                self._free -= places
                self.reading.matches += bool(names & kind)
                self.reading.likely = [
                    c for c in sheet.columns if c.kind == "number" and kind & set(terms(c.name))
                ]
                self.reading.likely += [column for column in money if column not in self.reading.likely]

    def _keep(
        self, column: Column, cells: Iterable[Cell | None], test: Callable[[Cell], bool], wording: str
    ) -> None:
        rows = frozenset(row for row, cell in enumerate(cells) if cell is not None and test(cell))
        self.reading.conditions.append(Condition(column, rows, wording))


def _compared(compare: Callable[[Decimal, Decimal], bool], bound: Decimal, number: Decimal) -> bool:
    return compare(number, bound)


def _is_money(column: Column, cues: TableWords) -> bool:
    named = not (cues.money | cues.spending).isdisjoint(terms(column.name)) or CURRENCY.search(column.name)
    written = any(map(CURRENCY.fullmatch, set(column.units))) or any(
        CENTS.search(text) for text in column.texts
    )
    return column.kind == "number" and bool(named or written)


def _is_years(column: Column) -> bool:
    return all(YEAR.fullmatch(text) for text in column.texts if text)
