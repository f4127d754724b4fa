"""Which rows only sum up other rows.

A label is no proof, since "Total" also sells petrol, and a total may have no label. So three signs are
weighed: the label, whether the row adds up, and whether it lacks the date or the words that others have.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import product

from psos.vault.library.readers.tables.cells import Kind, Row, amount_of, kind_of, text_of

_TOTAL = r"(?:(?:grand |gran |sub[- ]?|sous[- ])?(?:totals?|totales|totaux)|(?:gesamt|zwischen|end)?summe)"
_WORD = (
    rf"(?:{_TOTAL}(?: general| général)?|sum|suma|somme|gesamt(?:betrag|ergebnis)?|insgesamt"
    r"|合計|合计|小計|小计|总计|average|durchschnitt|mittelwert|promedio|moyenne)"
)
_BARE = re.compile(rf"\W*{_WORD}\W*", re.IGNORECASE)
_LABEL = re.compile(rf"\W{{0,4}}{_WORD}\b.{{0,40}}|.{{0,40}}\b{_TOTAL}\W{{0,4}}", re.IGNORECASE)
# Far quicker than the label itself, which matters when every cell is tried.
_HINT = re.compile(r"tota|s[uo]m|gesamt|[計计]|aver|durchs|mittelw|promed|moyen")
_ROUNDING = Decimal("0.011")

_Tally = defaultdict[tuple[int, str], Decimal]  # by column and decimal mark, which is not settled yet


@dataclass(frozen=True)
class Totals:
    rows: frozenset[int]  # by their numbers
    doubt: str


def is_labelled_total(row: Row) -> bool:
    return _label(row) is not None and bool(row.values())


def find_totals(body: Sequence[Row], kinds: Mapping[int, Kind]) -> Totals:
    labels = {row.number: place for row in body if (place := _label(row)) is not None}
    others = [row for row in body if row.number not in labels]
    if not others or "number" not in kinds.values():
        return Totals(frozenset(), "")
    described = [
        place
        for place, kind in kinds.items()
        if kind != "number" and sum(bool(row.cell(place)) for row in others) * 2 > len(others)
    ]
    sums = _Sums([place for place, kind in kinds.items() if kind == "number"], others)
    totals, doubt = set(), ""
    for row in body:
        if (place := labels.get(row.number)) is None:
            is_total = _judge_unlabelled(row, described, sums, is_last=row is body[-1])
        else:
            rest = [other for other in described if other != place]
            is_total = _judge_labelled(row, place, rest, sums, kinds, row.number > others[-1].number)
        if is_total:
            totals.add(row.number)
            sums.start_group()
        else:
            sums.add(row)
        if is_total is None and not doubt:
            name = text_of(row.cell(described[0] if place is None else place))
            doubt = (
                f'Row {row.number}, "{name}", may be a total or a row like the others. '
                "If it is a total, delete it. If not, reword it or add a column of dates."
            )
    return Totals(frozenset(totals), doubt)


def _judge_labelled(
    row: Row, place: int, rest: list[int], sums: "_Sums", kinds: Mapping[int, Kind], is_below: bool
) -> bool | None:
    """None if it cannot be told. `rest` has the other places that usually describe a row."""
    cells = [row.cell(other) for other in rest]
    matches = sums.matches(row)
    if any(kind_of(cell) == "date" for cell in cells):
        return sums.rows_so_far > 1 and bool(matches) and all(matches)
    if any(matches) or (cells and not any(cells)) or kinds[place] != "text":
        return True
    is_bare = _BARE.fullmatch(text_of(row.cell(place)))
    if cells:
        return None if is_bare else False
    return True if is_bare and is_below else None


def _judge_unlabelled(row: Row, described: list[int], sums: "_Sums", *, is_last: bool) -> bool | None:
    cells = [cell for place in described if (cell := row.cell(place))]
    stands_out = len(cells) < min(len(described), 2)
    may_be_named_total = is_last and len(described) == 1 and sums.rows_so_far > 2
    if sums.rows_so_far < 2 or not (stands_out or may_be_named_total):
        return False
    matches = sums.matches(row)
    if not matches or not all(matches) or any(kind_of(cell) == "date" for cell in cells):
        return False
    return True if stands_out else None


def _label(row: Row) -> int | None:
    """The place of the cell that calls the row a total."""
    for place, cell in enumerate(row.cells):
        if isinstance(cell, str) and _HINT.search(cell.lower()) and _LABEL.fullmatch(cell):
            return place
    return None


class _Sums:
    """What a total could stand for: its group, all rows above it or, if it stands on top, all rows."""

    def __init__(self, places: Sequence[int], unlabelled: Sequence[Row]) -> None:
        self.rows_so_far = 0
        self._places = places
        self._unlabelled = unlabelled
        self._waiting: list[Row] = []  # most tables have no total, and are never added up here
        self._group = _Tally(Decimal)
        self._above = _Tally(Decimal)

    def add(self, row: Row) -> None:
        self.rows_so_far += 1
        self._waiting.append(row)

    def start_group(self) -> None:
        self._catch_up()
        self._group.clear()

    def matches(self, row: Row) -> list[bool]:
        """For each number in the row, whether it is such a sum."""
        self._catch_up()
        tallies = (self._group, self._above) if self.rows_so_far else (self._whole,)
        matched: dict[int, bool] = {}
        for key, own in self._tally([row]).items():
            close = any(tally[key] and abs(own - tally[key]) < _ROUNDING for tally in tallies)
            if own:
                matched[key[0]] = close or matched.get(key[0], False)
        return list(matched.values())

    @cached_property
    def _whole(self) -> _Tally:
        return self._tally(self._unlabelled)

    def _catch_up(self) -> None:
        for key, more in self._tally(self._waiting).items():
            self._group[key] += more
            self._above[key] += more
        self._waiting.clear()

    def _tally(self, rows: Sequence[Row]) -> _Tally:
        tally = _Tally(Decimal)
        for row, place in product(rows, self._places):
            if amount := amount_of(row.cell(place)):
                tally[place, "."] += amount.with_point or amount.with_comma or 0
                tally[place, ","] += amount.with_comma or amount.with_point or 0
        return tally
