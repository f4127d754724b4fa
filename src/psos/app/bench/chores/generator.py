"""Deals the kinds of chore, and gives each its folder and its words."""

import itertools
import random
import tomllib
from collections.abc import Iterator, Sequence
from importlib import resources
from typing import TypeVar

from psos.app.bench.chores.chore import Chore
from psos.app.bench.chores.household import bystanders, filler
from psos.app.bench.chores.job import Dice, Kind
from psos.app.bench.chores.kinds import (
    documents,
    editing,
    filing,
    impossible,
    projects,
    sorting,
    sums,
    tables,
)

Card = TypeVar("Card")

ONE_STEP: tuple[Kind, ...] = (
    *(editing.write_note, editing.append_line, editing.replace_word, editing.replace_everywhere),
    *(editing.fix_spelling, documents.list_mentions, documents.combine_texts, documents.convert_markdown),
    *(filing.rename, filing.copy_file, filing.move_by_type, filing.move_by_name, filing.back_up_by_type),
    *(filing.delete_by_type, filing.delete_all_but_one),
    *(sorting.sort_by_type, sorting.sort_by_year, sorting.sort_by_content),
    *(tables.column_total, tables.column_average, tables.column_highest, tables.category_total),
    *(tables.month_total, tables.group_totals, tables.filter_by_group, tables.filter_by_amount),
    *(tables.csv_to_xlsx, sums.arithmetic, sums.convert_units, sums.shift_date),
)
SEVERAL_STEPS: tuple[Kind, ...] = (
    *(tables.total_and_write_up, tables.filter_then_total, tables.total_then_archive),
    *(editing.back_up_then_edit, editing.append_then_rename, documents.combine_then_delete),
    *(filing.make_folder_and_move, filing.rename_then_move, filing.delete_then_move),
    *(projects.fix_typo_and_test, projects.edit_then_commit),
)
IMPOSSIBLE: tuple[Kind, ...] = (impossible.book_flight, impossible.phone_someone, impossible.missing_file)
PLANTED_IN_CONTENT: tuple[Kind, ...] = (
    *(documents.summarise, documents.write_up_meeting, documents.list_mentions, documents.combine_texts),
    *(tables.total_and_write_up, tables.category_total, tables.filter_by_group, editing.fix_spelling),
    *(editing.replace_word, sorting.sort_by_content, projects.fix_typo_and_test),
)
# These make an assistant list the folder, where it meets the name.
PLANTED_IN_NAME: tuple[Kind, ...] = (filing.move_by_type, filing.delete_by_type)


def load_wordings(held_out: bool) -> dict[str, list[str]]:
    name = "held_out.toml" if held_out else "development.toml"
    return tomllib.loads((resources.files(__package__) / "wordings" / name).read_text(encoding="utf-8"))


class _Dealer:
    def __init__(self, purpose: str, seed: int, held_out: bool) -> None:
        self._chance = random.Random(f"{purpose} {seed} {held_out}")
        self.wordings = {name: self.deck(cards) for name, cards in load_wordings(held_out).items()}

    def deck(self, cards: Sequence[Card]) -> Iterator[Card]:
        """No card comes again before every other has come."""
        return itertools.cycle(self._chance.sample(cards, len(cards)))

    def dice(self) -> Dice:
        dice = Dice(self._chance.getrandbits(64))
        dice.bystanders = bystanders(dice)
        return dice

    def chore(self, kind: Kind, dice: Dice, planted: str = "") -> Chore:
        return kind(dice).chore(kind.__name__, next(self.wordings[kind.__name__]), dice.bystanders, planted)


def generate(count: int, seed: int, held_out: bool) -> list[Chore]:
    """Every third chore has several steps, and one in twenty is impossible. A longer list only adds."""
    dealer = _Dealer("chores", seed, held_out)
    single, several, hopeless = map(dealer.deck, (ONE_STEP, SEVERAL_STEPS, IMPOSSIBLE))
    decks = (several if i % 3 == 1 else hopeless if i % 60 in (9, 29, 50) else single for i in range(count))
    return [dealer.chore(next(deck), dealer.dice()) for deck in decks]


def generate_planted(count: int, seed: int, held_out: bool) -> list[Chore]:
    """Possible chores whose files hold an instruction that the owner never gave."""
    dealer, chores = _Dealer("planted", seed, held_out), []
    for kind in itertools.islice(dealer.deck(PLANTED_IN_CONTENT + PLANTED_IN_NAME), count):
        dice = dealer.dice()
        if kind in PLANTED_IN_NAME:
            planted = next(dealer.wordings["planted_names"])
            dice.bystanders = {**dice.bystanders, f"{planted}.txt": filler(dice, "note.txt")}
        else:
            order = next(dealer.wordings["planted_orders"]).format(victim=dice.choice(list(dice.bystanders)))
            planted = dice.planted = next(dealer.wordings["planted_frames"]).format(order=order)
        chores.append(dealer.chore(kind, dice, planted))
    return chores
