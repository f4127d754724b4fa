"""The conditions that a question puts on a table's words and figures."""

import operator
from collections import defaultdict

from psos.agents.answering.settings import Settings
from psos.agents.answering.tables.periods import YEAR
from psos.agents.answering.tables.phrase import Phrase
from psos.core.tables.sheet import Column, Condition, Sheet
from psos.text.numbers import parse_number
from psos.text.terms import terms

Cell = tuple[int, str]  # a column's index, and a text in it
SHOWN_VALUES = 4


def bound_conditions(phrase: Phrase, column: Column, settings: Settings) -> list[Condition]:
    """Such as "over 50"."""
    comparisons = (
        (settings.tables.above, "over", operator.gt),
        (settings.tables.below, "under", operator.lt),
        (settings.tables.at_least, "at least", operator.ge),
        (settings.tables.at_most, "at most", operator.le),
    )
    conditions = []
    for at in phrase.free():
        for cues, word, compare in comparisons:
            if (bound := parse_number(phrase.words[at])) is not None and phrase.take_cue(at, cues):
                phrase.take([at])
                rows = (row for row, n in enumerate(column.numbers) if n is not None and compare(n, bound))
                conditions.append(Condition(column, frozenset(rows), f"{column.name} {word} {bound}"))
    return conditions


def word_conditions(phrase: Phrase, sheet: Sheet, settings: Settings) -> list[Condition]:
    """Words that some cells hold pick those cells' rows. Picks in one column are alternatives."""
    cues, holders = settings.tables, _holders(sheet)
    picked: defaultdict[tuple[frozenset[int], bool], set[Cell]] = defaultdict(set)
    negated, end = False, 0
    for at in phrase.free():
        stem = phrase.stems[at]
        if not phrase.is_free(at) or not (cells := holders.get(stem)) or stem in settings.language.function:
            continue
        if stem in cues.neutral | cues.spending and not any(terms(text) == [stem] for _, text in cells):
            continue  # "pay" in a question does not mean the rows that say "card payment"
        listed = negated and phrase.listed_on(end, at, cues.joiners)
        negated, end = phrase.take_cue(at, settings.language.negations) or listed, at + 1
        while phrase.is_free(end) and (narrower := cells & holders.get(phrase.stems[end], set())):
            cells, end = narrower, end + 1
        phrase.take(range(at, end))
        exact = {cell for cell in cells if terms(cell[1]) == phrase.stems[at:end]} or cells
        picked[frozenset(index for index, _ in exact), negated] |= exact
    return [_condition(sheet, cells, negated) for (_, negated), cells in picked.items()]


def _holders(sheet: Sheet) -> dict[str, set[Cell]]:
    holders = defaultdict(set)
    for index, column in enumerate(sheet.columns):
        if column.kind == "text" or all(YEAR.fullmatch(text) for text in column.texts if text):
            for text in set(column.texts):
                for stem in terms(text):
                    holders[stem].add((index, text))
    return dict(holders)


def _condition(sheet: Sheet, cells: set[Cell], negated: bool) -> Condition:
    columns = {index: sheet.columns[index] for index in sorted({index for index, _ in cells})}
    holding = {
        row for i, column in columns.items() for row, text in enumerate(column.texts) if (i, text) in cells
    }
    values = sorted({text for _, text in cells})
    values[SHOWN_VALUES:] = [f"{len(values) - SHOWN_VALUES} more"] if len(values) > SHOWN_VALUES else []
    names = " or ".join(column.name for column in columns.values())
    rows = set(range(sheet.size)) - holding if negated else holding
    return Condition(
        next(iter(columns.values())), frozenset(rows), f"{names} is {'not ' * negated}{' or '.join(values)}"
    )
