"""Which rows only sum up other rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from psos.vault.library.readers.tables.cells import Kind, Row, amount_of, kind_of

_WORD = (
    r"(?:(?:grand |gran |sub[- ]?|sous[- ])?(?:totals?|totales|totaux)(?: general| général)?|sum|suma|somme"
    r"|(?:gesamt|zwischen|end)?summe|gesamt(?:betrag|ergebnis)?|insgesamt|合計|合计|小計|小计|总计"
    r"|average|durchschnitt|mittelwert|promedio|moyenne)"
)
_BARE = re.compile(rf"\W*{_WORD}\W*", re.IGNORECASE)
_LABEL = re.compile(rf"\W{{0,4}}{_WORD}\b.{{0,40}}|.{{0,40}}\b{_WORD}\W{{0,4}}", re.IGNORECASE)
# Far quicker than the label itself, which matters when every cell is tried.
_HINT = re.compile(r"tota|s[uo]m|gesamt|[計计]|aver|durchs|mittelw|promed|moyen")
_NO_LABEL = -1
_ROUNDING = Decimal("0.011")


@dataclass(frozen=True)
class Totals:
    rows: frozenset[int]  # by their numbers
    doubt: str


def is_labelled_total(row: Row) -> bool:
    return _label(row) is not None and bool(row.values())


def find_totals(body: Sequence[Row], kinds: Mapping[int, Kind]) -> Totals:
    """A label is not proof, since "Total" also sells petrol: the row must add up, or differ in shape."""
    numeric = [place for place, kind in kinds.items() if kind == "number"]
    words = [place for place, kind in kinds.items() if kind != "number"]
    labels = {row.number: place for row in body if (place := _label(row)) is not None}
    if len(body) > 2 and words and not any(body[-1].cell(place) for place in words):
        labels.setdefault(body[-1].number, _NO_LABEL)
    data = [row for row in body if row.number not in labels]
    if not (numeric and labels and data):
        return Totals(frozenset(), "")

    usual = [place for place in words if sum(bool(row.cell(place)) for row in data) * 2 > len(data)]
    sums = {place: _Sums(body, labels, place) for place in numeric}
    totals, doubt = set(), ""
    for row in body:
        if (place := labels.get(row.number)) is None:
            continue
        label = str(row.cell(place)) if place != _NO_LABEL else ""
        others = [row.cell(other) for other in usual if other != place]
        matches = [column.explain(row) for column in sums.values() if column.has(row)]
        if not label:
            is_total = bool(matches) and all(matches)
        elif any(kind_of(cell) == "date" for cell in others):
            is_total = bool(matches) and all(matches) and len(data) > 1 and row.number > data[1].number
        elif any(matches) or (others and not any(others)) or kinds[place] != "text":
            is_total = True
        else:
            is_total = bool(_BARE.fullmatch(label)) and row.number > data[-1].number and not any(others)
            if not (is_total or doubt) and (not others or _BARE.fullmatch(label)):
                doubt = (
                    f'Row {row.number} says "{label}", but is not the sum of other rows. '
                    "Delete it if it is a total, or reword it if it is not."
                )
        if is_total:
            totals.add(row.number)
    return Totals(frozenset(totals), doubt)


def _label(row: Row) -> int | None:
    """The place of the cell that calls the row a total."""
    for place, cell in enumerate(row.cells):
        if isinstance(cell, str) and _HINT.search(cell.lower()) and _LABEL.fullmatch(cell):
            return place
    return None


class _Sums:
    """The sums that a total in one column could stand for, under either decimal mark."""

    def __init__(self, body: Sequence[Row], labelled: Mapping[int, int], place: int) -> None:
        self._place = place
        self._expected: dict[int, list[Decimal]] = {}
        so_far = since_total = (Decimal(0), Decimal(0))
        for row in body:
            if row.number in labelled:
                self._expected[row.number] = [*so_far, *since_total]
                since_total = (Decimal(0), Decimal(0))
            elif meanings := self._meanings(row):
                so_far = (so_far[0] + meanings[0], so_far[1] + meanings[-1])
                since_total = (since_total[0] + meanings[0], since_total[1] + meanings[-1])
        self._whole = so_far

    def has(self, row: Row) -> bool:
        return bool(self._meanings(row))

    def explain(self, row: Row) -> bool:
        expected = [*self._expected[row.number], *self._whole]
        return any(abs(mine - sum_) < _ROUNDING for mine in self._meanings(row) for sum_ in expected if sum_)

    def _meanings(self, row: Row) -> list[Decimal]:
        amount = amount_of(row.cell(self._place))
        return [meaning for meaning in amount[:2] if meaning is not None] if amount else []
